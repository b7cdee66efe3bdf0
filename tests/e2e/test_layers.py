"""Holds every library under src/ to what docs/dev/architecture.md says that it must never know."""

from __future__ import annotations

import re
import unittest
from collections import Counter
from pathlib import Path

from support import REPOSITORY

SOURCES = REPOSITORY / "src"

# The libraries that each may include, besides itself and `base`, by their folders' last names.
USES = {
    "base": "",
    "text": "",
    "facts": "",
    "git": "",
    "store": "text facts",
    "index/compdb": "text facts git",
    "index/job": "facts compdb",
    "index/toolchain": "facts git compdb job",
    "index/preproc": "text facts",
    "index/prelude/plan": "facts job preproc",
    "index/prelude/check": "text facts preproc",
    "index/front/clang": "text facts compdb job preproc plan check",
    "index/front/host": "facts store compdb cache shards",
    "index/front/tablegen": "text facts compdb host",
    "index/front/names": "text facts host",
    "index/front": "host names tablegen",
    "index/link": "text facts store",
    "index/cache": "facts store compdb job link",
    "index/shards": "facts link",
    "index/driver": "text facts git store compdb job plan front host link cache shards toolchain",
    "query": "text facts store",
    "history": "text facts git query",
    "questions": "text facts query history",
    "pages": "text facts query history questions",
    "faces/rpc": "questions",
    "faces/http": "text facts query questions pages",
    "faces/lsp": "text facts query questions rpc",
    "faces/mcp": "text facts query questions rpc",
    "faces/export": "text facts query questions pages",
    "faces/cli": "text facts driver query questions http lsp mcp export",
    "faces/cli/manual": "cli",
}

# Who may include a library's headers, by the start of their names.
LIBRARIES = {
    "clang-c/": "clang",
    "sqlite3": "store",
    "microhttpd": "http",
    "cmark": "pages",
    "json": "compdb driver questions",
    "pcre2": "query",
}

# Headers that serve only their own library.
PRIVATE = re.compile(r"query/\w+/(internal|searching|pattern)\.h|store/(sql|handle|draft_state)\.h")
SQL = re.compile(r'"\s*(SELECT .*FROM|INSERT (OR \w+ )?INTO|CREATE TABLE|DELETE FROM|PRAGMA )')
INCLUDE = re.compile(r'^\s*#\s*include\s*(["<])([^">]+)', re.MULTILINE)


def library_of(path: str | Path) -> Path:
    return next(folder for folder in Path(path).parents if str(folder) in USES)


def is_allowed(library: Path, mark: str, header: str) -> bool:
    if mark == '"':
        if "/" not in header or library_of(header) == library:
            return True
        allowed = ["base", *USES[str(library)].split()]
        return library_of(header).name in allowed and not PRIVATE.fullmatch(header)
    owners = [users for start, users in LIBRARIES.items() if header.startswith(start)]
    return (
        all(library.name in users.split() for users in owners) and not (SOURCES / header).exists()
    )


def breaches(path: Path, text: str) -> list[str]:
    library = library_of(path)
    found = [
        f"{path} includes {header}"
        for mark, header in INCLUDE.findall(text)
        if not is_allowed(library, mark, header)
    ]
    if library.name != "store" and SQL.search(text):
        found.append(f"{path} has SQL")
    return found


class Layers(unittest.TestCase):
    def test_every_library_has_a_rule_and_a_row_in_the_code_map(self):
        folders = {str(it.parent.relative_to(SOURCES)) for it in SOURCES.rglob("CMakeLists.txt")}
        self.assertEqual(folders, set(USES))
        page = (REPOSITORY / "docs/dev/architecture.md").read_text()
        first_cells = " ".join(re.findall(r"^\| (`.*?) \|", page, re.MULTILINE))
        self.assertEqual({it for it in folders if f"`{it}`" not in first_cells}, set())

    def test_no_file_knows_what_its_folder_must_not(self):
        found = []
        for path in sorted(SOURCES.rglob("*.[ch]")):
            found += breaches(path.relative_to(SOURCES), path.read_text())
        self.assertEqual(found, [])

    def test_the_halves_meet_only_in_the_command_line(self):
        writers = {Path(it).name for it in USES if it.startswith("index/")}
        shared = {"text", "facts", "git", "store"}
        for library, uses in USES.items():
            if library.startswith("index/"):
                self.assertLessEqual(set(uses.split()), writers | shared, library)
            elif library != "faces/cli":
                self.assertEqual(set(uses.split()) & writers, set(), library)

    def test_only_the_table_of_front_ends_knows_one(self):
        front = SOURCES / "index" / "front"
        names = {it.name for it in front.iterdir() if it.is_dir()} - {"host"}
        self.assertLessEqual({"clang", "tablegen"}, names)
        for library, uses in USES.items():
            if library != "index/front":
                self.assertEqual(set(uses.split()) & names, set(), library)
        for folder in ("driver", "cache", "shards", "link", "front/host"):
            for path in (SOURCES / "index" / folder).iterdir():
                self.assertFalse("tablegen" in path.read_text().lower(), path)

    def test_no_two_headers_declare_a_type_of_one_name(self):
        declared = re.compile(r"^(?:\}|typedef struct \w+) (\w+);", re.MULTILINE)
        names = Counter(
            name for path in SOURCES.rglob("*.h") for name in declared.findall(path.read_text())
        )
        self.assertEqual([name for name, count in names.items() if count > 1], [])

    def test_each_kind_of_breach_is_seen(self):
        for path, text in {
            "query/core/a.c": "#include <sqlite3.h>",
            "query/core/b.c": '#include "questions/answer_json.h"',
            "index/driver/a.c": "#include <clang-c/Index.h>",
            "index/driver/b.c": '#include "index/front/tablegen/tablegen.h"',
            "index/front/tablegen/a.c": '#include "index/cache/inventory.h"',
            "pages/a.c": '#include "query/core/internal.h"',
            "pages/b.c": "#include <store/store.h>",
            "index/link/a.c": '#include "store/sql.h"',
            "index/link/b.c": 'run("SELECT id FROM file");',
        }.items():
            with self.subTest(path):
                self.assertEqual(len(breaches(Path(path), text)), 1)
