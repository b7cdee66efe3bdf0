"""A table's conditions mean what they say: flags go by their bits, and pointers are followed."""

from __future__ import annotations

import csv

from browser import Server
from support import Project, ProjectTest

FLAGS = """
enum { Load = 1, Store = 2, Branch = 4, LoadStore = Load | Store, Rare = 64 };
enum { MayLoad, MayStore, IsCall, IsRare };
enum { RED = 1, GREEN, BLUE };
enum { READ = 1 << 0, WRITE = 1 << 1, BOTH = 3 };
#define BIT(n) (1u << (n))
#define FAST 0x10
#define WIDE BIT(5)
#define NONE 0
struct row { int masks, shifted, colour, mode, macros, size, bare; const char *name; };
struct row rows[] = {
    {Load, 1 << MayLoad, RED, READ, FAST | WIDE, 8, 3, "load word"}, // A
    {LoadStore, 1 << MayLoad | 1 << MayStore, BLUE, BOTH, WIDE, 12, 2, "swap"}, // B
    {7 & ~Load, BIT(IsCall), GREEN, WRITE, 0x30 & ~FAST, 8, 1, "store word"}, // C
    {65, 9, BLUE, 0, NONE, 24, 0, ""}, // D
    {0, 0, RED, 0, 16, 0, 0, ""}, // E
};
"""
POINTERS = """
enum { GPR, FPR, VEC, ANY };
struct bank { int width; };
const struct bank banks[] = {{32}, {64}, {128}};
struct operand { int kind; struct { const struct bank *bank; } in; };
const struct operand ints[] = {{GPR, {&banks[GPR]}}, {-1}};
const struct operand mixed[] = {{GPR, {&banks[0]}}, {FPR, {&banks[1]}}};
const struct operand vectors[] = {{VEC, {&banks[VEC]}}};
struct inst { int size; const struct operand *ops; } insts[] = {
    {2, ints}, // ADD
    {4, mixed}, // CONVERT
    {4, vectors}, // SHUFFLE
    {2, 0}, // NOP
    {4, ints}, // MUL
};
struct packed { int count, uses, defs, regsAt, opsAt; };
const struct { struct packed insts[5]; struct operand operands[5]; short regs[4]; } all = {
    {
        {2, 0, 0, 40, 0}, // ADD
        {2, 1, 1, 40, 2}, // CONVERT
        {1, 1, 0, 42, 4}, // SHUFFLE
        {0, 0, 1, 43, 2}, // NOP
        {2, 0, 0, 40, 0}, // MUL
    },
    {{GPR}, {-1}, {GPR}, {FPR}, {VEC}},
    {7, 8, 9, 7},
};
const struct { struct { int at, count; } rows[2]; int items[3]; } loose = {
    {{0, 2}, {1, 2}}, {1, 2, 3},
};
struct node { int id; const struct node *next; } ring[] = {{1, ring}};
"""


class WithTable(ProjectTest):
    tree: Project

    def index(self, source: str) -> None:
        self.tree = self.project({"a.c": source})
        self.tree.index()

    def labels(self, table: str, *conditions: str) -> str:
        options = [word for condition in conditions for word in ("--where", condition)]
        return " ".join(row["label"] for row in self.tree.ask("table", table, *options)["rows"])

    def said(self, table: str, condition: str, code: int) -> str:
        return self.tree.run("table", table, "--where", condition, expect=code).stderr

    def serve(self) -> Server:
        server = Server(self.tree)
        self.addCleanup(server.stop)
        return server

    def id_of(self, name: str) -> str:
        return str(self.tree.ask("def", name)["symbols"][0]["id"])


