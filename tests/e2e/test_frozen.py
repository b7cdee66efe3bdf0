"""An index of each released format, which every later refscope must open with the same answers.

tests/frozen/README.md says how to add one.
"""

import gzip
import json
import shutil
import sqlite3
import sys
import unittest
from contextlib import closing
from pathlib import Path

from browser import Server
from support import REPOSITORY, Project, ProjectTest

FROZEN = REPOSITORY / "tests/frozen"
ROOT = Path("/tmp/frozen")  # an index holds its root's path

FILES = {
    "README.md": "# Shapes\n\nA *small* tree with one fact of each kind.\n",
    "shape.h": """\
#ifndef SHAPE_H
#define SHAPE_H
#define TWICE(x) ((x) + scale)
extern int scale;
namespace geometry {
/// Anything with an area.
struct Shape { virtual int area() const = 0; int sides : 4; };
struct Square : Shape { int area() const override { return TWICE(sides); } };
template <class T> int measure(const T &shape) { return shape.area(); }
}
#if 0
int hidden = unused_but_mentioned();
#endif
#endif
""",
    "shape.cpp": """\
#include "shape.h"
#include "build/Ops.inc"
int scale = 2;
static int unused_but_mentioned() { return 0; }
static int never_used;
struct Ruler { int area() const { return 0; } };
int total(geometry::Shape &any) { return geometry::measure(any) + geometry::measure(Ruler{}); }
int first = ops::ADD;
""",
    "hooks.c": b"\xef\xbb\xbf/* caf\xe9 */\r\nstruct hooks { int (*open)(void); long flags; };\r\n"
    b"static int open_it(void) { return 1; }\r\n"
    b"struct hooks all[] = { { open_it, -1 }, [2] = { .flags = 1 << 4 } };\r\n"
    b"int run(void) { return all[0].open(); }\r\nint broken = missing;\r\n",
    "long.txt": "".join(f"line {number}\n" for number in range(2500)),
    "Ops.td": "class Op<int n> { int Cost = n; }\ndef ADD : Op<1>;\ndef MUL : Op<3>;\n",
    "build/CMakeCache.txt": "",
    "build/build.ninja": "  COMMAND = llvm-tblgen -gen-x ../Ops.td -o Ops.inc\n",
    "build/Ops.inc": """\
/* TableGen'erated file */
namespace ops {
enum { ADD, MUL };
const struct { int code, cost; } Rows[] = {
  { 0, 1 },  // Inst #0 = ADD
  { 1, 3 },  // Inst #1 = MUL
};
}
""",
    "gone.c": "",
}

QUESTIONS = [
    "def scale",
    "refs scale",
    "def shape.h:9:area",
    "derived Shape",
    "overriders Shape::area",
    "callers open_it",
    "callees total",
    "origin ops::MUL",
    "table all",
    "table Rows",
    "unused",
    "unused --doubtful",
    "search 2499",
    "search meas",
    "search caf",
    "status",
]


def index_files(project):
    project.write(FILES)
    project.write_database()
    (project.root / "gone.c").unlink()
    project.index("--tablegen", "llvm-tblgen-19", "--exclude", "compile_commands.json")
    return project.root / ".refscope/index.db"


def layout_of(index):
    """The format that an index claims, and its schema."""
    with closing(sqlite3.connect(f"{index.as_uri()}?immutable=1", uri=True)) as database:
        ((version,),) = database.execute("PRAGMA user_version")
        return version, database.execute("SELECT sql FROM sqlite_master ORDER BY name").fetchall()


def known_part(answer, frozen):
    """A later release may add keys to its answers, and those are left out."""
    if isinstance(answer, dict) and isinstance(frozen, dict):
        return {key: known_part(answer[key], frozen[key]) for key in frozen if key in answer}
    if isinstance(answer, list) and isinstance(frozen, list) and len(answer) == len(frozen):
        return [known_part(*pair) for pair in zip(answer, frozen)]
    return answer


