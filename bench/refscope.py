"""Runs refscope as a user would, on one index."""

from __future__ import annotations

import argparse
import json
import sqlite3
import subprocess
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass, replace
from http import HTTPStatus
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

import measure
from slices import Slice, absolute, lay_out, option_parser
from source import Place

PAGE_RESULTS = 5000


@dataclass(frozen=True)
class Api:
    """A running server, which answers many questions sooner than a process for each would."""

    process: int
    port: int

    def ask(self, command: str, target: str, **options: object) -> Any:
        """A target that names nothing has no results."""
        path = f"/api/v1/{command}?{urlencode({'target': target, **options})}"
        with closing(HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request("GET", path)
            response = connection.getresponse()
            answer = json.load(response)
        if response.status != HTTPStatus.OK:
            raise RuntimeError(f"{path}: status {response.status}: {answer['error']}")
        return answer

    def results(self, command: str, target: str, **options: object) -> list[Any]:
        """Those of all pages."""
        results: list[Any] = []
        while True:
            page = self.ask(command, target, **options, offset=len(results), limit=PAGE_RESULTS)
            results += page["results"]
            if not page["truncated"]:
                return results


@contextmanager
def serving(command: list[str], folder: Path | None = None) -> Iterator[Api]:
    """Runs a `refscope serve` command on a free port of loopback."""
    command = [*command, "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            port = urlsplit(process.stdout.readline().strip()).port
            if not port:
                sys.exit("the server did not start")
            yield Api(process.pid, port)
        finally:
            process.terminate()
    if process.returncode:
        sys.exit(f"the server ended with status {process.returncode}")


@dataclass(frozen=True)
class Index:
    program: Path
    code: Slice
    folder: Path
    has_text: bool = False  # of the whole tree, as without --compiled-only

    def update_command(self, jobs: int, *more: str) -> list[str]:
        options = ["--root", str(self.code.root), "--profile", "-j", str(jobs), *more]
        scope = [] if self.has_text else ["--compiled-only"]
        return self.command("index", str(self.code.database), *options, *scope)

    def update(self, jobs: int, *more: str) -> tuple[measure.Cost, str]:
        """Builds the index or brings it up to date. Returns the cost and the profile.

        Exits if a unit failed, since figures for a part of a slice would mislead.
        """
        cost, profile = measure.run(self.update_command(jobs, *more))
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

    def serving(self) -> AbstractContextManager[Api]:
        return serving(self.command("serve"))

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


def whole_tree_parser(description: str | None, slices: list[str]) -> argparse.ArgumentParser:
    """Has the options of indexes_of_whole_trees, and the seed of a sample."""
    parser = option_parser(description, slices)
    parser.add_argument("--index", type=absolute, help="use this index, and no slice")
    parser.add_argument("--seed", type=int, default=1, help="of the sample")
    return parser


def indexes_of_whole_trees(options: argparse.Namespace) -> Iterator[Index]:
    """The index that --index names, or else one of each slice, with default settings."""
    options.work.mkdir(parents=True, exist_ok=True)
    if options.index:
        status = [str(options.refscope), "status", "--json", "--index", str(options.index)]
        root = Path(json.loads(subprocess.check_output(status))["root"])
        code = Slice(options.index.name, root, root / "compile_commands.json", root)
        yield Index(options.refscope, code, options.index)
        return
    for name in options.slices:
        code = lay_out(name, options.corpora)
        index = Index(options.refscope, code, options.work / f"{name}-whole-tree")
        measure.note(f"{name}: indexing the whole tree")
        flags = ["--root", str(code.root), "-j", str(options.jobs)]
        measure.run(index.command("index", str(code.database), *flags))
        yield index
