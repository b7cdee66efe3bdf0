"""The pages of a small project, reached by following their links."""

import unittest
from urllib.parse import quote, urldefrag, urljoin

from browser import Page, Server
from support import Project

LEGEND = [
    "reference, declaration → definition",
    "definition → references, declarations, derived classes, virtual overrides",
    "reference to multiple definitions → definitions",
    "unreferenced",
]
ODD_NAME = 'odd/<i>"a b"&\'#?%41+é.txt'

FILES = {
    "lib/shape.h": """\
#pragma once
/// Anything with an <area>.
struct Shape {
    virtual int area() const { return 0; }
};
struct Square : Shape {
    int area() const override { return 4; }
};
int twice(int value);
""",
    "lib/shape.cpp": """\
#include "shape.h"
int twice(int value) { return value + value; }
int forgotten() { return twice(twice(1)); }
#if 0
int dormant;
#endif
""",
    "app.cpp": """\
#include "lib/shape.h"
struct Cat { int speak() { return 1; } };
struct Dog { int speak() { return 2; } };
template <class Pet> int talk(Pet pet) { return pet.speak(); }
int measure(const Shape &shape) { return shape.area(); }
int main() { return talk(Cat{}) + talk(Dog{}) + twice(measure(Square{})); }
""",
    "bytes.c": b"/* <script>\xe9\r\n</script> */ int first;\rint *second = &first;",
    ODD_NAME: "<b>if</b> & 'so\n",
    "empty.h": "",
}