class Frozen(ProjectTest):
    def thaw(self, folder):
        project = self.project({})
        content = gzip.decompress((folder / "index.db.gz").read_bytes())
        project.write({".refscope/index.db": content})
        return project

    def each_format(self):
        folders = sorted(FROZEN.glob("format-*"))
        self.assertTrue(folders)
        return [(folder, self.thaw(folder)) for folder in folders]

    def test_each_opens_whole(self):
        for folder, project in self.each_format():
            project.run("check")
            self.assertEqual(project.run("dump").stdout, (folder / "dump.txt").read_text())
            for line in (folder / "answers.jsonl").read_text().splitlines():
                question, frozen = json.loads(line)
                self.assertEqual(known_part(project.ask(*question.split()), frozen), frozen)

    def test_each_is_read_from_a_read_only_folder_and_never_written(self):
        for folder, project in self.each_format():
            index = project.root / ".refscope/index.db"
            index.chmod(0o444)
            index.parent.chmod(0o555)
            self.addCleanup(index.parent.chmod, 0o755)
            # Modes do not stop root, so the stamps are compared too.
            stamps = [path.stat().st_ctime_ns for path in (index, index.parent)]
            project.run("check")
            self.assertEqual(project.run("dump").stdout, (folder / "dump.txt").read_text())
            for question in QUESTIONS:
                project.ask(*question.split())
            for kind in ("html", "ctags", "scip"):
                project.run("export", kind, project.outside / kind)
            server = Server(project)
            try:
                top = server.get("")
                link = next(link for link in top.all("a") if link.text == "shape.h")
                self.assertIn("struct Square : Shape", top.follow(link).line(8).text)
            finally:
                server.stop()
            self.assertEqual([path.stat().st_ctime_ns for path in (index, index.parent)], stamps)

    def check_up_to_date(self, project, fresh):
        project.run("check")
        self.assertEqual(project.run("dump").stdout, fresh.run("dump").stdout)
        self.assertEqual(*(layout_of(it.root / ".refscope/index.db") for it in (project, fresh)))

    def test_each_can_be_brought_up_to_date(self):
        fresh = self.project({})
        index_files(fresh)
        for _, project in self.each_format():
            index_files(project)
            self.check_up_to_date(project, fresh)

    def test_link_brings_each_up_to_date(self):
        fresh = self.project({"a.c": "int a;\n"})
        fresh.index()
        shard = fresh.outside / "0.shard"
        fresh.index("--shard", "0/1", "--output", str(shard))
        for _, project in self.each_format():
            project.run("link", shard, "--index", ".refscope")
            self.check_up_to_date(project, fresh)

    def test_each_is_known_as_ours_in_a_folder_of_any_name(self):
        for _, project in self.each_format():
            project.write({"a.c": "int a;\n"})
            project.write_database()
            folder = (project.root / ".refscope").rename(project.outside / "kept")
            for _ in ("the frozen index", "the new one"):
                project.index(".", "--index", str(folder))
                self.assertEqual(project.places("def", "a", "--index", str(folder)), ["a.c:1"])
                shutil.rmtree(folder / "cache")
                for other in set(folder.iterdir()) - {folder / "index.db"}:
                    other.unlink()

    def test_another_schema_is_another_format(self):
        index = index_files(self.project({}))
        version, schema = layout_of(index)
        released = dict(layout_of(it.root / ".refscope/index.db") for _, it in self.each_format())
        with closing(sqlite3.connect(f"{index.as_uri()}?immutable=1", uri=True)) as database:
            ((is_released,),) = database.execute("SELECT value FROM meta WHERE name = 'released'")
        self.assertEqual(is_released, version in released)
        if version in released:
            self.assertEqual(released[version], schema)
        else:
            self.assertEqual(version, max(released) + 1)


def freeze():
    with Project() as project:
        ROOT.mkdir()
        project.root = ROOT
        index = index_files(project)
        folder = FROZEN / f"format-{layout_of(index)[0]}"
        folder.mkdir()
        (folder / "index.db.gz").write_bytes(gzip.compress(index.read_bytes(), mtime=0))
        (folder / "dump.txt").write_text(project.run("dump").stdout)
        with (folder / "answers.jsonl").open("w") as answers:
            for question in QUESTIONS:
                print(json.dumps([question, project.ask(*question.split())]), file=answers)
        shutil.rmtree(ROOT)


if __name__ == "__main__":
    if sys.argv[1:] == ["freeze"]:
        freeze()
    else:
        unittest.main()
