"""Kept versions on every face, and `diff` between them."""

import json

from repository import RepositoryTest
from test_freshness import call_tool


class Kept(RepositoryTest):
    def setUp(self):
        self.start({"a.c": "struct s { int old; };\n", "b.c": "int same;\n", "key.h": "// zebra\n"})
        self.index("--save-as", "v1.9")
        self.commit({"a.c": "\n", "c.c": "\nstruct s { int fresh; };\n"}, "second")
        self.index("--save-as", "v1.10")

    def names(self):
        return [it["name"] for it in self.tree.ask("versions")["versions"]]

    def tool(self, name, **arguments):
        return call_tool(self.tree.root, name, **arguments)

    def test_each_face_asks_a_version(self):
        self.assertEqual(self.names(), ["v1.10", "v1.9"])
        self.assertEqual(self.tree.ask("status")["parsed"], 2)
        done = self.tree.run("def", "old", "--rev", "v1.9")
        self.assertEqual((done.stdout, done.stderr), ("a.c:1:16: struct s { int old; };\n", ""))
        self.assertEqual(self.tree.places("def", "old", "--rev", "current"), [])
        self.assertEqual(self.summaries("blame", "a.c", "--rev=v1.9"), ["first"])
        self.assertIn("int old", self.tool("source", target="s", rev="v1.9"))
        server = self.serve()
        for route in "v/v1.9/api/v1/def?target=old", "api/v1/def?target=old&rev=v1.9":
            self.assertEqual(json.loads(server.get(route).body)["total"], 1)
        self.assertIn("there is v1.10, v1.9", self.tree.run("status", "--rev=v2", expect=2).stderr)

    def test_only_the_command_line_removes_one(self):
        self.serve().get("api/v1/versions?remove=v1.9")
        self.assertIn("takes no argument", self.tool("versions", remove="v1.9"))
        for name in "..", "v1.9/..", "current":
            self.tree.run("versions", "--remove", name, expect=2)
        self.assertEqual(self.names(), ["v1.10", "v1.9"])
        self.tree.run("versions", "--remove", "v1.9")
        self.assertEqual(self.names(), ["v1.10"])

    def test_a_bad_name_stops_the_run_before_its_work(self):
        for name in "../x", "a/b", "-x", "a..b", "current", "x" * 101:
            said = self.tree.run("index", f"--save-as={name}", expect=2).stderr
            self.assertRegex(said, r"^refscope: '.*' (cannot name|always means)[^\n]*\n$")

    def test_the_server_follows_and_its_menu_keeps_the_place(self):
        server = self.serve("--base-path", "/code")
        self.assertEqual(server.get("v/v2/").status, 404)
        self.index("--save-as", "v2")
        page = server.get("v/v2/src/c.c")
        symbol = page.click(2, "s")
        self.assertIn("/code/v/v2/symbol/", symbol.url)
        self.assertIn("int old", symbol.follow(symbol.link("v1.9")).text)
        self.assertTrue(page.follow(page.link("current")).url.endswith("/code/src/c.c"))
        self.tree.run("versions", "--remove", "v2")
        self.assertIn("No such version", server.get("v/v2/src/c.c").text)

    def test_one_with_text_that_is_now_withheld_is_not_served(self):
        server = self.serve()
        self.assertIn("zebra", server.get("v/v1.9/src/key.h").text)
        self.assertIn("v1.9 has the text of key.h", self.index("--exclude", "key.h"))
        for route in "v/v1.9/src/key.h", "api/v1/search?q=zebra&rev=v1.9", "diff?old=v1.9":
            self.assertEqual(server.get(route).status, 404, route)
        self.assertIn("now withheld", self.tool("search", query="zebra", rev="v1.9"))
        self.assertEqual(self.tree.places("search", "zebra", "--rev=v1.9"), ["key.h:1"])
        self.index("--forget")
        self.assertEqual(server.get("v/v1.9/src/key.h").status, 200)
        (self.tree.root / "key.h").chmod(0o600)
        self.index()
        self.assertEqual(server.get("v/v1.9/src/key.h").status, 404)
        self.git("rm", "-qf", "key.h")
        self.index()
        self.assertEqual(server.get("v/v1.9/src/key.h").status, 404)

    def test_check_reads_them(self):
        with (self.tree.root / ".refscope/versions/v1.9/index.db").open("r+b") as file:
            file.seek(-100, 2)
            file.write(b"damage")
        self.assertIn("in the version v1.9", self.tree.run("check", expect=2).stderr)


