"""Lays out a small project in a temporary folder, indexes it and asks it questions.

    class Example(ProjectTest):
        def test_definition(self):
            project = self.project({"a.c": "int f(void);\\nint f(void) { return 0; }\\n"})
            project.index()
            self.assertEqual(project.places("def", "f"), ["a.c:2"])

REFSCOPE names the program under test; without it, build/refscope is used.
"""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

REPOSITORY = Path(__file__).resolve().parents[2]
REFSCOPE = Path(os.environ.get("REFSCOPE", REPOSITORY / "build" / "refscope")).resolve()
COMPILERS = {".c": ["cc", "-std=gnu17"], ".cpp": ["c++", "-std=c++20"]}
HANG_SECONDS = 300


def environment() -> dict[str, str]:
    """The caller's environment, without the settings that would change an answer."""
    return {
        name: value
        for name, value in os.environ.items()
        if name != "NO_COLOR" and not name.startswith(("REFSCOPE_", "GIT_"))
    }


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + HANG_SECONDS / 2
    while not condition():
        if time.monotonic() > deadline:
            raise AssertionError("what the test waits for never came")
        time.sleep(0.02)


class Project:
    """A source tree in a temporary folder of its own, which `remove` or `with` deletes."""

    def __init__(self, name: str = "project") -> None:
        self.outside = Path(tempfile.mkdtemp(prefix="refscope-")).resolve()
        self.root = self.outside / name
        self.root.mkdir()
        self.variables: dict[str, str] = {}

    def __enter__(self) -> Project:
        return self

    def __exit__(self, *_: object) -> None:
        self.remove()

    def remove(self) -> None:
        shutil.rmtree(self.outside)

    def write(self, files: Mapping[str, str | bytes]) -> None:
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)

    def write_database(self, *flags: str) -> None:
        """Writes a compile_commands.json that compiles every .c and .cpp file with the flags."""
        entries = [
            {
                "directory": str(self.root),
                "file": str(source),
                "arguments": [*COMPILERS[source.suffix], *flags, "-c", str(source)],
            }
            for source in sorted(self.root.rglob("*"))
            if source.suffix in COMPILERS
        ]
        self.write({"compile_commands.json": json.dumps(entries, indent=1)})

    def run(
        self,
        *arguments: str | Path,
        expect: int | None = 0,
        folder: str | Path = ".",
        under: Sequence[str | Path] = (),
    ) -> subprocess.CompletedProcess[str]:
        """Runs refscope in `folder`, and fails unless it exits with `expect` (None for any).

        `under` is a command that runs it, such as strace.
        """
        done = subprocess.run(
            [*under, REFSCOPE, *arguments],
            cwd=self.root / folder,
            env=environment() | self.variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
            timeout=HANG_SECONDS,
            check=False,
        )
        if expect is not None and done.returncode != expect:
            command = " ".join(map(str, arguments))
            raise AssertionError(
                f"refscope {command} exited with {done.returncode}, not {expect}\n{done.stderr}"
            )
        return done

    def index(self, *options: str) -> subprocess.CompletedProcess[str]:
        return self.run("index", "--root", ".", *options)

    def ask(self, *arguments: str) -> Any:
        """The --json answer to a question, which may have no result but must not fail."""
        done = self.run(*arguments, "--json", expect=None)
        if done.returncode not in (0, 1) or not done.stdout:
            command = " ".join(arguments)
            raise AssertionError(
                f"refscope {command} exited with {done.returncode}\n{done.stdout}{done.stderr}"
            )
        return json.loads(done.stdout)

    def places(self, *arguments: str) -> list[str]:
        """Each result of a question, as PATH:LINE."""
        return [f"{result['path']}:{result['line']}" for result in self.ask(*arguments)["results"]]


class ProjectTest(unittest.TestCase):
    maxDiff = None

    def project(self, files: Mapping[str, str | bytes], *flags: str) -> Project:
        """A project that lasts for this test, with a database unless `files` has one."""
        project = Project()
        self.addCleanup(project.remove)
        project.write(files)
        if "compile_commands.json" not in files:
            project.write_database(*flags)
        return project
