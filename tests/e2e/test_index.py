"""`refscope index`: what it says, what it survives, and what it parses again."""

import contextlib
import os
import pty
import shutil
import subprocess
import unittest
from pathlib import Path

from indexing import SOURCES, WORKER, IndexTest, guarded
from support import REFSCOPE, ProjectTest, environment


class Reporting(IndexTest):
    def test_the_summary_counts_units_and_names_the_index(self):
        said = self.tree.index("--share", "always").stderr
        self.assertRegex(said, r"Indexed 4 of 4 units in .*: 4 parsed, 4 of them on a prelude")
        self.assertIn(f"{self.tree.root}/.refscope/index.db holds", said)
        self.assertNotIn("\r", said)

    def test_a_terminal_gets_a_bar(self):
        self.meddle("hang", "b.c")
        controller, terminal = pty.openpty()
        self.addCleanup(os.close, controller)
        command = [REFSCOPE, "index", "--root", ".", "--timeout", "3", "--share", "never", "-j2"]
        variables = environment() | self.tree.variables | {"TERM": "xterm"}
        shown = b""
        with subprocess.Popen(command, cwd=self.tree.root, env=variables, stderr=terminal):
            os.close(terminal)
            with contextlib.suppress(OSError):
                while piece := os.read(controller, 4096):
                    shown += piece
        self.assertRegex(shown.decode(), r"\r\[=+ *\] Parsing: \d/4 units, about .* left")

    def test_preludes_are_counted_while_units_wait_for_them(self):
        self.meddle("dawdle", "b.c")
        said = self.tree.index("--share", "always").stderr
        self.assertRegex(said, r"Parsing: 0/4 units, 0/\d preludes, ")

    def test_a_unit_with_errors_is_named_and_still_indexed(self):
        self.tree.write({"b.c": '#include "base.h"\nint b(void) { return base() + lost; }\n'})
        said = self.tree.index("--share", "always").stderr
        reason = "b.c:2:31: use of undeclared identifier 'lost'"
        self.assertIn(f"indexed with errors: {reason}", said)
        self.assertEqual(
            self.tree.ask("status")["with_errors"], [{"path": "b.c", "reason": reason}]
        )
        self.assertEqual(self.tree.places("def", "b"), ["b.c:2"])

    def test_a_missing_source_fails_alone(self):
        (self.tree.root / "b.c").unlink()
        self.assertRegex(self.tree.index().stderr, "failed: b.c: .*No such file")
        self.assertEqual(self.tree.places("refs", "extra"), ["c.c:3", "d.c:3"])

    def test_a_flag_that_libclang_refuses_is_left_out(self):
        self.tree.write_database("-Iinc", "-march=no-such-processor")
        self.assertIn("libclang refuses -march=no-such-processor", self.tree.index().stderr)
        self.assertEqual(self.tree.places("refs", "base"), ["b.c:2"])

    def test_a_bad_database_leaves_the_old_index(self):
        self.tree.index()
        index = self.tree.root / ".refscope/index.db"
        before = index.read_bytes()
        whole = (self.tree.root / "compile_commands.json").read_text()
        for content in ("", "[]", whole[: len(whole) // 2]):
            self.tree.write({"compile_commands.json": content})
            said = self.tree.run("index", "--root", ".", expect=2).stderr
            self.assertIn("compile_commands.json", said)
        self.assertIn("lost.json", self.tree.run("index", "lost.json", expect=2).stderr)
        self.assertEqual(index.read_bytes(), before)

    def test_the_profile_says_why_a_unit_was_not_shared(self):
        self.tree.write({"b.c": '#include "base.h"\nstatic int extra = 1;\n'})
        said = self.tree.index("--share", "always", "--profile").stderr
        self.assertRegex(said, r": b\.c:2:12: redefinition of 'extra'")
        self.assertRegex(said, r"linking +\d")
        self.assertEqual(self.tree.ask("status")["with_errors"], [])


class Flags(IndexTest):
    def test_no_flag_writes_a_file_or_runs_a_program(self):
        outside = self.tree.outside
        tool = outside / "tool"
        tool.write_text(f"#!/bin/sh\ntouch {outside}/ran\n")
        tool.chmod(0o755)
        (outside / "more.cfg").write_text("-Dbase=injected\n")
        self.tree.write_database(
            "-Iinc",
            *("-MD", "-MF", f"{outside}/a.d", f"-Wp,-MMD,{outside}/b.d", "-MJ", f"{outside}/c"),
            *("-fmodules", f"-fmodules-cache-path={outside}/modules", "-save-temps"),
            *("-Xclang", "-header-include-file", "-Xclang", f"{outside}/headers"),
            *("--offload-arch=native", f"--nvptx-arch-tool={tool}", f"--config={outside}/more.cfg"),
            *("-mfpmath=387", f"-fprofile-use={outside}/missing.profdata"),
        )
        before = set(outside.rglob("*"))
        self.tree.index("--share", "always")
        made = {path for path in outside.rglob("*") if ".refscope" not in path.parts} - before
        self.assertEqual(made, set())
        self.assertEqual(self.tree.places("refs", "base"), ["b.c:2"])


class WarmStarts(ProjectTest):
    def setUp(self):
        units = {
            f"{name}.cpp": f'#include "box.h"\nint {name} = Box<int *>::get();\n' for name in "abcd"
        }
        box = """template <class T> struct Box;
template <class T> struct Box<T *> { static int get() { return 1; } };"""
        self.tree = self.project({"box.h": guarded("BOX_H", box), **units})

    def index(self):
        self.tree.write_database()
        self.tree.index("--share", "always", "-j1")
        return self.tree.ask("status")

    def test_a_crash_in_a_copy_costs_one_unit(self):
        self.tree.write({"b.cpp": '#include "box.h"\n#pragma clang __debug crash\n'})
        status = self.index()
        (failed,) = status["failed"]
        self.assertEqual(failed["path"], "b.cpp")
        self.assertIn("crashed", failed["reason"])
        self.assertEqual(self.tree.places("refs", "get"), ["a.cpp:2", "c.cpp:2", "d.cpp:2"])

    def test_a_name_that_no_include_can_spell_is_parsed_all_the_same(self):
        self.tree.write({'e"e.cpp': '#include "box.h"\nint e = Box<int *>::get();\n'})
        self.assertEqual(self.index()["shared"], 5)
        self.assertIn('e"e.cpp:2', self.tree.places("refs", "get"))

    def test_nothing_of_the_stub_gets_into_the_index(self):
        self.assertEqual(self.index()["shared"], 4)
        self.assertNotRegex(self.tree.run("dump", "--all").stdout, "refscope|/proc")


class HarmlessUsings(ProjectTest):
    def check_that_all_share(self, using, call):
        spaces = """namespace a { struct S; void f(S *, long); namespace b {} }
namespace c { void f(a::S *, int); }"""
        units = {
            f"{name}.cpp": '#include "f.h"\n#include "open.h"\n#include "call.h"\n'
            for name in "abc"
        }
        tree = self.project(
            {
                "f.h": guarded("F_H", spaces),
                "open.h": guarded("OPEN_H", f"using namespace {using};"),
                "call.h": guarded("CALL_H", f"inline void g(a::S *s) {{ {call}(s, 1); }}"),
                "d.cpp": '#include "f.h"\n#include "call.h"\n',
                **units,
            }
        )
        self.assertNotIn("other overloads", tree.index("--share", "always", "--profile").stderr)
        self.assertEqual(tree.places("def", "call.h:3:f"), ["f.h:3"])

    def test_the_qualifier_of_a_directive_opens_nothing(self):
        self.check_that_all_share("a::b", "f")

    def test_a_qualified_call_ignores_directives(self):
        self.check_that_all_share("c", "a::f")


class Again(IndexTest):
    def setUp(self):
        super().setUp()
        self.assertEqual(self.parsed(), 4)

    def test_nothing_is_parsed_for_the_same_content(self):
        self.tree.write(SOURCES)
        self.assertEqual(self.parsed(), 0)

    def test_an_edited_unit_is_parsed_alone_on_its_old_prelude(self):
        self.tree.write({"b.c": '#include "base.h"\n\nint b(void) { return base(); }\n'})
        self.assertEqual(self.parsed(), 1)
        self.assertEqual(self.tree.ask("status")["shared"], 1)
        self.assertEqual(self.tree.places("refs", "base"), ["b.c:3"])

    def test_an_edit_that_keeps_size_and_time_is_noticed(self):
        source = self.tree.root / "b.c"
        times = source.stat()
        source.write_text(SOURCES["b.c"].replace("int b(", "int x("))
        os.utime(source, ns=(times.st_atime_ns, times.st_mtime_ns))
        self.assertEqual(self.parsed(), 1)
        self.assertEqual(self.tree.places("def", "x"), ["b.c:2"])

    def test_a_header_concerns_only_the_units_that_include_it(self):
        self.tree.write({"inc/extra.h": guarded("EXTRA_H", "\nint extra(void);")})
        self.assertEqual(self.parsed(), 2)
        self.assertEqual(self.tree.places("decls", "extra"), ["inc/extra.h:4"])

    def test_other_flags_are_parsed(self):
        self.tree.write_database("-Ifirst", "-Iinc", "-Dextra=renamed")
        self.assertEqual(self.parsed(), 4)
        self.assertEqual(self.tree.places("def", "renamed"), ["inc/extra.h:3"])

    def test_deleted_units_and_their_headers_vanish(self):
        for name in ("c.c", "d.c", "inc/extra.h"):
            (self.tree.root / name).unlink()
        self.tree.write_database("-Ifirst", "-Iinc")
        self.assertEqual(self.parsed(), 0)
        self.assertNotIn("extra", self.tree.run("dump").stdout)

    def test_a_header_that_shadows_an_old_one_is_noticed(self):
        for folder in ("first/", ""):
            self.tree.write({f"{folder}extra.h": guarded("EXTRA_H", "int extra(void);")})
            self.assertEqual(self.parsed(), 2)
            self.assertEqual(self.tree.places("def", "extra", "--built"), [f"{folder}extra.h:3"])

    def test_a_link_that_leads_elsewhere_is_noticed(self):
        self.tree.write({"other.h": guarded("EXTRA_H", "int extra(void);")})
        link = self.tree.root / "extra.h"
        for target in ("inc/extra.h", "other.h"):
            link.unlink(missing_ok=True)
            link.symlink_to(target)
            self.assertEqual(self.parsed(), 2)
            self.assertEqual(self.tree.places("def", "extra", "--built"), [f"{target}:3"])

    def test_a_linked_folder_under_a_prelude_may_lead_elsewhere(self):
        self.tree.write({"inc/base.h": guarded("BASE_H", "#include <asm/x.h>\nint base(void);")})
        link = self.tree.root / "inc/asm"
        for target in ("v1", "v2"):
            self.tree.write({f"{target}/x.h": guarded("X_H", "int x(void);")})
            os.utime(self.tree.root / target / "x.h", (1, 1))
            link.unlink(missing_ok=True)
            link.symlink_to(f"../{target}")
            self.assertEqual(self.parsed(), 4)
            self.assertEqual(self.tree.places("decls", "x", "--built"), [f"{target}/x.h:3"])
        self.assertEqual(self.parsed(), 0)

    def test_a_header_in_place_of_a_folder_is_noticed(self):
        (self.tree.root / "extra.h").mkdir()
        self.assertEqual(self.parsed(), 0)
        (self.tree.root / "extra.h").rmdir()
        self.tree.write({"extra.h": guarded("EXTRA_H", "int extra(void);")})
        self.assertEqual(self.parsed(), 2)

    def test_a_unit_that_fails_and_comes_back_changed_is_parsed_alone(self):
        (self.tree.root / "b.c").unlink()
        self.assertEqual(self.parsed(), 0)
        self.tree.write({"b.c": SOURCES["b.c"] + "\n"})
        self.assertEqual(self.parsed(), 1)

    def test_a_text_file_that_never_stands_still_stops_nothing(self):
        writer = subprocess.Popen(["sh", "-c", "while :; do echo x; done >log"], cwd=self.tree.root)
        try:
            self.assertEqual(self.parsed(), 0)
        finally:
            writer.kill()
            writer.wait()

    def test_another_compiler_parses_everything(self):
        other = self.tree.outside / "worker"
        shutil.copy(WORKER, other)
        with other.open("ab") as program:
            program.write(b"\0")
        self.tree.variables = {"REFSCOPE_WORKER": str(other)}
        self.assertEqual(self.parsed(), 4)

    def test_an_edit_during_a_run_is_taken_in(self):
        self.tree.write({"b.c": SOURCES["b.c"] + "\n"})
        self.meddle("edit", "b.c", "int late(void) { return base(); }\n")
        self.tree.index("--share", "always")
        self.assertEqual(self.tree.places("refs", "base"), ["b.c:2", "b.c:4"])

    def test_the_cache_is_disposable(self):
        before = self.tree.run("dump").stdout
        cache = self.tree.root / ".refscope/cache"
        for spoil in (lambda path: path.write_bytes(b"junk" * 2000), Path.unlink):
            for path in [path for path in cache.rglob("*") if path.is_file()]:
                spoil(path)
            self.assertEqual(self.parsed(), 4)
            self.assertEqual(self.tree.run("dump").stdout, before)

    def test_a_damaged_prelude_is_not_believed(self):
        for path in (self.tree.root / ".refscope/cache/preludes").glob("*.record"):
            path.write_bytes(path.read_bytes()[:-100])
        self.tree.write({"b.c": SOURCES["b.c"] + "int more(void) { return base(); }\n"})
        self.assertEqual(self.parsed(), 1)
        self.assertEqual(self.tree.places("refs", "base"), ["b.c:2", "b.c:3"])

    def test_the_cache_keeps_to_its_size(self):
        self.assertEqual(self.parsed("--cache-size", "0"), 0)
        cache = self.tree.root / ".refscope/cache"
        self.assertEqual(sum(path.stat().st_size for path in cache.rglob("*") if path.is_file()), 0)
        self.assertEqual(self.parsed(), 4)


if __name__ == "__main__":
    unittest.main()
