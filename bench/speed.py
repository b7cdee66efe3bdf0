#!/usr/bin/env python3
"""Measures refscope against clangd 19 and against its goals. See bench/README.md."""

from __future__ import annotations

import json
import os
import platform
import re
import signal
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import clangd
import goals
import growth
import slices
import trials
from measure import note
from refscope import Index
from trials import Figures


def version_of(program: str | Path) -> str:
    return subprocess.check_output([program, "--version"], text=True).splitlines()[0]


def describe_machine() -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return (
        f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} processors,"
        f" {memory / 2**30:.0f} GiB, {platform.system()} {platform.machine()}"
    )


def measure_slice(program: Path, code: slices.Slice, folder: Path, jobs: int) -> Figures:
    index = Index(program, code, folder / "refscope")
    note(f"{code.name}: indexing with refscope")
    figures: Figures = {"load_before": os.getloadavg()[0], **trials.indexing(index, jobs)}
    figures["query"] = trials.query(index)
    note(f"{code.name}: indexing with clangd")
    cost = clangd.index(code.database, folder / "clangd", jobs)
    size = sum(shard.stat().st_size for shard in clangd.shards(folder / "clangd"))
    figures["clangd"] = {**asdict(cost), "index_bytes": size}
    return {**figures, "ratios": goals.judge(code.name, figures)}


def print_setting(figures: Figures) -> None:
    runs = [*figures["slices"].values(), *figures.get("growth", {}).values()]
    print(f"\n{figures['machine']}; {figures['jobs']} at once")
    for version in {run["first"]["status"]["clang_version"] for run in runs}:
        print(f"{figures['refscope']} on {version}")
    print(figures["clangd"])


def main() -> None:
    parser = slices.option_parser(__doc__, [])
    add = parser.add_argument
    add("--growth", type=int, metavar="UNITS", help="also generate UNITS and ten times as many")
    add("--output", type=slices.absolute, help="the JSON file, if not speed.json in WORK")
    options = parser.parse_args()
    if not options.slices and not options.growth:
        parser.error("name a slice, or give --growth")
    # Ending by an exception lets an edited file be restored.
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _: sys.exit(128 + received))

    output = options.output or options.work / "speed.json"
    output.parent.mkdir(parents=True, exist_ok=True)
    figures: Figures = {
        "machine": describe_machine(),
        "jobs": options.jobs,
        "refscope": version_of(options.refscope),
        "clangd": version_of(clangd.PROGRAM),
        "slices": {},
    }
    for code in [slices.lay_out(name, options.corpora) for name in options.slices]:
        folder = options.work / "speed" / code.name
        figures["slices"][code.name] = measure_slice(options.refscope, code, folder, options.jobs)
        goals.print_slice(code.name, figures["slices"][code.name])
        output.write_text(json.dumps(figures, indent=1) + "\n")
    if options.growth:
        folder = options.work / "growth"
        figures["growth"] = growth.measure(options.refscope, folder, options.growth, options.jobs)
        growth.print_table(figures["growth"])
        output.write_text(json.dumps(figures, indent=1) + "\n")
    print_setting(figures)
    note(f"The figures are in {output}")


if __name__ == "__main__":
    main()
