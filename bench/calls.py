#!/usr/bin/env python3
"""Times `path` against `def`, and prints seeded indirect calls for a reader to judge."""

from __future__ import annotations

import random
import statistics
import subprocess
import time
from typing import Any

from refscope import Api, Index, indexes_of_whole_trees, whole_tree_parser

RUNS = 11


def median_seconds(index: Index, *words: str) -> float:
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        subprocess.run(index.command(*words), capture_output=True, check=True)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def time_path(index: Index, start: str, end: str) -> None:
    calls = index.ask("path", start, end)["results"]
    if not calls:
        print(f"no chain from {start} to {end}")
        return
    path, definition = median_seconds(index, "path", start, end), median_seconds(index, "def", end)
    print(" > ".join([*(call["container"] for call in calls), end]))
    print(f"path takes {path * 1000:.0f} ms, which is {path / definition:.1f} times a def")


def draw_call(api: Api, command: str, function: str, chance: random.Random) -> Any:
    """A place first and then a callee, so that a pointer with many does not outweigh the rest."""
    calls = [it for it in api.results(command, f"id:{function}", via=1) if it["indirect"]]
    if not calls:
        return None
    place = chance.choice(sorted({(it["path"], it["line"], it["column"]) for it in calls}))
    return chance.choice([it for it in calls if (it["path"], it["line"], it["column"]) == place])


def print_calls(index: Index, count: int, seed: int) -> None:
    """Half are drawn from the callers of seeded functions, and half from their callees."""
    chance = random.Random(seed)
    query = "SELECT id FROM symbols WHERE kind IN ('function', 'method') ORDER BY id"
    functions = [function for (function,) in index.select(query)]
    chance.shuffle(functions)
    drawn = 0
    with index.serving() as api:
        while functions and drawn < count:
            call = draw_call(api, "callees" if drawn % 2 else "callers", functions.pop(), chance)
            if not call:
                continue
            drawn += 1
            callee = api.ask("def", f"id:{call['symbol']}")["symbols"][0]
            print(f"{drawn}. {call['container']} may call {callee['qualified']} ({callee['path']})")
            print(f"   {call['path']}:{call['line']}: {call['text'].strip()}")
            for step in call.get("via", []):
                print(f"     {step['path']}:{step['line']}: {step['how']}: {step['qualified']}")


def main() -> None:
    parser = whole_tree_parser(__doc__, ["defconfig"])
    parser.add_argument("--count", type=int, default=100, help="of the calls to print")
    parser.add_argument("--ends", nargs=2, default=["__x64_sys_read", "ext4_file_read_iter"])
    options = parser.parse_args()
    for index in indexes_of_whole_trees(options):
        time_path(index, *options.ends)
        print_calls(index, options.count, options.seed)


if __name__ == "__main__":
    main()
