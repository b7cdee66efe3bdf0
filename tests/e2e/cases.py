"""Runs the cases in tests/cases, whose README describes them.

As a program, it takes the names of the cases to run, or patterns such as 'share-*'.
"""

from __future__ import annotations

import difflib
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

from support import REPOSITORY, Project

CASES = REPOSITORY / "tests" / "cases"
POSITION = re.compile(r"(?P<file>.+):(?P<line>\d+):(?P<name>[^:#]+)(#(?P<ordinal>\d+))?")
OPERATORS: dict[str, Callable[[set[str], set[str]], bool]] = {
    "=": lambda found, places: found == places,
    ">": lambda found, places: found >= places,
    "!": lambda found, places: not found & places,
}
NEED_NO_SYMBOL = {"search", "unused", "includers"}
SHOWN_DIFFERENCES = 20


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise AssertionError(complaint)


def lay_out(case: Path, project: Project) -> None:
    template, links = case / "compile_commands.json.in", case / "links"
    shutil.copytree(
        case,
        project.root,
        ignore=shutil.ignore_patterns("expect", template.name, links.name),
        dirs_exist_ok=True,
    )
    if template.exists():
        database = template.read_bytes().replace(b"@ROOT@", bytes(project.root))
        project.write({"compile_commands.json": database})
    else:
        project.write_database()
    if links.exists():
        for line in links.read_text("utf-8").splitlines():
            link, _, target = line.partition(" -> ")
            (project.root / link).symlink_to(target)


def with_column(project: Project, word: str) -> str:
    """Gives a position its column, so that a case never leans on the product to find a name."""
    position = POSITION.fullmatch(word)
    if not position or position["name"].isdigit():
        return word
    file, line, name = position["file"], int(position["line"]), position["name"]
    lines = (project.root / file).read_bytes().split(b"\n")
    whole_word = rb"(?<!\w)%b(?!\w)" % re.escape(name.encode())
    starts = [match.start() for match in re.finditer(whole_word, b"".join(lines[line - 1 : line]))]
    ordinal = int(position["ordinal"] or 1)
    require(ordinal <= len(starts), f"the case is wrong: {word} is not in the source")
    return f"{file}:{line}:{starts[ordinal - 1] + 1}"


def check_mark(project: Project, position: str, verdict: str) -> None:
    require(verdict in ("yes", "no"), "the case is wrong: it must say yes or no")
    symbols = project.ask("def", with_column(project, position))["symbols"]
    require(symbols, "there is no symbol")
    marks = ["yes" if symbol["unreferenced"] else "no" for symbol in symbols]
    require(set(marks) == {verdict}, f"got {' and '.join(marks)}")


def check_expansions(project: Project, position: str, wanted: list[str]) -> None:
    results = project.ask("expand", with_column(project, position))["results"]
    found = [re.sub(r"\n *", " ", result["expansion"]) for result in results]
    require(sorted(found) == sorted(wanted), f"got {shlex.join(found) or 'nothing'}")


def check_results(project: Project, words: list[str]) -> None:
    at = next((index for index, word in enumerate(words) if word in OPERATORS), 0)
    require(at, "the case is wrong: it needs a command and an operator")
    answer = project.ask(*(with_column(project, word) for word in words[:at]))
    require(words[0] in NEED_NO_SYMBOL or answer["symbols"], "there is no symbol")
    found = {f"{result['path']}:{result['line']}" for result in answer["results"]}
    holds = OPERATORS[words[at]](found, set(words[at + 1 :]))
    require(holds, f"got {shlex.join(sorted(found)) or 'nothing'}")


def broken_expectations(case: Path, project: Project) -> Iterator[str]:
    lines = [line.strip() for line in (case / "expect").read_text("utf-8").splitlines()]
    expectations = [line for line in lines if line and not line.startswith("#")]
    require(expectations, "the case expects nothing")
    for expectation in expectations:
        words = shlex.split(expectation)
        try:
            if words[0] == "unreferenced" and len(words) == 3:
                check_mark(project, words[1], words[2])
            elif words[0] == "expand" and words[2:3] == ["="]:
                check_expansions(project, words[1], words[3:])
            else:
                check_results(project, words)
        except AssertionError as fault:
            yield f"{expectation}: {fault}"


def find_faults(case: Path) -> list[str]:
    faults: list[str] = []
    dumps: list[list[str]] = []
    for share in ("never", "always"):
        with Project(case.name) as project:
            lay_out(case, project)
            found: list[str] = []
            try:
                project.index("--share", share)
                found.extend(broken_expectations(case, project))
                dumps.append(project.run("dump").stdout.splitlines())
                if share == "always" and case.name.startswith("share-"):
                    shared = project.ask("status")["shared"]
                    require(shared >= 2, f"units parsed on a prelude: {shared}, not 2 or more")
            except (AssertionError, subprocess.TimeoutExpired) as fault:
                found.append(str(fault))
            faults += [f"--share {share}: {fault}" for fault in found]
    if len(dumps) == 2:
        difference = difflib.unified_diff(
            dumps[0], dumps[1], "dump, --share never", "dump, --share always", n=0, lineterm=""
        )
        faults += islice(difference, SHOWN_DIFFERENCES)
    return faults


def find_cases(pattern: str) -> list[Path]:
    return sorted(path for path in CASES.glob(pattern) if path.is_dir())


def run_cases(cases: list[Path]) -> Iterator[tuple[str, list[str]]]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        yield from zip((case.name for case in cases), pool.map(find_faults, cases))


def main(patterns: list[str]) -> int:
    cases: list[Path] = []
    for pattern in patterns or ["*"]:
        matches = find_cases(Path(pattern).name)
        if not matches:
            sys.exit(f"no case in {CASES} matches {pattern}")
        cases += matches
    failed = 0
    for name, faults in run_cases(cases):
        failed += bool(faults)
        for fault in faults:
            print(f"{name}: {fault}")
    print(f"{len(cases) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
