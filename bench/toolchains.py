#!/usr/bin/env python3
"""Compares an index with the build's own compiler: which lines are active, and structs' sizes.

It runs every command of the database, so give it only one that you trust.
It fails if a line of the tree or a size differs.

System headers are compared in a second index without preludes. A prelude reads them in its own
order, so another of them may be the first to define a type that several can, such as off_t.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import measure
from refscope import Index
from slices import BENCH, Slice, words_of

Lines = dict[str, set[int]]  # by a file's real path

MARKER = re.compile(r'\s*# (\d+) "(.*)"')
COMMENT_OR_STRING = re.compile(r"""//.*|/\*(?s:.*?)\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""")
DIRECTIVE = re.compile(r"\s*#\s*(\w*)")


@dataclass(frozen=True)
class Command:
    """Without its source and its output."""

    folder: Path
    words: list[str]
    source: Path

    def run(self, *more: str, text: str = "") -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [*self.words, *more],
            cwd=self.folder,
            input=text,
            capture_output=True,
            encoding="latin-1",
            check=False,
        )


def read_commands(database: Path) -> list[Command]:
    commands = []
    for entry in json.loads(database.read_text()):
        folder = database.parent / entry["directory"]
        source = (folder / entry["file"]).resolve()
        words = words_of(entry)
        kept = [
            word
            for before, word in zip(["", *words], words)
            if word not in ("-c", "-o") and before != "-o" and (folder / word).resolve() != source
        ]
        commands.append(Command(folder, kept, source))
    return commands


def compared_lines(path: str) -> set[int]:
    """Those with code or the start of a #define. The compiler prints no other directive."""
    text = COMMENT_OR_STRING.sub(
        lambda match: "\f\n" * match[0].count("\n") if match[0][0] == "/" else '""',
        Path(path).read_text(encoding="latin-1"),
    )
    lines = set()
    goes_on = False
    for number, line in enumerate(text.split("\n"), 1):
        directive = DIRECTIVE.match(line)
        if not goes_on and line.strip() and (not directive or directive[1] == "define"):
            lines.add(number)
        # A form feed marks a line that ends inside a comment, which does not end a directive.
        goes_on = line.endswith("\\") or (line.endswith("\f") and (goes_on or bool(directive)))
    return lines


def compiled_lines(command: Command) -> Lines:
    """With -fdirectives-only, gcc takes the branches but leaves each line of code as it is."""
    done = command.run("-E", "-fdirectives-only", str(command.source))
    if done.returncode:
        sys.exit(done.stderr)
    lines: Lines = defaultdict(set)
    current: set[int] = set()
    number = 0
    for line in done.stdout.split("\n"):
        if marker := MARKER.match(line):
            number, current = int(marker[1]), lines[os.path.realpath(command.folder / marker[2])]
            continue
        if line.strip():
            current.add(number)
        number += 1
    return {path: found for path, found in lines.items() if os.path.isfile(path)}


def inactive_lines(index: Index) -> Lines:
    lines: Lines = defaultdict(set)
    dump = subprocess.check_output(index.command("dump", "--all"), encoding="latin-1")
    for path, first, length in re.findall(r"(?m)^(.*)\t(\d+):\d+\tinactive\tbytes (\d+)", dump):
        file = index.code.root / path
        rest = b"\n".join(file.read_bytes().split(b"\n")[int(first) - 1 :])
        count = len(rest[: int(length)].splitlines())
        lines[str(file)].update(range(int(first), int(first) + count))
    return lines


def compare_lines(index: Index, by_unit: list[Lines], is_own: bool) -> bool:
    """Compares the tree's files if `is_own`, and otherwise all the others."""
    compiled: Lines = defaultdict(set)
    for lines in by_unit:
        for path, numbers in lines.items():
            compiled[path] |= numbers
    inactive = inactive_lines(index)
    indexed = set(index.paths())
    total = wrong = 0
    for path in sorted(compiled):
        if Path(path).is_relative_to(index.code.root) != is_own:
            continue
        compared = compared_lines(path)
        active = compared - inactive[path] if path in indexed else set()
        differing = sorted(active ^ (compiled[path] & compared))
        total += len(compared)
        wrong += len(differing)
        if differing:
            measure.note(f"{path}: {len(differing)} lines differ, such as {differing[:5]}")
    print(f"lines of {'the tree' if is_own else 'system headers'}: {wrong} of {total} differ")
    return not wrong


