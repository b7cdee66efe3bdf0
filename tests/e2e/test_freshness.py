"""An answer is about the text that the user has, or says that it is not."""

import shutil
import subprocess
from urllib.parse import urljoin

from agent import call_tool
from browser import Page, Server
from support import ProjectTest, environment
from test_lsp import Client

HELPER = "int helper(void) { return 1; }\n"
FILES = {
    "README.md": "A project.\n",
    "lib/l.c": HELPER,
    "main.c": "int helper(void);\nint main(void) { return helper(); }\n",
}
EDITED = "\n\n" + HELPER


def git(folder, *words):
    settings = ["user.name=test", "user.email=test@example.org", "protocol.file.allow=always"]
    options = [word for setting in settings for word in ("-c", setting)]
    command = ["git", *options, *words]
    subprocess.run(command, cwd=folder, env=environment(), check=True, capture_output=True)


def commit_all(folder):
    git(folder, "init")
    git(folder, "add", ".")
    git(folder, "commit", "-m", "first")


class OtherTrees(ProjectTest):
    def setUp(self):
        self.tree = self.project(FILES)
        commit_all(self.tree.root)
        self.tree.index()
        self.option = ("--index", str(self.tree.root / ".refscope"))

    def worktree(self):
        git(self.tree.root, "worktree", "add", ".wt/x")
        self.tree.write({".wt/x/lib/l.c": EDITED})
        return self.tree.root / ".wt/x"

    def client(self, root, *options):
        client = Client(self, root, *options)
        client.start()
        return client

    def assert_judged_in(self, copy, *options):
        """`copy` has lib/l.c two lines further down than the index has."""
        done = self.tree.run("def", "helper", *options, folder=copy / "lib")
        self.assertTrue(done.stdout.startswith("l.c:1:5"), done.stdout)
        self.assertIn("warning: l.c has changed", done.stderr)
        self.assertIn(
            "lib/l.c, which has changed", call_tool(copy, "source", *options, target="helper")
        )
        client = self.client(copy, *options)
        self.assertEqual(client.places("definition", "main.c", 1, 25), ["lib/l.c:2:4"])

    def test_a_checkout_in_a_checkout_does_not_get_its_index(self):
        git(self.tree.root, "clone", ".", "clone")
        for inner in (self.worktree(), self.tree.root / "clone"):
            done = self.tree.run("def", "helper", folder=inner / "lib", expect=2)
            self.assertIn(f"no index in the checkout {inner}", done.stderr)
            self.assertIn("no index in the checkout", call_tool(inner, "source", target="helper"))
            client = self.client(inner)
            self.assertIn("error", client.ask("workspace/symbol", query="helper"))
            self.assertIn("no index in the checkout", client.notices[0])

    def test_an_editor_in_the_outer_checkout_has_no_answers_in_the_inner(self):
        self.worktree()
        self.assertEqual(
            self.client(self.tree.root).places("definition", ".wt/x/main.c", 1, 25), []
        )

    def test_a_submodule_gets_the_index_that_holds_it(self):
        other = self.project({"part.c": "int part;\n"})
        commit_all(other.root)
        git(self.tree.root, "submodule", "add", other.root, "part")
        self.tree.write_database()
        self.tree.index()
        done = self.tree.run("def", "part", folder="part")
        self.assertEqual((done.stdout, done.stderr), ("part.c:1:5: int part;\n", ""))

    def test_a_named_index_is_held_against_the_worktree(self):
        self.assert_judged_in(self.worktree(), *self.option)

    def test_a_named_index_is_held_against_a_copy(self):
        copy = self.tree.outside / "copy"
        shutil.copytree(self.tree.root, copy, ignore=shutil.ignore_patterns(".*"))
        (copy / "lib/l.c").write_text(EDITED)
        self.assert_judged_in(copy, *self.option)
        shutil.move(copy, self.tree.root)
        self.assert_judged_in(self.tree.root / "copy")

    def test_a_copy_that_lacks_a_file_is_still_the_tree_of_its_index(self):
        copy = self.tree.outside / "copy"
        shutil.copytree(self.tree.root, copy)
        (copy / "README.md").unlink()
        (copy / "lib/l.c").write_text(EDITED)
        self.assert_judged_in(copy)

    def test_a_committed_cache_is_not_believed(self):
        self.tree.index()
        self.assertEqual(self.tree.ask("status")["parsed"], 0)
        git(self.tree.root, "add", "--force", ".refscope/cache/facts.db")
        self.assertIn("git tracks the cache", self.tree.index().stderr)
        self.assertEqual(self.tree.ask("status")["parsed"], 2)

    def test_another_project_is_not_taken_for_a_copy(self):
        other = self.project({"README.md": "Another.\n", "lib/other.c": "int other;\n"})
        done = other.run("def", "helper", *self.option)
        self.assertIn("project/lib/l.c:1:5", done.stdout)
        self.assertEqual(done.stderr, "")


