"""The timed trials of refscope on one slice. Each returns plain figures, ready for JSON."""

from __future__ import annotations

import hashlib
import json
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from operator import itemgetter
from os import utime
from pathlib import Path
from typing import Any

import measure
from refscope import Index

Figures = Any  # JSON

ADDED = "added_by_the_benchmark"
EDIT = f"\nint {ADDED}(void) {{ return 1; }}\n".encode()
RERUNS = 3
WANTED_USES = 100
MOST_PLANNING_SECONDS = 900
PEAK_MEMORY = re.compile(r"Peak memory: (\d+) MB in the driver, (\d+) MB in a worker")
PARSED_UNITS = re.compile(r"(\d+)/\d+ units")


def timeline(index: Index, lines: list[measure.Line]) -> Figures:
    """What a run printed and when, without this machine's paths."""
    times = [0.0, *(seconds for seconds, _ in lines)]
    shown = (f"{seconds:7.1f} {text.rstrip()}" for seconds, text in lines)
    root, folder = str(index.code.root), f"{index.folder}/"
    return {
        "first_line_seconds": times[1],
        "longest_silence_seconds": max(b - a for a, b in zip(times, times[1:])),
        "printed": [line.replace(folder, "").replace(root, "ROOT") for line in shown],
    }


def first_run(index: Index, jobs: int) -> Figures:
    shutil.rmtree(index.folder, ignore_errors=True)
    cost, lines = measure.follow(index.update_command(jobs))
    memory = PEAK_MEMORY.search(measure.text_of(lines))
    status = index.ask("status")
    [(source_bytes,)] = index.select("SELECT sum(size) FROM files")
    cache = [path for path in (index.folder / "cache").rglob("*") if path.is_file()]
    return {
        **asdict(cost),
        "profiled_driver_bytes": int(memory[1]) << 20 if memory else 0,
        "profiled_worker_bytes": int(memory[2]) << 20 if memory else 0,
        "index_bytes": index.file().stat().st_size,
        "cache_bytes": sum(path.stat().st_size for path in cache),
        "source_bytes": source_bytes,
        "status": {key: value for key, value in status.items() if key not in ("root", "settings")},
        **timeline(index, lines),
    }


def planning(index: Index, jobs: int, units: int) -> Figures:
    """A first run that is ended once its progress says that so many units are parsed."""

    def is_enough(line: measure.Line) -> bool:
        count = PARSED_UNITS.search(line[1])
        return line[0] > MOST_PLANNING_SECONDS or bool(count and int(count[1]) >= units)

    shutil.rmtree(index.folder, ignore_errors=True)
    cost, lines = measure.follow(index.update_command(jobs), is_enough)
    shutil.rmtree(index.folder)
    return {**asdict(cost), **timeline(index, lines)}


def rerun(index: Index, jobs: int) -> Figures:
    cost, lines = measure.follow(index.update_command(jobs))
    return {
        **asdict(cost),
        "parsed": index.ask("status")["parsed"],
        "index_bytes": index.file().stat().st_size,
        **timeline(index, lines),
    }


def unchanged_rerun(index: Index, jobs: int) -> Figures:
    """The median of a few."""
    runs = sorted((rerun(index, jobs) for _ in range(RERUNS)), key=itemgetter("wall_seconds"))
    return runs[RERUNS // 2]


@contextmanager
def edited(path: Path) -> Iterator[None]:
    """Adds a function to a file, and afterwards puts back its bytes and its times."""
    before, original = path.stat(), path.read_bytes()
    try:
        path.write_bytes(original + EDIT)
        yield
    finally:
        path.write_bytes(original)
        utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def edited_reruns(index: Index, jobs: int) -> Figures:
    with edited(index.code.small_source):
        after_edit = rerun(index, jobs)
        if not index.ask("def", ADDED)["results"]:
            sys.exit(f"the re-run missed the edit of {index.code.small_source}")
    return {"edited": after_edit, "restored": rerun(index, jobs)}


def reruns(index: Index, jobs: int) -> Figures:
    return {"unchanged": unchanged_rerun(index, jobs), **edited_reruns(index, jobs)}


def unused(index: Index) -> Figures:
    cost, _ = measure.run(index.command("unused", "--limit", "20"))
    return {**asdict(cost), "index_bytes": index.file().stat().st_size}


def dump_digest(index: Index) -> str:
    digest = hashlib.sha256()
    with subprocess.Popen(index.command("dump"), stdout=subprocess.PIPE) as process:
        assert process.stdout
        while block := process.stdout.read(1 << 20):
            digest.update(block)
    if process.returncode:
        sys.exit(f"the dump of {index.folder} ended with status {process.returncode}")
    return digest.hexdigest()


def dump(index: Index, jobs: int) -> Figures:
    """Makes a second index without preludes, which stays, so that a difference can be found."""
    plain = replace(index, folder=index.folder.with_name("unshared"))
    cost, _ = measure.run(plain.update_command(jobs, "--share", "never"))
    return {**asdict(cost), "is_equal": dump_digest(index) == dump_digest(plain)}


def median_seconds(commands: dict[str, list[str]], scratch: Path) -> dict[str, float]:
    # Output goes to a pipe, since ripgrep stops at the first match if it goes nowhere.
    output = scratch / "times.json"
    timer = ["hyperfine", "--shell=none", "--warmup=5", "--min-runs=30", "--output=pipe"]
    timer += [f"--export-json={output}", *map(shlex.join, commands.values())]
    ended = subprocess.run(timer, capture_output=True, text=True, check=False)
    if ended.returncode:
        sys.exit(ended.stderr)
    results = json.loads(output.read_bytes())["results"]
    return {name: result["median"] for name, result in zip(commands, results)}


def query(index: Index) -> Figures:
    """Times `refs` of the function nearest to 100 uses, among those with a name of their own."""
    [(name, uses)] = index.select(
        f"""SELECT name, uses FROM symbols WHERE NOT local AND name NOT LIKE 'operator%'
            GROUP BY name HAVING count(*) = 1 AND kind IN ('function', 'method')
            ORDER BY abs(uses - {WANTED_USES}), name LIMIT 1"""
    )
    with tempfile.TemporaryDirectory(dir=index.folder) as scratch:
        # ripgrep gets a folder of just the indexed files, which may be too many for a command.
        sources = Path(scratch, "sources")
        sources.mkdir()
        for number, path in enumerate(index.paths()):
            shutil.copyfile(path, sources / str(number))
        commands = {
            "refs_seconds": index.command("refs", name),
            "version_seconds": [str(index.program), "--version"],
            "ripgrep_seconds": ["rg", "--no-config", "--no-ignore", "-nw", name, str(sources)],
        }
        return {"symbol": name, "uses": uses, **median_seconds(commands, Path(scratch))}
