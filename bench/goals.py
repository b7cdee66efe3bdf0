"""Turns the figures into ratios, sets each against its goal, and prints them."""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from trials import Figures

EVERY_SLICE = "*"
RELATIONS = {"at least": operator.ge, "at most": operator.le, "under": operator.lt, "": operator.eq}


def times(value: float) -> str:
    return f"{value:.2f}x"


def fraction(value: float) -> str:
    return f"1/{1 / value:.0f}" if value < 0.1 else f"1/{1 / value:.1f}"


def megabytes(value: float) -> str:
    return f"{value / 1e6:.0f} MB"


def seconds(value: float) -> str:
    return f"{value:.2f} s"


def driver_memory(run: Figures) -> float:
    """The higher of what the profile says, if the run had one, and what was seen from outside."""
    return float(max(run.get("profiled_driver_bytes", 0), run["own_peak_bytes"]))


def worker_memory(run: Figures) -> float:
    return float(max(run.get("profiled_worker_bytes", 0), run["child_peak_bytes"]))


@dataclass(frozen=True)
class Goal:
    label: str
    runs: tuple[str, ...]  # the names of the figures that `value` takes
    value: Callable[..., Any]
    show: Callable[[float], str]
    relation: str = ""
    limits: dict[str, float] = field(default_factory=dict)  # by slice


def goals_of_start(run: str, label: str) -> list[Goal]:
    first_line = operator.itemgetter("first_line_seconds")
    silence = operator.itemgetter("longest_silence_seconds")
    driver, worker = {EVERY_SLICE: 1e9}, {EVERY_SLICE: 1.5e9}
    return [
        Goal(f"{label}: first line", (run,), first_line, seconds, "at most", {EVERY_SLICE: 2}),
        Goal(f"{label}: longest silence", (run,), silence, seconds),
        Goal(f"{label}: memory of the driver", (run,), driver_memory, megabytes, "under", driver),
        Goal(f"{label}: memory of a worker", (run,), worker_memory, megabytes, "under", worker),
    ]


def goals_of_rerun(label: str, runs: tuple[str, str], limits: dict[str, float]) -> list[Goal]:
    def share(time: str) -> Callable[..., Any]:
        return lambda again, first: again[time] / first[time]

    return [
        Goal(f"{label}, CPU time", runs, share("cpu_seconds"), fraction, "at most", limits),
        Goal(f"{label}, wall time", runs, share("wall_seconds"), fraction, "at most", limits),
    ]


def wall_over_cpu(run: Figures) -> Any:
    return run["wall_seconds"] / run["cpu_seconds"]


def read_over_index(run: Figures) -> Any:
    return run["read_bytes"] / run["index_bytes"]


GOALS = [
    Goal(
        "clangd's CPU time over refscope's",
        ("clangd", "first"),
        lambda theirs, ours: theirs["whole_cpu_seconds"] / ours["cpu_seconds"],
        times,
        "at least",
        {"defconfig": 4, "llvm": 3, "backends": 3, "bpf": 2, "ext4": 3},
    ),
    Goal(
        "wall time over CPU time",
        ("first",),
        wall_over_cpu,
        times,
        "at most",
        {"defconfig": 0.55, "llvm": 0.55, "backends": 0.6},
    ),
    *goals_of_start("first", "first run"),
    *goals_of_rerun("no change", ("unchanged", "first"), {"backends": 1 / 200}),
    *goals_of_rerun("one edit", ("edited", "first"), {"bpf": 1 / 15, "backends": 1 / 100}),
    Goal(
        "index.db over its source",
        ("first",),
        lambda run: run["index_bytes"] / run["source_bytes"],
        times,
        "at most",
        {"backends": 2},
    ),
    Goal(
        "refs over --version",
        ("query",),
        lambda run: run["refs_seconds"] / run["version_seconds"],
        times,
        "at most",
        {EVERY_SLICE: 3},
    ),
    Goal(
        "refs over rg -w",
        ("query",),
        lambda run: run["refs_seconds"] / run["ripgrep_seconds"],
        times,
        "under",
        {EVERY_SLICE: 1},
    ),
    Goal("with text: wall time over CPU time", ("text_first",), wall_over_cpu, times),
    *goals_of_start("text_first", "with text"),
    *goals_of_rerun(
        "with text: no change", ("text_unchanged", "text_first"), {"defconfig": 1 / 500}
    ),
    *goals_of_rerun("with text: one edit", ("text_edited", "text_first"), {"defconfig": 1 / 200}),
    Goal(
        "with text: no change, bytes read over index.db",
        ("text_unchanged",),
        read_over_index,
        times,
        "at most",
        {"defconfig": 0.2},
    ),
    Goal(
        "unused --limit 20, bytes read over index.db",
        ("unused",),
        read_over_index,
        times,
        "at most",
        {"defconfig": 1},
    ),
    *goals_of_start("planning", "planning"),
    Goal(
        "dump against --share never",
        ("dump",),
        operator.itemgetter("is_equal"),
        lambda is_equal: "equal" if is_equal else "differs",
        limits={EVERY_SLICE: True},
    ),
]


