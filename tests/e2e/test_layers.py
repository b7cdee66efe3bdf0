"""Holds every folder under src/ to what docs/architecture.md says that it must never know."""

from __future__ import annotations

import re
import unittest
from pathlib import Path

from support import REPOSITORY

SOURCES = REPOSITORY / "src"

# The folders that each may include, besides itself and `base`.
USES = {
    "base": "",
    "facts": "",
    "compdb": "facts",
    "preproc": "facts",
    "job": "facts compdb",
    "prelude": "facts job preproc",
    "clang": "facts compdb job preproc prelude",
    "tablegen": "facts compdb",
    "store": "facts",
    "link": "facts preproc store",
    "indexer": "facts compdb job prelude tablegen store link",
    "query": "facts preproc store",
    "request": "facts query",
    "impact": "facts compdb query request",
    "json": "facts query request",
    "web": "facts preproc tablegen query request json",
    "lsp": "facts query request json",
    "mcp": "facts query request json impact",
    "export": "facts query json web",
    "cli": "facts indexer query request impact json web lsp mcp export",
    "manual": "cli export",
}

# Who may include a library's headers, by the start of their names.
LIBRARIES = {
    "clang-c/": "clang",
    "sqlite3": "store",
    "microhttpd": "web",
    "cmark": "web",
    "json": "compdb indexer json",
    "pcre2": "query",
}

# Headers that serve only their own folder.
PRIVATE = re.compile(r"query/(\w*internal|searching|pattern)\.h|store/(sql|handle|draft_state)\.h")
SQL = re.compile(r'"\s*(SELECT .*FROM|INSERT (OR \w+ )?INTO|CREATE TABLE|DELETE FROM|PRAGMA )')
INCLUDE = re.compile(r'^\s*#\s*include\s*(["<])([^">]+)', re.MULTILINE)


def is_allowed(folder: str, mark: str, header: str) -> bool:
    home = header.partition("/")[0]
    if mark == '"':
        if home == folder or "/" not in header:
            return True
        return home in ["base", *USES[folder].split()] and not PRIVATE.fullmatch(header)
    owners = [users for start, users in LIBRARIES.items() if header.startswith(start)]
    return all(folder in users.split() for users in owners) and not (SOURCES / header).exists()


def breaches(path: Path, text: str) -> list[str]:
    folder = path.parts[0]
    found = [
        f"{path} includes {header}"
        for mark, header in INCLUDE.findall(text)
        if not is_allowed(folder, mark, header)
    ]
    if folder != "store" and SQL.search(text):
        found.append(f"{path} has SQL")
    return found


class Layers(unittest.TestCase):
    def test_every_folder_has_a_rule_and_a_row_in_the_code_map(self):
        folders = {path.name for path in SOURCES.iterdir() if path.is_dir()}
        self.assertEqual(folders, set(USES))
        page = (REPOSITORY / "docs" / "architecture.md").read_text()
        first_cells = " ".join(re.findall(r"^\| (`.*?) \|", page, re.MULTILINE))
        self.assertEqual({it for it in folders if f"`{it}`" not in first_cells}, set())

    def test_no_file_knows_what_its_folder_must_not(self):
        found = []
        for path in sorted(SOURCES.glob("*/**/*.[ch]")):
            found += breaches(path.relative_to(SOURCES), path.read_text())
        self.assertEqual(found, [])

    def test_each_kind_of_breach_is_seen(self):
        for path, text in {
            "query/a.c": "#include <sqlite3.h>",
            "query/b.c": '#include "json/shapes.h"',
            "indexer/a.c": "#include <clang-c/Index.h>",
            "web/a.c": '#include "query/internal.h"',
            "web/b.c": "#include <store/store.h>",
            "link/a.c": '#include "store/sql.h"',
            "link/b.c": 'run("SELECT id FROM file");',
        }.items():
            with self.subTest(path):
                self.assertEqual(len(breaches(Path(path), text)), 1)
