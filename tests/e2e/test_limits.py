"""Past each limit of docs/limits.md comes a refusal that names it, under caps on memory and time.

The caps are the kernel's. They are far above what a refusal needs, and below what reading on would.
"""

from __future__ import annotations

import json
import os
import resource
import subprocess

from support import HANG_SECONDS, REFSCOPE, ProjectTest, environment

MIB = 1 << 20
FILE_LIMIT = 1 << 30
SOURCE = "int value;\nint get(void) { return value; }\n"
CPU_SECONDS = 30
# AddressSanitizer reserves terabytes at its start, so there it has to watch the memory itself.
IS_SANITIZED = b"__asan_init" in REFSCOPE.read_bytes()
MEMORY = 900 * MIB


def set_caps():
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    if not IS_SANITIZED:
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))


class Capped(ProjectTest):
    def setUp(self):
        self.tree = self.project({"a.c": SOURCE})

    def capped(self, *arguments: str, expect: int = 0) -> subprocess.CompletedProcess[str]:
        variables = environment()
        watch = f":hard_rss_limit_mb={MEMORY // MIB}"
        variables["ASAN_OPTIONS"] = variables.get("ASAN_OPTIONS", "") + watch
        done = subprocess.run(
            [REFSCOPE, *arguments],
            cwd=self.tree.root,
            env=variables,
            preexec_fn=set_caps,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=HANG_SECONDS,
            check=False,
        )
        self.assertEqual(done.returncode, expect, done.stderr)
        return done

    def index(self, expect: int = 0) -> str:
        return self.capped("index", "--root", ".", "-j", "1", expect=expect).stderr

    def make_sparse(self, name: str, size: int):
        with (self.tree.root / name).open("a") as file:
            file.truncate(size)


class Files(Capped):
    def test_an_oversized_text_file_is_named_and_left_out(self):
        self.make_sparse("huge.log", FILE_LIMIT + 1)
        self.assertIn(f"huge.log was left out: it is over the limit of {FILE_LIMIT}", self.index())

    def test_an_oversized_source_fails_alone(self):
        self.make_sparse("huge.c", FILE_LIMIT + 1)
        self.tree.write_database()
        self.assertRegex(self.index(), f"failed: huge.c: .*over the limit of {FILE_LIMIT}")
        self.assertEqual(self.tree.places("refs", "value"), ["a.c:2"])

    def test_an_oversized_header_is_an_error_of_its_unit_until_it_shrinks(self):
        self.tree.write({"a.c": SOURCE + '#include "huge.h"\n', "huge.h": "int small;\n"})
        self.make_sparse("huge.h", FILE_LIMIT + 1)
        self.index()
        (unit,) = self.tree.ask("status")["with_errors"]
        self.assertRegex(unit["reason"], f"huge.h.*over the limit of {FILE_LIMIT}")
        self.assertEqual(self.tree.places("refs", "value"), ["a.c:2"])
        os.truncate(self.tree.root / "huge.h", len("int small;\n"))
        self.index()
        self.assertEqual(self.tree.ask("status")["with_errors"], [])


