#!/usr/bin/env python3
"""Draws seeded symbols of all kinds that are marked as unreferenced, and looks in the whole tree
for code that needs one: by searching for their names, and by renaming them."""

from __future__ import annotations

import argparse
import itertools
import json
import random
import re
import subprocess
import sys
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import slices
import spellings
from measure import note
from overlay import Unit, first_error, read_units
from refscope import Api, Index, indexes_of_whole_trees, whole_tree_parser
from rename import Function, culprits
from source import is_written, text_before
from spellings import SOURCE, Spelling, Ties

NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)
NEEDED = "may need it"


def draw(marked: list[Any], count: int, seed: int) -> list[Any]:
    """Takes from each kind in turn, since most marks are of macros."""
    by_kind = defaultdict(list)
    for symbol in sorted(marked, key=lambda it: (it["kind"], it["id"])):
        by_kind[symbol["kind"]].append(symbol)
    for symbols in by_kind.values():
        random.Random(seed).shuffle(symbols)
    rounds = itertools.zip_longest(*by_kind.values())
    return list(itertools.islice(filter(None, itertools.chain.from_iterable(rounds)), count))


# ---- Searching ----


@cache
def declared_in(path: Path) -> set[tuple[str, int]]:
    """The names and lines of the file's definitions and declarations, as ctags sees them."""
    command = ["ctags", "--options=NONE", "--quiet", "--language-force=C++", "--kinds-C++=+lpxz"]
    command += ["--if0=yes", "-x", "--_xformat=%N\t%n\t%K\t%{typeref}\t%s", str(path)]
    printed = subprocess.run(command, capture_output=True, check=True).stdout
    tags = [line.split("\t") for line in printed.decode(errors="replace").splitlines()]
    # To ctags, the call of a macro is a function without a type. Only a constructor is one.
    return {
        (name, int(line))
        for name, line, kind, its_type, scope in tags
        if kind not in ("function", "prototype") or its_type.strip("-") or scope.endswith(name)
    }


def is_out_of_sight(root: Path, symbol: Any, spelling: Spelling) -> bool:
    """Whether the symbol is one source's own, and the spelling is in another source."""
    home = symbol["path"]
    links = symbol["kind"] in ("function", "method", "variable")
    if links and not re.search(r"\bstatic\b", symbol["signature"] or ""):
        return False
    if home == spelling.path or not SOURCE.search(home) or not SOURCE.search(spelling.path):
        return False
    return not any(
        re.search(rf'include\s*["<](.*/)?{re.escape(Path(other).name)}', text)
        for one, other in ((home, spelling.path), (spelling.path, home))
        for text in [(root / one).read_text(errors="replace") if one[0] != "@" else ""]
    )


def sort_spelling(index: Index, ties: Ties, symbol: Any, spelling: Spelling) -> str:
    root = index.code.root
    is_record = symbol["path"].endswith(".td")
    if spelling.language in ("script", "makefile") and symbol["kind"] not in (
        "function",
        "variable",
    ):
        return "in a script, which links to no such symbol"
    if spelling.language == "device tree" and symbol["kind"] != "macro":
        return "in a device tree, which can name only macros of C"
    if is_record and spelling.language != "TableGen":
        return "outside TableGen, where a record has no name"
    if spelling.language == "TableGen" and f"${spelling.name}" in spelling.text and not is_record:
        return "an operand's name in TableGen, which a generator turns into the symbol"
    if re.fullmatch(rf"\s*#\s*ifndef\s+{spelling.name}\s*", spelling.text) and (
        (spelling.path, spelling.line + 1) == (symbol["path"], symbol["line"])
    ):
        return "its own definition or declaration"
    if is_out_of_sight(root, symbol, spelling):
        return "in a source that cannot see it"
    if tied := ties.of(spelling):
        own = symbol["id"] in tied
        return "its own definition or declaration" if own else "tied to another symbol"
    if spellings.is_parameter(root, spelling):
        return "a macro's parameter"
    is_alone = len(re.findall(rf"\b{spelling.name}\b", spelling.text.partition("/*")[0])) == 1
    may_declare = is_alone and spelling.language in ("C", "assembler")
    if may_declare and (spelling.name, spelling.line) in declared_in(root / spelling.path):
        return "defines or declares the name anew"
    return NEEDED


def search(index: Index, api: Api, drawn: list[Any], jobs: int) -> dict[str, list[Spelling]]:
    named = [symbol for symbol in drawn if NAME.fullmatch(symbol["name"])]
    print(f"  searching for {len(named)} of them; the others, such as operators, have no name")
    found = spellings.find(index, {symbol["name"] for symbol in named}, jobs)
    ties = Ties(index, api)
    kinds = defaultdict(list)
    for symbol in named:
        for spelling in found[symbol["name"]]:
            kinds[sort_spelling(index, ties, symbol, spelling)].append(spelling)
    return kinds


