"""`unused`: its filter by kind, and what it says of exported symbols."""

import json

from browser import Server
from support import ProjectTest

FILES = {
    "api.h": (
        "int offered(void);\n"
        '__attribute__((visibility("hidden"))) int hidden(void);\n'
        '__attribute__((visibility("default"))) int marked(void);\n'
        "struct idle { int spare; };\n"
    ),
    "lib.c": (
        '#include "api.h"\n'
        "int offered(void) { return 0; }\n"
        "int hidden(void) { return 0; }\n"
        "int marked(void) { return 0; }\n"
        "int undeclared(void) { return 0; }\n"
        "static int own;\n"
    ),
}


class UnusedTest(ProjectTest):
    def exported(self, *flags):
        project = self.project(FILES, *flags)
        project.index()
        symbols = project.ask("unused")["symbols"]
        return project, sorted(symbol["name"] for symbol in symbols if symbol["exported"])

    def test_a_header_exports_what_is_not_hidden(self):
        project, names = self.exported()
        self.assertEqual(names, ["marked", "offered"])
        text = project.run("unused").stdout
        self.assertIn("[function offered, exported]", text)
        self.assertIn("[function hidden]", text)

    def test_only_an_attribute_exports_where_the_build_hides_all(self):
        self.assertEqual(self.exported("-fvisibility=hidden")[1], ["marked"])

    def test_a_source_exports_nothing_whatever_its_extension(self):
        files = {f"unit.{end}": f"void in_{end}() {{}}\n" for end in ("cpp", "cp", "CC", "CPP")}
        commands = [{"directory": ".", "file": it, "command": f"c++ -c {it}"} for it in files]
        project = self.project(files | {"compile_commands.json": json.dumps(commands)})
        project.index()
        exported = [symbol["exported"] for symbol in project.ask("unused")["symbols"]]
        self.assertEqual(exported, [False] * len(files))

    def test_kinds_add_up(self):
        project, _ = self.exported()
        self.assertEqual(project.places("unused", "--kind", "variable"), ["lib.c:6"])
        self.assertEqual(
            project.places("unused", "--kind", "variable", "--kind", "field"),
            ["api.h:4", "lib.c:6"],
        )

    def test_text_stops_past_its_page_and_json_counts_all(self):
        project = self.project({f"{name}.c": f"int {name}1, {name}2;\n" for name in "abc"})
        project.index()
        done = project.run("unused", "--limit", "1", "--offset", "1")
        self.assertIn("[variable a2]", done.stdout)
        self.assertIn("showing 1 of at least 4 results", done.stderr)
        self.assertIn("showing 5 of 6 results", project.run("unused", "--limit", "5").stderr)
        self.assertEqual(project.ask("unused", "--limit", "1")["total"], 6)

    def test_the_page_offers_the_kinds_that_it_has(self):
        server = Server(self.exported()[0])
        self.addCleanup(server.stop)
        functions = server.get("unused/?kind=function").one("#unused").text
        self.assertEqual(functions.count("exported"), 2)
        self.assertNotIn("own", functions)
        links = [link.attributes["href"] for link in server.get("unused/").all("a")]
        self.assertTrue(any(link.endswith("?kind=variable") for link in links))
        self.assertFalse(any(link.endswith("?kind=macro") for link in links))
        self.assertEqual(server.get("unused/?kind=nothing").status, 404)
