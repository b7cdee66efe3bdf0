"""The index remembers how it was made, and writes over nothing that is not its own."""

import json
import os
import shutil
import sqlite3
import subprocess
import unittest
from contextlib import closing

from indexing import IndexTest

FILES = {
    "lib/l.c": "int helper(void) { return 1; }\n",
    "app/m.c": "int helper(void);\nint main(void) { return helper(); }\n",
    "README": "hello\n",
    "secret/key.txt": "swordfish\n",
}
SETTINGS = ".refscope/refscope-settings.json"
# A build that runs TableGen, and a program that leaves a trace when it stands in for that.
TABLEGEN = {
    "a.td": "def A;\n",
    "build/CMakeCache.txt": "",
    "build/a.inc": "/* TableGen'erated file */\nenum { A };\n",
    "build/build.ninja": "build a.inc: CUSTOM_COMMAND\n  COMMAND = tblgen ../a.td -o a.inc\n",
    "lib/l.c": '#include "../build/a.inc"\n' + FILES["lib/l.c"],
    "tool": """#!/bin/sh
touch "$0.ran"
cat <<END
DETAILED RECORDS for file a.td

-------------------- Records (1) --------------------

A  |a.td:1|
  Superclasses: (none)
  Fields: (none)
END
""",
}


def database(directory, *names):
    return json.dumps(
        [{"directory": str(directory), "file": name, "command": f"cc -c {name}"} for name in names]
    )


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


