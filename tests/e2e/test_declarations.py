"""What is shown of a declaration: its signature, size, members and layout, and its links."""

import unittest

from browser import Page, Server
from support import Project, ProjectTest
from test_symbol_pages import rows

FILES = {
    "bits.c": """\
struct reg {
    unsigned : 4, low : 4;
    union { struct { unsigned char : 7, top : 1; }; char whole; };
    struct { short : 3, inner : 1; } nested;
    int : 0;
#include "reserved.def"
};
#define WHOLE(NAME) struct NAME { unsigned first : 1, : 31; }
WHOLE(made);
struct gap { char before; int : 0; char after; };
""",
    "reserved.def": "unsigned : 32;\n",
    "node.h": "typedef struct node node_t;\n",
    "opaque.c": '#include "node.h"\nnode_t *head;\n',
    "node.c": """\
#include "node.h"
struct node { char tag; node_t *next; };
typedef struct point { short x; int y; } point, *point_ptr, points[2];
typedef const point fixed_point;
typedef enum colour { RED, BLUE } colour_t;
typedef struct never never_t;
""",
    "alias.cpp": """\
struct Pair { char small; long large; };
using Two = Pair;
template <class T> struct Box { T held; };
using IntBox = Box<int>;
template <class A, class B> struct Both {};
Both<int *, char> *both_a, both_b;
int Pair::*member_a, member_b;
Both<int, char> alone;
struct Kid : Pair, Box<int> {} kid_a, &kid_b = kid_a;
""",
    "shared.c": """\
struct shared { int a, b; char *c[2], d, (*e)(int, int); };
static const int one[] = {1, 2}, *const two = one, three = sizeof(int[3]);
int (*hook)(int), plain __attribute__((unused)), last;
int twice(int), thrice(int, int);
int work(void) { long first_local = 1, *second_local; return 0; }
""",
    "zero.c": """\
struct in { int deep[2]; int other; };
struct out { struct in middle; int tail; };
struct out zeroed = {0};
struct out flat = {1, 2, 3, 4};
""",
}


class Declarations(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls) -> None:
        cls.project = Project()
        cls.addClassCleanup(cls.project.remove)
        cls.project.write(FILES)
        cls.project.write_database()
        cls.project.index()
        cls.server = Server(cls.project)
        cls.addClassCleanup(cls.server.stop)

    def summary(self, target: str):
        (symbol,) = self.project.ask("def", target)["symbols"]
        return symbol

    def page(self, target: str) -> Page:
        return self.server.get(f"symbol/{self.summary(target)['id']}")

    def layout(self, target: str) -> list[str]:
        return [" | ".join(row[:3]) for row in rows(self.page(target).one("#layout"))]

    def test_an_unnamed_bit_field_is_no_hole(self):
        self.assertEqual(
            self.layout("reg"),
            [
                "0:0 | 4 bits | unsigned int : 4 unnamed",
                "0:4 | 4 bits | unsigned low : 4",
                "1:0 | 7 bits | unsigned char : 7 unnamed",
                "1:7 | 1 bit | unsigned char top : 1 overlaps",
                "1 | 1 | char whole overlaps",
                "2 | 2 | struct {...} nested",
                "2:0 | 3 bits | short : 3 unnamed",
                "2:3 | 1 bit | short inner : 1",
                "4:0 | 32 bits | unsigned int : 32 unnamed",
            ],
        )
        self.assertEqual(self.page("reg").one("#layout").one(".remark").text, "8 bytes.")
        self.assertEqual(self.layout("made")[1:], ["0:1 | 31 bits | unsigned int : 31 unnamed"])
        self.assertEqual(self.summary("made")["size"], 4)
        self.assertIn("1 | 3 | hole", self.layout("gap"))

    def test_a_typedef_has_the_size_and_the_members_of_its_type(self):
        for alias, tag, size in (("node_t", "node", 16), ("Two", "Pair", 16)):
            self.assertEqual(self.layout(alias), self.layout(tag))
            self.assertEqual(self.summary(alias)["size"], size)
            self.assertEqual(
                self.project.ask("members", alias)["results"],
                self.project.ask("members", tag)["results"],
            )
        self.assertEqual(self.layout("fixed_point")[1:], ["2 | 2 | hole", "4 | 4 | int y"])
        self.assertEqual(self.project.ask("members", "point")["total"], 2)
        self.assertIn("Enumerators 2", self.page("colour_t").one(".contents").text)
        self.assertIn("size 16 bytes", self.server.get("card/opaque.c?line=2&column=1").text)

    def test_other_typedefs_have_neither(self):
        for name in "point_ptr", "points", "never_t", "IntBox":
            self.assertIsNone(self.summary(name)["size"], name)
            self.assertEqual(self.page(name).all("#layout"), [], name)

    def test_each_name_of_a_declaration_has_its_own_signature(self):
        expected = {
            "shared::a": "int a",
            "shared::b": "int b",
            "shared::d": "char d",
            "shared::e": "char (*e)(int, int)",
            "two": "static const int *const two",
            "three": "static const int three",
            "last": "int last",
            "thrice": "int thrice(int, int)",
            "shared.c:5:second_local": "long *second_local",
            "point_ptr": "typedef struct point {...} *point_ptr",
            "both_b": "Both<int *, char> both_b",
            "member_b": "int member_b",
            "alone": "Both<int, char> alone",
            "kid_a": "struct Kid : Pair, Box<int> {...} kid_a",
            "kid_b": "struct Kid : Pair, Box<int> {...} &kid_b",
        }
        self.assertEqual({name: self.summary(name)["signature"] for name in expected}, expected)
        self.assertEqual(self.layout("shared")[1], "4 | 4 | int b")

    def test_a_value_without_its_braces_leads_to_the_innermost_field(self):
        page = self.server.get("src/zero.c")
        self.assertEqual(page.one("#code").all(".m"), [])
        self.assertEqual(self.summary("zero.c:3:22")["name"], "deep")
        self.assertEqual(self.summary("zero.c:4:26")["name"], "other")
        self.assertEqual(self.project.places("refs", "middle"), ["zero.c:3", "zero.c:4"])


class Versions(ProjectTest):
    def test_a_change_to_one_name_leaves_its_neighbour_alone(self):
        project = self.project({"a.c": "int a = 1, b = 2;\n"})
        project.index("--save-as", "old")
        project.write({"a.c": "int a = 3, b = 2;\n"})
        project.index()
        changed = project.run("diff", "old", expect=None).stdout
        self.assertRegex(changed, r"\ba\b(?!\.c)")
        self.assertNotRegex(changed, r"\bb\b")
