#!/usr/bin/env python3
"""Measures the share of the identifiers in active code that lead to a symbol, and sorts the rest
by kind."""

from __future__ import annotations

import argparse
import json
import random
import re
import subprocess
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from itertools import accumulate, compress, groupby
from pathlib import Path

import slices
import spellings
from marks import unit_reading
from overlay import PREFIX, Unit, compile_renamed, read_units
from refscope import Index, indexes_of_whole_trees, whole_tree_parser
from source import Place
from spellings import Spelling

TOKEN = re.compile(
    rb"""(?P<passed>/\*.*?\*/|//(?:\\\n|[^\n])*
                   |^[ \t]*\#(?:/\*.*?\*/|"(?:\\.|[^"\\\n])*"|\\\r?\n|[^\n])*)
        |(?:u8|[uUL])?(?:R"(?P<fence>[^(\s]*)\(.*?\)(?P=fence)"|"(?:\\.|[^"\\\n])*"
                        |'(?:\\.|[^'\\\n])*')\w*
        |\.?\d(?:[eEpP][+-]|[\w.]|'\w)*
        |(?P<word>[A-Za-z_$][\w$]*)|::|->|\.\.\.|\[\[|\]\]|\S""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
# These are words of the language or of the compiler, which no symbol stands behind.
RESERVED = re.compile(
    rb"""_[A-Z][a-z_]+|_Float\w+|_BitInt|__[A-Za-z0-9_]+__|__(builtin|atomic|sync|is|has)_\w+
        |__(asm|attribute|auto_type|const|inline|int128|restrict|thread|typeof|declspec|null)
        |__(u?int128_t|underlying_type|volatile|signed|alignof)
        |align(as|of)|and(_eq)?|asm|auto|bit(and|or)|bool|break|case|catch|char(8_t|16_t|32_t)?
        |class|co_(await|return|yield)|compl|concept|const(_cast|eval|expr|init)?|continue|decltype
        |default|delete|do|double|(dynamic|reinterpret|static)_cast|else|enum|explicit|export|extern
        |false|final|float|for|friend|goto|if|inline|int|long|mutable|namespace|new|noexcept
        |not(_eq)?|nullptr|operator|x?or(_eq)?|override|private|protected|public|register|requires
        |restrict|return|short|(un)?signed|sizeof|static(_assert)?|struct|switch|template|this
        |thread_local|throw|true|try|type(def|id|name|of)|union|using|virtual|void|volatile|wchar_t
        |while""",
    re.VERBOSE,
)
IN_ARGUMENTS = "in a macro's arguments"


@dataclass
class SourceFacts:
    """What `dump` says of a file. A place is a line and a column."""

    is_built: bool = False
    linked: dict[tuple[int, int], int] = field(default_factory=dict)  # to the length
    macros: set[tuple[int, int]] = field(default_factory=set)
    inactive: dict[tuple[int, int], int] = field(default_factory=dict)


def read_facts(rows: Iterator[list[bytes]]) -> SourceFacts:
    facts = SourceFacts()
    for _, position, kind, *more in rows:
        facts.is_built |= kind == b"compiled-file"
        if not facts.is_built or not kind.startswith((b"use", b"def", b"dec", b"inactive")):
            continue
        line, column = map(int, position.split(b":"))
        if kind == b"inactive":
            facts.inactive[line, column] = int(more[0].split()[1])
        elif b"implicit" not in kind:
            length = int(more[1].split()[1])
            facts.linked[line, column] = max(length, facts.linked.get((line, column), 0))
            if more[0].startswith(b"macro "):
                facts.macros.add((line, column))
    return facts


def built_files(index: Index) -> Iterator[tuple[str, SourceFacts]]:
    with subprocess.Popen(index.command("dump"), stdout=subprocess.PIPE) as process:
        assert process.stdout
        rows = (line.rstrip(b"\n").split(b"\t") for line in process.stdout)
        for path, rows_of_file in groupby(rows, key=lambda row: row[0]):
            facts = read_facts(rows_of_file)
            if facts.is_built and not path.endswith(b".td"):
                yield path.decode(), facts
    if process.returncode:
        raise RuntimeError("dump failed")


def on_disk(index: Index, path: str) -> Path:
    """A path such as @build/x.c is in a folder outside the root, which holds the database."""
    name, _, rest = path.partition("/")
    database = index.code.database
    if not name.startswith("@"):
        return index.code.root / path
    return next(folder for folder in database.parents if folder.name == name[1:]) / rest


def kind_of(before: bytes, brackets: list[bytes]) -> str | None:
    """None for a word that cannot have a symbol."""
    if brackets[-1:] == [b"[["] or brackets[-2:] == [b"__attribute__", b"("]:
        return None
    if b"macro" in brackets:
        return IN_ARGUMENTS
    if before in (b".", b"->"):
        return "a member of an object"
    if before == b"::":
        return "a name after ::"
    return "an operand of asm" if b"asm" in brackets else "a plain name"


def follow_brackets(brackets: list[bytes], token: bytes, opener: bytes) -> None:
    """Each open bracket is known by what stands before it."""
    if token in (b"(", b"[["):
        brackets.append(token if token == b"[[" else opener)
    elif brackets and token == (b"]]" if brackets[-1] == b"[[" else b")"):
        brackets.pop()


def count_words(text: bytes, path: str, facts: SourceFacts, rest: dict[str, list[Spelling]]) -> int:
    """Gives how many lead to a symbol, and adds the others to `rest`."""
    lines = text.split(b"\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    marks = bytearray(len(text))
    for mark, stretches in ((1, facts.linked), (2, facts.inactive)):
        for (line, column), length in stretches.items():
            start = starts[line - 1] + column - 1
            marks[start : start + length] = bytes([mark]) * length
    macros = {starts[line - 1] + column - 1 for line, column in facts.macros}
    linked, before, opener = 0, b"", b"("
    brackets: list[bytes] = []
    for match in TOKEN.finditer(text):
        token, at = match.group(), match.start()
        if match.lastgroup == "passed" or marks[at] == 2:
            continue
        if match.lastgroup != "word":
            follow_brackets(brackets, token, opener)
            before, opener = token, b"("
            continue
        if marks[at]:
            linked += 1
        elif not RESERVED.fullmatch(token) and (kind := kind_of(before, brackets)):
            line = bisect_right(starts, at)
            shown = lines[line - 1][:200].decode(errors="replace")
            column = at - starts[line - 1] + 1
            rest[kind].append(Spelling(path, line, column, token.decode(), "C", shown))
        if token.strip(b"_") == b"asm" or opener == b"asm":
            opener = b"asm"
        else:
            opener = b"macro" if at in macros else token
        before = token
    return linked


def reaches_the_parser(unit: Unit, place: Place, name: str) -> bool:
    """Whether the word, once renamed, comes out of the preprocessor whole and outside strings."""
    renamed = PREFIX + name.encode()
    output = compile_renamed(unit, {place}, "-E", "-P", "-w").stdout
    lines = (line for line in output.split(b"\n") if renamed in line)
    return any(it["word"] == renamed for line in lines for it in TOKEN.finditer(line))


def reaching_the_parser(index: Index, drawn: list[Spelling], jobs: int) -> list[Spelling]:
    """The others are dropped by their macro, or become a string or a piece of a name. A word that
    no unit is found for counts as reaching it."""
    root = f"{index.code.root}/"
    units = {unit.source.removeprefix(root): unit for unit in read_units(index.code.database)}
    with index.serving() as api:
        readers = {
            path: unit_reading(api, path, units, set()) for path in {it.path for it in drawn}
        }

    def reaches(word: Spelling) -> bool:
        unit = readers[word.path]
        place = Place(str(on_disk(index, word.path)), word.line, word.column)
        return not unit or reaches_the_parser(unit, place, word.name)

    with ThreadPoolExecutor(jobs) as pool:
        return list(compress(drawn, pool.map(reaches, drawn)))


def measure(index: Index, options: argparse.Namespace) -> None:
    rest: dict[str, list[Spelling]] = defaultdict(list)
    linked = sum(
        count_words(on_disk(index, path).read_bytes(), path, facts, rest)
        for path, facts in built_files(index)
    )
    output = options.work / f"completeness-{index.code.name}.json"
    arguments = rest.pop(IN_ARGUMENTS, [])
    drawn = random.Random(options.seed).sample(arguments, min(options.count, len(arguments)))
    reaching = reaching_the_parser(index, drawn, options.jobs)
    in_arguments = round(len(arguments) * len(reaching) / len(drawn)) if drawn else len(arguments)
    total = linked + in_arguments + sum(map(len, rest.values()))
    print(
        f"{index.code.name}: {linked} of {total} lead to a symbol: {linked / total:.3%}. The rest:"
    )
    spellings.print_kinds(rest)
    print(
        f"  {in_arguments:7} {IN_ARGUMENTS}: of {len(arguments)} such words"
        f" {len(drawn)} were drawn, and {len(reaching)} of those reach the parser"
    )
    for example in reaching[: spellings.EXAMPLES]:
        print(f"            {example}")
    lists = {**rest, IN_ARGUMENTS: arguments, "reaching the parser": reaching}
    output.write_text(json.dumps(lists, indent=1, default=str) + "\n")
    print(f"  The lists are in {output}")


def main() -> None:
    parser = whole_tree_parser(__doc__, ["defconfig", "backends"])
    add = parser.add_argument
    add("--database", type=slices.absolute, help="that of --index")
    add("--count", type=int, default=300, help="words to draw from macros' arguments")
    options = parser.parse_args()
    for index in indexes_of_whole_trees(options):
        code = replace(index.code, database=options.database or index.code.database)
        measure(replace(index, code=code), options)


if __name__ == "__main__":
    main()
