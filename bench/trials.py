"""The timed trials of refscope on one slice. Each returns plain figures, ready for JSON."""

from __future__ import annotations

import json
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from operator import itemgetter
from os import utime
from pathlib import Path
from typing import Any

from refscope import Index

Figures = Any  # JSON

ADDED = "added_by_the_benchmark"
EDIT = f"\nint {ADDED}(void) {{ return 1; }}\n".encode()
RERUNS = 3
WANTED_USES = 100


def first_run(index: Index, jobs: int) -> Figures:
    shutil.rmtree(index.folder, ignore_errors=True)
    cost, profile = index.update(jobs)
    memory = re.search(r"Peak memory: (\d+) MB in the driver, (\d+) MB in a worker", profile)
    if not memory:
        sys.exit(f"{profile}the profile does not give the peak memory")
    status = index.ask("status")
    [(source_bytes,)] = index.select("SELECT sum(size) FROM files")
    cache = [path for path in (index.folder / "cache").rglob("*") if path.is_file()]
    return {
        **asdict(cost),
        "profiled_driver_bytes": int(memory[1]) << 20,
        "profiled_worker_bytes": int(memory[2]) << 20,
        "index_bytes": index.file().stat().st_size,
        "cache_bytes": sum(path.stat().st_size for path in cache),
        "source_bytes": source_bytes,
        "status": {key: value for key, value in status.items() if key != "root"},
        "profile": profile.replace(f"{index.folder}/", "").replace(str(index.code.root), "ROOT"),
    }


def rerun(index: Index, jobs: int) -> Figures:
    cost, _ = index.update(jobs)
    times = {"cpu_seconds": cost.cpu_seconds, "wall_seconds": cost.wall_seconds}
    return {**times, "parsed": index.ask("status")["parsed"]}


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


def indexing(index: Index, jobs: int) -> Figures:
    first = first_run(index, jobs)
    return {"first": first, "unchanged": unchanged_rerun(index, jobs), **edited_reruns(index, jobs)}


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
