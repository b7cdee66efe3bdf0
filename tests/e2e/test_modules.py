"""C++20 modules through edits, shards and mistakes. tests/cases has what their names lead to."""

import json
import unittest

from support import ProjectTest

GAUGE = {
    "gauge.cpp": "export module gauge;\nexport int pressure(double scale) { return 7; }\n",
    "panel.cpp": "import gauge;\nint show() { return pressure(1); }\n",
    "plain.cpp": "int plain() { return 0; }\n",
}


class Modules(ProjectTest):
    def assert_equals_fresh(self, project):
        fresh = project.outside / "fresh"
        project.index("--index", str(fresh))
        self.assertEqual(project.run("dump").stdout, project.run("dump", "--index", fresh).stdout)
        project.run("check")

    def test_an_edit_of_an_interface_reaches_its_importers(self):
        project = self.project(GAUGE)
        project.index()
        self.assertIn("0 parsed", project.index().stderr)
        project.write(
            {"gauge.cpp": GAUGE["gauge.cpp"] + "export int pressure(int) { return 8; }\n"}
        )
        self.assertIn("2 parsed", project.index().stderr)
        self.assertEqual(project.places("def", "panel.cpp:2:21"), ["gauge.cpp:3"])
        self.assert_equals_fresh(project)

    def test_a_missing_module_is_named_until_a_file_declares_it(self):
        project = self.project({"panel.cpp": GAUGE["panel.cpp"]})
        self.assertIn("panel.cpp:1:8: module 'gauge' is declared in none", project.index().stderr)
        project.write({"parts/gauge.cppm": GAUGE["gauge.cpp"]})
        self.assertIn("0 with errors", project.index().stderr)
        self.assertEqual(project.places("def", "panel.cpp:2:21"), ["parts/gauge.cppm:2"])
        self.assert_equals_fresh(project)

    def test_the_flags_of_an_interface_count_for_its_importers(self):
        project = self.project(GAUGE)
        project.write({"gauge.cpp": "export module gauge;\nexport int NAME(int);\n"})
        entries = json.loads((project.root / "compile_commands.json").read_text())
        self.assertIn("1 with errors", project.index().stderr)
        entries[0]["arguments"].append("-DNAME=pressure")
        project.write({"compile_commands.json": json.dumps(entries)})
        self.assertIn("0 with errors", project.index().stderr)
        self.assert_equals_fresh(project)

    def test_shards_equal_one_run(self):
        project = self.project(GAUGE)
        shards = [project.outside / f"part-{number}" for number in range(3)]
        for number, shard in enumerate(shards):
            project.index("--shard", f"{number}/3", "--output", shard)
        project.run("link", *shards)
        self.assertEqual(project.places("refs", "pressure"), ["panel.cpp:2"])
        self.assert_equals_fresh(project)

    def test_a_cycle_is_an_error(self):
        project = self.project(
            {"a.cpp": "export module a;\nimport b;\n", "b.cpp": "export module b;\nimport a;\n"}
        )
        self.assertIn("b.cpp:2:8: module 'a' imports itself", project.index().stderr)

    def test_files_as_windows_saves_them(self):
        saved = {name: "\ufeff" + text.replace("\n", "\r\n") for name, text in GAUGE.items()}
        project = self.project({name: text.encode() for name, text in saved.items()})
        self.assertIn("0 with errors", project.index().stderr)
        self.assertEqual(project.places("refs", "pressure"), ["panel.cpp:2"])

    def test_only_what_is_exported_is_offered_to_others(self):
        text = "export module m;\nexport [[nodiscard]] int given() { return 1; }\nvoid kept() {}\n"
        project = self.project({"m.cpp": text})
        project.index()
        offered = [project.ask("def", name)["symbols"][0]["exported"] for name in ("given", "kept")]
        self.assertEqual(offered, [True, False])

    def test_before_cxx20_the_words_may_be_names(self):
        text = "struct module {};\nmodule first;\nmodule *get() { return &first; }\n"
        project = self.project({"old.cpp": text}, "-std=c++17")
        self.assertIn("0 with errors", project.index().stderr)
        self.assertEqual(project.places("refs", "first"), ["old.cpp:3"])


if __name__ == "__main__":
    unittest.main()