class Flags(WithTable):
    def setUp(self):
        self.index(FLAGS)

    def test_has_goes_by_the_bits_of_a_flag_and_by_the_name_of_anything_else(self):
        for condition, expected in {
            "masks~Load": "A B D",
            "masks~Store": "B C",
            "masks~LoadStore": "B",
            "masks~Rare": "D",
            "masks~6": "C",
            "shifted~MayLoad": "A B D",
            "shifted~IsCall": "C",
            "shifted~IsRare": "D",
            "colour~RED": "A E",
            "colour~GREEN": "C",
            "colour~1": "A E",
            "colour=BLUE": "B D",
            "mode~READ": "A B",
            "macros~FAST": "A E",
            "macros~WIDE": "A B C",
            "macros~NONE": "D",
            "size~8": "A C",
            "bare~WRITE": "A B",
            "bare~GREEN": "B",
            "name~word": "A C",
        }.items():
            with self.subTest(condition):
                self.assertEqual(self.labels("rows", condition), expected)
                self.assertEqual(self.said("rows", condition, 0), "")

    def test_a_name_that_no_row_could_have_is_explained(self):
        self.assertEqual(self.labels("rows", "shifted~mayLoad"), "A B D")
        self.assertIn("'mayLoad' is taken as MayLoad", self.said("rows", "shifted~mayLoad", 0))
        self.assertIn("did you mean Branch?", self.said("rows", "masks~Brnach", 1))
        self.assertIn("no row can have 'RED' in masks", self.said("rows", "masks~RED", 1))
        self.assertIn("did you mean GREEN?", self.said("rows", "colour=GREN", 1))
        self.assertIn("did you mean colour?", self.said("rows", "color=1", 2))
        page = self.serve().get(f"table/{self.id_of('rows')}?where=masks~Brnach")
        self.assertIn("did you mean Branch?", page.text)

    def test_the_csv_can_have_the_names(self):
        text = self.tree.run("table", "rows", "--csv", "--names").stdout
        rows = list(csv.DictReader(text.splitlines()))
        self.assertEqual([it["shifted"] for it in rows[:2]], ["1", "3"])
        self.assertEqual(rows[1]["shifted names"], "MayLoad|MayStore")
        self.assertEqual([it["masks names"] for it in rows[1:4]], ["LoadStore", "7 & ~Load", ""])
        self.assertNotIn("size names", rows[0])
        self.assertNotIn("names", self.tree.run("table", "rows", "--csv").stdout)
        page = self.serve().get(f"table/{self.id_of('rows')}")
        download = page.follow(page.link("with names"))
        self.assertIn(b"masks,masks names,", download.body)


