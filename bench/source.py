"""Places in source files, and what the text says there."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

WORD = re.compile(rb"[A-Za-z0-9_$]*")


class Place(NamedTuple):
    path: str  # absolute, with links resolved
    line: int  # from 1
    column: int  # in bytes, from 1

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}"


@cache
def lines_of(path: str) -> list[bytes]:
    return Path(path).read_bytes().splitlines(keepends=True)


def line_at(path: str, line: int) -> bytes:
    lines = lines_of(path)
    return lines[line - 1] if 0 < line <= len(lines) else b""


def place_of_protocol(path: str, line: int, character: int) -> Place:
    """The language server protocol counts from 0, and its columns are UTF-16 code units."""
    text = line_at(path, line + 1).decode(errors="surrogateescape")
    before = text.encode("utf-16-le", "surrogatepass")[: 2 * character]
    width = len(before.decode("utf-16-le", "surrogatepass").encode(errors="surrogateescape"))
    return Place(path, line + 1, width + 1)


def protocol_position(place: Place) -> dict[str, int]:
    before = text_before(place).decode(errors="replace")
    return {"line": place.line - 1, "character": len(before.encode("utf-16-le")) // 2}


def text_before(place: Place) -> bytes:
    return line_at(place.path, place.line)[: place.column - 1]


def text_from(place: Place) -> bytes:
    return line_at(place.path, place.line)[place.column - 1 :]


def word_at(place: Place) -> str:
    match = WORD.match(text_from(place))
    return match.group().decode() if match else ""


def plain_name(name: str) -> str:
    """Drops the template arguments that clang puts in a constructor's name."""
    return name if name.startswith("operator") else name.partition("<")[0]


def is_written(name: str, place: Place) -> bool:
    """Whether the name stands at the place, whole, but for white space as in `operator ==`."""
    tokens = [re.escape(token) for token in re.findall(rb"\w+|\S", name.encode())]
    ending = rb"(?![\w$])" if re.search(r"\w$", name) else b""
    return bool(tokens and re.match(rb"\s*".join(tokens) + ending, text_from(place)))


def directive_at(place: Place) -> str:
    """The name of the preprocessor directive that holds the place, or an empty string."""
    line = place.line
    while line_at(place.path, line - 1).rstrip().endswith(b"\\"):
        line -= 1
    match = re.match(rb"\s*#\s*(\w+)", line_at(place.path, line))
    return match.group(1).decode() if match else ""