# ---- Renaming ----


def renaming(index: Index, api: Api, symbol: Any) -> Function | None:
    """None where the name is not the symbol's alone: a class shares it with its constructors, and
    a macro's argument may make other names too."""
    name, target = symbol["name"], f"id:{symbol['id']}"
    if symbol["kind"] in ("constructor", "destructor") or not NAME.fullmatch(name):
        return None
    if symbol["kind"] in ("class", "struct", "union"):
        members = api.ask("members", target)
        if any(it["name"].lstrip("~").partition("<")[0] == name for it in members["related"]):
            return None
    results = api.results("def", target, built=1) + api.results("decls", target, built=1)
    if any(result["path"].startswith("@") for result in results):
        return None
    places = frozenset(map(index.place, results))
    for place in places:
        before = text_before(place)
        if not is_written(name, place) or before.count(b"(") > before.count(b")"):
            return None
    return Function(f"{name} at {symbol['path']}:{symbol['line']}", places)


def unit_reading(api: Api, path: str, units: dict[str, Unit], chosen: set[Unit]) -> Unit | None:
    """One of the nearest units that include the file, and one of `chosen` if that will do."""
    level, seen = [path], {path}
    while level:
        if near := [units[it] for it in level if it in units]:
            return next((unit for unit in near if unit in chosen), near[0])
        above = {it["path"] for one in level for it in api.results("includers", one, built=1)}
        level = sorted(above - seen)
        seen |= above
    return None


def rename(index: Index, api: Api, drawn: list[Any], options: argparse.Namespace) -> dict[str, str]:
    """Gives the renamings that break a unit, with the errors."""
    database = options.database or index.code.database
    if not database.exists():
        print("  nothing is renamed, for want of --database")
        return {}
    root = f"{index.code.root}/"
    units = {unit.source.removeprefix(root): unit for unit in read_units(database)}
    work: dict[Unit, list[Function]] = defaultdict(list)
    for symbol in drawn:
        function = renaming(index, api, symbol)
        if function and (unit := unit_reading(api, symbol["path"], units, set(work))):
            work[unit].append(function)
    busiest = sorted(work, key=lambda unit: -len(work[unit]))[: options.units]
    everything = [function for functions in work.values() for function in functions]

    def compile_unit(unit: Unit) -> dict[str, str] | None:
        if not first_error(unit, {place for it in everything for place in it.places}):
            return {}
        return None if first_error(unit, set()) else culprits(unit, everything)

    note(f"{index.code.name}: compiling {len(busiest)} units")
    with ThreadPoolExecutor(options.jobs) as pool:
        outcomes = dict(zip(busiest, pool.map(compile_unit, busiest)))
    compiled = [unit for unit in busiest if outcomes[unit] is not None]
    print(
        f"  renamed {sum(len(work[unit]) for unit in compiled)} of them in {len(compiled)} units;"
        f" clang rejects {len(busiest) - len(compiled)} more units even as they are"
    )
    return {label: error for found in outcomes.values() for label, error in (found or {}).items()}


def check(index: Index, options: argparse.Namespace) -> bool:
    marked = index.ask("unused")["symbols"]
    counts = Counter(symbol["kind"] for symbol in marked)
    drawn = draw(marked, options.count, options.seed)
    print(f"{index.code.name}: {len(marked)} symbols are marked, and {len(drawn)} are drawn")
    for kind, count in counts.most_common():
        print(f"  {count:7} {kind}, {sum(it['kind'] == kind for it in drawn)} drawn")
    with index.serving() as api:
        kinds = search(index, api, drawn, options.jobs)
        broken = rename(index, api, drawn, options)
    needing = kinds.pop(NEEDED, [])
    for kind, found in sorted(kinds.items()):
        print(f"  {len(found):7} places: {kind}")
    needed = {spelling.name: spelling for spelling in reversed(needing)}
    print(f"  {len(needed)} may be needed in {len(needing)} places; {len(broken)} broke a unit")
    for line in [*map(str, sorted(needed.values())), *map(": ".join, broken.items())]:
        print(f"    {line}")
    output = options.work / f"marks-{index.code.name}-{options.count}-{options.seed}.json"
    report = {"marked": counts, "drawn": drawn, "places": kinds, NEEDED: needing, "broken": broken}
    output.write_text(json.dumps(report, indent=1, default=str) + "\n")
    print(f"  The lists are in {output}")
    return bool(drawn) and not needed and not broken


def main() -> None:
    parser = whole_tree_parser(__doc__, ["defconfig", "backends"])
    parser.add_argument("--database", type=slices.absolute, help="that of --index, for renaming")
    parser.add_argument("--count", type=int, default=500, help="symbols for each slice")
    parser.add_argument("--units", type=int, default=60, help="how many to compile at most")
    options = parser.parse_args()
    passed = [check(index, options) for index in indexes_of_whole_trees(options)]
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
