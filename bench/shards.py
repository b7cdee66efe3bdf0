"""Reads clangd 19's background index: the symbols and references that it answers from.

A shard is a RIFF file for one source file. `stri` holds its strings, which the other chunks give by
number, `symb` its symbols, and `refs` the references in it. Numbers are LEB128.
"""

from __future__ import annotations

import os
import struct
import sys
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlparse

from source import Place, place_of_protocol, plain_name, word_at

PROGRAM = "clangd-19"
FORMAT = 19
ID_BYTES = 8
DECLARATION_OR_DEFINITION = 1 | 2
SPELLED = 8
UNNAMED = "(unnamed)"

# clang::index::SymbolKind, in order.
KINDS = (
    *("unknown", "module", "namespace", "namespace alias", "macro", "enum", "struct", "class"),
    *("protocol", "extension", "union", "typedef", "function", "variable", "field", "enumerator"),
    *("method", "method", "method", "property", "property", "variable", "constructor"),
    *("destructor", "conversion", "parameter", "using", "template parameter"),
    *("template parameter", "template parameter", "concept"),
)

Position = tuple[str, int, int]  # a URI, a line and a column, as the protocol counts them


@cache
def path_of_uri(uri: str) -> str:
    return os.path.realpath(unquote(urlparse(uri).path))


def place_of(position: Position) -> Place:
    return place_of_protocol(path_of_uri(position[0]), position[1], position[2])


@dataclass
class Symbol:
    """clangd keeps references to some symbols, such as macros, without describing them."""

    described_name: str = ""
    scope: str = ""
    kind: str = "undescribed"
    declared_at: set[Position] = field(default_factory=set)  # definitions too
    referred_at: set[Position] = field(default_factory=set)
    spelled_at: Position | None = None

    def declarations(self) -> list[Place]:
        return sorted(set(map(place_of, self.declared_at)))

    def uses(self) -> set[Place]:
        return set(map(place_of, self.referred_at - self.declared_at))

    def name(self) -> str:
        if self.described_name:
            return plain_name(self.described_name)
        return word_at(place_of(self.spelled_at)) if self.spelled_at else UNNAMED


class Reader:
    def __init__(self, data: bytes, strings: list[str]) -> None:
        self.data, self.strings, self.offset = data, strings, 0

    def has_more(self) -> bool:
        return self.offset < len(self.data)

    def take(self, count: int) -> bytes:
        self.offset += count
        return self.data[self.offset - count : self.offset]

    def number(self) -> int:
        value = shift = 0
        while True:
            byte = self.data[self.offset]
            self.offset += 1
            value |= (byte & 0x7F) << shift
            shift += 7
            if byte < 0x80:
                return value

    def skip_numbers(self, count: int) -> None:
        for _ in range(count):
            self.number()

    def string(self) -> str:
        return self.strings[self.number()]

    def position(self) -> Position:
        start = (self.string(), self.number(), self.number())
        self.skip_numbers(2)  # the end
        return start


def chunks_of(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    offset = len(b"RIFFsizeCdIx")
    while offset < len(data):
        name, size = struct.unpack_from("<4sI", data, offset)
        yield name, data[offset + 8 : offset + 8 + size]
        offset += 8 + size + size % 2


def read_symbols(reader: Reader, symbols: dict[bytes, Symbol]) -> None:
    while reader.has_more():
        symbol = symbols[reader.take(ID_BYTES)]
        kind, _language = reader.take(2)
        symbol.kind = KINDS[kind]
        symbol.described_name, symbol.scope = reader.string(), reader.string()
        reader.skip_numbers(1 + 5 + 5 + 1)  # template arguments, two ranges, a count of references
        reader.take(1)  # flags
        reader.skip_numbers(5)  # signature, snippet, documentation, return type, type
        reader.skip_numbers(2 * reader.number())  # the headers that provide it


def read_references(reader: Reader, symbols: dict[bytes, Symbol]) -> None:
    while reader.has_more():
        symbol = symbols[reader.take(ID_BYTES)]
        for _ in range(reader.number()):
            roles, position = reader.take(1)[0], reader.position()
            declares = roles & DECLARATION_OR_DEFINITION
            (symbol.declared_at if declares else symbol.referred_at).add(position)
            if roles & SPELLED and (declares or not symbol.spelled_at):
                symbol.spelled_at = position
            reader.take(ID_BYTES)  # the container


def read(shards: list[Path]) -> dict[bytes, Symbol]:
    """Returns every symbol by clangd's id, which is a hash of its USR."""
    symbols: dict[bytes, Symbol] = defaultdict(Symbol)
    for shard in shards:
        chunks = dict(chunks_of(shard.read_bytes()))
        if chunks.get(b"meta") != struct.pack("<I", FORMAT):
            sys.exit(f"{shard} is not of clangd's index format {FORMAT}")
        is_compressed, table = any(chunks[b"stri"][:4]), chunks[b"stri"][4:]
        text = zlib.decompress(table) if is_compressed else table
        strings = text.decode(errors="replace").split("\0")
        read_symbols(Reader(chunks.get(b"symb", b""), strings), symbols)
        read_references(Reader(chunks.get(b"refs", b""), strings), symbols)
    return dict(symbols)
