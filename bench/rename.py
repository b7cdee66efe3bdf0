#!/usr/bin/env python3
"""Renames seeded random unreferenced functions, and checks that every unit still compiles."""

from __future__ import annotations

import json
import random
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import slices
from measure import note
from overlay import Unit, first_error, read_units
from refscope import Index
from source import Place, is_written


@dataclass(frozen=True)
class Function:
    label: str
    places: frozenset[Place]  # of its definitions and declarations


def renamable(index: Index, identity: str, name: str) -> Function | None:
    """None for an operator, and for a name that a macro pastes together."""
    target = f"id:{identity}"
    results = index.ask("def", target)["results"] + index.ask("decls", target)["results"]
    places = [index.place(result) for result in results]
    if not name.isidentifier() or not all(is_written(name, place) for place in places):
        return None
    return Function(f"{name} at {results[0]['path']}:{results[0]['line']}", frozenset(places))


def pick(index: Index, count: int, seed: int) -> tuple[list[Function], dict[str, int]]:
    marked = [it for it in index.ask("unused")["symbols"] if it["kind"] in ("function", "method")]
    marked.sort(key=lambda it: (it["path"], it["line"], it["column"], it["qualified"]))
    random.Random(seed).shuffle(marked)
    picks: list[Function] = []
    passed_over = 0
    for symbol in marked:
        if len(picks) == count:
            break
        if function := renamable(index, symbol["id"], symbol["name"]):
            picks.append(function)
        else:
            passed_over += 1
    return picks, {"marked": len(marked), "passed_over": passed_over}


def controls(index: Index, units: list[Unit]) -> Iterator[tuple[Function, Unit]]:
    """Functions that a header defines and a unit's own text calls, with that unit."""
    unit_of = {unit.source: unit for unit in units}
    query = """SELECT id, name FROM symbols WHERE kind = 'function' AND definitions = 1 AND uses > 0
               GROUP BY name HAVING count(*) = 1 ORDER BY uses DESC, name"""
    for identity, name in index.select(query):
        function = renamable(index, identity, name)
        if function and not any(place.path in unit_of for place in function.places):
            calls = index.ask("refs", f"id:{identity}", "--role", "call")["results"]
            for place in map(index.place, calls):
                if place.path in unit_of and is_written(name, place):
                    yield function, unit_of[place.path]


def check_control(index: Index, units: list[Unit]) -> str:
    """Shows that the check can fail: renaming a function that is used must break its caller."""
    function, unit = next(controls(index, units))
    if not first_error(unit, set(function.places)):
        sys.exit(f"{unit.source} compiles without {function.label}, so the overlay has no effect")
    return function.label


def culprits(unit: Unit, functions: list[Function]) -> dict[str, str]:
    """The functions whose renaming breaks the unit, with the errors, found by bisection."""
    error = first_error(unit, {place for function in functions for place in function.places})
    if not error:
        return {}
    if len(functions) == 1:
        if before := first_error(unit, set()):
            sys.exit(f"{unit.source} does not compile even as it is: {before}")
        return {functions[0].label: error}
    half = len(functions) // 2
    found = culprits(unit, functions[:half]) | culprits(unit, functions[half:])
    return found or {" with ".join(function.label for function in functions): error}


def check(index: Index, count: int, seed: int, jobs: int) -> dict[str, Any]:
    units = read_units(index.code.database)
    picks, counts = pick(index, count, seed)
    control = check_control(index, units)
    broken: dict[str, str] = {}

    def check_unit(unit: Unit) -> None:
        found = culprits(unit, [it for it in picks if it.label not in broken])
        note(f"{unit.source}: {'broken by ' + ', '.join(found) if found else 'compiles'}")
        broken.update(found)

    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(check_unit, units))
    renamed = [function.label for function in picks]
    return {**counts, "units": len(units), "control": control, "renamed": renamed, "broken": broken}


def main() -> None:
    parser = slices.option_parser(__doc__, ["bpf", "ext4"])
    parser.add_argument("--count", type=int, default=30, help="functions for each slice")
    parser.add_argument("--seed", type=int, default=1, help="of the sample")
    options = parser.parse_args()
    has_failed = False
    for name in options.slices:
        folder = options.work / "accuracy" / name
        index = Index(options.refscope, slices.lay_out(name, options.corpora), folder / "refscope")
        note(f"{name}: indexing, and then compiling every unit")
        index.update(options.jobs)
        result = check(index, options.count, options.seed, options.jobs)
        output = folder / f"rename-{options.count}-{options.seed}.json"
        output.write_text(json.dumps(result, indent=1) + "\n")
        print(
            f"{name}: renamed {len(result['renamed'])} of {result['marked']} unreferenced functions"
            f" ({result['passed_over']} passed over) and compiled {result['units']} units:"
            f" {len(result['broken'])} broke a unit. The list is in {output}"
        )
        for label, error in result["broken"].items():
            print(f"  {label}: {error}")
            has_failed = True
    sys.exit(has_failed)


if __name__ == "__main__":
    main()
