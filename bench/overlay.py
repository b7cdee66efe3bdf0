"""Compiles units with clang while text is added to their files, leaving the files alone."""

from __future__ import annotations

import json
import re
import subprocess
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import slices
from source import Place, lines_of

COMPILER = "clang-19"
PREFIX = b"renamed_"

# The databases are gcc's, so only the flags that decide what the code means are kept.
FLAGS_WITH_VALUE = {"-I", "-D", "-U", "-include", "-isystem", "-iquote"}
KEPT_FLAG = re.compile(
    r"-[IDUO].*|-std=.*|-nostdinc|-m(32|64)|-mcmodel=.*|-f(no-)?(exceptions|rtti|PIC|PIE|short-wchar)"
)


@dataclass(frozen=True)
class Unit:
    source: str
    folder: str
    flags: tuple[str, ...]


def read_units(database: Path) -> list[Unit]:
    units = []
    for entry in json.loads(database.read_bytes()):
        words = iter(slices.words_of(entry))
        flags = []
        for word in words:
            if word in FLAGS_WITH_VALUE:
                flags += [word, next(words)]
            elif KEPT_FLAG.fullmatch(word):
                flags.append(word)
        source = Path(entry["directory"], entry["file"]).resolve()
        units.append(Unit(str(source), entry["directory"], tuple(flags)))
    return units


def write_overlay(insertions: dict[Place, bytes], folder: Path) -> Path:
    edited: dict[str, list[Place]] = defaultdict(list)
    for place in sorted(insertions, reverse=True):
        edited[place.path].append(place)
    roots = []
    for number, (path, places) in enumerate(edited.items()):
        lines = list(lines_of(path))
        for place in places:
            _, line, column = place
            text = lines[line - 1]
            lines[line - 1] = text[: column - 1] + insertions[place] + text[column - 1 :]
        copy = folder / str(number)
        copy.write_bytes(b"".join(lines))
        roots.append({"type": "file", "name": path, "external-contents": str(copy)})
    overlay = folder / "overlay.json"
    overlay.write_text(json.dumps({"version": 0, "use-external-names": False, "roots": roots}))
    return overlay


def compile_with_insertions(
    unit: Unit, insertions: dict[Place, bytes], *flags: str
) -> subprocess.CompletedProcess[bytes]:
    with tempfile.TemporaryDirectory() as folder:
        overlay = write_overlay(insertions, Path(folder))
        command = [COMPILER, *flags, "-ivfsoverlay", str(overlay), *unit.flags, unit.source]
        return subprocess.run(command, cwd=unit.folder, capture_output=True, check=False)


def compile_renamed(
    unit: Unit, renamed: set[Place], *flags: str
) -> subprocess.CompletedProcess[bytes]:
    """Runs the compiler with a prefix on the name at each of the places."""
    return compile_with_insertions(unit, dict.fromkeys(renamed, PREFIX), *flags)


def first_error(unit: Unit, renamed: set[Place]) -> str | None:
    """None if the unit compiles with those names changed."""
    flags = "-fsyntax-only -ferror-limit=1 -Wno-everything -Werror=implicit-function-declaration"
    ended = compile_renamed(unit, renamed, *flags.split())
    if ended.returncode == 0:
        return None
    lines = ended.stderr.decode(errors="replace").splitlines()
    return next((line for line in lines if "error:" in line), f"status {ended.returncode}")