def judge(name: str, figures: Figures) -> list[dict[str, Any]]:
    """A row for each ratio that was measured. `goal` and `met` are null where it has no goal."""
    rows = []
    for goal in GOALS:
        if any(run not in figures for run in goal.runs):
            continue
        value = goal.value(*(figures[run] for run in goal.runs))
        limit = goal.limits.get(name, goal.limits.get(EVERY_SLICE))
        rows.append(
            {
                "label": goal.label,
                "value": value,
                "shown": goal.show(value),
                "goal": None if limit is None else f"{goal.relation} {goal.show(limit)}".strip(),
                "met": None if limit is None else RELATIONS[goal.relation](value, limit),
            }
        )
    return rows


def describe(run: Figures) -> list[str]:
    """Each kind of run has only some of these figures."""
    if "refs_seconds" in run:
        return [
            f"refs {run['refs_seconds'] * 1e3:.1f} ms for {run['uses']} uses of {run['symbol']};"
            f" --version {run['version_seconds'] * 1e3:.1f} ms;"
            f" rg -w {run['ripgrep_seconds'] * 1e3:.1f} ms"
        ]
    lines = [
        f"{seconds(run['cpu_seconds'])} CPU, {seconds(run['wall_seconds'])} wall,"
        f" {megabytes(run['peak_bytes'])} at most, {megabytes(run['read_bytes'])} read"
        + (f", {run['parsed']} parsed" if "parsed" in run else "")
    ]
    if run.get("marginal_seconds"):
        lines.append(
            f"for {run['timed_units']} of {run['units']} units; each further one takes"
            f" {run['marginal_seconds']:.3f} s, so all take {run['whole_cpu_seconds']:.0f} s"
        )
    if status := run.get("status"):
        lines += [
            f"{status['units']} units, {status['shared']} on a prelude,"
            f" {len(status['with_errors'])} with errors",
            f"index.db has {megabytes(run['index_bytes'])} for {megabytes(run['source_bytes'])}"
            f" of source, and the cache {megabytes(run['cache_bytes'])}",
        ]
        if status["failed"]:
            lines.append(f"{len(status['failed'])} units FAILED, so these figures are unsound")
    return lines


def print_slice(name: str, figures: Figures) -> None:
    print(f"\n{name}")
    for key, run in figures.items():
        if key not in ("settings", "ratios"):
            print(f"  {key.replace('_', ' '):16}" + f"\n{'':18}".join(describe(run)))
    print()
    for row in figures["ratios"]:
        verdict = f"{row['goal']:16} {'met' if row['met'] else 'MISSED'}" if row["goal"] else ""
        print(f"  {row['label']:48} {row['shown']:>8}   {verdict}".rstrip(), flush=True)