class ChangedFiles(ProjectTest):
    def warnings(self, project, *words):
        return project.run(*words, expect=None).stderr

    def test_every_file_of_a_long_search_is_compared(self):
        notes = {f"notes/{number:02}.txt": "needle\n" for number in range(70)}
        project = self.project(FILES | notes)
        project.index()
        project.write({"notes/69.txt": "noodle\n"})
        self.assertIn("69.txt has changed", self.warnings(project, "search", "needle", "--limit=0"))
        self.assertIn("69.txt has changed", self.warnings(project, "search", "69.txt"))
        self.assertIn("69.txt, which", call_tool(project.root, "search", query="69.txt"))
        project.write(dict.fromkeys(notes, "noodle\n"))
        warnings = self.warnings(project, "search", "needle", "--limit=0")
        self.assertEqual(warnings.count("has changed"), 10)
        self.assertIn("60 more files", warnings)

    def test_a_large_file_is_compared_whatever_its_times(self):
        padding = "/* padding */\n" * 100000
        project = self.project({"a.c": "int one;\n" + padding})
        project.index()
        project.write({"a.c": "int two;\n" + padding})
        (project.root / ".refscope/index.db").touch()
        self.assertIn("a.c has changed", self.warnings(project, "def", "one"))

    def test_the_file_of_a_target_counts(self):
        project = self.project(FILES)
        project.index()
        project.write({"main.c": "\n" + FILES["main.c"]})
        self.assertEqual(self.warnings(project, "def", "helper"), "")
        self.assertIn("main.c has changed", self.warnings(project, "def", "main.c:2:25", "-C1"))
        self.assertIn("main.c, which", call_tool(project.root, "source", target="main.c:2:25"))

    def test_a_table_without_rows_and_the_exports_say_so_too(self):
        project = self.project({"a.c": "int primes[] = {2, 3};\n"})
        project.index()
        project.write({"a.c": "int primes[] = {2, 3, 5};\n"})
        for words in (
            ("table", "primes", "--where", "value=5"),
            ("refs", "primes", "--json"),
            ("export", "ctags", project.outside / "tags"),
            ("dump",),
        ):
            self.assertIn("a.c has changed", self.warnings(project, *words), words)

    def test_a_header_outside_the_tree_counts(self):
        project = self.project({"a.c": '#include "../far.h"\n', "../far.h": "int far;\n"})
        project.index()
        self.assertEqual(self.warnings(project, "def", "far"), "")
        project.write({"../far.h": "\nint far;\n"})
        self.assertIn("far.h has changed", self.warnings(project, "def", "far"))


class OpenPages(ProjectTest):
    def test_a_link_to_a_token_is_right_or_says_that_the_file_changed(self):
        use = "int one(void), two(void);\nint use(void) {{ return {}(); }}\n"
        both = "int one(void) { return 1; }\nint two(void) { return 2; }\n"
        project = self.project({"a.c": use.format("one"), "b.c": both, "c.c": both})
        project.index()
        server = Server(project)
        self.addCleanup(server.stop)
        source = Page(urljoin(server.url, "src/a.c"))
        link = urljoin(server.url, source.one("#L2").link("one").attributes["href"])

        project.write({"b.c": "\n" + both})
        project.index()
        self.assertEqual(Page(link).one("h1").text, "one")
        project.write({"a.c": use.format("two")})
        project.index()
        self.assertEqual(Page(link).one("h1").text, "The file has changed")
        unversioned = Page(urljoin(server.url, "at/a.c?line=2&column=24"))
        self.assertEqual(unversioned.one("h1").text, "two")
