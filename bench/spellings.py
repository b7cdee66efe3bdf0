"""Finds where a tree's code spells some names, without the help of refscope's own scanner."""

from __future__ import annotations

import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Collection
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from refscope import Api, Index

EXAMPLES = 5

SOURCE = re.compile(r"\.(c|cc|cpp|cxx|m|mm|S|s)$")
# A file that fits none of these is prose or data.
LANGUAGES = {
    "assembler": re.compile(r"\.(S|s|asm|lds|ld)$"),
    "C": re.compile(r"\.(c|cc|cpp|cxx|m|mm|cu|h|hh|hpp|inc|def|y|l)(\.in|\.cmake|_shipped)?$"),
    "device tree": re.compile(r"\.dts[io]?$"),
    "Rust": re.compile(r"\.rs$"),
    "TableGen": re.compile(r"\.td$"),
    "makefile": re.compile(r"(^|/)(Makefile|Kbuild)[^/]*$|\.mk$"),
    "script": re.compile(r"\.(py|sh|pl|awk|cmake|tbl)$|(^|/)CMakeLists\.txt$"),
}

STRING = rb"""(?P<string>"(?:\\.|[^"\\\n])*")|'(?:\\[^\n]|[^'\\\n])'"""
C_COMMENT = rb"/\*.*?\*/|//[^\n]*"
C_TEXT = rb'R"(\w*)\(.*?\)\1"|\#[ \t]*(?:include|error|warning)\b(?:\\\n|[^\n])*'
DIRECTIVES = rb"define|undef|if|ifdef|ifndef|elif|else|endif"
ASSEMBLER_COMMENT = (
    rb"(?:^[ \t]*\#(?![ \t]*(?:%s)\b)|^[@!|;]|\t\||[ \t][\#@!|;]+[ \t])[^\n]*" % DIRECTIVES
)
HASH_COMMENT = rb"(?<![$\\])\#[^\n]*"
PROPERTY = rb"\b[a-z][a-z0-9]*(?:-[a-z][a-z0-9]*)+\b"  # bias-pull-up does not name `up`
NODE = rb"^[ \t]*[a-z]\w*[ \t]*\{"  # a node's own name is no label
NOT_CODE = {
    "assembler": [C_COMMENT, C_TEXT, STRING, ASSEMBLER_COMMENT],
    "device tree": [C_COMMENT, C_TEXT, STRING, PROPERTY, NODE],
    "makefile": [HASH_COMMENT, rb"\$\((?:error|warning|info) [^$\n]*", rb"\w+\.o\b|\)-\w+"],
    "script": [rb'""".*?"""', rb"'''.*?'''", STRING, rb"'[^'\n]*'", HASH_COMMENT],
}
# The strings of such a statement name symbols.
NAMING_STRINGS = re.compile(
    rb'(?:asm|alias|ifunc|weakref)_*\b[\w ]*\((?:"(?:\\.|[^"\\\n])*"|[^";:)])*'
)


@dataclass(frozen=True, order=True)
class Spelling:
    path: str  # in the index
    line: int
    column: int
    name: str
    language: str
    text: str  # the line

    def __str__(self) -> str:
        return f"{self.name} at {self.path}:{self.line}: {self.text.strip()[:100]}"


def language_of(path: str) -> str | None:
    return next((name for name, pattern in LANGUAGES.items() if pattern.search(path)), None)


def code_of(text: bytes, language: str) -> bytes:
    """The text with blanks for its comments and strings."""
    naming = [match.span() for match in NAMING_STRINGS.finditer(text)] if language == "C" else []

    def blank(match: re.Match[bytes]) -> bytes:
        if match.lastgroup == "string" and any(a <= match.start() < b for a, b in naming):
            return match.group().replace(b"\\n", b"  ").replace(b"\\t", b"  ")
        return b"\n".join(b" " * len(line) for line in match.group().split(b"\n"))

    parts = NOT_CODE.get(language, [C_COMMENT, C_TEXT, STRING])
    return re.sub(b"|".join(parts), blank, text, flags=re.DOTALL | re.MULTILINE)


