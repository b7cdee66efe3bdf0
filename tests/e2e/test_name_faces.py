"""What is known by name or by a guess, on the pages, in exports, in editors and over MCP."""

import test_export
import test_lsp
from agent import call_tool
from browser import Server
from support import ProjectTest

MANY = 600
BUILT = {
    "api.h": "int poll_io(int);\nint missing(void);\nstruct loop { int fd; };\n",
    "linux.c": """\
#include "api.h"
int poll_io(int n) { return n; }
int main(void)
{
    struct loop loop = {.fd = missing()};
#ifdef CONFIG_FAST
#include "win/trace.h"
    poll_io(loop.fd);
#endif
    return poll_io(0);
}
int tick(void) { return 0; }
""",
}
UNBUILT = {
    "win/io.c": """\
#include "../api.h"
int poll_io(int n)
{
    return wake(n);
}
int wake(int n) { struct loop l; return l.fd + poll_io(n); }
""",
    "win/trace.h": "void trace(void);\n",
    "win/busy.c": "void busy(void)\n{\n" + "tick();\n" * MANY + "}\n",
    "other/api.h": "\n",
    "other/user.c": '#include "api.h"\n',
    "Kconfig": 'source "win/Kconfig"\n',
    "win/Kconfig": 'config FAST\n\tbool "Fast"\n\thelp\n\t  Goes faster if it can.\n',
    "Makefile": "obj-$(CONFIG_FAST) += linux.o win/io.o # if so\n",
    "driver.c": 'struct id { const char *compatible; } ids[] = {{.compatible = "acme,uart"}};\n',
    "soc.dts": '/ {\n\tserial { compatible = "acme,uart"; };\n};\n',
    "tool.py": "def run():\n    return 1\n\n\nrun()\n",
}


class NameFaces(ProjectTest):
    def setUp(self):
        self.tree = self.project(BUILT)
        self.tree.write(UNBUILT)
        self.tree.index("--guess", "none")

    def serve(self):
        server = Server(self.tree)
        self.addCleanup(server.stop)
        return server

    def id_of(self, target):
        return self.tree.ask("def", target)["symbols"][0]["id"]


