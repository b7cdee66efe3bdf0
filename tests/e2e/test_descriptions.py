"""TableGen's .td files: broken ones, files as people save them, and re-runs."""

import shutil

from browser import Server
from support import ProjectTest

FILES = {
    "a.c": "int count;\nint main(void) { return count; }\n",
    "base.td": "class Op<int n> { int Cost = n; }\n",
    "root.td": 'include "base.td"\ndef ADD : Op<1>;\n',
}


class Descriptions(ProjectTest):
    def test_a_file_that_is_included_too_often_is_named_unless_it_has_a_guard(self):
        tree = self.project({**FILES, "many.td": 'include "part.td"\n' * 70, "part.td": "def;\n"})
        self.assertIn("many.td:65:9: this file is included too often", tree.index().stderr)
        tree.write({"part.td": "#ifndef PART\n#define PART\ndef;\n#endif\n"})
        self.assertNotIn("warning", tree.index().stderr)

    def test_a_broken_file_is_named_with_its_cause_and_costs_nothing_else(self):
        for text, warning in (
            ("class A;\ndef B : A {\n  let = 1;\n}\n", r"bad\.td:3:\d+: .*expected"),
            ('\ninclude "gone.td"\n', r'bad\.td:2:9: the included file "gone\.td"'),
            ('include "bad.td"\n', r"bad\.td:1:9: .*cycle"),
            (f"defvar deep = {'[' * 100000};\n", r"bad\.td:1:\d+: .*(nest|deep)"),
            (b"class A;\ndef \xff\x00 : A;\n", r"bad\.td:2:5: "),
            ("Some prose, saved under the wrong name.\n" * 50, r"bad\.td:1:1: "),
        ):
            with self.subTest(warning):
                tree = self.project({**FILES, "bad.td": text})
                said = tree.index().stderr
                self.assertRegex(said, f"warning: {warning}")
                self.assertEqual(said.count("warning:"), 1)
                self.assertEqual(tree.places("derived", "Op"), ["root.td:2"])
                self.assertEqual(tree.places("refs", "count"), ["a.c:2"])

    def test_an_excluded_include_is_called_so_for_as_long_as_it_is_there(self):
        for path in ("keys.td", "include/keys.td", "far/away/keys.td"):
            with self.subTest(path):
                tree = self.project({**FILES, "use.td": 'include "keys.td"\n'})
                self.assertIn("cannot be found", tree.index("--exclude", "keys.td").stderr)
                tree.write({path: "def Zebra;\n"})
                for _ in range(2):
                    said = tree.index().stderr
                    self.assertIn('use.td:1:9: the included file "keys.td" is excluded', said)
                self.assertNotIn("Zebra", tree.run("dump").stdout)
                (tree.root / path).unlink()
                self.assertIn("cannot be found", tree.index().stderr)

    def test_ten_warnings_are_shown_and_the_rest_counted_also_from_the_cache(self):
        tree = self.project({**FILES, "bad.td": 'include "gone.td"\n' * 13})
        for _ in range(2):
            said = tree.index().stderr
            self.assertEqual(said.count("cannot be found"), 10)
            self.assertIn("warning: ... and 3 more in TableGen files", said)

    def test_what_follows_a_fault_is_still_linked(self):
        tree = self.project({**FILES, "root.td": 'include "base.td"\ndef : : ;\ndef B : Op<2>;\n'})
        self.assertIn("root.td:2:", tree.index().stderr)
        self.assertIn("root.td:3", tree.places("refs", "Op"))

    def test_a_byte_order_mark_and_crlf_change_nothing(self):
        saved = {name: "\ufeff" + text.replace("\n", "\r\n") for name, text in FILES.items()}
        tree = self.project(saved)
        self.assertNotIn("warning", tree.index().stderr)
        self.assertEqual(tree.places("def", "root.td:2:Op"), ["base.td:1"])

    def test_a_re_run_and_a_sharded_run_equal_a_fresh_one(self):
        tree = self.project({**FILES, "old.td": 'include "base.td"\ndef OLD : Op<2>;\n'})
        tree.index()
        (tree.root / "old.td").unlink()
        tree.write({"base.td": "\n" + FILES["base.td"]})
        tree.index()
        self.assertEqual(tree.places("def", "root.td:2:Op"), ["base.td:2"])
        again = tree.run("dump").stdout
        shutil.rmtree(tree.root / ".refscope")
        tree.index()
        self.assertEqual(tree.run("dump").stdout, again)
        shutil.rmtree(tree.root / ".refscope")
        shards = [str(tree.outside / f"{number}.shard") for number in range(2)]
        for number, shard in enumerate(shards):
            tree.index("--shard", f"{number}/2", "--output", shard)
        tree.run("link", *shards)
        self.assertEqual(tree.run("dump").stdout, again)

    def test_a_page_has_tablegens_keywords_and_the_four_rules(self):
        tree = self.project(FILES)
        tree.index()
        server = Server(tree)
        self.addCleanup(server.stop)
        page = server.get("src/root.td")
        self.assertEqual([word.text for word in page.line(2).all(".k")], ["def"])
        base = page.click(2, "Op")
        self.assertEqual(base.landing, "base.td:1")
        self.assertIn("def ADD", base.click(1, "Op").one("#derived").text)