class Diff(RepositoryTest):
    def keep(self, old, new, *options):
        self.start(old)
        self.index("--save-as", "old", *options)
        for name in set(old) - set(new):
            (self.tree.root / name).unlink()
        self.tree.write(new)
        self.index("--save-as", "new", *options)

    def changes(self, *options):
        """By qualified name: the change, or else what differs."""

        def describe(change):
            differences = [
                " ".join(filter(None, (it["what"], it.get("row"), it["old"], it["new"])))
                for it in change["differences"]
            ]
            return "; ".join(differences) or change["change"]

        changes = self.tree.ask("diff", "old", "new", *options)["changes"]
        self.assertEqual(len({it["qualified"] for it in changes}), len(changes), changes)
        return {it["qualified"]: describe(it) for it in changes}

    def test_moves_comments_and_blanks_are_no_change(self):
        shape = "struct shape { int w; };\n#define N 2\nint table[] = {1, N};\n"
        call = "static int twice(int n) { return n * 2; }\nint use(void) { return twice(1); }\n"
        self.keep(
            {"a.c": shape + call},
            {
                "a.c": "// new\n\n" + shape.replace(" ", "  /**/ "),
                "b.c": call.replace("{", "\r\n{"),
            },
        )
        self.assertEqual(self.changes(), {})
        self.tree.run("diff", "old", "new", expect=1)

    def test_what_differs_in_c(self):
        outer = '#include "a.h"\nstruct outer { struct inner first; char last; };\n'
        header = (
            "#define LIMIT {}\nenum e {{ {} B }};\nstruct inner {{ {} n; unsigned b : {}; }};\n"
            "int api({});\n"
        )
        self.keep(
            {
                "a.h": header.format("(1 + 2)", "", "int", 1, "int"),
                "a.c": "int api(int n) { return n; }\nint body(void) { return 1; }\nint gone;\n",
                "outer.c": outer,
            },
            {
                "a.h": header.format("4", "A,", "long", 3, "long"),
                "a.c": "int api(long n) { return n; }\nint body(void) { return 2; }\n",
                "outer.c": outer,
            },
        )
        self.assertEqual(
            self.changes(),
            {
                **{"LIMIT": "value (1 + 2) 4", "A": "added", "B": "value 0 1"},
                **{"inner": "size 8 16", "inner::n": "signature int n long n; size 4 8"},
                "inner::b": "signature unsigned b : 1 unsigned b : 3; size 0:1 0:3; offset 4:0 8:0",
                **{"outer": "size 12 24", "outer::first": "size 8 16"},
                "outer::last": "offset 8 16",
                "api": "signature int api(int n) int api(long n)",
                **{"body": "body", "gone": "removed"},
            },
        )
        self.assertEqual(
            set(self.changes("--kind=struct", "--kind=macro")), {"LIMIT", "inner", "outer"}
        )
        page = self.serve().get("diff?old=old&new=new&kind=enumerator")
        self.assertIn("1 added, 0 removed, 1 changed", page.text)
        self.assertIn("/v/new/symbol/", page.follow(page.link("B")).url)

    def test_a_folder_of_headers_gives_the_interface(self):
        source = '#include "include/a.h"\nint f(void) {{ return {0}; }}\n'
        source += "int g({1} n) {{ return {0}; }}\n"
        self.keep(
            {"include/a.h": "int f(void);\nint g(int);\n", "a.c": source.format(1, "int")},
            {
                "include/a.h": "int f(void);\nint g(long);\nint h(void);\n",
                "a.c": source.format(2, "long") + "int h(void) { return 0; }\nint own;\n",
            },
        )
        self.assertEqual(
            self.changes("--path", "^include/"),
            {"g": "signature int g(int n) int g(long n)", "h": "added"},
        )
        self.assertEqual(set(self.changes("--exported")), {"f", "g", "h"})

    def test_what_differs_in_classes(self):
        text = "struct S {{ virtual void a(); {} void b(); void f(int); {} int d(int = {}); }};\n"
        rest = "void S::f(int) {}\nint S::d(int n) { return n; }\n"
        self.keep(
            {"a.cpp": text.format("", "", 1) + rest},
            {"a.cpp": text.format("virtual", "void f(char);", 2) + rest},
        )
        self.assertEqual(
            self.changes(),
            {
                "S": "virtual-methods a a, b",
                "S::b": "signature void b() virtual void b(); virtual no yes",
                "S::f": "added",
                "S::d": "signature int d(int = 1) int d(int = 2)",
            },
        )

    def test_what_only_the_linker_or_the_vtable_shows(self):
        text = "{} int c() {{ return 0; }}\n"
        text += "struct V {{ virtual void h({}); virtual void h({}); {} }};\n"
        self.keep(
            {
                "a.cpp": text.format(
                    'extern "C"',
                    "int",
                    "long",
                    "virtual int p() { return 0; } int n() { return 1; }",
                )
            },
            {
                "a.cpp": text.format("", "long", "int", "virtual int p() = 0; int n();")
                + "int V::n() { return 1; }\n"
            },
        )
        self.assertEqual(
            self.changes(),
            {
                "c": "linker-name",
                "V": "virtual-methods h, h(long), p h, h(int), p",
                "V::p": "defined yes no; body",
            },
        )

    def test_the_rows_of_tables(self):
        text = (
            "#define COST {}\nstruct op {{ int code, cost; }};\nenum {{ ADD, {} MUL }};\n"
            "struct op ops[] = {{ [ADD] = {{1, COST}}, {} [MUL] = {{3, 9}} }};\n"
            "int plain[] = {{ 5, {} 7, COST }};\n"
        )
        self.keep(
            {"a.c": text.format(1, "", "", "")},
            {"a.c": text.format(2, "SUB,", "[SUB] = {2, 4},", "6,")},
        )
        changes = self.changes("--kind", "variable")
        self.assertEqual(changes["ops"], "row SUB code=2, cost=4; row ADD cost=1 cost=2")
        self.assertEqual(changes["plain"], "row 1 value=6; row 3 value=2; row 2 value=1")

    def test_unbuilt_code_is_compared_on_request(self):
        built = {"a.c": "int a;\n"}
        self.keep(
            {**built, "win.h": "int poll(void) { return 1; }\n"},
            {**built, "win.h": "int poll(void) { return 2; }\n#define NEW 1\n"},
            "--guess=none",
        )
        self.assertIn("--everywhere adds", self.tree.run("diff", "old", expect=1).stderr)
        self.assertEqual(self.changes("--everywhere"), {"poll": "body", "NEW": "added"})
