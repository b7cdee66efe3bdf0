"""Measures a child process from outside: the kernel's account of it, and its memory in /proc."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence["str | Path"]

WATCH_SECONDS = 0.05


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float  # user and system, with every descendant that was waited for
    wall_seconds: float
    own_peak_bytes: int  # of the process itself, as last seen
    child_peak_bytes: int  # of its largest child, as last seen
    peak_bytes: int  # of the largest of them all, by the kernel's account


def peak_memory(process: int) -> int:
    """The high-water mark of a running process; 0 once it has ended."""
    try:
        lines = Path(f"/proc/{process}/status").read_bytes().splitlines()
    except OSError:
        return 0
    return sum(int(line.split()[1]) * 1024 for line in lines if line.startswith(b"VmHWM:"))


def children(process: int) -> list[int]:
    try:
        listed = Path(f"/proc/{process}/task/{process}/children").read_text()
    except OSError:
        return []
    return [int(child) for child in listed.split()]


class Meter:
    """Make one just before the process starts, `watch` the process, and then `finish`."""

    def __init__(self) -> None:
        self.started = time.monotonic()
        self.ended = threading.Event()
        self.own_peak = 0
        self.child_peak = 0

    def watch(self, process: subprocess.Popen[bytes]) -> None:
        self.process = process
        threading.Thread(target=self.sample, daemon=True).start()

    def sample(self) -> None:
        while not self.ended.wait(WATCH_SECONDS):
            self.own_peak = max(self.own_peak, peak_memory(self.process.pid))
            self.child_peak = max([self.child_peak, *map(peak_memory, children(self.process.pid))])

    def finish(self) -> Cost:
        _, status, usage = os.wait4(self.process.pid, 0)
        wall = time.monotonic() - self.started
        self.ended.set()
        self.process.returncode = os.waitstatus_to_exitcode(status)
        cpu = usage.ru_utime + usage.ru_stime
        return Cost(cpu, wall, self.own_peak, self.child_peak, usage.ru_maxrss * 1024)


def run(command: Command) -> tuple[Cost, str]:
    """Returns the cost of a command, and all that it printed. Exits if it fails."""
    with tempfile.TemporaryFile() as output:
        meter = Meter()
        meter.watch(subprocess.Popen(command, stdout=output, stderr=output))
        cost = meter.finish()
        output.seek(0)
        printed = output.read().decode(errors="replace")
    if meter.process.returncode:
        sys.exit(f"{printed}{command[0]} ended with status {meter.process.returncode}")
    return cost, printed


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
