"""`index --shard` and `link`."""

import re
import shutil
import subprocess
import unittest

from support import REFSCOPE, REPOSITORY, ProjectTest, environment


def two_families():
    """Twelve units, of which every other one reads the same large header."""
    files = {"notes.txt": "Only text.\n"}
    for family in ("even", "odd"):
        members = "".join(f"int {family}_{number}(int);\n" for number in range(20000))
        files[f"{family}.h"] = f"#pragma once\nint both(void);\n{members}"
    for number in range(12):
        family = "odd" if number % 2 else "even"
        files[f"u{number:02}.c"] = (
            f'#include "{family}.h"\nint u{number}(void) {{ return both(); }}\n'
        )
    return files


SMALL = {
    "common.h": "#pragma once\nint both(void);\n",
    "notes.txt": "Only text.\n",
    **{f"u{n}.c": f'#include "common.h"\nint u{n}(void) {{ return both(); }}\n' for n in range(4)},
}


class Shards(ProjectTest):
    def shard(self, project, number, count, *options):
        path = project.outside / f"part-{number}-of-{count}"
        project.index("--shard", f"{number}/{count}", "--output", path, *options)
        return path

    def refusal(self, project, *shards):
        said = project.run("link", *shards, expect=2).stderr
        self.assertFalse((project.root / ".refscope/index.db").exists())
        return said

    def test_the_parallel_line_of_the_manual(self):
        project = self.project(SMALL)
        manual = (REPOSITORY / "docs/clusters.md").read_text()
        line = re.search(r"^ {4}(parallel .*refscope link .*?)\n\n", manual, re.M | re.S)[1]
        variables = environment()
        variables["PATH"] = f"{REFSCOPE.parent}:{variables['PATH']}"
        variables["HOME"] = str(project.outside)
        subprocess.run(
            ["bash", "-c", line], cwd=project.root, env=variables, check=True, capture_output=True
        )
        shutil.rmtree(project.root / "shards")
        project.index("--index", project.outside / "single")
        single = project.run("dump", "--index", project.outside / "single").stdout
        self.assertEqual(project.run("dump").stdout, single)
        self.assertEqual(project.ask("status")["units"], 4)

    def test_link_needs_only_the_shards(self):
        project = self.project(SMALL)
        shards = [self.shard(project, number, 11) for number in range(11)]
        shutil.rmtree(project.root)
        project.run("link", *reversed(shards), folder=project.outside)
        found = project.run("refs", "both", folder=project.outside).stdout
        self.assertEqual(len(found.splitlines()), 4)
        self.assertIn("int u3(void) { return both(); }", found)

    def test_shards_are_even_and_keep_a_prelude_together(self):
        project = self.project(two_families())
        for number in range(2):
            output = project.outside / "shard"
            said = project.index("--shard", f"{number}/2", "--output", output, "--profile").stderr
            self.assertIn("6 parsed, 6 of them on a prelude", said)
            self.assertEqual(len(re.findall(r"^Prelude .* 6 units$", said, re.M)), 1)
            self.assertIn("Prelude 1: 1 file,", said)

    def test_a_missing_or_repeated_shard_is_named(self):
        project = self.project(SMALL)
        first, second, third = (self.shard(project, number, 3) for number in range(3))
        self.assertIn("shard 1/3 is missing", self.refusal(project, first, third))
        self.assertIn("lost is missing", self.refusal(project, first, "lost", third))
        copy = shutil.copy(second, project.outside / "copy")
        said = self.refusal(project, first, second, third, copy)
        self.assertIn(f"shard 1/3 is repeated: it is both {second} and {copy}", said)

    def test_a_damaged_shard_is_named(self):
        project = self.project(SMALL)
        first, second = (self.shard(project, number, 2) for number in range(2))
        whole = second.read_bytes()
        flipped = [
            whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]
            for at in [*range(0, len(whole), 37), len(whole) - 9, len(whole) - 1]
        ]
        for content in [b"", whole[:20], whole[:-1], whole + b"\0", *flipped]:
            second.write_bytes(content)
            self.assertIn(str(second), self.refusal(project, first, second))

    def test_a_mismatched_shard_is_named(self):
        project = self.project(SMALL)
        first = self.shard(project, 0, 2)
        other = self.shard(project, 1, 3)
        self.assertIn(f"{other} do not match", self.refusal(project, first, other))
        other = self.shard(project, 1, 2, "--compiled-only")
        self.assertIn("other compile commands or options", self.refusal(project, first, other))
        project.write_database("-Iother")
        other = self.shard(project, 1, 2)
        self.assertIn("other compile commands or options", self.refusal(project, first, other))
        project.write_database()
        project.write({"common.h": SMALL["common.h"] + "\n"})
        other = self.shard(project, 1, 2)
        self.assertIn("different texts of common.h", self.refusal(project, first, other))

    def test_bad_shard_options(self):
        project = self.project(SMALL)
        for text in ("2/2", "1", "a/2", "-1/2", "0/0", "0/2x"):
            said = project.run("index", f"--shard={text}", "--output", "x", expect=2).stderr
            self.assertIn("K from 0 to N-1", said)
        self.assertIn("go together", project.run("index", "--shard", "0/2", expect=2).stderr)


if __name__ == "__main__":
    unittest.main()