def spellings_in(root: Path, names: frozenset[bytes], path: str) -> list[Spelling]:
    language = language_of(path)
    assert language
    text = (root / path).read_bytes()
    code = code_of(text, language)
    present = names.intersection(re.findall(rb"\w+", code))
    found = []
    line, start = 1, 0
    # A word beside ## or after a backslash is a piece of a name, or a parameter.
    words = rb"(?<![\w\\])(?<!\#\#)(?<!\#\# )(?:%s)(?![\w\\]|\s*\#\#)" % b"|".join(present)
    for match in re.finditer(words, code) if present else ():
        line += code.count(b"\n", start, match.start())
        start = code.rfind(b"\n", 0, match.start()) + 1
        end = code.find(b"\n", start)
        shown = text[start : end if end >= 0 else None].decode(errors="replace")
        column = match.start() - start + 1
        found.append(Spelling(path, line, column, match.group().decode(), language, shown))
    return found


def find(index: Index, names: Collection[str], jobs: int) -> dict[str, list[Spelling]]:
    """One `git grep` lists the files, and only those are read.

    Files that the index leaves out, such as excluded ones, are counted in a note.
    """
    root = index.code.root
    command = ["git", "grep", *([] if (root / ".git").exists() else ["--no-index"]), "-IlzP"]
    pattern = rf"\b(?:{'|'.join(sorted(names))})\b"
    ended = subprocess.run([*command, pattern], cwd=root, stdout=subprocess.PIPE, check=False)
    if ended.returncode > 1:
        sys.exit(f"git grep failed in {root}")
    listed = set(filter(language_of, ended.stdout.decode(errors="replace").split("\0")))
    paths = listed & {path for (path,) in index.select("SELECT path FROM files")}
    if left_out := sorted(listed - paths):
        print(f"  not searched: {len(left_out)} files that the index lacks, such as {left_out[0]}")
    read = partial(spellings_in, root, frozenset(name.encode() for name in names))
    found = defaultdict(list)
    with ProcessPoolExecutor(jobs) as pool:
        for spellings in pool.map(read, sorted(paths), chunksize=32):
            for spelling in spellings:
                found[spelling.name].append(spelling)
    return found


class Ties:
    """Tells which symbols the compiler tied a spelling to."""

    def __init__(self, index: Index, api: Api) -> None:
        self.api = api
        query = "SELECT path FROM files WHERE role IN ('compiled', 'guessed')"
        self.parsed = {path for (path,) in index.select(query)}
        self.known: dict[tuple[str, int, int], set[str]] = defaultdict(set)

    def of(self, spelling: Spelling) -> set[str]:
        """A destructor's name starts at its tilde."""
        column = spelling.column
        is_after_tilde = spelling.text.encode()[: column - 1].endswith(b"~")
        tied = self.at(spelling.path, spelling.line, column)
        return tied or (
            self.at(spelling.path, spelling.line, column - 1) if is_after_tilde else tied
        )

    def at(self, path: str, line: int, column: int) -> set[str]:
        place = (path, line, column)
        for command in ("refs", "def", "decls") if path in self.parsed else ():
            if self.known[place]:
                break
            target = f"{path}:{line}:{column}"
            narrowing = {"path": path} if command == "refs" else {"everywhere": "1"}
            for result in self.api.results(command, target, **narrowing):
                if result["basis"] != "name" and "implicit" not in result["roles"]:
                    at = (result["path"], result["line"], result["column"])
                    self.known[at].add(result["symbol"])
        return self.known[place]


def is_parameter(root: Path, spelling: Spelling) -> bool:
    """Whether it stands in a macro that has a parameter of its name."""
    lines = (root / spelling.path).read_bytes().split(b"\n")
    first = spelling.line - 1
    while first and lines[first - 1].rstrip().endswith(b"\\"):
        first -= 1
    head = re.match(rb"\s*#\s*define\s+\w+\(([^)]*)", b" ".join(lines[first : first + 20]))
    return head is not None and spelling.name.encode() in re.findall(rb"\w+", head[1])


def print_kinds(kinds: dict[str, list[Spelling]]) -> None:
    """Examples are of different names."""
    for kind, spellings in sorted(kinds.items(), key=lambda item: -len(item[1])):
        print(f"  {len(spellings):7} {kind}")
        for example in list({it.name: it for it in spellings}.values())[:EXAMPLES]:
            print(f"            {example}")