class SettingsTest(IndexTest):
    def setUp(self):
        self.tree = self.project(FILES)
        self.write_database("compile_commands.json", "lib/l.c", "app/m.c")

    def write_database(self, name, *sources):
        """It works wherever the tree is, as its directory is relative."""
        self.tree.write({name: database("/".join([".", *[".."] * name.count("/")]), *sources)})

    def index(self, *arguments, **more):
        return self.tree.run("index", *arguments, **more).stderr

    def git(self, *arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        command = ["git", *identity, *arguments]
        subprocess.run(command, cwd=self.tree.root, check=True, capture_output=True)

    def commit(self):
        for arguments in ["init"], ["add", "."], ["commit", "-m", "All"]:
            self.git(*arguments)

    def settings(self, *options):
        return self.tree.ask("status", *options)["settings"]

    def has(self, word, *options):
        return bool(self.tree.places("search", word, *options))

    def add_tablegen(self):
        self.tree.write(TABLEGEN)
        (self.tree.root / "tool").chmod(0o755)

    def runs_tablegen(self, *arguments, **more):
        shutil.rmtree(self.tree.root / ".refscope/cache", ignore_errors=True)
        trace = self.tree.root / "tool.ran"
        trace.unlink(missing_ok=True)
        self.said = self.index(*arguments, **more)
        return trace.exists()

    def go_to_copy(self):
        original = self.tree.root
        self.tree.root = shutil.copytree(original, self.tree.outside / "copy", symlinks=True)
        return original


class Repeating(SettingsTest):
    def test_a_bare_run_repeats_the_last_from_any_folder(self):
        self.write_database("one/db.json", "lib/l.c")
        self.write_database("two/db.json", "app/m.c")
        (self.tree.root / "compile_commands.json").unlink()
        self.index("one/db.json", "two/db.json", "--compiled-only", "--share=never", "-j1")
        before = self.tree.run("dump").stdout
        for folder in ".", "lib", "one":
            self.assertNotIn("drop ", self.index(folder=folder))
            self.assertEqual(self.tree.run("dump").stdout, before)
        self.assertEqual(len(list(self.tree.root.rglob(".refscope"))), 1)
        paths = [str(self.tree.root / name / "db.json") for name in ("one", "two")]
        self.assertEqual(self.settings(), {"paths": paths, "compiled-only": True, "share": "never"})
        self.assertIn("one/db.json two/db.json --compiled-only", self.tree.run("status").stdout)

    def test_given_options_override_and_excludes_add(self):
        self.index("--exclude", "secret", "--timeout", "100", "--share", "never")
        self.index("--exclude", "l.c", "--timeout", "200", folder="lib")
        self.index()
        self.assertEqual((self.settings()["timeout"], self.settings()["share"]), ("200", "never"))
        self.assertEqual((self.has("swordfish"), self.has("return 1")), (False, False))

    def test_an_exclude_outlives_the_cache_and_the_index(self):
        self.index("--exclude", "secret")
        shutil.rmtree(self.tree.root / ".refscope/cache")
        index = self.tree.root / ".refscope/index.db"
        for spoil in (lambda: index.write_text("junk"), index.unlink):
            spoil()
            self.index(folder="lib")
            self.assertEqual((self.has("swordfish"), self.has("hello")), (False, True))

    def test_a_path_says_what_it_drops_and_keeps_what_holds(self):
        self.add_tablegen()
        self.write_database("lib.json", "lib/l.c")
        self.index("--exclude", "secret", "--tablegen", "./tool", "--compiled-only")
        self.assertTrue(self.runs_tablegen(folder="app"))
        self.assertTrue(self.runs_tablegen("lib.json"))
        self.assertIn("drops 1 unit of the old index, such as app/m.c", self.said)
        self.assertRegex(self.said, "dropped .*: compile_commands.json --compiled-only")
        self.assertEqual((self.has("swordfish"), self.has("hello")), (False, True))
        self.assertFalse(self.runs_tablegen("--forget", folder="app"))
        self.assertRegex(self.said, "dropped .*--exclude secret --tablegen")
        self.assertEqual((self.has("swordfish"), self.tree.ask("status")["units"]), (True, 2))

    def test_a_vanished_tablegen_costs_no_records(self):
        self.add_tablegen()
        self.index("--tablegen", "./tool")
        before = self.tree.run("dump").stdout
        (self.tree.root / "tool").unlink()
        for options in [], ["."], ["--shard", "0/1", "--output", self.tree.outside / "0.shard"]:
            self.assertRegex(self.index(*options, expect=2), "no program .*tool.*--forget")
            self.assertEqual(self.tree.run("dump").stdout, before)
        self.index("--forget")
        self.assertNotEqual(self.tree.run("dump").stdout, before)

    def test_an_index_of_a_subfolder_keeps_the_outer_excludes(self):
        self.tree.write({"lib/a.key": "marlin", "lib/own/b": "marlin", "lib/secret/c": "herring"})
        self.index("--exclude", "*.key", "--exclude", "lib/own", "--exclude", "secret")
        inner = "--index", self.tree.root / "lib/.refscope"
        self.assertIn("excluded here too", self.index("../lib", folder="app"))
        self.index(folder="lib")
        self.assertEqual((self.has("marlin", *inner), self.has("herring", *inner)), (False, True))
        self.index("--forget", folder="lib")
        self.assertTrue(self.has("marlin", *inner))

    def test_a_dot_in_a_subfolder_is_the_whole_tree(self):
        (self.tree.root / "compile_commands.json").unlink()
        self.commit()
        self.index()
        self.assertIn("brought up to date", self.index(".", folder="lib"))
        self.assertEqual(self.tree.ask("status")["units"], 2)
        self.index(".", "--forget", folder="lib")
        self.assertEqual(self.tree.ask("status")["units"], 1)

    def test_a_failed_run_changes_nothing_but_the_excludes(self):
        self.index()
        self.write_database("lib.json", "lib/l.c")
        self.tree.write({"lib/l.c": "int changed;\n"})
        self.meddle("crash", "lib/l.c")
        self.index("lib.json", "--compiled-only", "--exclude", "secret", expect=2)
        self.assertEqual(self.settings(), {"paths": [str(self.tree.root)], "exclude": ["secret"]})

    def test_a_named_index_works_from_anywhere(self):
        folder = str(self.tree.outside / "index")
        self.index("--index", folder, "--exclude", "lib/key")
        self.tree.write({"app/new.txt": "novelty\n", "lib/key": "marlin\n"})
        self.tree.variables["REFSCOPE_INDEX"] = folder
        self.index(folder="..")
        self.assertEqual((self.has("novelty"), self.has("marlin")), (True, False))
        self.index("--root", "lib")
        self.assertFalse(self.has("marlin"))
        self.tree.root = self.tree.root.rename(self.tree.outside / "moved")
        self.assertIn("which is gone", self.index(expect=2))

    def test_the_settings_are_not_indexed_as_text(self):
        for _ in range(2):
            self.index("--index", ".", "--exclude", "secret")
        self.assertFalse(self.has("secret", "--index", "."))

    def test_a_worktree_gets_an_index_of_its_own(self):
        self.commit()
        self.index()
        self.git("worktree", "add", "inner")
        self.index(folder="inner/lib")
        self.assertTrue((self.tree.root / "inner/.refscope/index.db").exists())

    def test_damaged_settings_are_an_error_until_they_are_forgotten(self):
        self.index("--exclude", "secret")
        path = self.tree.root / SETTINGS
        sound = path.read_text()
        for text, cause in {
            "": "not JSON",
            sound[:-20]: "not JSON",
            "[]": "does not hold",
            sound.replace('"exclude"', '"other"'): "no setting 'other'",
            sound.replace('"secret"', "7"): "not text",
            sound.replace('"exclude"', '"share"'): "--share takes",
            sound + " " * (4 << 20): "over the limit",
        }.items():
            path.write_text(text)
            self.assertRegex(self.index(expect=2), f"refscope-settings.json.*{cause}.*--forget")
            self.assertFalse(self.has("swordfish"))
            self.tree.run("status")
        self.index("--forget", folder="lib")
        self.assertTrue(self.has("swordfish"))

    def test_an_index_without_settings_is_not_changed_by_a_guess(self):
        self.add_tablegen()
        self.write_database("more.json", "lib/l.c")
        self.write_database("compile_commands.json", "app/m.c")
        for options, change in (
            ([".", "more.json"], "drops 1 unit"),
            ([".", "--exclude", "secret"], "adds secret/key.txt"),
            ([".", "--compiled-only"], "adds README"),
            ([".", "more.json", "--tablegen", "./tool"], "TableGen records"),
        ):
            self.index("--root", ".", "--forget", *options)
            (self.tree.root / SETTINGS).unlink()
            before = self.tree.run("dump").stdout
            self.assertIn(change, self.index(folder="lib", expect=2))
            self.assertEqual(self.tree.run("dump").stdout, before)
        self.index("--root", ".", "--forget", ".")
        (self.tree.root / SETTINGS).unlink()
        self.assertIsNone(self.settings())
        self.index(folder="lib")
        self.assertEqual(self.settings(), {"paths": [str(self.tree.root)]})


class Shards(SettingsTest):
    def shard(self, *options):
        path = self.tree.outside / "0.shard"
        self.index("--shard", "0/1", "--output", path, *options)
        return path

    def test_link_remembers_what_the_shards_were_made_with(self):
        self.add_tablegen()
        shard = self.shard("--exclude", "secret", "--tablegen", "./tool")
        self.assertFalse((self.tree.root / SETTINGS).exists())
        self.tree.run("link", shard)
        self.assertTrue(self.runs_tablegen())
        self.assertFalse(self.has("swordfish"))
        self.tree.run("link", shutil.copy(shard, self.tree.outside / "copied"))
        self.assertFalse(self.runs_tablegen())
        self.assertFalse(self.has("swordfish"))

    def test_shards_do_not_undo_an_exclude(self):
        self.index("--exclude", "secret")
        self.tree.run("link", self.shard())
        self.assertFalse(self.has("swordfish"))
        shard = self.shard("--index", self.tree.outside / "node")
        self.assertIn("made with --exclude secret", self.tree.run("link", shard, expect=2).stderr)
        self.tree.run("link", shard, "--forget")
        self.assertTrue(self.has("swordfish"))

    def test_a_shard_replaces_only_a_shard(self):
        for name in "README", "lib":
            said = self.index("--shard", "0/1", "--output", name, expect=2)
            self.assertIn(f"{name} is not a shard", said)
        self.assertEqual((self.tree.root / "README").read_text(), FILES["README"])
        shard = self.shard()
        shard.write_bytes(shard.read_bytes()[:40])
        self.tree.run("check", self.shard())


class MovesAndCopies(SettingsTest):
    def test_a_moved_tree_keeps_all_its_settings(self):
        self.add_tablegen()
        self.index("--tablegen", "./tool", "--exclude", self.tree.root / "secret")
        (self.tree.root / SETTINGS).chmod(0o600)
        self.tree.root = self.tree.root.rename(self.tree.outside / "moved")
        self.assertTrue(self.runs_tablegen(folder="lib"))
        self.assertFalse(self.has("swordfish"))
        self.assertEqual((self.tree.root / SETTINGS).stat().st_mode & 0o777, 0o600)

    def test_copied_settings_narrow_but_start_no_program(self):
        self.add_tablegen()
        self.index("--tablegen", "./tool", "--exclude", "secret", "--memory", "99999")
        original = self.go_to_copy()
        before = contents(original)
        for arguments in [], [], ["--exclude", "README"]:
            self.assertFalse(self.runs_tablegen(*arguments))
            self.assertRegex(self.said, "ignored: --tablegen .*copy/tool --memory 99999")
        self.assertFalse(self.runs_tablegen())
        self.assertFalse(self.has("swordfish"))
        self.assertEqual(contents(original), before)
        self.assertTrue(self.runs_tablegen("--tablegen", "./tool"))
        self.assertTrue(self.runs_tablegen())

    def test_copied_settings_do_not_lead_out_of_the_tree(self):
        self.tree.write({"../other/o.c": "int marlin;\n"})
        self.tree.write({"../other/compile_commands.json": database(".", "o.c")})
        (self.tree.root / "link").symlink_to("../other")
        self.index("--root", "..", "--index", ".refscope", ".", "../other", "link")
        self.assertTrue(self.has("marlin"))
        self.go_to_copy()
        self.assertIn("root", self.tree.ask("status")["ignored_settings"])
        for _ in range(2):
            self.assertRegex(self.index(), "ignored: .*other.* --root")
            self.assertEqual((self.has("marlin"), self.has("hello")), (False, True))

    def test_a_copy_whose_database_names_the_original_is_refused(self):
        for name, directory in ("compile_commands.json", "."), ("out/db.json", "out"):
            for has_git in False, True:
                with self.subTest(name, has_git=has_git):
                    self.setUp()
                    root = self.tree.root
                    sources = [str(root / "lib/l.c"), str(root / "app/m.c")]
                    self.tree.write({name: database(root / directory, *sources)})
                    if has_git:
                        self.commit()
                    self.index(name)
                    before = contents(self.go_to_copy())
                    self.assertIn("if the tree was copied", self.index(expect=2))
                    shutil.rmtree(self.tree.root / ".refscope")
                    self.assertIn("if the tree was copied", self.index(name, expect=2))
                    self.assertEqual(contents(root), before)

    def test_a_build_folder_with_copies_of_the_sources_is_no_copied_tree(self):
        sources = [str(self.tree.root / name) for name in ("lib/l.c", "app/m.c")]
        build = shutil.copytree(self.tree.root, self.tree.outside / "build")
        (build / "compile_commands.json").write_text(database(build, *sources))
        self.index(build)
        self.assertEqual(self.tree.ask("status")["units"], 2)


class ForeignFiles(SettingsTest):
    def setUp(self):
        super().setUp()
        self.folder = self.tree.outside / "out"

    def write(self, *names):
        self.tree.write({f"../out/{name}": "mine\n" for name in names})

    def check_refusal(self, name):
        shard = self.tree.outside / "0.shard"
        self.index("--shard", "0/1", "--output", shard)
        before = contents(self.folder)
        for command in ["index"], ["index", ".", "--forget"], ["link", shard]:
            said = self.tree.run(*command, "--index", self.folder, expect=2).stderr
            self.assertIn(name, said)
        self.assertEqual(contents(self.folder), before)

    def test_a_file_in_the_place_of_one_of_ours_is_refused(self):
        for name in ("index.db", "refscope-settings.json", "cache/facts.db", "cache/facts.db-wal"):
            for path in name, f"{name}/inside":
                self.write(path)
                self.check_refusal(name)
                shutil.rmtree(self.folder)

    def test_so_is_another_database_beside_our_files(self):
        self.index("--index", self.folder)
        for name in "cache/facts.db", "index.db":
            (self.folder / name).unlink()
            with closing(sqlite3.connect(self.folder / name)) as other:
                other.execute("CREATE TABLE mine (x)")
            self.check_refusal(name)

    def test_other_files_stay(self):
        self.write("index.db.draft", "index.db.draft-notes", ".gitignore", "cache/notes")
        self.write(*(f"cache/preludes/{name}" for name in ("a.pch", "sub/b", "0" * 16 + ".txt")))
        before = contents(self.folder)
        self.write("index.db.draft-" + "0" * 16, f"cache/preludes/{'0' * 16}.pch-1a2b")
        self.index("--index", self.folder, "--share", "always", "--cache-size", "0")
        for name in "index.db", "refscope-settings.json":
            os.unlink(self.folder / name)
        self.assertEqual(contents(self.folder), before)

    def test_our_own_are_made_anew_however_damaged(self):
        self.index("--index", self.folder)
        for name in "index.db", "cache/facts.db":
            for junk in b"", b"junk" * 9000:
                (self.folder / name).write_bytes(junk)
                self.index("--index", self.folder)
                self.tree.run("check", "--index", self.folder)


if __name__ == "__main__":
    unittest.main()
