"""refscope export html: what it writes, and what it leaves alone."""

from __future__ import annotations

import base64
import fcntl
import json
import os
import re
import resource
import subprocess
import zlib
from html.parser import HTMLParser
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

from support import REFSCOPE, Project, ProjectTest, environment

SHAPES = {
    "include/shape.h": """\
/// Anything with an area.
struct Shape { virtual int area() const; int sides; };
struct Square : Shape { int area() const override { return sides * sides; } };
template <class T> int measure(T t) { return t.area(); }
""",
    "lib/deep/shape.cpp": """\
#include "../../include/shape.h"
int Shape::area() const { return 0; }
static int idle() { return 1; }
""",
    "main.cpp": """\
#include "include/shape.h"
#include <stddef.h>
int main() { size_t n = measure(Shape()) + measure(Square()); return n + Square().sides; }
""",
}
QUESTIONS = {
    "definitions": "def",
    "declarations": "decls",
    "references": "refs",
    "derived": "derived",
    "overrides": "overrides",
    "overriders": "overriders",
}


class Document(HTMLParser):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.urls: list[str] = []
        self.ids: set[str] = set()
        self.text = ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        for name, value in attrs:
            if name in ("href", "src", "action") and value is not None:
                self.urls.append(value)
            if name == "id" and value is not None:
                self.ids.add(value)

    def handle_data(self, data: str) -> None:
        self.text += data


