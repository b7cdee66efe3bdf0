"""Runs refscope as a user would, on one index."""

from __future__ import annotations

import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import dataclass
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
