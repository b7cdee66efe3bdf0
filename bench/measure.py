"""Measures a child process from outside: the kernel's account of it, and its memory in /proc."""

from __future__ import annotations

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

Command = Sequence["str | Path"]

Line = tuple[float, str]  # with the seconds after which it was printed

# Looking costs time too, so a long run is looked at less often.
WATCH_SECONDS, LONGEST_WATCH_SECONDS = 0.05, 0.5


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float  # user and system, with every descendant that was waited for
    wall_seconds: float
    own_peak_bytes: int  # of the process itself, as last seen
    child_peak_bytes: int  # of its largest descendant, as last seen
    peak_bytes: int  # of the largest of them all, by the kernel's account
    read_bytes: int  # from every file and pipe, with the same descendants as the time


def peak_memory(process: int) -> int:
    """The high-water mark of a running process; 0 once it has ended."""
    try:
        lines = Path(f"/proc/{process}/status").read_bytes().splitlines()
    except OSError:
        return 0
    return sum(int(line.split()[1]) * 1024 for line in lines if line.startswith(b"VmHWM:"))


def descendants(process: int) -> list[int]:
    try:
        listed = Path(f"/proc/{process}/task/{process}/children").read_text()
    except OSError:
        return []
    return [it for child in map(int, listed.split()) for it in (child, *descendants(child))]


def cpu_so_far(process: int) -> float:
    """The seconds of a running process and of its descendants, be they running or waited for."""
    ticks = 0
    for member in (process, *descendants(process)):
        with suppress(OSError):
            after_name = Path(f"/proc/{member}/stat").read_bytes().rpartition(b")")[2]
            ticks += sum(map(int, after_name.split()[11:15]))
    return ticks / os.sysconf("SC_CLK_TCK")


def bytes_read() -> int:
    """By this process, to which the kernel adds a child's when that is waited for."""
    return int(Path("/proc/self/io").read_text().split()[1])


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

    def seconds(self) -> float:
        return time.monotonic() - self.started

    def look(self) -> None:
        process = self.process.pid
        self.own_peak = max(self.own_peak, peak_memory(process))
        self.child_peak = max([self.child_peak, *map(peak_memory, descendants(process))])

    def sample(self) -> None:
        while not self.ended.wait(min(WATCH_SECONDS + self.seconds() / 100, LONGEST_WATCH_SECONDS)):
            self.look()

    def finish(self) -> Cost:
        os.waitid(os.P_PID, self.process.pid, os.WEXITED | os.WNOWAIT)
        wall = self.seconds()
        self.ended.set()
        read_before = bytes_read()
        _, status, usage = os.wait4(self.process.pid, 0)
        read = bytes_read() - read_before
        self.process.returncode = os.waitstatus_to_exitcode(status)
        cpu = usage.ru_utime + usage.ru_stime
        return Cost(cpu, wall, self.own_peak, self.child_peak, usage.ru_maxrss * 1024, read)


def text_of(lines: list[Line]) -> str:
    return "".join(text for _, text in lines)


def follow(
    command: Command, is_enough: Callable[[Line], bool] | None = None
) -> tuple[Cost, list[Line]]:
    """Returns the cost of a command, and the lines that it printed. Exits if it fails.

    It is ended at the first line that `is_enough`, and the cost is that of the time until then.
    """
    meter = Meter()
    lines: list[Line] = []
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        try:
            meter.watch(process)
            assert process.stdout
            for line in process.stdout:
                lines.append((meter.seconds(), line.decode(errors="replace")))
                if is_enough and is_enough(lines[-1]):
                    meter.look()
                    cpu = cpu_so_far(process.pid)
                    process.terminate()
                    return replace(meter.finish(), cpu_seconds=cpu), lines
            cost = meter.finish()
        finally:
            process.kill()  # It does nothing once the process is waited for.
    if process.returncode:
        sys.exit(f"{text_of(lines)}{command[0]} ended with status {process.returncode}")
    return cost, lines


def run(command: Command) -> tuple[Cost, str]:
    """Returns the cost of a command, and all that it printed. Exits if it fails."""
    cost, lines = follow(command)
    return cost, text_of(lines)


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