class Site:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.pages = {path: Document(path) for path in folder.rglob("*.html") if path.is_file()}
        self.records: dict[str, Any] = {}
        shard_of: dict[str, int] = {}
        for directory in folder.glob("data/ids/*.js"):
            shard_of |= self.data(f"ids/{directory.stem}")
        for shard in set(shard_of.values()):
            records = self.data(f"symbols/{shard}")
            self.records |= {key: records[key] for key in shard_of if shard_of[key] == shard}

    def data(self, name: str) -> Any:
        script = (self.folder / f"data/{name}.js").read_text(encoding="ascii")
        call = re.fullmatch(rf'refscopeData\("{name}","([\w+/=]+)"\);\n', script)
        assert call, name
        return json.loads(zlib.decompress(base64.b64decode(call[1])).decode())

    def rows(self, key: str, name: str) -> list[Any]:
        """(path, page, line, pieces, links) for each row on each page of a list."""
        found = self.records[key].get(name, {"total": 0, "groups": []})
        groups = list(found["groups"])
        for page in range(2, (found["total"] + 499) // 500 + 1 if groups else 0):
            groups += self.data(f"pages/{key}-{name}-{page}")
        return [
            (path, page, line, pieces, links)
            for path, page, _, *rows in groups
            for line, pieces, _, *links in rows
        ]

    def fault(self, start: Path, url: str) -> str | None:
        parts = urlsplit(url)
        if parts.scheme or parts.path.startswith("/"):
            return "not relative"
        file = (start.parent / unquote(parts.path)).resolve() if parts.path else start
        if not file.is_file() or self.folder not in file.parents:
            return "no file"
        if parts.fragment and parts.fragment not in self.pages[file].ids:
            return "no anchor"
        keys = parse_qs(parts.query).get("id", [])
        return "no record" if any(key not in self.records for key in keys) else None

    def broken_links(self) -> list[str]:
        links = [(path, url) for path, page in self.pages.items() for url in set(page.urls)]
        for key in self.records:
            for name in (*QUESTIONS, "bases", "other-definitions", "other-declarations", "by-name"):
                for _, page, line, _, beside in self.rows(key, name):
                    urls = [f"{page}#L{line}", *(f"symbol.html?id={link[0]}" for link in beside)]
                    links += [(self.folder / "symbol.html", url) for url in urls]
        faults = ((path, url, self.fault(path, url)) for path, url in links)
        return [f"{path}: {url}: {fault}" for path, url, fault in faults if fault]


def contents(folder: Path) -> dict[str, bytes | None]:
    return {
        str(path.relative_to(folder)): path.read_bytes() if path.is_file() else None
        for path in folder.rglob("*")
    }


class ExportTest(ProjectTest):
    def indexed(self, files: Any) -> Project:
        project = self.project(files)
        project.index()
        return project

    def export(self, project: Project) -> Site:
        project.run("export", "html", "../site")
        return Site(project.outside / "site")

    def assert_lists_equal_answers(self, project: Project, site: Site, target: str) -> None:
        (symbol,) = project.ask("def", target)["symbols"]
        for name, question in QUESTIONS.items():
            answer = project.ask(question, target)
            lines = {(r["path"], r["line"], r["text"]): None for r in answer["results"]}
            rows = site.rows(symbol["id"], name)
            shown = [(path, line, "".join(pieces)) for path, _, line, pieces, _ in rows]
            self.assertEqual(shown, list(lines), f"{name} of {target}")
            total = site.records[symbol["id"]].get(name, {"total": 0})["total"]
            self.assertEqual(total, answer["total"])


class Content(ExportTest):
    def test_every_link_resolves(self) -> None:
        site = self.export(self.indexed(SHAPES))
        self.assertEqual(site.broken_links(), [])
        urls = [url for page in site.pages.values() for url in page.urls]
        for expected in ("token.html?id=", "symbol.html?id=", "=outside/", "stddef.h.html"):
            self.assertTrue(any(expected in url for url in urls), expected)

    def test_the_data_equals_the_answers_of_the_command_line(self) -> None:
        project = self.indexed(SHAPES)
        site = self.export(project)
        for target in ("::Shape", "Shape::area", "Square::area", "sides", "measure", "idle"):
            self.assert_lists_equal_answers(project, site, target)
        by_name = {record.get("name"): key for key, record in site.records.items()}
        self.assertEqual(site.records[by_name["Shape"]]["doc"], "Anything with an area.")
        self.assertTrue(site.records[by_name["idle"]]["unreferenced"])
        *_, pieces, links = site.rows(by_name["Shape::sides"], "references")[0]
        self.assertEqual(pieces[1::2], ["sides", "sides"])
        self.assertEqual(links, [[by_name["Square::area"], "Square::area"]])

    def test_a_huge_file_is_split_and_links_land_in_the_right_window(self) -> None:
        body = "    total++;\n" * 12000
        project = self.indexed(
            {
                "huge.c": f"int total;\nvoid count(void) {{\n{body}}}\nvoid last(void) {{}}\n",
                "main.c": "void last(void);\nint main(void) { last(); }\n",
            }
        )
        site = self.export(project)
        self.assertEqual(site.broken_links(), [])
        self.assert_lists_equal_answers(project, site, "total")
        windows = [page for path, page in site.pages.items() if path.name.startswith("huge.c")]
        self.assertGreater(len(windows), 1)
        anchors = {anchor for page in windows for anchor in page.ids}
        self.assertLessEqual({f"L{line}" for line in range(1, 12005)}, anchors)

    def test_symbols_share_files_and_a_long_line_is_not_repeated(self) -> None:
        names = ", ".join(f"name{number}" for number in range(4000))
        site = self.export(self.indexed({"a.c": f"enum {{ {names} }};\n"}))
        self.assertLess(len(list(site.folder.glob("data/*/*"))), 40)
        (key,) = (key for key, record in site.records.items() if record.get("name") == "name2000")
        ((*_, pieces, _),) = site.rows(key, "definitions")
        self.assertRegex("".join(pieces), r"^….{100}name2000.{100}…$")

    def test_odd_names_get_pages_of_their_own(self) -> None:
        names = [
            *("a b.h", "a#b.h", "a%20b.h", "a?b.h", "it's <b>.h", "a=20b.h", "é.h", "a:b.h"),
            *("latin\udce9.h", "latin\udce8.h", ".hidden/.h", "_private/_a.h", "back\\slash.h"),
            *("index", "index.html", "lib/index", "x.h", "x.h.html/index", "=outside/usr.h"),
            *("symbol", "static/style.css", "é" * 120 + "1.h", "é" * 120 + "2.h"),
        ]
        files = {name: f"int unique{number}_;\n" for number, name in enumerate(names)}
        includes = "".join(f'#include "{name}"\n' for name in names)
        site = self.export(self.indexed({**files, "main.c": os.fsencode(includes)}))
        self.assertEqual(site.broken_links(), [])
        for number, name in enumerate(names):
            (key,) = (k for k, r in site.records.items() if r.get("name") == f"unique{number}_")
            ((_, page, *_),) = site.rows(key, "definitions")
            self.assertIn(f"int unique{number}_;", site.pages[site.folder / page].text, name)
        for path in site.folder.rglob("*"):
            self.assertRegex(path.name, r"^[A-Za-z0-9=@-][A-Za-z0-9=@._-]*$")

    def test_odd_bytes_stay_text(self) -> None:
        line = b'int odd; /* </script> "\\" \x00 \x1b \xff \xe2\x80\xa8 */'
        site = self.export(self.indexed({"a.c": line + b"\n"}))
        (key,) = (key for key, record in site.records.items() if record.get("name") == "odd")
        ((*_, pieces, _),) = site.rows(key, "definitions")
        self.assertEqual("".join(pieces), line.decode(errors="replace"))


class Output(ExportTest):
    def refusal(self, project: Project, output: str = "../site") -> str:
        return project.run("export", "html", output, expect=2).stderr

    def test_bad_arguments(self) -> None:
        project = self.project({"a.c": "int a;\n"})
        self.assertIn("no index", self.refusal(project))
        project.index()
        self.assertIn("the formats are: html", project.run("export", "pdf", "x", expect=2).stderr)
        self.assertIn("OUTPUT", project.run("export", "html", expect=2).stderr)
        self.assertIn("OUTPUT is empty", self.refusal(project, ""))
        self.assertIn("Not a directory", self.refusal(project, "a.c"))
        self.assertFalse((project.outside / "site").exists())

    def test_a_pipe_or_a_link_is_not_replaced(self) -> None:
        project = self.indexed({"a.c": "int a;\n"})
        os.mkfifo(project.root / "pipe")
        (project.root / "link").symlink_to("a.c")
        for form in "ctags", "scip":
            for output in "pipe", "link":
                done = project.run("export", form, output, expect=2)
                self.assertIn(f"{output}: it is not a regular file", done.stderr)
        self.assertTrue((project.root / "pipe").is_fifo() and (project.root / "link").is_symlink())

    def test_a_folder_with_other_files_is_refused(self) -> None:
        project = self.indexed({"a.c": "int a;\n"})
        for name, reason in ((".mine", "is not empty"), ("refscope-export.txt", "not written by")):
            project.write({f"../site/{name}": "mine\n"})
            before = contents(project.outside / "site")
            self.assertIn(reason, self.refusal(project))
            self.assertEqual(contents(project.outside / "site"), before)

    def test_a_second_export_removes_only_its_own_stale_files(self) -> None:
        project = self.indexed({"a.c": "int a;\n", "old/b.c": "int b;\n", "shared/c.c": "int c;\n"})
        folder = self.export(project).folder
        project.write({"../site/CNAME": "mine", "../site/src/shared/notes.html": "mine"})
        for name in ("old/b.c", "shared/c.c"):
            (project.root / name).unlink()
        project.write_database()
        project.index()
        self.export(project)
        project.run("export", "html", "../fresh")
        mine = {"CNAME": b"mine", "src/shared": None, "src/shared/notes.html": b"mine"}
        self.assertEqual(contents(folder), contents(project.outside / "fresh") | mine)

    def test_a_file_in_the_way_is_kept(self) -> None:
        project = self.indexed({"a.c": "int a;\n"})
        folder = self.export(project).folder
        project.write({"b.c": "int b;\n", "../site/src/b.c.html": "mine"})
        project.write_database()
        project.index()
        for _ in range(2):
            self.assertIn("src/b.c.html is in the way", self.refusal(project))
        self.assertEqual((folder / "src/b.c.html").read_text(), "mine")

    def test_nothing_outside_the_folder_is_touched(self) -> None:
        project = self.indexed({"a.c": "int a;\n"})
        folder = self.export(project).folder
        (folder / "linked").symlink_to(project.root)
        (folder / "index.html").unlink()
        (folder / "index.html").symlink_to(project.root / "a.c")
        with (folder / "refscope-export.txt").open("a") as names:
            names.write(f"../project/a.c\nsrc/../../project/a.c\n{project.root}/a.c\nlinked/a.c\n")
        self.export(project)
        self.assertEqual((project.root / "a.c").read_text(), "int a;\n")

    def test_two_exports_do_not_share_a_folder(self) -> None:
        project = self.indexed({"a.c": "int a;\n"})
        descriptor = os.open(self.export(project).folder, os.O_RDONLY)
        self.addCleanup(os.close, descriptor)
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        self.assertIn("another export", self.refusal(project))

    def test_a_read_only_folder_is_an_error(self) -> None:
        if os.geteuid() == 0:
            self.skipTest("root may write anywhere")
        project = self.indexed({"a.c": "int a;\n"})
        (project.outside / "site").mkdir(mode=0o555)
        self.assertRegex(self.refusal(project), "cannot write .*Permission denied")

    def test_a_failed_write_is_an_error_and_the_next_export_recovers(self) -> None:
        project = self.indexed({"a.c": "int a;\n" * 2000})
        done = subprocess.run(
            [REFSCOPE, "export", "html", "../site"],
            cwd=project.root,
            env=environment(),
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (30000, 30000)),
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, 2)
        self.assertIn("cannot write ../site/src/a.c.html: File too large", done.stderr)
        self.assertEqual(self.export(project).broken_links(), [])
