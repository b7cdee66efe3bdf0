"""Workers that crash, hang, spin or eat memory, and a driver that is interrupted."""

import os
import signal
import time
import unittest
from pathlib import Path

from indexing import IndexTest, guarded
from support import wait_until


def doubling(seed):
    """Macros of which the last, M60, expands to 2 to the 60th copies of `seed`."""
    return f"#define M0 {seed}\n" + "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(60))


def descendants(pid):
    try:
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except OSError:
        return []
    return [found for child in map(int, children) for found in [child, *descendants(child)]]


def state_of(pid):
    """The fields of /proc/PID/stat after the name, or None once the process is dead."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return None
    return None if fields[0] in "ZX" else fields


def has_spun(pid):
    fields = state_of(pid)
    return fields and int(fields[11]) > os.sysconf("SC_CLK_TCK")


class LostWorkers(IndexTest):
    def check_that_only_b_fails(self, reason, *options):
        said = self.tree.index("--share", "never", "-j1", *options).stderr
        self.assertRegex(said, f"failed: b.c: .*{reason}")
        (failed,) = self.tree.ask("status")["failed"]
        self.assertEqual(failed["path"], "b.c")
        self.assertIn(reason, failed["reason"])
        self.assertEqual(self.tree.places("refs", "extra"), ["c.c:3", "d.c:3"])
        self.assertFalse(self.tree.ask("def", "base")["symbols"][0]["unreferenced"])

    def test_a_crash_costs_one_unit(self):
        self.meddle("crash", "b.c")
        self.check_that_only_b_fails("crashed")

    def test_a_hang_costs_one_unit(self):
        self.meddle("hang", "b.c")
        self.check_that_only_b_fails("--timeout", "--timeout", "4")

    def test_a_spin_costs_one_unit(self):
        self.tree.write({"b.c": doubling("") + "int b = base(M60);\n"})
        self.check_that_only_b_fails("--timeout", "--timeout", "4")

    def test_a_flood_of_memory_costs_one_unit(self):
        self.tree.write({"b.c": doubling("1,") + "int b[] = {base(), M60};\n"})
        self.check_that_only_b_fails("more than 400 MB; --memory", "--memory", "400")

    def test_a_kill_by_the_system_costs_one_unit(self):
        self.meddle("kill", "b.c")
        self.check_that_only_b_fails("perhaps for lack of memory")

    def test_the_cause_is_known_where_the_parent_ignores_its_children(self):
        self.meddle("crash", "b.c")
        done = self.tree.run("index", "--root", ".", under=["env", "--ignore-signal=CHLD"])
        self.assertIn("Segmentation fault", done.stderr)

    def test_a_worker_that_cannot_start_is_an_error(self):
        self.tree.variables = {"REFSCOPE_WORKER": str(self.tree.outside / "no-worker")}
        self.assertIn("cannot start", self.tree.run("index", "--root", ".", expect=2).stderr)


class StoppedDrivers(IndexTest):
    def kill_and_see_all_end(self, driver):
        family = descendants(driver.pid)
        driver.kill()
        wait_until(lambda: not any(map(state_of, family)))

    def start_until_b_hangs(self, *options):
        """The smallest unit is parsed last."""
        self.tree.write({"b.c": "int b;\n"})
        self.meddle("hang", "b.c")
        driver = self.start("index", "--root", ".", "--share", "never", "-j1", *options)
        wait_until((self.tree.outside / "hanging").exists)
        return driver

    def test_neither_a_worker_nor_its_copy_outlives_the_driver(self):
        units = {f"{name}.cpp": '#include "box.h"\n' for name in "ef"}
        units["g.cpp"] = '#include "box.h"\n' + doubling("") + "M60\n"
        tree = self.project({"box.h": guarded("BOX_H", "template <class> struct Box;"), **units})
        driver = self.start("index", "--root", ".", "--share", "always", "-j1", project=tree)
        # Only libclang 19 has warm starts, where a copy of the worker parses.
        first = 1 if "libclang 19." in tree.run("--version").stdout else 0
        wait_until(lambda: any(map(has_spun, descendants(driver.pid)[first:])))
        for pid in descendants(driver.pid):
            self.assertEqual(Path(f"/proc/{pid}/oom_score_adj").read_text(), "1000\n")
        self.kill_and_see_all_end(driver)

    def test_tablegen_does_not_outlive_the_driver(self):
        started = self.tree.outside / "started"
        program = self.tree.outside / "tblgen"
        program.write_text(f"#!/bin/sh\n: >{started}\nexec sleep 250\n")
        program.chmod(0o755)
        self.tree.write(
            {
                "a.c": '#include "X.inc"\n',
                "X.inc": "/*===- TableGen'erated file -===*/\nint x;\n",
                "X.td": "def X;\n",
                "build.ninja": "build X.inc: CUSTOM_COMMAND\n"
                f"  COMMAND = cd {self.tree.root} && llvm-tblgen -gen-x X.td -o X.inc\n",
            }
        )
        driver = self.start("index", "--root", ".", "--tablegen", program)
        wait_until(lambda: started.exists() or driver.poll() is not None)
        self.assertIsNone(driver.poll())
        self.kill_and_see_all_end(driver)

    def test_the_run_after_an_interrupt_resumes(self):
        driver = self.start_until_b_hangs()
        worker = descendants(driver.pid)[0]
        driver.send_signal(signal.SIGINT)
        self.assertEqual(driver.wait(), -signal.SIGINT)
        wait_until(lambda: not state_of(worker))
        self.tree.variables = {}
        self.tree.index("--share", "never")
        self.assertEqual(self.tree.ask("status")["parsed"], 1)
        self.assertEqual(self.tree.places("refs", "extra"), ["c.c:3", "d.c:3"])

    def test_time_in_which_the_run_was_stopped_does_not_count(self):
        driver = self.start_until_b_hangs("--timeout", "5")
        driver.send_signal(signal.SIGSTOP)
        time.sleep(5.5)
        driver.send_signal(signal.SIGCONT)
        time.sleep(0.3)
        (self.tree.outside / "hanging").unlink()
        self.assertEqual(driver.wait(), 0)
        self.assertEqual(self.tree.ask("status")["failed"], [])

    def test_a_second_run_waits_no_longer_than_its_timeout(self):
        self.start_until_b_hangs()
        said = self.tree.run("index", "--root", ".", "--timeout", "1", expect=2).stderr
        self.assertIn(".refscope is still in use after 1 second;", said)

    def test_a_second_run_waits_for_the_first(self):
        self.tree.index("--share", "never")
        first = self.start_until_b_hangs()
        self.tree.variables = {}
        second = self.start("index", "--root", ".", "--share", "never")
        self.assertIn("Waiting for another refscope", second.stderr.readline())
        self.assertEqual(self.tree.places("def", "b"), ["b.c:2"])
        self.assertEqual(self.tree.ask("check")["cache"], "in use")
        first.kill()
        self.assertEqual(second.wait(), 0)
        self.assertEqual(self.tree.places("def", "b"), ["b.c:1"])


if __name__ == "__main__":
    unittest.main()
