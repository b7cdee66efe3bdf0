"""Whatever befalls a write, the last index stays whole. strace makes the system calls fail."""

import itertools
import os
import re
import shutil
import struct
import threading
import unittest
from collections import Counter

from indexing import SOURCES, IndexTest

WRITES = "write,pwrite64,copy_file_range,ftruncate,fsync,fdatasync,rename,renameat,renameat2"
EDIT = {"b.c": SOURCES["b.c"] + "int more(void) { return base(); }\n"}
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
        self.tree.write(EDIT)
        self.update = ["index", "--root", ".", "--share", "never", "-j1"]

    def dump(self):
        return self.tree.run("dump").stdout

    def restore(self):
        shutil.rmtree(self.folder)
        shutil.copytree(self.kept, self.folder)

    def trace(self, *options, expect=None):
        trace = self.tree.outside / "trace"
        # The leak checker cannot work in a process that is being traced.
        asan = f"ASAN_OPTIONS={os.environ.get('ASAN_OPTIONS', '')}:detect_leaks=0"
        strace = ["strace", "-y", "-o", trace, "-E", asan, "-e", f"trace={WRITES}", *options]
        return self.tree.run(*self.update, expect=expect, under=strace), trace.read_text()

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
                self.assertEqual(set(os.listdir(self.folder)), {".gitignore", "cache", "index.db"})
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
