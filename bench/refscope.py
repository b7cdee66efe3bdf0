"""Runs refscope as a user would, on one index."""

from __future__ import annotations

import argparse
import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import measure
from slices import Slice
from source import Place


@dataclass(frozen=True)
class Index:
    program: Path
    code: Slice
    folder: Path

    def update(self, jobs: int, *more: str) -> tuple[measure.Cost, str]:
        """Builds the index or brings it up to date. Returns the cost and the profile.

        Exits if a unit failed, since figures for a part of a slice would mislead.
        """
        options = ["--root", str(self.code.root), "--compiled-only", "--profile", "-j", str(jobs)]
        cost, profile = measure.run(self.command("index", str(self.code.database), *options, *more))
        if failed := self.ask("status")["failed"]:
            sys.exit(
                f"{profile}{self.code.name}: nothing is measured, as {len(failed)} units failed"
            )
        return cost, profile

    def command(self, *words: str) -> list[str]:
        return [str(self.program), *words, "--index", str(self.folder)]

    def ask(self, *words: str) -> Any:
        command = [*self.command(*words), "--json"]
        ended = subprocess.run(command, capture_output=True, check=False)
        if ended.returncode not in (0, 1):
            sys.exit(f"{' '.join(command)}: status {ended.returncode}: {ended.stdout!r}")
        return json.loads(ended.stdout)

    def file(self) -> Path:
        return self.folder / "index.db"

    def select(self, query: str) -> list[Any]:
        """Queries the documented views."""
        with closing(sqlite3.connect(f"{self.file().as_uri()}?mode=ro", uri=True)) as database:
            return database.execute(query).fetchall()

    def place(self, result: Any) -> Place:
        return Place(str(self.code.root / result["path"]), result["line"], result["column"])

    def paths(self) -> list[str]:
        return [str(self.code.root / path) for (path,) in self.select("SELECT path FROM files")]


def index_of_units(
    options: argparse.Namespace, code: Slice, purpose: str, units: list[Any], *more: str
) -> Index:
    """The index that --index names, or else one that is made of these entries of a slice."""
    folder = options.index or options.work / f"{code.name}-{purpose}"
    index = Index(options.refscope, replace(code, database=folder / "units.json"), folder)
    if not options.index:
        measure.note(f"{code.name}: indexing {len(units)} units")
        folder.mkdir(parents=True, exist_ok=True)
        index.code.database.write_text(json.dumps(units))
        index.update(options.jobs, *more)
    return index