class Database(Capped):
    def write_entry(self, command: str = "cc", more: str = "", directory: str = "."):
        entry = json.dumps({"directory": directory, "file": "a.c", "command": command})
        self.tree.write({"compile_commands.json": f"[\n{entry[:-1]}{more}}}]"})

    def check_refused(self, cause: str):
        self.assertRegex(
            self.index(expect=2), f"compile_commands.json: line 2, column 1: .*{cause}"
        )

    def test_size(self):
        self.make_sparse("compile_commands.json", (16 << 30) + 1)
        self.assertIn(f"json: it is over the limit of {16 << 30} bytes", self.index(expect=2))

    def test_the_size_of_an_entry(self):
        self.write_entry("cc" + " -g" * (8 * MIB // 3 - 30))
        self.index()
        self.write_entry("cc" + " -g" * (8 * MIB // 3))
        self.check_refused(f"over the limit of {8 * MIB} bytes")

    def test_deep_json(self):
        self.write_entry(more=', "x": ' + "[" * 31 + "]" * 31)
        self.index()
        self.write_entry(more=', "x": ' + "[" * MIB + "]" * MIB)
        self.check_refused("over the limit of 32 levels")

    def test_wide_json(self):
        self.write_entry(more=', "x": [' + "{}," * (2 * MIB) + "0]")
        self.check_refused("over the limit of 65536 opening brackets")

    def test_kept_flags(self):
        self.write_entry("cc" + "".join(f" -include h{number}" for number in range(400000)))
        self.check_refused("a.c is over the limit of 20000 ")

    def test_a_refused_flag_among_many_folders_is_found_without_trying_each(self):
        self.write_entry("cc -march=none" + "".join(f" -isystem s{n}" for n in range(3000)))
        self.assertIn("libclang refuses -march=none", self.index())

    def test_many_build_folders_of_one_name(self):
        source = str(self.tree.root / "a.c")
        entries = [
            {"directory": f"{self.tree.outside}/{number}/build", "file": source, "command": "cc"}
            for number in range(10000)
        ]
        self.tree.write({"compile_commands.json": json.dumps(entries)})
        self.index()
        self.assertEqual(self.tree.places("refs", "value"), ["a.c:2"])

    def test_long_paths(self):
        deep = "a/" * MIB
        for command, directory in (
            (f"cc -I{deep}", "."),
            ("cd a && " * 500000 + "cc", "."),
            ("cc", deep),
        ):
            self.write_entry(command, directory=directory)
            self.check_refused("over the limit of 4095 bytes")

    def test_the_depth_of_response_files(self):
        self.tree.write({f"{level}": f"@{level + 1}" for level in range(16)} | {"16": "-DDEEP"})
        self.write_entry("cc @1")
        self.index()
        self.write_entry("cc @0")
        self.check_refused("nest more than 16 deep at .*/16")
        self.tree.write({"0": "@0"})
        self.check_refused("nest more than 16 deep at .*/0")

    def test_response_files_that_fan_out(self):
        self.tree.write({f"{level}": f"@{level + 1} " * 10 for level in range(12)} | {"12": ""})
        self.write_entry("cc @0")
        self.check_refused("limit of 1024 files")

    def test_the_size_of_response_files(self):
        self.tree.write({"some": "-g " * MIB})
        self.write_entry("cc" + " @some" * 1000)
        self.check_refused(f"limit of {8 * MIB} bytes at .*/some")
        self.make_sparse("some", FILE_LIMIT)
        self.check_refused(f"some: it is over the limit of {8 * MIB} bytes")


class Code(Capped):
    def test_brackets_past_the_limit_are_an_error_of_their_unit(self):
        self.tree.write({"a.c": f"{SOURCE}int deep = {'(' * 2000}1{')' * 2000};\n"})
        self.assertIn("0 with errors, 0 failed", self.index())
        self.tree.write({"a.c": f"{SOURCE}int deep = {'(' * 100000}1{')' * 100000};\n"})
        self.assertRegex(self.index(), "a.c:3:.*nesting level exceeded maximum of 2048")
        self.assertEqual(self.tree.places("refs", "value"), ["a.c:2"])

    def test_many_roots_that_include_one_large_description(self):
        self.tree.write({"all.td": "".join(f"def R{number};\n" for number in range(50000))})
        self.tree.write({f"{number}.td": 'include "all.td"\n' for number in range(5000)})
        said = self.capped("index", "--root", ".", "--timeout", "8").stderr
        self.assertIn("longer than --timeout allows", said)
        self.assertEqual(self.tree.places("def", "R7"), ["all.td:8"])

    def test_a_file_that_includes_itself(self):
        self.tree.write({"a.c": SOURCE + '#include "a.h"\n', "a.h": '#include "a.h"\n'})
        self.assertRegex(self.index(), "a.h:1:.*nested too deeply")

    def test_an_expression_of_twenty_thousand_terms(self):
        self.tree.write({"a.c": "int v;\nint f(void) { return 0" + "\n+ v" * 20000 + "; }\n"})
        self.index()
        self.assertEqual(self.capped("refs", "v").stdout.count("\n"), 20000)


class LongLine(Capped):
    CELL = "&value /*é*/, "

    def setUp(self):
        super().setUp()
        self.line = f"int *cells[] = {{ {self.CELL * 20000}}};"
        self.tree.write({"a.c": f"int value;\n{self.line}\n"})
        self.index()

    def test_each_of_many_results_has_only_its_surroundings(self):
        results = json.loads(self.capped("refs", "value", "--json").stdout)["results"]
        self.assertEqual(len(results), 20000)
        line = self.line.encode()
        for result in results:
            text, start = result["text"].encode(), result["text_column"] - 1
            self.assertEqual(text, line[start : start + len(text)])
            self.assertLess(len(text), 200)
            self.assertEqual(text[result["column"] - 1 - start :][:5], b"value")
        printed = self.capped("refs", "value").stdout.splitlines()
        self.assertEqual(printed[0], f"a.c:2:19: {results[0]['text']}...")
        self.assertEqual(printed[-1], f"a.c:2:{results[-1]['column']}: ...{results[-1]['text']}")

    def test_a_lone_result_has_the_whole_line(self):
        (result,) = self.tree.ask("def", "cells")["results"]
        self.assertEqual(result["text"], self.line)
        self.assertNotIn("text_column", result)

    def test_a_word_that_names_nothing_is_not_looked_up_each_time_it_stands(self):
        self.tree.write({"a.c": f"int value;\n/* {'cells ' * 2000000}*/ {self.line}\n"})
        self.index()
        self.assertIn("a.c:2:12000012:", self.capped("def", "a.c:2:cells").stdout[:100])

    def test_an_export_does_not_read_the_line_anew_for_each_symbol(self):
        fields = "".join(f"int field{number};" for number in range(30000))
        self.tree.write({"a.c": f"struct Wide {{ {fields} }};\n"})
        self.index()
        self.capped("export", "scip", "out.scip")
        self.assertIn(b"Wide", (self.tree.root / "out.scip").read_bytes())


class Questions(Capped):
    def test_long_questions(self):
        self.tree.write({"a.c": "int rows[] = {1, 2};\n"})
        self.index()
        long = "a::" * 40000
        for arguments, limit in [
            (["search", long], "1000"),
            (["search", "--regex", "(" * 100000], "1000"),
            (["refs", long], "8192"),
            (["table", long], "8192"),
            (["unused", "a/" * 60000], "4095 bytes"),
            (["table", "rows", "--where", f"index={long}"], "8192 bytes"),
            (["table", "rows", *["--where=index=0"] * 101], "limit of 100"),
        ]:
            with self.subTest(arguments[0]):
                self.assertIn(limit, self.capped(*arguments, expect=2).stderr[-300:])
