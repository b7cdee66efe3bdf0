#!/usr/bin/env python3
"""Checks blame, kept versions and `diff` on a real project, against git, gdb and nm.

It clones REPOSITORY, which builds a shared library with CMake, and builds and keeps each of the
RELEASES. It fails if anything disagrees. See docs/checks.md.
"""

from __future__ import annotations

import argparse
import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import quote

from refscope import serving

BLAMED_FILES = 50
REQUESTS = 21

# Run by gdb: the sizes of structs and the offsets of their fields, in the debug information.
LAYOUTS = """
import gdb, json, re
found = {}
for name in set(re.findall(r"struct (\\w+);", gdb.execute("info types", to_string=True))):
    struct = gdb.lookup_type("struct " + name)
    found[name] = struct.sizeof
    for field in struct.fields():
        if field.name and not field.bitsize:
            found[name + "::" + field.name] = field.bitpos // 8
print(json.dumps(found))
"""


def output(*words: str | Path, folder: Path | None = None) -> str:
    return subprocess.check_output(words, cwd=folder, text=True, errors="replace")


@dataclass(frozen=True)
class Release:
    name: str
    exports: set[str]
    layouts: dict[str, int]
    inputs: dict[str, str]  # of each unit, as the compiler lists them


@dataclass(frozen=True)
class Project:
    refscope: Path
    root: Path
    build: Path

    def ask(self, *words: str) -> Any:
        command = [str(self.refscope), *words, "--json"]
        return json.loads(
            subprocess.run(command, cwd=self.root, capture_output=True, check=False).stdout
        )

    def unit_inputs(self) -> dict[str, str]:
        """Each unit's command, with the hashes of the files that it reads."""
        inputs = {}
        for entry in json.loads((self.build / "compile_commands.json").read_text()):
            command = re.sub(r" -o \S+", "", entry["command"])
            listed = output("sh", "-c", f"{command} -MM", folder=Path(entry["directory"]))
            files = sorted(set(listed.replace("\\\n", " ").split()[1:]))
            inputs[command] = output("git", "hash-object", *files, folder=self.root)
        return inputs

    def keep(self, name: str, flags: list[str]) -> Release:
        output("git", "checkout", "--quiet", name, folder=self.root)
        settings = ["-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", "-DCMAKE_BUILD_TYPE=Debug", *flags]
        output("cmake", "-S", self.root, "-B", self.build, "-GNinja", *settings)
        output("cmake", "--build", self.build)
        command = [str(self.refscope), "index", str(self.build), "--save-as", name]
        subprocess.run(command, cwd=self.root, capture_output=True, check=True)
        library = next(self.build.rglob("*.so"))
        exports = re.findall(r" T (\w+)", output("nm", "-D", "--defined-only", library))
        layouts = output("gdb", "-batch", "-nx", "-ex", f"python exec({LAYOUTS!r})", library)
        return Release(name, set(exports), json.loads(layouts), self.unit_inputs())


def report(what: str, count: int, wrong: set[Any]) -> bool:
    print(f"{what}: {count} compared, {len(wrong)} differ", *sorted(wrong)[:10])
    return not wrong


def check_exports(project: Project, old: Release, new: Release) -> bool:
    told = set()
    for change in project.ask("diff", old.name, new.name, "--exported", "--kind=function")[
        "changes"
    ]:
        now = {it["what"]: it["new"] for it in change["differences"]}.get("exported")
        kind = {"yes": "added", "no": "removed"}.get(now or "", change["change"])
        if kind != "changed" and not change["only_declared"]:
            told.add((kind, change["qualified"]))
    truth = {("added", it) for it in new.exports - old.exports}
    truth |= {("removed", it) for it in old.exports - new.exports}
    return report("  exported functions, added or removed", len(truth), told ^ truth)