class Pages(NameFaces):
    def test_links_by_name_look_like_their_legend_and_lead_on(self):
        server = self.serve()
        for path, line, text, landing in (
            ("win/io.c", 4, "wake", "io.c:6"),
            ("linux.c", 8, "loop", "linux.c:5"),
            ("linux.c", 6, "CONFIG_FAST", "Kconfig:1"),
            ("Makefile", 1, "CONFIG_FAST", "Kconfig:1"),
            ("tool.py", 5, "run", "tool.py:1"),
        ):
            page = server.get(f"src/{path}")
            sample = page.one("footer").all("span")[-1]
            self.assertLessEqual(set(sample.classes), set(page.line(line).link(text).classes))
            self.assertEqual(page.click(line, text).landing, landing)
        for path, text, name in (
            ("Makefile", "win/io.o", "io.c"),
            ("Kconfig", "win/Kconfig", "Kconfig"),
        ):
            page = server.get(f"src/{path}")
            self.assertIn("b", page.line(1).link(text).classes)
            self.assertEqual(page.click(1, text).one("h1").text, name)
        self.assertNotIn("b", server.get("src/linux.c").line(10).link("poll_io").classes)

    def test_a_local_does_not_lead_to_a_global_of_its_name(self):
        self.tree.write(
            {
                "far.h": "typedef int Size;\nint dev, ret, last, rate, shared, told, out;\n",
                "near.c": "int f(struct loop *dev, Size)\n{\n"
                "    int ret = g(1, shared), *last;\n    extern int told;\n"
                "    return dev->fd + ret + *last + g(ret * rate) + (const Size)shared + told;\n"
                "    goto out;\nout: return 0;\n}\n",
            }
        )
        self.tree.index()
        links = self.serve().get("src/near.c").line(5).all(".b")
        self.assertEqual([it.text for it in links], ["fd", "rate", "Size", "shared", "told"])
        self.assertEqual(self.tree.places("def", "near.c:5:ret"), [])
        self.assertEqual(self.tree.places("def", "near.c:6:out"), [])

    def test_a_file_says_how_it_is_known(self):
        server = self.serve()
        page = server.get("src/win/io.c")
        self.assertIn("by name only", page.one(".banner").text)
        self.assertEqual([a.text for a in page.one("#outline").all("a")], ["poll_io", "wake"])
        self.assertEqual(server.get("src/linux.c").all(".banner"), [])
        self.tree.index("--guess", "all")
        self.assertIn("guessed", server.get("src/win/io.c").one(".banner").text)
        page = server.get(f"symbol/{self.id_of('linux.c:poll_io')}")
        self.assertEqual([it.text for it in page.one("#references").all(".tag")], ["guessed"])

    def test_results_by_name_stand_apart(self):
        page = self.serve().get(f"symbol/{self.id_of('poll_io')}")
        self.assertEqual(
            [(it.attributes["id"], [h.text for h in it.all("h3")]) for it in page.all("section")],
            [
                ("definitions", ["linux.c"]),
                ("declarations", ["api.h"]),
                ("references", ["linux.c"]),
                ("other-definitions", ["win/io.c"]),
                ("by-name", ["linux.c", "win/io.c"]),
            ],
        )
        self.assertIn("In 2 files", page.one("#by-name").text)
        self.assertEqual(page.one("#other-definitions").one(".tag").text, "by name")

    def test_they_come_in_pages(self):
        page = self.serve().get(f"symbol/{self.id_of('tick')}")
        self.assertEqual(len(page.one("#by-name").all(".line")), 500)
        rest = page.follow(page.one("#by-name").link("Next"))
        self.assertEqual(len(rest.all(".line")), MANY - 500)

    def test_a_symbol_that_is_known_only_by_name(self):
        server = self.serve()
        option = server.get("src/win/Kconfig").click(1, "FAST")
        self.assertEqual(option.one("h1").text, "CONFIG_FAST option by name")
        self.assertEqual(option.one(".doc").text, "Goes faster if it can.")
        self.assertEqual([path for path, _ in option.listed("by-name")], ["Makefile"])
        self.assertEqual([path for path, _ in option.listed("references")], ["linux.c"])
        self.assertEqual(option.all(".verdict"), [])
        device = server.get("src/driver.c").click(1, "acme,uart")
        self.assertEqual([path for path, _ in device.listed("definitions")], ["driver.c"])
        self.assertEqual([path for path, _ in device.listed("by-name")], ["soc.dts"])

    def test_a_word_lists_all_that_it_could_mean(self):
        server = self.serve()
        self.tree.write({"far.c": "int far(void) { return poll_io(1); }\n"})
        self.tree.index()
        page = server.get("src/far.c").click(1, "poll_io")
        self.assertEqual([path for path, _ in page.listed("definitions")], ["linux.c", "win/io.c"])
        self.assertIn("by name only", page.one(".summary").text)
        self.assertIn("linked by name", server.get("card/linux.c?line=8&column=5").text)
        exact = server.get("card/linux.c?line=10&column=12").text
        self.assertNotIn("linked by name", exact)
        self.assertIn("3 uses by name", exact)
        self.assertIn("1 other definition", exact)

    def test_a_mere_declaration_says_so(self):
        server = self.serve()
        self.assertIn("only declared", server.get(f"symbol/{self.id_of('missing')}").text)
        self.assertIn("only declared", server.get("card/api.h?line=2&column=5").text)

    def test_search_remarks_on_the_basis(self):
        server = self.serve()
        self.assertEqual(server.get("search?q=wake").one("#symbols").one(".tag").text, "by name")
        self.assertIn("function, by name", server.get("suggest?q=wake").text)

    def test_an_unbuilt_folder_has_no_count_of_unreferenced_code(self):
        page = self.serve().get("unused/win/")
        self.assertIn("Nothing here was built", page.one("main").text)
        self.assertNotIn("0", page.one("main").text)
        self.assertIn("nothing there was built", self.tree.run("unused", "win", expect=1).stderr)
        self.assertNotIn("was built", self.tree.run("unused", "linux.c", expect=None).stderr)

    def test_includes(self):
        def found(*words):
            answer = self.tree.ask(*words)
            return [f"{it['path']} {it['basis']}" for it in answer["results"]], answer["elsewhere"]

        self.assertEqual(found("includers", "api.h"), (["linux.c built"], 1))
        self.assertEqual(
            found("includers", "api.h", "--everywhere"), (["linux.c built", "win/io.c name"], 0)
        )
        self.assertEqual(found("includes", "linux.c"), (["api.h built"], 1))
        self.assertEqual(
            found("includes", "linux.c", "--everywhere"), (["api.h built", "win/trace.h name"], 0)
        )
        self.assertEqual(found("includes", "Kconfig", "--everywhere"), (["win/Kconfig name"], 0))
        self.assertEqual(found("includes", "Makefile", "--everywhere"), ([], 0))
        self.assertIn("1 more file includes it", self.tree.run("includers", "api.h").stderr)
        source = self.serve().get("src/win/io.c")
        page = source.follow(source.link("Includes"))
        header = page.follow(page.one("#included-by-name").link("api.h"))
        self.assertEqual(header.listed("by-name"), [("win/io.c", ['1 #include "../api.h"'])])


