#!/usr/bin/env python3
"""Measures refscope against the clangd of its libclang, and against its goals.

Each trial's figures are saved as soon as it ends, beside those of earlier runs. Without a slice or
--growth, it prints what is saved. See bench/README.md.
"""

from __future__ import annotations

import argparse
import json
import os
import platform
import re
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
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
    return subprocess.check_output([program, "--version"], text=True)


def describe_machine() -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return (
        f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} processors,"
        f" {memory / 2**30:.0f} GiB, {platform.system()} {platform.machine()}"
    )


def time_clangd(index: Index, options: argparse.Namespace) -> Figures:
    release = re.findall(r"libclang (\d+)", version_of(options.refscope))[0]
    program = f"clangd-{release}"
    if not shutil.which(program):
        sys.exit(f"there is no {program}; run scripts/set-up {program}")
    share = options.clangd_share or (0.2 if index.code.name in ("defconfig", "llvm") else 1)
    figures = clangd.time_index(program, index.code.database, index.folder, options.jobs, share)
    return {"program": program, "version": version_of(program).splitlines()[0], **figures}


@dataclass(frozen=True)
class Trial:
    folder: str  # of its index, which in "text" has the whole tree
    measure: Callable[[Index, argparse.Namespace], Figures]  # gives runs by name
    follows: str = ""  # the trial that makes that index


def with_text(runs: Figures) -> Figures:
    return {f"text_{name}": run for name, run in runs.items()}


TRIALS = {
    "first": Trial("compiled", lambda it, o: {"first": trials.first_run(it, o.jobs)}),
    "reruns": Trial("compiled", lambda it, o: trials.reruns(it, o.jobs), "first"),
    "refs": Trial("compiled", lambda it, _: {"query": trials.query(it)}, "first"),
    "clangd": Trial("clangd", lambda it, o: {"clangd": time_clangd(it, o)}),
    "text": Trial("text", lambda it, o: {"text_first": trials.first_run(it, o.jobs)}),
    "text-reruns": Trial("text", lambda it, o: with_text(trials.reruns(it, o.jobs)), "text"),
    "unused": Trial("text", lambda it, _: {"unused": trials.unused(it)}, "text"),
    "planning": Trial("planning", lambda it, o: {"planning": trials.planning(it, o.jobs, o.until)}),
    "dump": Trial("compiled", lambda it, o: {"dump": trials.dump(it, o.jobs)}, "first"),
}
USUAL_TRIALS = ["first", "reruns", "refs", "clangd"]
TRIALS_OF_TREES = {
    "defconfig": ["first", "clangd", "text", "text-reruns", "unused"],
    "llvm": ["first", "clangd"],
    "allmodconfig": ["planning"],
}


def load(path: Path) -> Figures:
    saved = json.loads(path.read_bytes()) if path.exists() else {"slices": {}}
    if any("settings" not in figures for figures in saved["slices"].values()):
        sys.exit(f"{path} is from another version of this script; delete it")
    for name, figures in saved["slices"].items():
        figures["ratios"] = goals.judge(name, figures)
    return saved


def save(path: Path, saved: Figures) -> None:
    draft = path.with_suffix(".draft")
    draft.write_text(json.dumps(saved, indent=1) + "\n")
    draft.replace(path)


def run_trial(name: str, code: slices.Slice, options: argparse.Namespace) -> None:
    trial = TRIALS[name]
    folder = options.work / "speed" / code.name / trial.folder
    index = Index(options.refscope, code, folder, has_text=trial.folder == "text")
    if trial.follows and not index.file().exists():
        sys.exit(f"{code.name}: the trial {name} needs the index that {trial.follows} makes")
    setting = {
        "machine": describe_machine(),
        "jobs": options.jobs,
        "refscope": ", ".join(version_of(options.refscope).splitlines()),
        "started": time.strftime("%Y-%m-%d %H:%M"),
        "load_before": os.getloadavg()[0],
    }
    note(f"{code.name}: {name}")
    runs = trial.measure(index, options)

    saved = load(options.output)
    figures = saved["slices"].setdefault(code.name, {"settings": {}})
    # What was measured on an index that is now replaced must not be set against the new one.
    for later in [it for it in figures["settings"] if TRIALS[it].follows == name]:
        for run in figures["settings"].pop(later)["runs"]:
            del figures[run]
    figures.update(runs)
    figures["settings"][name] = {**setting, "runs": list(runs)}
    figures["ratios"] = goals.judge(code.name, figures)
    save(options.output, saved)


def print_saved(saved: Figures, names: list[str]) -> None:
    for name in names:
        goals.print_slice(name, saved["slices"][name])
    settings = [it for name in names for it in saved["slices"][name]["settings"].values()]
    for line in sorted({f"{it['refscope']}; -j {it['jobs']}; {it['machine']}" for it in settings}):
        print(f"\n  {line}", flush=True)


def trial_names(text: str) -> list[str]:
    if unknown := [name for name in text.split(",") if name not in TRIALS]:
        raise argparse.ArgumentTypeError(f"no trial named {unknown[0]}")
    return text.split(",")


def parse_options() -> argparse.Namespace:
    parser = slices.option_parser(__doc__, [])
    add = parser.add_argument
    add("--trials", type=trial_names, metavar="A,B", help=f"only these, of {', '.join(TRIALS)}")
    add("--clangd-share", type=float, help="of the units to time it on, if not 0.2 of a whole tree")
    add("--until", type=int, default=1, metavar="UNITS", help="how many units planning waits for")
    add("--growth", type=int, metavar="UNITS", help="also generate UNITS and ten times as many")
    add("--output", type=slices.absolute, help="the JSON file, if not speed.json in WORK")
    options = parser.parse_args()
    if options.clangd_share is not None and not 0 < options.clangd_share <= 1:
        parser.error("--clangd-share must be above 0, and at most 1")
    options.output = options.output or options.work / "speed.json"
    return options


def main() -> None:
    options = parse_options()
    # Ending by an exception lets an edited file be restored.
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    options.output.parent.mkdir(parents=True, exist_ok=True)
    saved = load(options.output)
    if not options.slices and not options.growth:
        print_saved(saved, list(saved["slices"]))
        if "growth" in saved:
            growth.print_table(saved["growth"])
    for code in [slices.lay_out(name, options.corpora) for name in options.slices]:
        for name in options.trials or TRIALS_OF_TREES.get(code.name, USUAL_TRIALS):
            run_trial(name, code, options)
        print_saved(load(options.output), [code.name])
    if options.growth:
        grown = growth.measure(
            options.refscope, options.work / "growth", options.growth, options.jobs
        )
        save(options.output, {**load(options.output), "growth": grown})
        growth.print_table(grown)
    note(f"The figures are in {options.output}")


if __name__ == "__main__":
    main()
