"""What people expect of a command line, `impact`, and the tags file."""

import subprocess

from support import HANG_SECONDS, ProjectTest, environment

FILES = {
    "lib.cpp": """struct Base {
    virtual int run() {
        return 0;
    }
    int other() { return 5; }
};
struct Leaf : Base { int run() override { return 1; } };
static int frame_index(int n) {
    n++;
    return n;
}
int start(Base &base) { return base.run() + base.other(); }

int more() { return frame_index(1); }
""",
}


class Habits(ProjectTest):
    def setUp(self):
        self.tree = self.project(FILES)
        self.tree.index()

    def test_a_mistyped_word_gets_a_suggestion(self):
        for words, status, meant in (
            (["calers", "run"], 2, "callers"),
            (["refs", "run", "--jsno"], 2, "--json"),
            (["refs", "frame_idnex"], 1, "frame_index"),
            (["refs", "lame_index"], 1, "frame_index"),
            (["def", "leaf"], 1, "Leaf"),
        ):
            self.assertIn(f"did you mean {meant}?", self.tree.run(*words, expect=status).stderr)
        self.assertNotIn("did you mean", self.tree.run("def", "zebra", expect=1).stderr)

    def test_an_answer_from_a_changed_file_has_a_warning(self):
        self.tree.write(FILES)
        self.assertEqual(self.tree.run("refs", "other").stderr, "")
        self.tree.write({"lib.cpp": FILES["lib.cpp"].replace("5", "6")})
        for words in ["refs", "other"], ["search", "other"]:
            self.assertIn("lib.cpp has changed", self.tree.run(*words).stderr)

    def test_context_lines_are_shown_once(self):
        lines = self.tree.run("refs", "lib.cpp:8:n", "-C1").stdout.splitlines()
        heads = ["lib.cpp-8-", "lib.cpp:9:5:", "lib.cpp:10:12:", "lib.cpp-11-"]
        self.assertEqual([line.split()[0] for line in lines], heads)
        lines = self.tree.run("def", "run", "-C", "1").stdout.splitlines()
        self.assertEqual((len(lines), lines[3]), (7, "--"))

    def tool(self, *command):
        return subprocess.run(
            command,
            cwd=self.tree.root,
            env=environment() | {"HOME": str(self.tree.outside)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=HANG_SECONDS,
            check=True,
        ).stdout

    def test_tags_are_sorted_and_lead_to_the_definition(self):
        (self.tree.root / "out").mkdir()
        self.tree.run("export", "ctags", "out/tags")
        lines = (self.tree.root / "out/tags").read_bytes().splitlines()
        self.assertEqual(lines, sorted(lines))
        self.assertRegex(
            self.tool("readtags", "-e", "-t", "out/tags", "frame_index"),
            r'^frame_index\t\.\./lib\.cpp\t8;"\tkind:function\tfile:',
        )
        self.assertEqual(len(self.tool("readtags", "-t", "out/tags", "run").splitlines()), 2)
        jump = ["+set tags=out/tags", "+tag Leaf::run", "+lua io.stdout:write(vim.fn.line('.'))"]
        self.assertEqual(self.tool("nvim", "--headless", "--clean", "-n", *jump, "+qa!"), "7")
        for format in "ctags", "scip":
            self.assertIn("no/such", self.tree.run("export", format, "no/such", expect=2).stderr)

    def commit(self):
        self.tool("git", "init", "-q")
        self.tool("git", "add", ".")
        self.tool("git", "-c", "user.name=t", "-c", "user.email=t@example.org", "commit", "-qm.")

    def touched(self, old, new):
        self.tree.write({"lib.cpp": FILES["lib.cpp"].replace(old, new)})
        self.tree.index()
        return [symbol["qualified"] for symbol in self.tree.ask("impact")["symbols"]]

    def test_impact_lists_what_a_change_touches_and_its_users(self):
        self.assertIn("not in a git checkout", self.tree.run("impact", expect=2).stderr)
        self.commit()
        self.assertEqual(self.touched("\n", "\r\n"), [])
        self.assertEqual(self.touched("    n++;\n", ""), ["frame_index"])
        self.assertEqual(self.touched("return 0", "return\n9"), ["Base::run"])
        self.assertEqual(self.tree.places("impact"), ["lib.cpp:2", "lib.cpp:8", "lib.cpp:13"])
        self.tree.write({"lib.cpp": "int unindexed;\n"})
        self.assertIn("lib.cpp has changed", self.tree.run("impact").stderr)
        for revision in "absent", "--output=x":
            self.assertIn(revision, self.tree.run("impact", "--", revision, expect=2).stderr)

    def test_impact_finds_the_definition_that_holds_a_line(self):
        head = "template <int First = 1,\n" + "".join(f"int N{n} = 0,\n" for n in range(12))
        text = head + "int Last = 0>\nint wide() { return First; }\n"
        text += "struct Pair {\n// old\nvoid a() {} void b() {} // old\n};\n"
        text += "struct Kept {\n// gone\nvoid c() {}\n};\n"
        self.tree.write({"lib.cpp": text})
        self.commit()
        pair = ["Pair", "Pair::a", "Pair::b"]
        for old, new, names in (
            ("First = 1", "First = 2", ["wide"]),
            ("int N0 = 0,\n", "", ["wide"]),
            ("// old\nvoid a() {} void b() {} // old", "//\nvoid a() {} void b() {}", pair),
            ("// gone\n", "", ["Kept"]),
        ):
            self.tree.write({"lib.cpp": text.replace(old, new)})
            self.tree.index()
            symbols = self.tree.ask("impact")["symbols"]
            self.assertEqual(sorted(symbol["qualified"] for symbol in symbols), names)

    def test_impact_runs_nothing_that_the_repository_names(self):
        self.commit()
        trap = f"touch {self.tree.outside}/ran; cat"
        for key in "filter.a=b.clean", "diff.x.textconv", "diff.external", "core.fsmonitor":
            self.tool("git", "config", key, trap)
        self.tree.write({".git/info/attributes": "* filter=a=b diff=x\n"})
        # An index that is no newer than the files makes git compare their content.
        self.tool("touch", "-d2001-01-01", ".git/index")
        self.assertEqual(self.tree.places("impact"), [])
        self.assertFalse((self.tree.outside / "ran").exists())
        self.tool("git", "diff-index", "HEAD")
        self.assertTrue((self.tree.outside / "ran").exists())
