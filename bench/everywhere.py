#!/usr/bin/env python3
"""Checks that `refs`, `def` and `decls` with --everywhere have every line of code in which
`git grep -w` finds a seeded global name."""

from __future__ import annotations

import argparse
import json
import random
import re
import sys
from collections import defaultdict

import spellings
from refscope import Api, Index, indexes_of_whole_trees, whole_tree_parser
from spellings import Spelling, Ties

GLOBAL_NAMES = """SELECT DISTINCT name FROM symbols WHERE NOT local AND definitions
                  AND kind IN ('function', 'variable', 'macro', 'enumerator', 'typedef', 'struct',
                               'class', 'union', 'enum') ORDER BY name"""


def draw(index: Index, api: Api, count: int, seed: int) -> list[str]:
    """Names that the tree defines, and that no class or function has as its own."""
    names = [name for (name,) in index.select(GLOBAL_NAMES) if re.fullmatch(r"\w+", name, re.ASCII)]
    random.Random(seed).shuffle(names)
    drawn: list[str] = []
    for name in names:
        if len(drawn) == count:
            break
        if any(not it["path"].startswith("/") for it in api.ask("def", name, limit=20)["results"]):
            drawn.append(name)
    return drawn


def lines_found(api: Api, name: str) -> set[tuple[str, int]]:
    return {
        (result["path"], result["line"])
        for command in ("refs", "def", "decls")
        for result in api.results(command, name, everywhere=1)
    }


def excuse(index: Index, ties: Ties, spelling: Spelling) -> str | None:
    if ties.of(spelling):
        return "tied to another symbol by the compiler"
    if spellings.is_parameter(index.code.root, spelling):
        return "a macro's parameter"
    return None


def check(index: Index, options: argparse.Namespace) -> bool:
    print(f"{index.code.name}:")
    excused: dict[str, list[Spelling]] = defaultdict(list)
    missing: dict[str, list[Spelling]] = defaultdict(list)
    roles = dict(index.select("SELECT path, role FROM files"))
    total = 0
    with index.serving() as api:
        names = draw(index, api, options.count, options.seed)
        ties = Ties(index, api)
        for name, all_spelled in spellings.find(index, names, options.jobs).items():
            found = lines_found(api, name)
            by_line = {(it.path, it.line): it for it in all_spelled}
            total += len(by_line)
            for place, spelling in by_line.items():
                if place in found:
                    continue
                if reason := excuse(index, ties, spelling):
                    excused[reason].append(spelling)
                else:
                    missing[f"{spelling.language}, {roles[spelling.path]}"].append(spelling)
    missing_count = sum(map(len, missing.values()))
    print(f"  {len(names)} names stand on {total} lines of code. These do not count:")
    spellings.print_kinds(excused)
    print(f"  {missing_count} lines are missing, by language and by the file's role:")
    spellings.print_kinds(missing)
    output = options.work / f"everywhere-{index.code.name}-{options.count}-{options.seed}.json"
    report = {"names": names, "lines": total, "excused": excused, "missing": missing}
    output.write_text(json.dumps(report, indent=1, default=str) + "\n")
    print(f"  The lists are in {output}")
    return total > 0 and not missing_count


def main() -> None:
    parser = whole_tree_parser(__doc__, ["defconfig", "backends"])
    parser.add_argument("--count", type=int, default=200, help="names for each slice")
    options = parser.parse_args()
    passed = [check(index, options) for index in indexes_of_whole_trees(options)]
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
