#!/usr/bin/env python3
"""Times `refscope search` against ripgrep on a whole tree, and compares the lines they find."""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import measure
import slices
from refscope import Index

GOAL = 20
# Each query, and whether it is a regular expression.
QUERIES = [
    ("xyzzy", False),
    ("mballoc", False),
    ("ext4_mb_regular_allocator", False),
    ("Quantenmechanik", False),
    (r"ext4_\w+_bitmap_csum_set", True),
    (r"jbd2_journal_(un)?lock_updates\(", True),
]

Lines = set[tuple[str, int]]


def search_words(query: str, is_regex: bool) -> list[str]:
    return ["search", f"case:yes {query}", "--limit", "0", *(["--regex"] if is_regex else [])]


def ripgrep(query: str, is_regex: bool, jobs: int, root: Path) -> list[str]:
    """It skips what the index skips: hidden and binary files. It reads no ignore files."""
    literal = [] if is_regex else ["--fixed-strings"]
    return ["rg", "--no-config", "--no-ignore", f"-j{jobs}", "-n", *literal, "-e", query, str(root)]


def lines_by_ripgrep(command: list[str], root: Path) -> Lines:
    printed = subprocess.run([*command, "--json"], capture_output=True, check=False).stdout
    events = map(json.loads, printed.splitlines())
    matches = [event["data"] for event in events if event["type"] == "match"]
    return {(str(Path(it["path"]["text"]).relative_to(root)), it["line_number"]) for it in matches}


def lines_by_refscope(index: Index, words: list[str]) -> Lines:
    results = index.ask(*words)["results"]
    return {(it["path"], it["line"]) for it in results if it["match"] == "text"}


def median_seconds(command: list[str], runs: int) -> float:
    times = []
    for _ in range(runs):
        with tempfile.TemporaryFile() as output:
            started = time.perf_counter()
            status = subprocess.run(command, stdout=output, check=False).returncode
            times.append(time.perf_counter() - started)
        if status not in (0, 1):
            sys.exit(f"{command[0]} ended with status {status}")
    return median(times)


def compare(index: Index, jobs: int, runs: int) -> bool:
    """Prints a row for each query. Returns whether both found the same lines for all."""
    root = index.code.root
    print(f"{'query':36} {'lines':>6} {'refscope':>10} {'ripgrep':>10} {'ratio':>6}")
    all_agree = True
    for query, is_regex in QUERIES:
        words, peer = search_words(query, is_regex), ripgrep(query, is_regex, jobs, root)
        ours, theirs = lines_by_refscope(index, words), lines_by_ripgrep(peer, root)
        fast, slow = median_seconds(index.command(*words), runs * 5), median_seconds(peer, runs)
        print(
            f"{query:36} {len(ours):6} {fast * 1e3:7.1f} ms {slow * 1e3:7.0f} ms"
            f" {slow / fast:5.0f}x{'' if slow / fast >= GOAL else '  MISSED'}"
        )
        for path, line in sorted(ours ^ theirs):
            print(f"  only {'refscope' if (path, line) in ours else 'ripgrep'}: {path}:{line}")
        all_agree = all_agree and ours == theirs
    return all_agree


def main() -> None:
    parser = slices.option_parser(__doc__, ["ext4"])
    parser.add_argument("--runs", type=int, default=5, help="of ripgrep; refscope gets five times")
    parser.add_argument("--index", type=slices.absolute, help="use this index as it is")
    options = parser.parse_args()
    all_agree = True
    for name in options.slices:
        code = slices.lay_out(name, options.corpora)
        index = Index(options.refscope, code, options.index or options.work / f"{name}-whole")
        if not options.index:
            measure.note(f"{name}: indexing the whole tree")
            words = ["index", str(code.database), "--root", str(code.root), f"-j{options.jobs}"]
            measure.run(index.command(*words))
        all_agree = compare(index, options.jobs, options.runs) and all_agree
    sys.exit(0 if all_agree else "the lines differ")


if __name__ == "__main__":
    main()