class Browse(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls) -> None:
        project = Project()
        cls.addClassCleanup(project.remove)
        project.write(FILES)
        project.write_database()
        project.index()
        cls.server = Server(project)
        cls.addClassCleanup(cls.server.stop)
        cls.app = cls.server.get("src/app.cpp")
        cls.header = cls.server.get("src/lib/shape.h")
        cls.library = cls.server.get("src/lib/shape.cpp")

    def test_a_reference_leads_to_the_definition(self):
        self.assertEqual(self.app.click(6, "twice").landing, "shape.cpp:2")
        self.assertEqual(self.app.click(6, "measure").landing, "app.cpp:5")

    def test_a_declaration_leads_to_the_definition(self):
        self.assertEqual(self.header.click(9, "twice").landing, "shape.cpp:2")

    def test_a_definition_leads_to_its_references_and_declarations(self):
        page = self.library.click(2, "twice")
        self.assertIn("int twice(int value)", page.one(".signature").text)
        self.assertEqual(
            page.listed("declarations"), [("lib/shape.h", ["9 int twice(int value);"])]
        )
        self.assertEqual(
            page.listed("references"),
            [
                ("app.cpp", ["6 " + self.app.source(6)]),
                ("lib/shape.cpp", ["3 int forgotten() { return twice(twice(1)); }"]),
            ],
        )
        references = page.one("#references")
        self.assertEqual(references.one("h2").text, "References 3")
        self.assertEqual([bold.text for bold in references.all("b")], ["twice"] * 3)
        self.assertEqual(page.follow(references.all(".line")[1]).landing, "shape.cpp:3")

    def test_a_class_leads_to_its_derived_classes(self):
        page = self.header.click(3, "Shape")
        self.assertEqual(page.one(".doc").text, "Anything with an <area>.")
        self.assertEqual(page.listed("derived"), [("lib/shape.h", ["6 struct Square : Shape {"])])

    def test_virtual_methods_lead_to_each_other(self):
        base = self.header.click(4, "area")
        override = base.follow(base.one("#overriders").link("Square::area"))
        self.assertEqual(
            override.listed("overrides"), [("lib/shape.h", ["4 " + self.header.source(4)])]
        )

    def test_a_reference_to_multiple_definitions_leads_to_all(self):
        page = self.app.click(4, "speak")
        self.assertIn("/at/app.cpp?line=4&column=53", page.url)
        self.assertEqual(
            page.listed("definitions"),
            [("app.cpp", ["2 " + self.app.source(2), "3 " + self.app.source(3)])],
        )

    def test_an_unreferenced_definition_says_so(self):
        self.assertIn("nothing uses it", self.library.click(3, "forgotten").text)

    def test_the_legend_is_drawn_as_the_source_is(self):
        names = [
            self.app.line(6).link("twice"),
            self.library.line(2).link("twice"),
            self.app.line(4).link("speak"),
            self.library.line(3).link("forgotten"),
        ]
        drawn = [sample.classes[0] for sample in self.app.one("footer").all("span")]
        self.assertEqual(drawn, [name.classes[0] for name in names])
        self.assertEqual(len(set(drawn)), 4)

    def test_an_include_leads_to_its_file(self):
        self.assertEqual(self.library.click(1, '"shape.h"').url, self.header.url)

    def test_inactive_code_is_marked(self):
        self.assertEqual(self.library.line(5).classes, ["x"])
        self.assertEqual(self.library.line(3).classes, [])

    def test_folders_lead_down_and_breadcrumbs_up(self):
        root = self.server.get("")
        folder = root.follow(root.link("lib"))
        self.assertEqual([a.text for a in folder.one("table").all("a")], ["shape.cpp", "shape.h"])
        file = folder.follow(folder.link("shape.h"))
        self.assertEqual(file.follow(file.one("header").link("lib")).url, folder.url)
        self.assertEqual(self.server.get("src/lib").body, folder.body)

    def test_search_finds_symbols_by_a_part_of_their_name(self):
        page = self.server.get("search?q=+SPEA+")
        self.assertCountEqual([a.text for a in page.all(".name")], ["Cat::speak", "Dog::speak"])
        self.assertEqual(page.follow(page.link("Dog::speak")).one("h1").text, "Dog::speak method")

    def test_source_text_stays_text(self):
        page = self.server.get("src/bytes.c")
        self.assertEqual(
            [page.source(line) for line in (1, 2, 3)],
            ["/* <script>\ufffd", "</script> */ int first;", "int *second = &first;"],
        )
        self.assertEqual(page.click(3, "first").landing, "bytes.c:2")

    def test_file_names_stay_text(self):
        folder = self.server.get("src/odd/")
        name = ODD_NAME.removeprefix("odd/")
        file = folder.follow(folder.link(name))
        self.assertEqual(file.one("h1").text, name)
        self.assertEqual(file.source(1), "<b>if</b> & 'so")

    def test_queries_stay_text(self):
        query = "\"><script>'&amp;%s"
        page = self.server.get("search?q=" + quote(query))
        self.assertEqual(page.one("input").attributes["value"], query)
        self.assertIn(f"No symbol has {query} in its name", page.text)

    def test_a_missing_file_offers_its_namesake_and_the_nearest_folder(self):
        page = self.server.get("src/lib/old/shape.h?line=3")
        self.assertEqual(page.status, 404)
        self.assertEqual(page.follow(page.link("lib/shape.h")).landing, "shape.h:3")
        self.assertEqual(page.follow(page.one("main").link("lib")).one("h1").text, "lib")

    def test_what_is_not_indexed_is_not_found(self):
        for path in (
            "nowhere",
            "static/nothing.css",
            "src/.refscope/index.db",
            "src/lib/../app.cpp",
            "symbol/0123456789abcdef",
            "symbol/twice",
            "at/app.cpp",
            "at/app.cpp?line=99999999999&column=99999999999",
            "at/gone.c?line=1&column=1",
            "search?q=twice&page=99999999999",
        ):
            with self.subTest(path):
                page = self.server.get(path)
                self.assertEqual((page.status, page.one("h1").text), (404, "Not found"))

    def test_every_link_works_and_every_page_keeps_the_rules_of_the_site(self):
        waiting = [self.server.url, self.server.url + "search", self.server.url + "search?q=a"]
        seen = set(waiting)
        while waiting:
            page = Page(waiting.pop())
            self.assertEqual(page.status, 200, page.url)
            if not page.children:
                continue
            self.assertEqual([item.text for item in page.one("footer").all("li")], LEGEND)
            self.assertEqual((len(page.all("main")), len(page.all("h1"))), (1, 1), page.url)
            for element in page.descendants():
                self.assertNotIn(element.tag, ("script", "style"))
                self.assertNotIn("style", element.attributes)
                url = urldefrag(urljoin(page.url, element.attributes.get("href"))).url
                self.assertTrue(url.startswith(self.server.url), url)
                if url not in seen and "/src//" not in url:
                    seen.add(url)
                    waiting.append(url)
        self.assertIn(self.server.url + "src/empty.h", seen)
