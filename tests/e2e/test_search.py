"""Search on the command line."""

from __future__ import annotations

from support import Project, ProjectTest

FILES: dict[str, str | bytes] = {
    "frame.c": "int get_frame_index(void) { return 0; }\n"
    "int f(void) { return get_frame_index(); }\n",
    "docs/frames.txt": b"A Frame\r\ncaf\xe9 p->next\r\n",
    "many.txt": "".join(f"row {number}\n" for number in range(250)),
}


class Search(ProjectTest):
    def indexed(self) -> Project:
        project = self.project(FILES)
        project.index("--exclude", "*.json")
        return project

    def test_symbols_come_first_then_files_then_text(self):
        project = self.indexed()
        answer = project.ask("search", "frame")
        self.assertEqual(
            [(it["match"], it["path"], it["line"], it["column"]) for it in answer["results"]],
            [
                ("symbol", "frame.c", 1, 5),
                ("file", "frame.c", 1, 1),
                ("file", "docs/frames.txt", 1, 1),
                ("text", "docs/frames.txt", 1, 3),
                ("text", "frame.c", 1, 9),
                ("text", "frame.c", 2, 26),
            ],
        )
        [symbol] = answer["symbols"]
        self.assertEqual([it["symbol"] for it in answer["results"]], [symbol["id"]] + [None] * 5)
        self.assertEqual((answer["total"], answer["truncated"]), (6, False))
        self.assertEqual(
            project.run("search", "gfi").stdout,
            "frame.c:1:5: int get_frame_index(void) { return 0; }  [function get_frame_index]\n",
        )
        [line] = project.ask("search", "p->next")["results"]
        self.assertEqual((line["text"], line["end_column"]), ("caf\ufffd p->next", 13))

    def test_the_default_limit_is_told_and_can_be_lifted(self):
        project = self.indexed()
        done = project.run("search", "row ")
        self.assertEqual(len(done.stdout.splitlines()), 50)
        self.assertIn("showing 50 of 250 results", done.stderr)
        self.assertEqual(len(project.places("search", "row", "--limit", "0")), 250)
        self.assertEqual(project.run("search", "absent", expect=1).stdout, "")

    def test_a_regex_has_slashes_or_the_option(self):
        project = self.indexed()
        self.assertEqual(project.places("search", r"/^row 2\d9$/ -path:docs")[0], "many.txt:210")
        self.assertEqual(project.places("search", "--regex", "Fr.me$"), ["docs/frames.txt:1"])
        self.assertEqual(project.places("search", "Fr.me$"), [])
        fault = project.run("search", "--regex", "a**b", expect=2).stderr
        self.assertRegex(fault, r"column \d: quantifier .* a\*\*b?<-- HERE")

    def test_a_runaway_regex_says_that_it_was_cut_short(self):
        project = self.project({"a.c": "// " + "a" * 40000 + "\n"})
        project.index()
        self.assertTrue(project.ask("search", "/(?:a|aa){1,60}[bc]/")["cut_short"])

    def test_an_edit_is_found_and_what_it_replaced_is_not(self):
        project = self.indexed()
        project.write({"frame.c": "int put_slot_number;\n", "docs/slots.txt": "none\n"})
        project.index("--exclude", "*.json")
        self.assertEqual(project.places("search", "get_frame"), [])
        self.assertEqual(project.places("search", "psn"), ["frame.c:1"])
        self.assertEqual(project.places("search", "slots"), ["docs/slots.txt:1"])