def check_layouts(project: Project, old: Release, new: Release) -> bool:
    both = old.layouts.keys() & new.layouts.keys()
    truth = {
        (it, old.layouts[it], new.layouts[it]) for it in both if old.layouts[it] != new.layouts[it]
    }
    told = {
        (change["qualified"], int(it["old"]), int(it["new"]))
        for change in project.ask("diff", old.name, new.name)["changes"]
        for it in change["differences"]
        if change["qualified"] in both
        and (change["kind"], it["what"]) in (("struct", "size"), ("field", "offset"))
    }
    return report(f"  sizes and offsets ({len(truth)} changed)", len(both), told ^ truth)


def check_blame(project: Project, paths: list[str]) -> bool:
    ignored = project.root / ".git-blame-ignore-revs"
    options = ["--ignore-revs-file", str(ignored)] if ignored.exists() else []
    wrong = set()
    lines = 0
    for path in paths:
        told = output("git", "blame", "--line-porcelain", *options, "--", path, folder=project.root)
        truth = re.findall(
            r"(?m)^([0-9a-f]{40}) \d+ \d+.*\nauthor (.*)\n(?:[^\t].*\n)*?summary (.*)", told
        )
        results = project.ask("blame", path)["results"]
        lines += len(truth)
        if [(it["commit"], it["author"], it["summary"]) for it in results] != truth:
            wrong.add(path)
    return report(f"blame of {lines} lines, in files", len(paths), wrong)


def median_time(connection: HTTPConnection, path: str) -> float:
    times = []
    for _ in range(REQUESTS):
        start = time.perf_counter()
        connection.request("GET", path)
        response = connection.getresponse()
        response.read()
        times.append(time.perf_counter() - start)
        if response.status != 200:
            sys.exit(f"{path}: status {response.status}")
    return statistics.median(times)


def time_pages(project: Project, releases: list[str], paths: list[str]) -> None:
    with serving([str(project.refscope), "serve", "--history"], project.root) as api:
        connection = HTTPConnection("127.0.0.1", api.port)
        for name in releases:
            print(f"/v/{name}/: {median_time(connection, f'/v/{name}/') * 1000:.1f} ms")
        for page in "blame", "strip":
            ratios = [
                median_time(connection, f"/{page}/{quote(it)}")
                / median_time(connection, f"/src/{quote(it)}")
                for it in paths
            ]
            print(
                f"a repeated /{page}/ over the source page:"
                f" median {statistics.median(ratios):.2f}, most {max(ratios):.2f}"
            )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository")
    parser.add_argument("releases", nargs="+")
    parser.add_argument("--refscope", type=Path, default=Path("build/refscope"))
    parser.add_argument("-D", dest="flags", action="append", default=[], help="a CMake setting")
    options = parser.parse_args()
    agrees = []
    with tempfile.TemporaryDirectory(prefix="refscope-history-") as work:
        project = Project(options.refscope.resolve(), Path(work, "tree"), Path(work, "build"))
        output("git", "clone", "--quiet", "--no-checkout", options.repository, project.root)
        kept: list[Release] = []
        for name in options.releases:
            release = project.keep(name, [f"-D{it}" for it in options.flags])
            fresh = [
                it
                for it, files in release.inputs.items()
                if all(old.inputs.get(it) != files for old in kept)
            ]
            parsed = project.ask("status")["parsed"]
            print(
                f"{name}: parsed {parsed} of {len(release.inputs)} units;"
                f" {len(fresh)} have new inputs"
            )
            agrees.append(parsed <= len(fresh))
            if kept:
                agrees += [
                    check_exports(project, kept[-1], release),
                    check_layouts(project, kept[-1], release),
                ]
            kept.append(release)
        files = output("git", "grep", "-Il", "", folder=project.root).splitlines()
        paths = random.Random(1).sample(files, BLAMED_FILES)
        agrees.append(check_blame(project, paths))
        time_pages(project, options.releases, paths)
    return 0 if all(agrees) else 1


if __name__ == "__main__":
    sys.exit(main())
