"""Whatever befalls a write, the last index stays whole. strace makes the system calls fail."""

import itertools
import os
import re
import shutil
import sqlite3
import struct
import threading
import unittest
from collections import Counter
from contextlib import closing

from indexing import SOURCES, IndexTest
from support import wait_until

WRITES = "write,pwrite64,copy_file_range,ftruncate,fsync,fdatasync,rename,renameat,renameat2"
EDIT = {"b.c": SOURCES["b.c"] + "int more(void) { return base(); }\n"}
FOLDER_NAMES = {".gitignore", "cache", "index.db", "refscope-settings.json"}
# Root obeys a folder's mode only without these.
UNPRIVILEGED = ["setpriv", "--bounding-set=-dac_override,-fowner"] if os.geteuid() == 0 else []


class Updates(IndexTest):
    """An old index, and a tree that has changed since."""

    def setUp(self):
        super().setUp()
        self.folder = self.tree.root / ".refscope"
        self.kept = self.tree.outside / "kept"
        self.tree.index("--share", "never")
        self.old = self.dump()
        shutil.copytree(self.folder, self.kept)
        self.update = ["index", "--root", ".", "--share", "never", "-j1"]
        self.restore()

    def dump(self):
        return self.tree.run("dump").stdout

    def restore(self):
        shutil.rmtree(self.folder)
        shutil.copytree(self.kept, self.folder)
        self.tree.write(SOURCES)
        self.tree.run(*self.update)  # An update builds only on an index that a run left.
        self.tree.write(EDIT)

    def trace(self, *options, expect=None):
        return self.traced(self.update, "-e", f"trace={WRITES}", *options, expect=expect)

    def steps(self):
        """The name and count of the first and last of each run of like writes in the folder."""
        counts = Counter()
        calls = []
        for line in self.trace(expect=0)[1].splitlines():
            name = line.partition("(")[0]
            counts[name] += 1
            if file := re.search(r'\.refscope[^>"]*', line):
                calls.append((name, file[0], counts[name]))
        runs = [list(run) for _, run in itertools.groupby(calls, lambda call: call[:2])]
        return sorted({(call[0], call[2]) for run in runs for call in (run[0], run[-1])})

    def try_each_step(self, fault, judge):
        steps = self.steps()
        new = self.dump()
        self.assertNotEqual(new, self.old)
        self.assertGreater(len(steps), 10)
        seen = set()
        for name, count in steps:
            with self.subTest(call=name, count=count):
                self.restore()
                done, _ = self.trace("-e", f"inject={name}:{fault.format(count)}")
                dump = self.dump()
                self.assertIn(dump, (self.old, new))
                self.tree.run("check")
                judge(done, dump == new)
                seen.add(dump)
                self.tree.run(*self.update)
                self.assertEqual(self.dump(), new)
                self.assertEqual(set(os.listdir(self.folder)), FOLDER_NAMES)
        self.assertEqual(len(seen), 2)

    def test_a_kill_at_each_step(self):
        self.try_each_step(
            "signal=KILL:when={}", lambda done, _: self.assertLess(done.returncode, 0)
        )

    def test_a_full_disk_at_each_step(self):
        def judge(done, is_new):
            self.assertEqual(done.returncode, 0 if is_new else 2)
            if not is_new:
                self.assertRegex(done.stderr, "cannot write .*(No space left|disk is full)")
                self.assertEqual(list(self.folder.glob("*draft*")), [])

        self.try_each_step("error=ENOSPC:when={}+", judge)

    def test_a_limit_on_the_size_of_files(self):
        done = self.tree.run(*self.update, expect=2, under=["prlimit", "--fsize=200000"])
        self.assertRegex(done.stderr, "cannot write .*File too large")
        self.assertEqual(self.dump(), self.old)

    def test_a_shard_is_whole_or_as_it_was(self):
        shard = self.tree.outside / "0.shard"
        task = [*self.update, "--shard", "0/1", "--output", shard]
        self.tree.run(*task)
        before = shard.read_bytes()
        self.tree.write(SOURCES)
        for fault in ("write:error=ENOSPC:when=4", "write:signal=KILL:when=4", "fsync:error=EIO"):
            done, _ = self.traced(task, "-P", shard.with_name(".0.shard.tmp"), "-einject=" + fault)
            self.assertNotEqual(done.returncode, 0)
            self.assertEqual(shard.read_bytes(), before)

    def test_a_shard_that_cannot_be_made_gives_the_true_cause(self):
        shard = self.tree.outside / "0.shard"
        task = [*self.update, "--shard", "0/1", "--output", shard]
        draft = shard.with_name(".0.shard.tmp")
        done, _ = self.traced(task, "-P", draft, "-einject=openat:error=EACCES")
        self.assertIn(f"cannot write {shard}: Permission denied", done.stderr)

    def test_a_removed_file_leaves_no_trace(self):
        names = (f"secret{number}.txt" for number in range(500))
        self.tree.write({f"gone/{name}": name for name in names})
        self.tree.run(*self.update)
        self.assertIn(b"gone/secret", (self.folder / "index.db").read_bytes())
        shutil.rmtree(self.tree.root / "gone")
        self.tree.run(*self.update)
        self.assertNotIn(b"gone/secret", (self.folder / "index.db").read_bytes())

    def test_guessed_flags_do_not_replace_a_database(self):
        (self.tree.root / "compile_commands.json").unlink()
        self.assertIn("the index was made from one", self.tree.run(*self.update, expect=2).stderr)
        self.assertEqual(self.dump(), self.old)
        (self.folder / "index.db").unlink()
        for _ in range(2):
            self.assertIn("flags were guessed", self.tree.run(*self.update).stderr)

    def test_a_read_only_folder(self):
        self.folder.chmod(0o555)
        self.addCleanup(self.folder.chmod, 0o755)
        done = self.tree.run(*self.update, expect=2, under=UNPRIVILEGED)
        self.assertIn(f"cannot write in {self.folder}: Permission denied", done.stderr)
        self.assertEqual(self.tree.run("dump", under=UNPRIVILEGED).stdout, self.old)
        self.tree.run("check", under=UNPRIVILEGED)

    def test_readers_see_the_old_index_or_the_new(self):
        self.tree.run(*self.update)
        new = self.dump()

        def flip():
            for files in (SOURCES, EDIT, {}) * 2:
                self.tree.write(files)
                self.tree.run(*self.update)

        writer = threading.Thread(target=flip)
        writer.start()
        seen = set()
        try:
            while writer.is_alive():
                seen.add(self.dump())
        finally:
            writer.join()
        self.assertEqual(seen, {self.old, new})


