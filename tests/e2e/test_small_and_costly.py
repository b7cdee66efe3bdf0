"""A few lines that stand for a vast amount of work. Each unit must still give its facts."""

from __future__ import annotations

from support import Project, ProjectTest


class SmallAndCostly(ProjectTest):
    def indexed(self, name: str, text: str) -> Project:
        project = self.project({name: text + "int last;\n"})
        project.index("--timeout", "60")
        self.assertEqual(len(project.places("def", "last")), 1)
        return project

    def test_a_template_that_derives_from_itself_many_times(self):
        bases = ", ".join(f"F<N - {step}>" for step in range(1, 40))
        self.indexed(
            "a.cpp",
            f"template <int N> struct F : {bases} {{ int g = this->h(); }};\n"
            f"template <int N> void f(F<N> it) {{ it.absent(); }}\n",
        )

    def test_structs_that_double_lose_only_their_offsets(self):
        steps = "".join(f"struct s{i + 1} {{ struct s{i} a, b; }};\n" for i in range(40))
        project = self.indexed("a.c", "struct s0 { char a, b; };\n" + steps)
        self.assertEqual(project.ask("def", "s10::b")["symbols"][0]["offset"], 1 << 10)
        self.assertIsNone(project.ask("def", "s40::b")["symbols"][0].get("offset"))
        self.assertEqual(project.ask("def", "s40")["symbols"][0]["size"], 1 << 41)

    def test_a_value_without_braces_for_billions_of_empty_structs(self):
        self.indexed("a.c", "struct e {};\nstruct g { struct e all[1L << 40]; int x; } g = {1};\n")

    def test_a_range_that_repeats_too_many_values_gives_no_table(self):
        row = "{" + "1, " * 600 + "}"
        text = f"char few[][600] = {{[0 ... 2] = {row}}}, many[][600] = {{[0 ... 1999] = {row}}};\n"
        project = self.indexed("a.c", text)
        self.assertEqual(len(project.ask("table", "few")["rows"]), 3)
        self.assertNotEqual(project.run("table", "many", expect=None).returncode, 0)

    def test_a_call_with_too_many_arguments_gives_no_table(self):
        text = "struct Row { Row(int, ...); };\n"
        for name, count in ("widest", 4096), ("wider", 4097):
            text += f"Row {name}[] = {{Row({', '.join('1' * count)})}};\n"
        project = self.indexed("a.cpp", text)
        self.assertEqual(len(project.ask("table", "widest")["columns"]), 4096)
        self.assertNotEqual(project.run("table", "wider", expect=None).returncode, 0)

    def test_a_prelude_hides_no_chain_of_includes_that_is_too_deep(self):
        files = {
            f"h{i}.h": f'#pragma once\n#include "h{i - 1}.h"\nint v{i};\n' for i in range(1, 251)
        }
        in_order = "".join(f'#include "{name}"\n' for name in files)
        files |= {"h0.h": "#pragma once\n", "a.c": in_order, "b.c": in_order}
        project = self.project(files | {"c.c": '#include "h250.h"\n'})
        for share in "never", "always":
            project.index("--share", share, "--index", share)
            status = project.ask("status", "--index", share)
            self.assertEqual([it["path"] for it in status["with_errors"]], ["c.c"], share)