class Exports(NameFaces):
    def test_the_site(self):
        self.tree.run("export", "html", "../site")
        site = test_export.Site(self.tree.outside / "site")
        self.assertEqual(site.broken_links(), [])
        rows = site.rows(self.id_of("poll_io"), "by-name")
        self.assertEqual(
            [(path, line) for path, _, line, *_ in rows], [("linux.c", 8), ("win/io.c", 6)]
        )
        names = {name: key for key, _, name, *_ in site.data("names/0")}
        self.assertEqual(site.records[names["wake"]]["basis"], "by name")
        self.assertEqual(site.records[names["CONFIG_FAST"]]["doc"], "Goes faster if it can.")
        long = site.records[names["tick"]]["by-name"]
        self.assertEqual((long["total"], len(site.rows(long["whole"], "by-name"))), (MANY, MANY))

    def test_tags_have_names_and_scip_has_none(self):
        self.tree.run("export", "ctags", "tags")
        tags = (self.tree.root / "tags").read_text()
        self.assertIn('wake\twin/io.c\t6;"\tkind:function', tags)
        self.assertIn("CONFIG_FAST\twin/Kconfig\t1;", tags)
        self.assertNotIn("trace\t", tags)
        self.tree.run("export", "scip", "index.scip")
        scip = (self.tree.root / "index.scip").read_bytes()
        self.assertEqual((b"poll_io" in scip, b"win/io.c" in scip), (True, False))


class Editors(NameFaces):
    def client(self):
        client = test_lsp.Client(self, self.tree.root)
        client.start()
        return client

    def test_definitions_and_symbols(self):
        client = self.client()
        self.assertEqual(client.places("definition", "win/io.c", 3, 12), ["win/io.c:5:4"])
        self.assertEqual(client.places("definition", "linux.c", 7, 5), ["linux.c:1:4"])
        self.assertEqual(client.places("definition", "Makefile", 0, 32), ["win/io.c:0:0"])
        outline = client.ask(
            "textDocument/documentSymbol", textDocument=client.document("win/io.c")
        )
        self.assertEqual([it["name"] for it in outline["result"]], ["poll_io", "wake"])
        found = client.ask("workspace/symbol", query="wake")["result"]
        self.assertEqual([it["name"] for it in found], ["wake"])

    def test_references(self):
        client = self.client()
        self.assertEqual(client.places("references", "win/io.c", 5, 5), ["win/io.c:3:11"])
        uses = ["linux.c:7:4", "linux.c:9:11", "win/io.c:5:47"]
        self.assertEqual(client.places("references", "linux.c", 9, 12), uses)
        whole = client.places("references", "linux.c", 7, 5, context={"includeDeclaration": True})
        self.assertCountEqual(whole, [*uses, "api.h:0:4", "linux.c:1:4", "win/io.c:1:4"])
        # A member's name counts only in the file at hand.
        self.assertEqual(
            client.places("references", "linux.c", 4, 25), ["linux.c:4:25", "linux.c:7:17"]
        )

    def test_hover(self):
        client = self.client()
        exact = client.at("hover", "linux.c", 9, 12)["contents"]["value"]
        self.assertIn("2 uses by name, in 2 files", exact)
        self.assertIn("1 other definition", exact)
        self.assertIn("Linked by name", client.at("hover", "win/io.c", 3, 12)["contents"]["value"])

    def test_an_agent_gets_the_whole_definition(self):
        text = call_tool(self.tree.root, "source", target="win/io.c:2:poll_io")
        self.assertIn("win/io.c:2 [by name]\nint poll_io(int n)\n{\n    return wake(n);\n}\n", text)
