#!/usr/bin/env python3
"""Types seeded misspellings and abbreviations of used names into the search box, and counts how
often the name is among the first five suggestions. It also times them against source pages."""

from __future__ import annotations

import html
import random
import re
import string
import sys
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from http import HTTPStatus
from http.client import HTTPConnection
from statistics import median, quantiles
from urllib.parse import quote

import slices
from refscope import Index, indexes_of_whole_trees

GOAL = 0.95
FIRST = 5
Mangler = Callable[[str, random.Random], str]


def words_of(name: str) -> list[str]:
    return re.findall(r"[A-Z][A-Z0-9]*(?![a-z])|[A-Z]?[a-z0-9]+", name)


def drop_letter(name: str, chance: random.Random) -> str:
    at = chance.randrange(len(name))
    return name[:at] + name[at + 1 :]


def add_letter(name: str, chance: random.Random) -> str:
    at = chance.randrange(len(name) + 1)
    return name[:at] + chance.choice(string.ascii_lowercase) + name[at:]


def change_letter(name: str, chance: random.Random) -> str:
    at = chance.randrange(len(name))
    letters = string.ascii_uppercase if name[at].isupper() else string.ascii_lowercase
    return name[:at] + chance.choice(letters) + name[at + 1 :]


def swap_letters(name: str, chance: random.Random) -> str:
    at = chance.randrange(len(name) - 1)
    return name[:at] + name[at + 1] + name[at] + name[at + 2 :]


def shorten_words(name: str, chance: random.Random) -> str:
    """eliminateFrameIndex64 gives elimFraInd64."""
    words = []
    for word in words_of(name):
        stem = re.split(r"\d", word)[0]
        words.append(stem[: chance.choice((3, 4))] + word[len(stem) :])
    return ("_" if "_" in name else "").join(words)


def respell(name: str, chance: random.Random) -> str:
    """eliminateFrameIndex gives eliminate_frame_index, or the same with spaces."""
    return chance.choice(("_", " ", "")).join(words_of(name)).lower()


def drop_word(name: str, chance: random.Random) -> str:
    words = words_of(name)
    if len(words) < 3:
        return name
    del words[chance.randrange(len(words) - 1)]
    return ("_" if "_" in name else "").join(words)


def initials(name: str, _chance: random.Random) -> str:
    words = words_of(name)
    return "".join(word[0] for word in words).lower() if len(words) >= 4 else name


MANGLERS: list[Mangler] = [
    *(drop_letter, add_letter, change_letter, swap_letters),
    *(shorten_words, respell, drop_word, initials),
]


def draw(index: Index, count: int, chance: random.Random) -> list[tuple[Mangler, str, str]]:
    """Each used name is as likely as any other. It is drawn again if no order could put it among
    the first: if the text is itself a name, or the initials of more names than fit there."""
    rows = index.select("SELECT name, sum(uses) FROM symbols WHERE NOT local GROUP BY 1 ORDER BY 1")
    used = [name for name, uses in rows if uses and re.fullmatch(r"\w{6,}", name, re.ASCII)]
    taken = {name.lower() for name, _ in rows}
    shared = Counter(initials(name, chance) for name in used)
    taken |= {text for text, names in shared.items() if names > FIRST}
    drawn: list[tuple[Mangler, str, str]] = []
    while len(drawn) < count:
        mangler, name = MANGLERS[len(drawn) % len(MANGLERS)], chance.choice(used)
        typed = mangler(name, chance)
        if typed and typed.lower() not in taken:
            drawn.append((mangler, name, typed))
    return drawn


def timed_get(connection: HTTPConnection, path: str, times: list[float]) -> str:
    started = time.perf_counter()
    connection.request("GET", path)
    response = connection.getresponse()
    body = response.read()
    times.append((time.perf_counter() - started) * 1e3)
    if response.status != HTTPStatus.OK:
        sys.exit(f"{path}: status {response.status}")
    return body.decode(errors="replace")


def measure(index: Index, count: int, seed: int) -> bool:
    chance = random.Random(seed)
    sources = index.select(
        "SELECT path FROM files WHERE role = 'compiled' AND path NOT LIKE '/%'"
        " AND (path LIKE '%.c' OR path LIKE '%.cpp') ORDER BY path"
    )
    drawn = draw(index, count, chance)
    found: Counter[Mangler] = Counter()
    suggesting: list[float] = []
    showing: list[float] = []
    with index.serving() as api, closing(HTTPConnection("127.0.0.1", api.port)) as connection:
        for mangler, name, typed in drawn:
            options = timed_get(connection, f"/suggest?q={quote(typed)}", suggesting)
            names = [html.unescape(it) for it in re.findall(r"</i>(.*?)</b>", options)][:FIRST]
            found[mangler] += name in names
            if name not in names:
                print(f"  {typed} does not give {name}, but {', '.join(names) or 'nothing'}")
            timed_get(connection, f"/src/{quote(chance.choice(sources)[0])}", showing)
    for mangler, total in Counter(mangler for mangler, _, _ in drawn).items():
        print(f"{mangler.__name__.replace('_', ' '):16} {found[mangler]:4} of {total}")
    share = sum(found.values()) / count
    print(f"{index.code.name}: {share:.1%} in the first five{'' if share >= GOAL else '  MISSED'}")
    for label, times in (("suggestions", suggesting), ("source pages", showing)):
        print(f"{label:16} median {median(times):.1f} ms, 95% {quantiles(times, n=20)[-1]:.1f} ms")
    return share >= GOAL


def main() -> None:
    parser = slices.option_parser(__doc__, ["defconfig", "llvm"])
    parser.add_argument("--count", type=int, default=200, help="how many names to draw")
    parser.add_argument("--seed", type=int, default=1, help="of the draw")
    parser.add_argument("--index", type=slices.absolute, help="use this index as it is")
    options = parser.parse_args()
    met = [measure(it, options.count, options.seed) for it in indexes_of_whole_trees(options)]
    sys.exit(0 if all(met) else "too few names were found")


if __name__ == "__main__":
    main()