class Evidence(WithTable):
    def check(self, source: str, cases: dict[str, str]) -> None:
        self.index(source)
        for condition, expected in cases.items():
            with self.subTest(condition):
                self.assertEqual(self.labels("rows", condition), expected)

    def test_a_macro_has_the_flags_that_it_joins(self):
        self.check(
            """
            enum { Load = 1, Store = 2 };
            #define UL(x) x##UL
            #define BIT(n) (UL(1) << (n))
            #define LEFT(n) (0x80 >> (n))
            #define R 4
            #define W 0b10
            #define X 1 /* last */
            #define RW (R | \\
                        W)
            #define SHIFT 40
            #define LOW BIT(0)
            #define HIGH BIT(SHIFT)
            #define TOP (1ULL << 63)
            #define ALL (LOW | HIGH | TOP)
            #define UPPER (ALL & ~LOW)
            #define BOTH (Load | Store)
            #define BASE 0x100
            #define ID1 (BASE | 1)
            #define ID3 (BASE | 3)
            #define L7 LEFT(7)
            #define L0 LEFT(0)
            #define PING PONG
            #define PONG PING
            enum { PING = 1 };
            struct { int mode; unsigned long long wide; int kind, id, left, loop; } rows[] = {
                {R, ALL, BOTH, ID1, L7, PING}, // A
                {RW, UPPER, 1, ID3, L0, 3}, // B
                {X, 1, 2, 0, 0, 0}, // C
            };
            """,
            {
                "mode~R": "A B",
                "mode~W": "B",
                "mode~RW": "B",
                "mode~4": "A B",
                "wide~LOW": "A C",
                "wide~HIGH": "A B",
                "wide~TOP": "A B",
                "wide~UPPER": "A B",
                "kind~Store": "A C",
                "id~ID1": "A",
                "left~L7": "A",
                "loop~PING": "A",
            },
        )

    def test_constants_and_scoped_enumerations_are_flags_too(self):
        source = """
            enum class Kind { Load = 1, Store = 2 };
            constexpr Kind operator|(Kind a, Kind b) { return Kind(int(a) | int(b)); }
            constexpr unsigned kRead = 1, kWrite = 2;
            constexpr unsigned kBoth = kRead |
                                       kWrite;
            enum { Fast, Wide };
            #define BIT(n) (1 << (n))
            struct { Kind kind; unsigned mode, shifted; } rows[] = {
                {Kind::Load | Kind::Store, kBoth, BIT(Fast) | BIT(Wide)}, // A
                {Kind::Load, kRead, BIT(Wide)}, // B
            };
            """
        self.tree = self.project({"a.cpp": source})
        self.tree.index()
        self.assertEqual(self.labels("rows", "mode~kRead"), "A B")
        self.assertEqual(self.labels("rows", "mode~kWrite", "kind~Store", "shifted~Fast"), "A")
        text = self.tree.run("table", "rows", "--csv", "--names").stdout
        self.assertIn(",3,Kind::Load | Kind::Store,3,kBoth,3,BIT(Fast) | BIT(Wide),", text)

    def test_an_enumeration_of_flags_may_have_masks(self):
        self.check(
            """
            enum { A = 1, B = 2, C = 4, ABC = 7 };
            enum { D = 1, E = 2, F = 4, EVERY = ~0 };
            enum { Load = 1, Store = 2, LoadStore = 3, Call = 4 };
            struct { int all, every, named; } rows[] = {
                {A, D, Load}, // A
                {ABC, EVERY, LoadStore}, // B
                {C, 6, Call}, // C
            };
            """,
            {"all~A": "A B", "all~4": "B C", "every~E": "B C", "named~Load": "A B"},
        )

    def test_alternatives_are_no_flags_for_standing_beside_some(self):
        self.check(
            """
            enum { K0, K1, K2, K3 };
            enum { SLOW = 1 << 4, MID = 2 << 4, FAST = 3 << 4, ON = 1 << 0 };
            #define M1 (1 << 8)
            #define M2 (2 << 8)
            #define M3 (3 << 8)
            #define PAIR(a, b) ((a) << 8 | (b))
            struct { int kind, speed, mode, pair; } rows[] = {
                {K1 | 0x100, SLOW, M1, PAIR(1, K1)}, // A
                {K3 | 0x100, FAST, M3, PAIR(1, K3)}, // B
                {K2, MID, M2, PAIR(0, K2)}, // C
            };
            """,
            {"kind~K1": "A", "speed~SLOW": "A", "speed~16": "A", "mode~M2": "C", "pair~K1": "A"},
        )

    def test_a_count_is_no_flags_for_standing_beside_a_literal_one(self):
        self.check(
            """
            #define T1 1
            #define T2 2
            #define T3 3
            #define A 1
            #define B 2
            #define C 4
            #define ALL 7
            enum { N1 = 1, N2 = 2, N3 = 3 };
            struct { int type, numbered, flags; } rows[] = {
                {T1 | 0x100, N1 | 0x100, A | 0x100}, // A
                {T3 | 0x100, N3, ALL}, // B
                {T2, N2, B}, // C
                {0, 0, C}, // D
            };
            """,
            {"type~T1": "A", "type~T3": "B", "type~0x100": "A B"}
            | {"numbered~N1": "A", "flags~A": "A B"},
        )


class Reals(WithTable):
    def test_they_sort_and_compare_as_numbers(self):
        self.index("""
            #define PI 3.14
            double unknown(void);
            struct { int id; float weight; } rows[] = {
                {0, 10.5f}, // A
                {1, 9}, // B
                {2, -2e3}, // C
                {3, PI}, // D
                {4, 1.0 / 4}, // E
                {5}, // F
                {6, 0.1f}, // G
                {7, __builtin_nan("")}, // H
            };
            """)
        for order, expected in ("weight", "CFGEDBAH"), ("-weight", "ABDEGFCH"):
            rows = self.tree.ask("table", "rows", "--sort", order)["rows"]
            self.assertEqual("".join(row["label"] for row in rows), expected)
        for value, expected in ("0.25", "E"), ("9.0", "B"), ("0.1", "G"), ("PI", "D"):
            self.assertEqual(self.labels("rows", f"weight={value}"), expected)

    def test_one_from_a_withheld_file_is_not_stored(self):
        self.tree = self.project(
            {
                "secret.h": "#define RATE 0.75\n",
                "a.c": '#include "secret.h"\ndouble shut[] = {RATE, 1};\ndouble open[] = {0.5};\n',
            }
        )
        self.tree.index("--exclude", "secret.h")
        dump = self.tree.run("dump").stdout
        self.assertIn("0x1p-1@", dump)
        self.assertNotIn("0x1.8p-1", dump)


