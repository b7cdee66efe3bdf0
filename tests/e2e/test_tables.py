"""Initialisers decode to the values that the system's compiler gives them."""

from __future__ import annotations

import subprocess
import unittest
from typing import Any

from support import Project, ProjectTest

C_TYPES = """
enum colour { RED, GREEN, BLUE = 5 };
struct pair { int a, b; };
struct bits { unsigned u : 3; int : 2; int s : 4; _Bool f; enum colour c : 3; };
struct wide { signed char c; unsigned short h; long long l; unsigned long long u; };
struct nest { struct pair p; int z; struct { struct pair q; } in; };
struct open { int first; struct { int x, y; }; int last; };
#define PAIR(x, y) .a = (x), .b = (y)
#define ROW(x) { x, x * 2 }
#define TOP 2
"""
C_TABLES = {
    "plain": "struct pair plain[] = {{1, 2}, {3}, {}, {-4, BLUE}}",
    "elided": "struct nest elided[] = {1, 2, 3, 4, 5, 6, 7}",
    "mixed": "struct nest mixed[] = {{{1}, 2, 3}, {1, 2, 3, {{4}}}}",
    "narrow": "struct bits narrow[] = {{9, 15, 256, BLUE}, {-1, 7, 0.5, GREEN}}",
    "widths": "struct wide widths[] = {{200, -1, -9223372036854775807LL - 1, -1}, {2.9, 3, -2.5}}",
    "named": "struct nest named[] = {{.z = 1, 2, 3}, {.p.b = 4, 5}, {.in.q.b = 6, .p = {7}}}",
    "indexed": "struct pair indexed[] = {[BLUE] = {1}, [1].b = 2, {3, 4}, [RED] = {5, 6}}",
    "replaced": "struct pair replaced[] = {{1, 2}, {3, 4}, [0].a = 5, [1] = {6}}",
    "ranged": "struct pair ranged[] = {[0 ... TOP] = {1, 2}, [1].b = 3, [4 ... 5].a = 7}",
    "unnamed": "struct open unnamed[] = {{1, 2, 3, 4}, {.y = 5, 6}, {.x = 7, 8, 9}}",
    "made": "struct pair made[] = {{PAIR(1, TOP)}, ROW(3), ROW(TOP)}",
    "literal": "struct nest literal[] = {{(struct pair){1, 2}, 3}}",
    "scalars": "unsigned char scalars[] = {1, {2}, 'a', 257, [7] = sizeof(int), -1}",
    "matrix": "short matrix[][2] = {1, 2, {3}, [3][1] = 4, [4 ... TOP + 3] = {5, 6}}",
    "included": 'struct pair included[] = {{0, 1},\n#include "rows.def"\n{9, 9}}',
}
CXX_TYPES = """
enum class Small : unsigned char { one = 1, most = 255 };
struct Base { int id; };
struct Derived : Base { Small small; bool flag = true; long size = 4 * 8; };
template <class T> struct Box { T item; T other = 7; };
struct Call { int id; unsigned char size;
    Call(int id, unsigned char size) : id(id), size(size) {} };
constexpr int twice(int n) { return 2 * n; }
"""
CXX_TABLES = {
    "derived": "Derived derived[] = {{{1}, Small::most, false, 2}, {twice(3)}, {}}",
    "boxes": "Box<short> boxes[] = {{-1, 2}, {3}, Box<short>{4, 5}}",
    "calls": "Call calls[] = {{1, 2}, Call(3, 258), Call{twice(2), 5}}",
    "flags": "const bool flags[] = {true, false, twice(1) == 2, {}}",
}
ROWS = "ROW(10),\nROW(11), // the ELEVENTH\n"


def values(answer: Any) -> list[dict[str, str | None]]:
    return [{name: cell["value"] for name, cell in row["cells"].items()} for row in answer["rows"]]


def texts(answer: Any, column: str) -> list[tuple[str, list[str]]]:
    return [(row["cells"][column]["text"], row["cells"][column]["names"]) for row in answer["rows"]]


def labels(answer: Any) -> list[str]:
    return [row["label"] or "" for row in answer["rows"]]


