#!/usr/bin/env python3
"""Compares `refscope expand` with `clang -E` at seeded places, token by token.

The slice is indexed with the very commands that clang then runs. A place is any use of a macro in
the tree's code, also among another's arguments. clang reads copies of the files in which a marker
stands on each side of the call, so what it prints between the two is the expansion. A place agrees
if all the units together give the same set of expansions as refscope does.
"""

from __future__ import annotations

import random
import re
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import slices
from overlay import COMPILER, Unit, compile_with_insertions, read_units
from refscope import Api, Index, index_of_units
from source import Place, directive_at, line_at

Tokens = tuple[str, ...]

TOKEN = re.compile(
    r"""(?:u8|[uUL])?(?:"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')
    |\.?\d(?:[eEpP][+-]|[\w.'])*|[\w$]+
    |<<=|>>=|<=>|->\*?|\.\.\.|\+\+|--|<<|>>|&&|\|\||::|\#\#|[-+*/%&|^<>=!]=|\S""",
    re.VERBOSE,
)
MARKED = re.compile(
    r"\brefscope_begin_(\d+)\b(?=(.*?)\brefscope_end_\1\b)|\brefscope_open_(\d+)\b(?=(.{0,50000}))",
    re.DOTALL,
)
STRING = re.compile(r'"(?:\\.|[^"\\\n])*"')
PRAGMA = re.compile(r'\b_Pragma\s*\(\s*"((?:\\.|[^"\\])*)"\s*\)')
USE = re.compile(r"([^\t]+)\t(\d+):(\d+)\tuse\tmacro ")


@dataclass
class Trial:
    start: Place
    end: Place
    ours: set[Tokens]
    counts_from_zero: bool
    cut: set[Tokens]  # those of ours that are only the start of an expansion
    theirs: set[Tokens] = field(default_factory=set)
    # Another macro calls it, as in APPLY(NAME), so no marker can follow the call.
    is_open: bool = False


def tokens_of(text: str) -> Tokens:
    """clang prints a _Pragma as a directive."""
    text = PRAGMA.sub(lambda it: "#pragma " + re.sub(r"\\(.)", r"\1", it[1]) + "\n", text)
    return tuple(TOKEN.findall(text))


def with_absolute_folders(unit: Unit, index_root: str) -> Unit:
    """Then __FILE__ is the path that the index has."""
    flags = []
    for before, flag in zip(("", *unit.flags), unit.flags):
        lead = "-I" if flag.startswith("-I") and flag != "-I" else ""
        is_path = lead or before in ("-I", "-include", "-isystem", "-iquote")
        flags.append(
            lead + str(Path(unit.folder, flag[len(lead) :]).resolve()) if is_path else flag
        )
    return replace(unit, flags=(*flags, f"-fmacro-prefix-map={index_root}/="))


def macro_uses(index: Index) -> list[Place]:
    """They come from the references, which do not depend on what `expand` stores."""
    dump = subprocess.check_output(index.command("dump"), text=True, errors="replace")
    found = (match for match in map(USE.match, dump.splitlines()) if match)
    places = {Place(str(index.code.root / it[1]), int(it[2]), int(it[3])) for it in found}
    return sorted(place for place in places if not directive_at(place))


def ask(api: Api, index: Index, place: Place) -> Trial:
    path = Path(place.path).relative_to(index.code.root)
    answer = api.ask("expand", f"{path}:{place.line}:{place.column}", limit=0)
    results: list[Any] = answer["results"]
    ends = [Place(place.path, it["end_line"], it["end_column"]) for it in results]
    return Trial(
        place,
        max(ends, default=place),
        {tokens_of(it["expansion"]) for it in results},
        any("__COUNTER__" in note for note in answer.get("notes", [])),
        {tokens_of(it["expansion"]) for it in results if it["cut"]},
    )


def rounds(trials: list[Trial]) -> Iterator[list[Trial]]:
    """No call of a round holds another's markers."""
    waiting = sorted(trials, key=lambda trial: trial.start)
    while waiting:
        chosen: list[Trial] = []
        later: list[Trial] = []
        for trial in waiting:
            (later if chosen and trial.start <= chosen[-1].end else chosen).append(trial)
        yield chosen
        waiting = later


def written(trial: Trial) -> Tokens:
    start, end = trial.start, trial.end
    lines = [line_at(start.path, number) for number in range(start.line, end.line + 1)]
    lines[-1] = lines[-1][: end.column - 1]
    return tokens_of(b"".join(lines)[start.column - 1 :].decode(errors="replace"))


def between_markers(text: str) -> Iterator[tuple[int, str]]:
    """Also where the call around them has made a string of them."""
    strings = []

    def take_out(string: re.Match[str]) -> str:
        if "refscope_" not in string[0]:
            return string[0]
        strings.append(re.sub(r'\\(["\\])', r"\1", string[0][1:-1]))
        return '""'

    lines = (STRING.sub(take_out, it) if "refscope_" in it else it for it in text.splitlines())
    for match in MARKED.finditer("\n".join(lines)):
        yield (int(match[1]), match[2]) if match[1] else (int(match[3]), match[4])
    for string in strings:
        yield from between_markers(string)


