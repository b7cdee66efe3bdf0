"""A link to what is no longer there gives the true reason, and a way on."""

from browser import Page, Server
from support import ProjectTest

OLD = "enum { KEPT, LOST };\nint gone[] = {KEPT, LOST};\nint stays[] = {KEPT};\nint flat[] = {1};\n"
NEW = "enum { KEPT };\nint stays[] = {KEPT};\nint flat;\n"
NARROWED = (
    "symbol/{}?role=read",
    "symbol/{}?page=2",
    "symbol/{}?list=references&origin=written",
    "graph/{}?list=callers",
    "table/{}",
    "table/{}?page=3",
    "csv/{}?list=names",
)


class OldLinks(ProjectTest):
    def start(self, *options: str) -> None:
        project = self.project({"a.c": OLD, "lib/b.c": "int b;\n"})
        project.index(*options)
        self.ids = {
            name: project.ask("def", name)["symbols"][0]["id"]
            for name in ("gone", "stays", "flat", "LOST")
        }
        project.write({"a.c": NEW})
        project.index()
        self.server = Server(project)
        self.addCleanup(self.server.stop)

    def missing(self, path: str) -> Page:
        page = self.server.get(path)
        self.assertEqual(page.status, 404, path)
        return page

    def test_a_symbol_that_is_gone_is_the_reason_whatever_narrows_it(self):
        self.start()
        for route in NARROWED:
            page = self.missing(route.format(self.ids["gone"]))
            self.assertIn("no symbol with this id", page.text, route)
            self.assertIn("/search", page.follow(page.one("main").link("Search")).url)

    def test_a_kept_version_knows_its_name_and_its_file(self):
        self.start("--save-as", "v1")
        for route in NARROWED:
            page = self.missing(route.format(self.ids["gone"]))
            main = page.one("main")
            self.assertIn("This version has no symbol gone.", main.text, route)
            self.assertIn("int gone[]", page.follow(main.link("v1")).text)
            self.assertEqual(page.follow(main.link("a.c")).one("h1").text, "a.c")
            self.assertTrue(page.follow(main.link("gone")).url.endswith("search?q=gone"))

    def test_a_file_that_is_gone_is_the_reason_too(self):
        self.start()
        for path in (
            "includes/old.h?page=2",
            "unused/old/?kind=function&list=doubtful",
            "at/old.c?line=1&column=1&page=2",
            "at/old.c?line=1&column=1&version=7",
        ):
            self.assertIn("has no file or folder", self.missing(path).text, path)
        self.assertIn("No symbol is named", self.missing("at/a.c?line=1&column=1&page=2").text)
        for path in "includes/a.c?line=2", "expand/a.c", "lines/a.c?line=99":
            self.assertNotIn("has no file or folder", self.missing(path).text, path)

    def test_what_narrows_a_subject_that_is_there_can_be_lifted(self):
        self.start()
        stays, flat, lost = (self.ids[name] for name in ("stays", "flat", "LOST"))
        for path, reason, way_on in (
            (f"symbol/{stays}?page=2", "no such page of results", "the first page"),
            (f"symbol/{lost}?q=stays&page=2", "no such page of results", "the first page"),
            (f"symbol/{stays}?role=x", "no such list or filter", "the first page"),
            (f"table/{stays}?page=2", "no such page of results", "the first page"),
            (f"table/{stays}?naming={lost}", "which the index no longer has", "all rows"),
            (f"table/{flat}?page=2", "flat has no such table", "flat"),
            ("unused/lib/?origin=x", "no such list or filter", "the first page"),
        ):
            page = self.missing(path)
            self.assertIn(reason, page.text, path)
            page.follow(page.one("main").link(way_on))