class Reads(IndexTest):
    """A text file is read twice: for its hash, and for the index."""

    def spoil_read(self, name, fault):
        command = ["index", "--root", ".", "-j1"]
        _, trace = self.traced(command, "-P", self.tree.root / name, "-einject=" + fault, expect=0)
        self.assertIn("INJECTED", trace)

    def test_one_that_fails_is_tried_again(self):
        self.tree.write({"README": "hello\n"})
        self.spoil_read("README", "openat:error=EIO:when=2")
        self.assertEqual(self.tree.places("search", "hello"), ["README:1"])

    def test_other_text_lasts_only_until_the_next_run(self):
        self.tree.write({"README": "hello\n"})
        self.spoil_read("README", "read:retval=0:when=3")
        self.assertEqual(self.tree.places("search", "hello"), [])
        self.tree.index()
        self.assertEqual(self.tree.places("search", "hello"), ["README:1"])

    def test_so_does_the_loss_of_a_description(self):
        self.tree.write({"a.td": "class Shape;\n"})
        self.spoil_read("a.td", "openat:error=EIO:when=2..3")
        self.tree.index()
        self.assertEqual(self.tree.places("def", "Shape"), ["a.td:1"])

    def test_one_that_becomes_a_link_is_left_out(self):
        self.tree.write({"README": "hello\n", "../private": "swordfish\n"})
        self.meddle("hang", "b.c")
        run = self.start("index", "--root", ".")
        hanging = self.tree.outside / "hanging"
        wait_until(hanging.exists)
        (self.tree.root / "README").unlink()
        (self.tree.root / "README").symlink_to("../private")
        hanging.unlink()
        self.assertEqual(run.wait(), 0)
        self.assertEqual(self.tree.places("search", "swordfish"), [])


