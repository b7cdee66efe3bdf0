"""What refscope writes destroys nothing else, and is not indexed as source."""

import subprocess

from indexing import SOURCES
from support import ProjectTest, environment

RELEASED_TAGS = (
    b"!_TAG_FILE_FORMAT\t2\t//\n!_TAG_FILE_SORTED\t1\t//\n!_TAG_PROGRAM_NAME\trefscope\t//\n"
)
RELEASED_SCIP = b"\n\x13\x12\x11\n\x08refscope\x12\x050.1.0"
FOREIGN = {
    "notes.txt": b"Mine.\n",
    "empty.h": b"",
    "other.tags": b"!_TAG_FILE_FORMAT\t2\t//\n!_TAG_PROGRAM_NAME\tUniversal Ctags\t//\n",
    "other.scip": b"\n\x0e\x12\x0c\n\nscip-clang",
}


class Outputs(ProjectTest):
    def setUp(self):
        self.tree = self.project(SOURCES | FOREIGN, "-Iinc")
        self.tree.index()

    def files(self):
        return sorted({line.split(":")[0] for line in self.tree.places("search", "path:*")})

    def test_an_export_replaces_nothing_but_its_own_kind(self):
        self.tree.run("export", "html", "site")
        self.tree.run("export", "ctags", "ctags")
        self.tree.run("export", "scip", "scip")
        names = [*FOREIGN, "a.c", ".refscope/index.db", "site/index.html", "ctags", "scip"]
        for kind in "ctags", "scip", "html":
            for name in set(names) - {kind}:
                with self.subTest(kind=kind, name=name):
                    before = (self.tree.root / name).read_bytes()
                    self.assertIn(name, self.tree.run("export", kind, name, expect=2).stderr)
                    self.assertEqual((self.tree.root / name).read_bytes(), before)

    def test_an_export_replaces_an_earlier_one_or_an_empty_file(self):
        for kind, released in ("ctags", RELEASED_TAGS), ("scip", RELEASED_SCIP):
            for before in released, b"":
                self.tree.write({"out": before})
                self.tree.run("export", kind, "out")
                self.tree.run("export", kind, "out")
                self.assertIn(b"extra", (self.tree.root / "out").read_bytes())

    def write_all_outputs(self):
        self.tree.run("export", "html", "docs")
        self.tree.run("export", "ctags", "tags")
        self.tree.run("export", "scip", "index.scip")
        self.tree.index("--index", "other", "--share", "always")
        self.tree.index("--index", "part", "--share", "always", "--shard", "0/1", "--output", "s")
        self.tree.write({"docs/CNAME": "example.org\n", "docs/src/mine.html": "<p>Mine\n"})
        self.tree.write({"docs/refscope-export.txt.bak": "Mine.\n", "bare.scip": RELEASED_SCIP})

    def assert_only_the_users_files_are_new(self, before):
        self.tree.index()
        mine = ["docs/CNAME", "docs/refscope-export.txt.bak", "docs/src/mine.html"]
        self.assertEqual(self.files(), sorted(before + mine))

    def test_outputs_are_not_indexed(self):
        before = self.files()
        self.write_all_outputs()
        self.assert_only_the_users_files_are_new(before)

    def test_outputs_are_not_indexed_though_git_tracks_them(self):
        before = self.files()
        self.write_all_outputs()
        site_list = self.tree.root / "docs/refscope-export.txt"
        site_list.write_bytes(site_list.read_bytes().replace(b"\n", b"\r\n"))
        for command in ["init", "-q"], ["add", "-f", ".", ":!*.gitignore"]:
            subprocess.run(["git", *command], cwd=self.tree.root, env=environment(), check=True)
        self.assert_only_the_users_files_are_new(before)

    def test_outputs_do_not_change_guessed_flags(self):
        (self.tree.root / "compile_commands.json").unlink()
        self.tree.index("--index", "../guessed", "--share", "always")
        self.write_all_outputs()
        self.tree.index("--index", "../guessed", "--share", "always")
        status = self.tree.ask("status", "--index", "../guessed")
        self.assertEqual((status["units"], status["parsed"]), (4, 0))

    def test_the_access_log_spoils_no_other_file(self):
        for name in "a.c", "notes.txt", ".refscope/index.db":
            before = (self.tree.root / name).read_bytes()
            done = self.tree.run("serve", "--listen", "127.0.0.1:0", "--access-log", name, expect=2)
            self.assertIn(f"{name} exists, and is not an access log", done.stderr)
            self.assertEqual((self.tree.root / name).read_bytes(), before)
