"""Turns the figures into ratios, sets each against its goal, and prints them."""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from trials import Figures

EVERY_SLICE = "*"
RELATIONS = {"at least": operator.ge, "at most": operator.le, "under": operator.lt}


def times(value: float) -> str:
    return f"{value:.2f}x"


def fraction(value: float) -> str:
    return f"1/{1 / value:.0f}" if value < 0.1 else f"1/{1 / value:.1f}"


def megabytes(value: float) -> str:
    return f"{value / 1e6:.0f} MB"


def driver_memory(first: Figures) -> float:
    """The higher of what the profile says and what was seen from outside."""
    return float(max(first["profiled_driver_bytes"], first["own_peak_bytes"]))


def worker_memory(first: Figures) -> float:
    return float(max(first["profiled_worker_bytes"], first["child_peak_bytes"]))


def share_of_first(run: str) -> Callable[[Figures], Any]:
    return lambda it: it[run]["wall_seconds"] / it["first"]["wall_seconds"]


@dataclass(frozen=True)
class Goal:
    label: str
    value: Callable[[Figures], Any]
    show: Callable[[float], str]
    relation: str
    limits: dict[str, float]  # by slice


GOALS = [
    Goal(
        "clangd's CPU time over refscope's",
        lambda it: it["clangd"]["cpu_seconds"] / it["first"]["cpu_seconds"],
        times,
        "at least",
        {"backends": 3, "bpf": 2, "ext4": 3},
    ),
    Goal(
        "wall time over CPU time",
        lambda it: it["first"]["wall_seconds"] / it["first"]["cpu_seconds"],
        times,
        "at most",
        {"backends": 0.6},
    ),
    Goal(
        "re-run, nothing changed",
        share_of_first("unchanged"),
        fraction,
        "under",
        {"backends": 1 / 200},
    ),
    Goal(
        "re-run, one small file edited",
        share_of_first("edited"),
        fraction,
        "under",
        {"bpf": 1 / 15, "backends": 1 / 100},
    ),
    Goal("re-run, that file restored", share_of_first("restored"), fraction, "under", {}),
    Goal(
        "peak memory of a worker",
        lambda it: worker_memory(it["first"]),
        megabytes,
        "under",
        {EVERY_SLICE: 1.5e9},
    ),
    Goal(
        "peak memory of the driver and link",
        lambda it: driver_memory(it["first"]),
        megabytes,
        "under",
        {EVERY_SLICE: 1e9},
    ),
    Goal(
        "index.db over its source",
        lambda it: it["first"]["index_bytes"] / it["first"]["source_bytes"],
        times,
        "at most",
        {"backends": 2},
    ),
    Goal(
        "refs over --version",
        lambda it: it["query"]["refs_seconds"] / it["query"]["version_seconds"],
        times,
        "at most",
        {EVERY_SLICE: 3},
    ),
    Goal(
        "refs over rg -w",
        lambda it: it["query"]["refs_seconds"] / it["query"]["ripgrep_seconds"],
        times,
        "under",
        {EVERY_SLICE: 1},
    ),
]


def judge(name: str, figures: Figures) -> list[dict[str, Any]]:
    """A row for each ratio. `goal` and `met` are null where this slice has no goal."""
    rows = []
    for goal in GOALS:
        value, limit = goal.value(figures), goal.limits.get(name, goal.limits.get(EVERY_SLICE))
        rows.append(
            {
                "label": goal.label,
                "value": value,
                "shown": goal.show(value),
                "goal": None if limit is None else f"{goal.relation} {goal.show(limit)}",
                "met": None if limit is None else RELATIONS[goal.relation](value, limit),
            }
        )
    return rows


def describe_run(run: Figures) -> str:
    return f"{run['cpu_seconds']:.2f} s CPU, {run['wall_seconds']:.2f} s wall"


def print_slice(name: str, figures: Figures) -> None:
    first, clangd, query = figures["first"], figures["clangd"], figures["query"]
    status = first["status"]
    print(
        f"\n{name}: {status['units']} units, {status['shared']} on a prelude,"
        f" {len(status['with_errors'])} with errors\n"
        f"  clangd    {describe_run(clangd)}, {megabytes(clangd['peak_bytes'])}\n"
        f"  refscope  {describe_run(first)}\n"
        f"  re-runs   unchanged {describe_run(figures['unchanged'])};"
        f" edited {describe_run(figures['edited'])}\n"
        f"  memory    driver {megabytes(first['profiled_driver_bytes'])} by its profile,"
        f" {megabytes(first['own_peak_bytes'])} from outside;"
        f" worker {megabytes(first['profiled_worker_bytes'])},"
        f" {megabytes(first['child_peak_bytes'])}\n"
        f"  size      {megabytes(first['index_bytes'])} for {megabytes(first['source_bytes'])}"
        f" of source, and {megabytes(first['cache_bytes'])} of cache\n"
        f"  refs      {query['refs_seconds'] * 1e3:.1f} ms for {query['uses']} uses of"
        f" {query['symbol']}; --version {query['version_seconds'] * 1e3:.1f} ms;"
        f" rg -w {query['ripgrep_seconds'] * 1e3:.1f} ms\n"
    )
    for row in figures["ratios"]:
        verdict = f"{row['goal']:16} {'met' if row['met'] else 'MISSED'}" if row["goal"] else ""
        print(f"  {row['label']:36} {row['shown']:>8}   {verdict}".rstrip(), flush=True)