class ShippedFolders(IndexTest):
    """A checkout may come with a .refscope of its author's making."""

    def setUp(self):
        super().setUp()
        self.folder = self.tree.root / ".refscope"
        self.elsewhere = self.tree.outside / "elsewhere"
        self.elsewhere.mkdir()
        self.precious = self.elsewhere / "precious"
        self.precious.write_bytes(b"")

    def ship_link(self, name, target):
        link = self.tree.root / name
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(target)
        return link

    def check_that_nothing_changed_elsewhere(self):
        self.assertEqual(os.listdir(self.elsewhere), ["precious"])
        self.assertEqual(self.precious.read_bytes(), b"")

    def test_a_linked_folder_is_refused(self):
        for name in (".refscope", ".refscope/cache", ".refscope/cache/preludes"):
            link = self.ship_link(name, self.elsewhere)
            said = self.tree.run("index", "--root", ".", expect=2).stderr
            self.assertIn(f"{link} is a link", said)
            self.check_that_nothing_changed_elsewhere()
            link.unlink()

    def test_so_is_one_that_is_named(self):
        self.ship_link(".refscope", self.elsewhere)
        said = self.tree.run("index", "--index", ".refscope/", expect=2).stderr
        self.assertIn(".refscope is a link", said)
        self.check_that_nothing_changed_elsewhere()

    def test_no_link_leads_a_reader_to_another_index(self):
        self.tree.index("--index", self.elsewhere)
        for name, target in (".refscope", "."), (".refscope/index.db", "index.db"):
            link = self.ship_link(name, self.elsewhere / target)
            for options in [], ["--index", ".refscope/"]:
                said = self.tree.run("status", *options, expect=2).stderr
                self.assertIn(f"{name} is a link", said)
            link.unlink()
        self.tree.run("status", "--index", self.ship_link("current", self.elsewhere))

    def test_an_index_that_was_put_there_is_not_built_on(self):
        index = self.folder / "index.db"
        self.tree.index()
        self.tree.index()
        before = index.stat()
        self.tree.index()
        self.assertEqual(index.stat().st_ctime_ns, before.st_ctime_ns)
        copy = shutil.copy2(index, self.tree.outside / "copy").replace(index).stat()
        self.tree.index()
        self.assertNotEqual(index.stat().st_ino, copy.st_ino)

    def test_a_cache_with_other_tables_is_made_anew(self):
        (self.folder / "cache").mkdir(parents=True)
        with closing(sqlite3.connect(self.folder / "cache/facts.db")) as cache:
            cache.execute("CREATE TABLE manifest (key INTEGER PRIMARY KEY, bytes BLOB CHECK (0))")
        self.assertIn("made anew", self.tree.index().stderr)
        self.assertEqual(self.tree.ask("check")["cache"], "sound")

    def test_a_linked_file_is_replaced(self):
        for target in (self.precious, self.elsewhere / "new"):
            for name in (".gitignore", "index.db", "cache/facts.db", "cache/facts.db-journal"):
                self.ship_link(f".refscope/{name}", target)
            self.tree.index()
            self.check_that_nothing_changed_elsewhere()
            shutil.rmtree(self.folder)

    def test_a_fifo_is_replaced(self):
        (self.folder / "cache").mkdir(parents=True)
        for name in ("index.db", "cache/facts.db", "cache/facts.db-journal"):
            os.mkfifo(self.folder / name)
        self.assertIn("not a regular file", self.tree.run("status", expect=2).stderr)
        self.tree.index()
        self.tree.run("check")

    def test_a_journal_that_names_another_file_is_not_rolled_back(self):
        self.tree.index()
        mark = bytes.fromhex("d9d505f920a163d7")
        pages = (self.folder / "cache/facts.db").stat().st_size // 4096
        header = (mark + struct.pack(">5I", 0, 0, pages, 512, 4096)).ljust(512, b"\0")
        name = bytes(self.precious)
        end = struct.pack(">I", 262145) + name + struct.pack(">2I", len(name), sum(name)) + mark
        (self.folder / "cache/facts.db-journal").write_bytes(header + end)
        self.tree.index()
        self.check_that_nothing_changed_elsewhere()


if __name__ == "__main__":
    unittest.main()