def compiled_sizes(command: Command, types: list[str]) -> dict[str, int]:
    """Leaves out the types that cannot be named at the end of the unit, such as private ones."""
    language = "c" if command.source.suffix == ".c" else "c++"
    while types:
        text = f'#include "{command.source}"\n' + "".join(
            f"char refscope_size_{number}[sizeof({name})] = {{1}};\n"
            for number, name in enumerate(types)
        )
        done = command.run("-O0", "-w", "-S", "-o", "-", "-x", language, "-", text=text)
        if not done.returncode:
            sizes = re.findall(r"\.size\s+refscope_size_(\d+), (\d+)", done.stdout)
            return {types[int(number)]: int(size) for number, size in sizes}
        refused = {int(line) - 2 for line in re.findall(r"<stdin>:(\d+):\d+: error", done.stderr)}
        if not refused:
            sys.exit(done.stderr)
        types = [name for number, name in enumerate(types) if number not in refused]
    return {}


def compare_sizes(index: Index, commands: list[Command], by_unit: list[Lines]) -> bool:
    """Each type is measured in the first unit that compiles its definition."""
    wanted: dict[int, dict[str, int]] = defaultdict(dict)
    kinds = "kind IN ('struct', 'union', 'class') AND definitions = 1 AND NOT local"
    with index.serving() as api:
        for (name,) in index.select(f"SELECT DISTINCT qualified FROM symbols WHERE {kinds}"):
            if not re.fullmatch(r"[\w:]+", name):
                continue
            for symbol in api.ask("def", name, limit=1)["symbols"]:
                if symbol["kind"] not in ("struct", "union", "class") or not symbol["size"]:
                    continue
                path = str(index.code.root / symbol["path"])
                units = (n for n, it in enumerate(by_unit) if symbol["line"] in it.get(path, ()))
                if (unit := next(units, None)) is not None:
                    wanted[unit][f"{symbol['kind']} {symbol['qualified']}"] = symbol["size"]
    total = wrong = 0
    for unit, sizes in wanted.items():
        for name, size in compiled_sizes(commands[unit], list(sizes)).items():
            total += 1
            if size != sizes[name]:
                wrong += 1
                measure.note(f"{name}: {sizes[name]} bytes in the index, but sizeof gives {size}")
    print(f"sizes: {wrong} of {total} differ")
    return not wrong


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path)
    parser.add_argument("database", type=Path)
    parser.add_argument("--refscope", type=Path, default=BENCH.parent / "build" / "refscope")
    parser.add_argument("-j", "--jobs", type=int, default=2)
    options = parser.parse_args()
    root, database = options.root.resolve(), options.database.resolve()
    commands = read_commands(database)
    compilers = {f"--trust-compiler={command.words[0]}" for command in commands}
    with tempfile.TemporaryDirectory() as folder:
        index = Index(options.refscope, Slice(root.name, root, database, root), Path(folder))
        index.update(options.jobs, *compilers)
        status = index.ask("status")
        for unit in status["with_errors"] + status["read_as_clang"]:
            measure.note(f"{unit['path']}: {unit['reason']}")
        print(
            f"units: {status['units']}, {len(status['with_errors'])} with errors,",
            f"{len(status['read_as_clang'])} read as clang",
        )
        by_unit = [compiled_lines(command) for command in commands]
        are_equal = [
            compare_lines(index, by_unit, is_own=True),
            compare_sizes(index, commands, by_unit),
        ]
    with tempfile.TemporaryDirectory() as folder:
        index = Index(options.refscope, index.code, Path(folder))
        index.update(options.jobs, *compilers, "--share=never")
        compare_lines(index, by_unit, is_own=False)
    return 0 if all(are_equal) else 1


if __name__ == "__main__":
    sys.exit(main())