class Pointers(WithTable):
    def setUp(self):
        self.index(POINTERS)

    def test_a_condition_follows_pointers(self):
        self.assertEqual(self.labels("insts", "ops.kind~GPR"), "ADD CONVERT MUL")
        self.assertEqual(self.labels("insts", "ops.kind~FPR"), "CONVERT")
        self.assertEqual(self.labels("insts", "ops.kind=-1", "size=4"), "MUL")
        self.assertEqual(self.labels("insts", "ops.in.bank.width=64"), "CONVERT")
        self.assertEqual(self.labels("insts", "ops.in.bank.width=128"), "SHUFFLE")
        self.assertEqual(self.said("insts", "ops.kind~ANY", 1), "")

    def test_a_pointer_to_an_element_or_a_member_leads_only_there(self):
        self.index("""
            enum { GPR, FPR, VEC };
            struct bank { int width; };
            const struct bank banks[] = {{32}, {64}, {128}};
            const struct bank sparse[] = {[GPR] = {32}, [VEC] = {128}, [5] = {256}};
            const struct { struct bank a[2], ab[2]; } both = {{{1}, {2}}, {{3}, {4}}};
            struct { const struct bank *bank; } rows[] = {
                {banks + 2}, // A
                {&banks[2u]}, // B
                {&banks[VEC - 1]}, // C
                {&sparse[VEC]}, // D
                {&sparse[5]}, // E
                {&sparse[FPR]}, // F
                {both.a}, // G
                {&both.ab[1]}, // H
            };
            """)
        widths = {32: "", 64: "C", 128: "A B D", 256: "E", 2: "G", 3: "", 4: "H"}
        for width, expected in widths.items():
            self.assertEqual(self.labels("rows", f"bank.width={width}"), expected, width)

    def test_it_follows_offsets_that_tile_an_array(self):
        for column in "opsAt", "operands", "ops":
            self.assertEqual(self.labels("all", f"{column}.kind~GPR"), "ADD CONVERT MUL")
        self.assertEqual(self.labels("all", "opsAt.kind~VEC"), "SHUFFLE")
        self.assertEqual(self.labels("all", "regsAt.value=7"), "CONVERT NOP")

    def test_a_path_that_leads_nowhere_is_an_error(self):
        self.assertIn("size of insts leads to no other table", self.said("insts", "size.x=1", 2))
        self.assertIn("at of loose leads to no other table", self.said("loose", "at.value=1", 2))
        self.assertIn("no column 'knid'", self.said("insts", "ops.knid=1", 2))
        self.assertEqual(
            self.tree.ask("table", "ring", "--where", "next." * 8 + "id=1")["total"], 1
        )
        self.assertIn("more than 8 other tables", self.said("ring", "next." * 9 + "id=1", 2))

    def test_an_enumerator_leads_to_the_rows(self):
        self.assertIn("--where 'ops", self.tree.run("table", "FPR", expect=2).stderr)
        page = self.serve().get(f"symbol/{self.id_of('FPR')}")
        leads = page.one("#leads")
        self.assertEqual([it.text for it in leads.all("li")], ["CONVERT", "CONVERT"])
        for text, column in ("1 row of insts", "ops.kind"), ("1 row of all.insts", "opsAt.kind"):
            rows = page.follow(leads.link(text))
            self.assertEqual([it.text for it in rows.all(".label")], ["CONVERT"])
            self.assertIn(column, [it.text for it in rows.all("option")])
