"""`refscope check`, and what the other commands do with a damaged index, shard or cache."""

import shutil
import sqlite3
import unittest
from contextlib import closing

from indexing import SOURCES, IndexTest


def flip_byte(path, at):
    content = bytearray(path.read_bytes())
    content[at] ^= 1
    path.write_bytes(content)


def execute(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute(statement)


class Damage(IndexTest):
    def setUp(self):
        super().setUp()
        self.parsed()
        self.index = self.tree.root / ".refscope/index.db"
        self.cache = self.tree.root / ".refscope/cache"
        self.dump = self.tree.run("dump").stdout

    def check_refusal_and_repair(self, cause):
        for command in (["check"], ["def", "extra"], ["dump"]):
            said = self.tree.run(*command, expect=2).stderr
            self.assertRegex(said, f"index.db is damaged: .*{cause}.*; run `refscope index`")
        self.assertEqual(self.parsed(), 0)
        self.tree.run("check")
        self.assertEqual(self.tree.run("dump").stdout, self.dump)

    def test_check_passes_and_changes_nothing(self):
        def contents():
            files = filter(lambda path: path.is_file(), self.index.parent.rglob("*"))
            return {path: path.read_bytes() for path in files}

        before = contents()
        self.assertRegex(self.tree.run("check").stdout, r"is sound: 7 files, .*\nSo is the cache")
        self.assertEqual(contents(), before)
        shutil.rmtree(self.cache)
        verdict = self.tree.ask("check")
        self.assertEqual(
            (verdict["sound"], verdict["files"], verdict["cache"]), (True, 7, "absent")
        )

    def test_a_changed_letter_is_no_answer(self):
        self.index.write_bytes(self.index.read_bytes().replace(b"inc/extra.h", b"inc/extrb.h"))
        self.check_refusal_and_repair("fails its checksum")

    def test_a_truncated_index(self):
        for size, cause in ((-1, "cut short"), (20000, "cut short"), (0, "not marked")):
            self.index.write_bytes(self.index.read_bytes()[:size])
            self.check_refusal_and_repair(cause)

    def test_check_reads_what_no_question_does(self):
        for spoil in (lambda: flip_byte(self.index, -9), lambda: execute(self.index, "ANALYZE")):
            spoil()
            self.assertRegex(self.tree.run("check", "--json", expect=2).stdout, '"error".*damaged')
            self.parsed()

    def test_a_newer_format_is_refused_by_name_and_kept(self):
        execute(self.index, "PRAGMA user_version = 77")
        before = self.index.read_bytes()
        for command in (["check"], ["status"], ["serve"], ["index", "--root", "."]):
            said = self.tree.run(*command, expect=2).stderr
            self.assertRegex(said, r"index.db has index format 77, and refscope \S+ knows only")
        self.assertEqual(self.index.read_bytes(), before)

    def test_check_names_a_damaged_shard(self):
        shard = self.tree.outside / "0.shard"
        self.tree.index("--shard", "0/1", "--output", str(shard))
        self.assertEqual(self.tree.run("check", shard).stdout, "1 shard is sound.\n")
        flip_byte(shard, 40)
        self.assertIn(f"{shard} is damaged", self.tree.run("check", shard, expect=2).stderr)

    def test_damaged_cache_entries_are_made_again(self):
        other = "(SELECT bytes FROM {0} ORDER BY length(bytes) DESC)"
        for shelf, spoiled in (("fragment", "x'00'"), ("fragment", other), ("manifest", other)):
            with self.subTest(shelf=shelf, spoiled=spoiled):
                update = f"UPDATE {shelf} SET bytes = {spoiled.format(shelf)}"
                execute(self.cache / "facts.db", update)
                self.assertEqual(self.tree.ask("check")["cache"], "damaged")
                self.index.unlink()
                self.assertGreater(self.parsed(), 0)
                self.assertEqual(self.tree.run("dump").stdout, self.dump)
                self.assertEqual(self.tree.ask("check")["cache"], "sound")

    def test_a_changed_letter_in_a_prelude_is_not_believed(self):
        for path in (self.cache / "preludes").glob("*.pch"):
            path.write_bytes(path.read_bytes().replace(b"base\0", b"bass\0"))
        self.assertEqual(self.tree.ask("check")["cache"], "damaged")
        self.check_that_no_prelude_is_loaded()

    def test_a_prelude_that_was_put_there_is_not_loaded(self):
        for path in (self.cache / "preludes").iterdir():
            shutil.copy2(path, self.tree.outside / "copy").replace(path)
        self.check_that_no_prelude_is_loaded()

    def check_that_no_prelude_is_loaded(self):
        self.tree.write({name: SOURCES[name] + "\n" for name in ("a.c", "b.c")})
        said = self.tree.index("--share", "always", "--profile").stderr
        self.assertRegex(said, "2 parsed, 2 of them on a prelude")
        self.assertNotIn("cached", said)
        self.assertEqual(self.tree.places("refs", "base"), ["b.c:2"])


if __name__ == "__main__":
    unittest.main()