def run_clang(units: list[Unit], trials: list[Trial], jobs: int) -> None:
    markers = {}
    for number, trial in enumerate(trials):
        if trial.is_open:
            markers[trial.start] = f" refscope_open_{number} ".encode()
        else:
            markers[trial.start] = f" refscope_begin_{number} ".encode()
            markers[trial.end] = f" refscope_end_{number} ".encode()

    def marked_texts(unit: Unit) -> set[tuple[int, str]]:
        output = compile_with_insertions(unit, markers, "-E", "-P", "-w").stdout
        return set(between_markers(output.decode(errors="replace")))

    with ThreadPoolExecutor(jobs) as pool:
        for number, text in set().union(*pool.map(marked_texts, units)):
            trials[number].theirs.add(tokens_of(text))
    for trial in trials:
        # The call around it may also quote the call as it is written.
        if len(trial.theirs) > 1 and written(trial) not in trial.ours:
            trial.theirs.discard(written(trial))


def is_renumbered(ours: Tokens, theirs: Tokens) -> bool:
    """Whether they differ only in numbers, and all of those by one amount."""
    mine, other = (re.split(r"(\d+)", " ".join(tokens)) for tokens in (ours, theirs))
    if mine[::2] != other[::2]:
        return False
    return len({int(b) - int(a) for a, b in zip(mine[1::2], other[1::2])} - {0}) <= 1


def verdict(trial: Trial) -> str:
    if trial.ours and trial.ours == trial.theirs:
        return "equal"

    def fits(ours: Tokens, theirs: Tokens) -> bool:
        theirs = theirs[: len(ours)] if trial.is_open or ours in trial.cut else theirs
        return ours == theirs or (trial.counts_from_zero and is_renumbered(ours, theirs))

    if (
        trial.ours
        and all(any(fits(ours, theirs) for theirs in trial.theirs) for ours in trial.ours)
        and all(any(fits(ours, theirs) for ours in trial.ours) for theirs in trial.theirs)
    ):
        if trial.is_open:
            return "equal, with a marker only before the call"
        return "equal up to the cut" if trial.cut else "equal but for the counter's start"
    return "DIFFERENT"


def compare(index: Index, units: list[Unit], wanted: int, seed: int, jobs: int) -> bool:
    places = macro_uses(index)
    random.Random(seed).shuffle(places)
    with index.serving() as api:
        trials = [ask(api, index, place) for place in places[: wanted + wanted // 5]]
    for chosen in rounds([trial for trial in trials if trial.ours]):
        run_clang(units, chosen, jobs)
    uncalled = [
        it for it in trials if it.theirs == {written(it)} != it.ours and len(written(it)) == 1
    ]
    for trial in uncalled:
        trial.is_open, trial.theirs = True, set()
    for chosen in rounds(uncalled):
        run_clang(units, chosen, jobs)
    counts: Counter[str] = Counter()
    kinds: dict[str, int] = defaultdict(int)
    for trial in trials:
        if sum(counts.values()) == wanted:
            break
        if trial.ours and not trial.theirs:
            kinds["passed over, as the call around them drops the markers"] += 1
            continue
        counts[verdict(trial)] += 1
        kinds["with several expansions"] += len(trial.ours) > 1
        kinds["of over 100 tokens"] += any(len(tokens) > 100 for tokens in trial.ours)
        if verdict(trial) == "DIFFERENT":
            print(f"{trial.start} differs")
            for label, one, other in (
                ("ours", trial.ours, trial.theirs),
                ("clang", trial.theirs, trial.ours),
            ):
                for tokens in sorted(one - other)[:2]:
                    print(f"    {label}: {' '.join(tokens)[:2000]}")
    print(f"{index.code.name}: {sum(counts.values())} of {len(places):,} places")
    for label, count in [*sorted(counts.items()), *sorted(kinds.items())]:
        print(f"{count:8} {label}")
    return not counts["DIFFERENT"]


def main() -> None:
    parser = slices.option_parser(__doc__, ["ext4", "bpf"])
    parser.add_argument("--index", type=slices.absolute, help="use this earlier index as it is")
    parser.add_argument("--places", type=int, default=500, help="how many to compare")
    parser.add_argument("--seed", type=int, default=1, help="of the choice of places")
    options = parser.parse_args()
    all_agree = True
    for name in options.slices:
        code = slices.lay_out(name, options.corpora)
        units = [with_absolute_folders(it, str(code.root)) for it in read_units(code.database)]
        entries = [
            {
                "directory": it.folder,
                "file": it.source,
                "arguments": [COMPILER, *it.flags, it.source],
            }
            for it in units
        ]
        index = index_of_units(options, code, "expansions", entries)
        all_agree &= compare(index, units, options.places, options.seed, options.jobs)
    sys.exit(0 if all_agree else "some expansions differ")


if __name__ == "__main__":
    main()