class Tables(ProjectTest):
    def indexed(self, files: dict[str, str], *flags: str) -> Project:
        project = self.project(files, *flags)
        project.index()
        self.assertEqual(project.ask("status")["with_errors"], [])
        return project

    def check(self, name: str, compiler: list[str], types: str, tables: dict[str, str]) -> None:
        """The compiled program asserts each cell, and that rows which are not listed are zero."""
        source = types + "".join(f"{table};\n" for table in tables.values())
        project = self.indexed({name: source, "rows.def": ROWS}, *compiler[1:])
        checks = []
        for table in tables:
            answer = project.ask("table", table)
            self.assertTrue(answer["rows"], table)
            rows = dict(zip((row["index"] for row in answer["rows"]), values(answer)))
            checks.append(f"SAME(sizeof {table} / sizeof *{table}, {max(rows) + 1});")
            for index in range(max(rows) + 1):
                for column, value in rows.get(index, dict.fromkeys(rows[max(rows)], "0")).items():
                    member = {"value": ""}.get(column, column if "[" in column else f".{column}")
                    checks.append(f"SAME({table}[{index}]{member}, {value}.0L);")
        project.write(
            {
                "check.txt": f'#include <stdio.h>\n#include "{name}"\n'
                '#define SAME(a, b) if ((long double)(a) != b) puts(#a " is not " #b)\n'
                "int main(void) {\n" + "\n".join(checks) + "\n}\n"
            }
        )
        language = "c" if name.endswith(".c") else "c++"
        command = [*compiler, "-w", "-x", language, "check.txt", "-o", "check"]
        subprocess.run(command, cwd=project.root, check=True)
        self.assertEqual(subprocess.check_output([project.root / "check"], text=True), "")

    def test_c_values_are_the_compilers(self) -> None:
        self.check("a.c", ["cc", "-std=gnu11"], C_TYPES, C_TABLES)

    def test_cxx_values_are_the_compilers(self) -> None:
        self.check("a.cpp", ["c++", "-std=c++17"], CXX_TYPES, CXX_TABLES)

    def test_what_is_no_known_integer_has_no_value(self) -> None:
        source = """
            int runtime();
            struct Pair { int a, b; };
            extern Pair other;
            struct Row { int n; float f; const char *s; __int128 big; Pair p; int next = n + 1; };
            Row rows[] = {{runtime(), 1.5, "s", (__int128)1 << 70, other}};
            union Either { char c; int i; };
            Either either[] = {{.i = 300}, {1}};
            """
        project = self.indexed({"a.cpp": source})
        columns = ["n", "f", "s", "big", "p.a", "p.b", "next"]
        self.assertEqual(values(project.ask("table", "rows")), [dict.fromkeys(columns)])
        self.assertEqual(
            values(project.ask("table", "either")), [{"c": None, "i": "300"}, {"c": "1", "i": None}]
        )

    def test_texts_names_and_labels(self) -> None:
        source = """
            enum { READ = 1, WRITE = 2 };
            #define BOTH (READ | WRITE)
            #define ENTRY(name, mode) { #name, (mode), do_##name }
            void do_open(void), do_close(void);
            struct entry { const char *name; int mode; void (*run)(void); };
            struct entry entries[] = {
                { "a", READ | /* and */
                       WRITE, &do_open }, // Entry #0 = FIRST
                [WRITE] = { .mode = BOTH },
                /* not a label */ ENTRY(close, BOTH), /* 3 = THIRD, 3 */
                { 0 }, /* the next one's */ { 0 },
            };
            """
        project = self.indexed({"a.c": source})
        answer = project.ask("table", "entries")
        self.assertEqual(labels(answer), ["FIRST", "WRITE", "THIRD", "", ""])
        both = ("BOTH", ["BOTH", "READ", "WRITE"])
        self.assertEqual(
            texts(answer, "mode")[:3], [("READ | WRITE", ["READ", "WRITE"]), both, both]
        )
        self.assertEqual(
            texts(answer, "run")[:3],
            [("&do_open", ["do_open"]), ("", []), ("do_close", ["do_close"])],
        )
        for conditions, expected in [
            (["mode~READ", "run~do_close"], ["THIRD"]),
            (["mode=0x3"], ["FIRST", "WRITE", "THIRD"]),
            (["name=close"], ["THIRD"]),
            (["index=2"], ["WRITE"]),
            (["label~IR"], ["FIRST", "THIRD"]),
            (["mode=-3"], []),
        ]:
            options = [word for condition in conditions for word in ("--where", condition)]
            self.assertEqual(labels(project.ask("table", "entries", *options)), expected)
        failed = project.run("table", "entries", "--where", "size=1", expect=2)
        self.assertIn("name, mode, run", failed.stderr)

    def test_a_cell_from_a_macro_shows_what_the_macro_put_there(self) -> None:
        source = """
            #define ANY (~0)
            #define MAKER 0x8086
            #define DEVICE(v, d) .vendor = (v), .device = (d), .sub = ANY, .kind = 7, .next = d + 1
            struct id { unsigned vendor, device, sub, kind, next; } ids[] = {{DEVICE(MAKER, 2)}};
            """
        cells = self.indexed({"a.c": source}).ask("table", "ids")["rows"][0]["cells"]
        self.assertEqual(
            [(cell["text"], cell["value"], cell["names"]) for cell in cells.values()],
            [
                ("MAKER", "32902", ["MAKER"]),
                ("2", "2", []),
                ("ANY", "4294967295", ["ANY"]),
                ("7", "7", []),
                ("DEVICE", "3", ["DEVICE"]),
            ],
        )

    def test_scopes_and_arrays_in_a_struct(self) -> None:
        source = """
            struct Row { int a; };
            struct Both { Row rows[2]; short list[2]; };
            const Both both = {{{1}, {2}}, {3, 4}};
            struct Class { static constexpr Row member[] = {{5}}; };
            int f() { static Row kept[] = {{6}}; Row passing[] = {{7}}; return passing->a; }
            """
        project = self.indexed({"a.cpp": source}, "-std=c++17")
        self.assertEqual(values(project.ask("table", "both")), [{"a": "1"}, {"a": "2"}])
        self.assertEqual(
            values(project.ask("table", "both.list")), [{"value": "3"}, {"value": "4"}]
        )
        self.assertEqual(values(project.ask("table", "Class::member")), [{"a": "5"}])
        self.assertEqual(values(project.ask("table", "a.cpp:6:kept")), [{"a": "6"}])
        self.assertNotIn("passing columns", project.run("dump").stdout)

    def test_a_long_table_is_read_across_its_blocks(self) -> None:
        rows = "".join(f"{{{i}, {i % 1000}}}, // row_{i}\n" for i in range(5000))
        project = self.indexed({"a.c": f"struct {{ int a, b; }} rows[] = {{\n{rows}}};\n"})
        answer = project.ask("table", "rows", "--where", "b=999")
        self.assertEqual(labels(answer), [f"row_{i}" for i in range(999, 5000, 1000)])
        self.assertEqual([row["line"] for row in answer["rows"]], list(range(1001, 5002, 1000)))

    def test_every_way_of_indexing_gives_the_same_tables(self) -> None:
        header = C_TYPES + "".join(f"static {table};\n" for table in C_TABLES.values())
        unit = '#include "tables.h"\nstatic struct pair own[] = {ROW(%d)};\n'
        files = {"tables.h": f"#pragma once\n{header}", "rows.def": ROWS}
        project = self.project(files | {f"{i}.c": unit % i for i in range(3)})

        def dump(*options: str) -> str:
            project.index(*options)
            return project.run("dump", *options[:2]).stdout

        plain = dump("--index", "../plain", "--share", "never")
        self.assertIn("included rows", plain)
        self.assertEqual(dump("--index", "../on-preludes", "--share", "always"), plain)
        self.assertTrue(project.ask("status", "--index", "../on-preludes")["shared"])
        for shard in "01":
            project.index("--index", "../part", "--shard", f"{shard}/2", "--output", f"../{shard}")
        project.run("link", "../0", "../1", "--index", "../linked")
        self.assertEqual(project.run("dump", "--index", "../linked").stdout, plain)
        project.write({"rows.def": "ROW(12),\n"})
        edited = dump("--index", "../on-preludes", "--share", "always")
        self.assertNotEqual(edited, plain)
        self.assertEqual(edited, dump("--index", "../fresh", "--share", "never"))


if __name__ == "__main__":
    unittest.main()
