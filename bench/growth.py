"""How time, memory and size grow between generated projects of 1x and 10x the units."""

from __future__ import annotations

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import generate
import goals
import trials
from measure import note
from refscope import Index
from trials import Figures

FACTOR = 10
SEED = 1


def size(value: float) -> str:
    return f"{value / 1e6:.1f} MB"


ROWS: list[tuple[str, Callable[[Figures], Any], Callable[[float], str]]] = [
    ("units", lambda it: it["first"]["status"]["units"], str),
    ("occurrences", lambda it: it["first"]["status"]["occurrences"], str),
    ("CPU time", lambda it: it["first"]["cpu_seconds"], goals.seconds),
    ("wall time", lambda it: it["first"]["wall_seconds"], goals.seconds),
    ("re-run, nothing changed", lambda it: it["unchanged"]["wall_seconds"], goals.seconds),
    ("re-run, one file edited", lambda it: it["edited"]["wall_seconds"], goals.seconds),
    ("peak memory of a worker", lambda it: goals.worker_memory(it["first"]), size),
    ("peak memory of the driver and link", lambda it: goals.driver_memory(it["first"]), size),
    ("source", lambda it: it["first"]["source_bytes"], size),
    ("index.db", lambda it: it["first"]["index_bytes"], size),
    ("cache", lambda it: it["first"]["cache_bytes"], size),
]


def measure(program: Path, folder: Path, units: int, jobs: int) -> Figures:
    shutil.rmtree(folder, ignore_errors=True)
    figures = {}
    for name, count in (("small", units), ("large", units * FACTOR)):
        note(f"growth: indexing {count} generated units")
        code = generate.project(folder / name, count, SEED)
        index = Index(program, code, folder / f"{name}-index")
        figures[name] = {"first": trials.first_run(index, jobs), **trials.reruns(index, jobs)}
    return figures


def print_table(figures: Figures) -> None:
    print(f"\n{'growth':38} {'1x':>10} {f'{FACTOR}x':>10} {'ratio':>8}")
    for label, value, show in ROWS:
        small, large = value(figures["small"]), value(figures["large"])
        print(f"  {label:36} {show(small):>10} {show(large):>10} {goals.times(large / small):>8}")
    statuses = [run["first"]["status"] for run in figures.values()]
    if troubled := sum(len(it["with_errors"]) + len(it["failed"]) for it in statuses):
        print(f"  {troubled} generated units had errors, so these figures are unsound")
