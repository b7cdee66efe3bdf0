"""A trace that meets one of the preprocessor's limits costs its unit the prelude, and no more."""

from support import ProjectTest

HEADER = "#pragma once\n#include <stdio.h>\n#include <stdlib.h>\n#define SAME(x) x\n#define ONE 1\n"
AFTER = "int after(void) { return ONE; }\nint last(void) { return after(); }\n"


class MacroLimits(ProjectTest):
    def index(self, text):
        """Indexes units that share a header. Gives the project, and the status of a shared run."""
        units = {f"{name}.c": '#include "common.h"\n' for name in "abcd"}
        units["a.c"] += AFTER + text + "int end = ONE;\n"
        project = self.project({"common.h": HEADER, **units})
        project.index("--share", "never", "--index", project.outside / "plain")
        project.index("--share", "always")
        self.assertEqual(
            project.run("dump").stdout,
            project.run("dump", "--index", project.outside / "plain").stdout,
        )
        self.assertEqual(project.places("refs", "after"), ["a.c:3"])
        self.assertEqual(len(project.places("refs", "ONE")), 2)
        status = project.ask("status")
        self.assertEqual(status["failed"], [])
        return project, status

    def test_calls_nested_to_the_limit_are_shared(self):
        _, status = self.index(f"int deep = {'SAME(' * 1000}0{')' * 1000};\n")
        self.assertEqual((status["shared"], status["with_errors"]), (4, []))

    def test_calls_nested_past_it_are_parsed_plainly_and_reported(self):
        project, status = self.index(f"int deep = {'SAME(' * 1001}0{')' * 1001};\n")
        self.assertEqual(status["shared"], 3)
        self.assertIn("a.c: macro calls nest more than 1,000 deep", str(status["with_errors"]))
        self.assertEqual(project.places("def", "deep"), ["a.c:4"])

    def test_an_endless_expansion_that_the_compiler_never_reached(self):
        doubling = "".join(f"#define M{i + 1} M{i} M{i}\n" for i in range(64))
        fatal = f"int deep = {'(' * 3000}0{')' * 3000};\n"
        _, status = self.index(f"{doubling}{fatal}M64\n")
        self.assertEqual(len(status["with_errors"]), 1)

    def test_guards_nested_very_deeply(self):
        opening = "".join(f"#ifndef G{i}\n#define G{i}\n" for i in range(100_000))
        project, status = self.index(f"{opening}int deep;\n" + "#endif\n" * 100_000)
        self.assertEqual(status["with_errors"], [])
        self.assertEqual(project.places("def", "deep"), ["a.c:200004"])
