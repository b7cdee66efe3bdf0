"""What the cases cannot say: the fields of --json, ids, and sources that have to be generated."""

from __future__ import annotations

import unittest
from typing import Any

from browser import Server
from support import ProjectTest

LAYOUT = """\
#include <stdint.h>
/** A packet's head.
 *  It comes first. */
struct head {
    uint8_t kind; ///< What follows.
    uint32_t length;
    uint32_t urgent : 1, hops : 7;
    union { uint16_t port; uint32_t address; };
};
enum level { LOW = -1, MIDDLE, HIGH = 1 << 4 };
static const uint64_t all = ~0ULL;
// Sends one packet.
int send_packet(const struct head *head,
                int flags);
int send_packet(const struct head *head, int flags) { return head->kind + flags; }
/* The larger of two. */
#define LARGER(a, b) ((a) > (b) ? (a) : (b))
"""

STABLE = """\
#define LIMIT 3
namespace app {
enum Mode { fast };
struct Fifo { int size; int take(int); int take(long); };
template <class T> T twice(T t) { return t + t; }
static int count;
using Number = int;
}
"""


class Details(ProjectTest):
    def setUp(self) -> None:
        self.indexed = self.project({"a.c": LAYOUT})
        self.indexed.index()

    def fields(self, target: str, *names: str) -> list[Any]:
        (symbol,) = self.indexed.ask("def", target)["symbols"]
        return [symbol[name] for name in names]

    def test_sizes_and_offsets(self) -> None:
        self.assertEqual(self.fields("a.c:4:head", "size"), [16])
        self.assertEqual(self.fields("head::length", "size", "offset"), [4, 4])
        self.assertEqual(self.fields("head::hops", "size_bits", "offset_bits"), [7, 65])
        self.assertEqual(self.fields("head::port", "size", "offset"), [2, 12])

    def test_values(self) -> None:
        values = [self.fields(name, "value")[0] for name in ("LOW", "MIDDLE", "level::HIGH", "all")]
        self.assertEqual(values, ["-1", "0", "16", str(2**64 - 1)])

    def test_signatures_and_doc_comments(self) -> None:
        self.assertEqual(
            self.fields("send_packet", "signature", "doc"),
            ["int send_packet(const struct head *head, int flags)", "Sends one packet."],
        )
        self.assertEqual(self.fields("a.c:4:head", "doc"), ["A packet's head.\nIt comes first."])
        self.assertEqual(self.fields("head::kind", "doc"), ["What follows."])
        self.assertEqual(self.fields("head::length", "doc"), [None])
        self.assertEqual(self.fields("LARGER", "doc"), ["The larger of two."])


class Answers(ProjectTest):
    def test_containers(self) -> None:
        source = """\
int mark();
#define MARK() mark()
namespace app {
int early = mark();
struct Job {
    int member = mark();
    int run(int seed) {
        auto copy = [seed] { return mark() + seed; };
        return mark() + copy();
    }
};
template <class T> int check(T t) {
    static_assert(requires { requires sizeof(T) > 0; t + 1; });
    return mark();
}
int expand() { return MARK(); }
}
"""
        project = self.project({"a.cpp": source})
        project.index()
        self.assertEqual(
            [(use["line"], use["container"]) for use in project.ask("callers", "mark")["results"]],
            [
                (4, "app::early"),
                (6, "app::Job"),
                (8, "app::Job::run"),
                (9, "app::Job::run"),
                (14, "app::check"),
                (16, "app::expand"),
            ],
        )

    def test_the_name_has_its_place_in_a_signature_that_the_compiler_words(self) -> None:
        signatures = {
            "fixed": "int (*const fixed)(int)",
            "twofold": "int (**twofold)(int)",
            "hooks": "int (*hooks[3])(int)",
            "pick": "int (*pick(int))(char)",
            "row": "int (&row)[3]",
            "open": "int open[]",
            "like": "decltype(1 < 2) like(int)",
            "same": "typeof (1) same[2]",
            "boxed": "Box<int (int)> *boxed(int)",
            "method": "int (Box<int>::*method)(int)",
            "plain": "Box<int> plain",
        }
        source = "template <class T> struct Box {};\n#define MAKE(...) extern __VA_ARGS__;\n"
        source += "".join(f"MAKE({signature})\n" for signature in signatures.values())
        project = self.project({"a.cpp": source}, "-std=gnu++17")
        project.index()
        self.assertEqual(
            {name: project.ask("def", name)["symbols"][0]["signature"] for name in signatures},
            signatures,
        )

    def test_each_doubt_has_its_reason(self) -> None:
        source = """\
struct Base { virtual void run(); };
struct Job : Base { void run() override {} ~Job() {} void pending() {} };
__attribute__((used)) static void kept() {}
void ported() {}
void wrapped() {}
void lost() {}
#define WRAP() wrapped()
template <class T> void never(T t) { t.pending(); }
int main() {
#if 0
    ported();
#endif
}
"""
        crashing = "void lost();\nvoid f() { lost(); }\n#pragma clang __debug parser_crash\n"
        project = self.project({"a.cpp": source, "b.cpp": crashing})
        project.index()
        reasons = {
            "Job::run": "override",
            "main": "entry-point",
            "~Job": "called-implicitly",
            "kept": "attribute",
            "ported": "inactive-code",
            "wrapped": "macro-body",
            "lost": "failed-unit",
            "pending": "unresolved-code",
        }
        found = {name: project.ask("def", name)["symbols"][0]["doubt"] for name in reasons}
        self.assertEqual(
            {name: doubt and doubt["reason"] for name, doubt in found.items()}, reasons
        )

    def test_indirect_calls_are_marked(self) -> None:
        source = """\
struct Base { virtual void run(); };
struct Job : Base { void run() override {} };
void hook() {}
void (*pointer)() = hook;
void indirect(Base &base) { base.run(); pointer(); }
void direct(Job &job) { job.Job::run(); hook(); }
"""
        project = self.project({"a.cpp": source})
        project.index()
        for name in ("Job::run", "hook"):
            calls = project.ask("callers", name)["results"]
            marks = {call["container"]: call["indirect"] for call in calls}
            self.assertEqual(marks, {"indirect": True, "direct": False})

    def test_ids_survive_an_edit_and_a_move(self) -> None:
        names = ("LIMIT", "app", "Mode", "fast", "Fifo", "size", "take", "twice", "count", "Number")
        ids = []
        for text in (STABLE, "// A new line.\nint added;\n" + STABLE.replace(" { ", " {\n  ")):
            project = self.project({"a.cpp": text})
            project.index()
            answers = [project.ask("def", name)["symbols"] for name in names]
            ids.append([symbol["id"] for symbols in answers for symbol in symbols])
        self.assertEqual(len(set(ids[0])), len(names) + 1)
        self.assertEqual(ids[0], ids[1])

    def test_the_dump_has_mentions_that_follow_those_of_a_system_header(self) -> None:
        library = self.project({"library.h": "template <class T> int ask() { return T::size; }\n"})
        source = "#include <library.h>\n#if 0\nint old = spare;\n#endif\nint spare;\n"
        project = self.project({"a.cpp": source}, f"-isystem{library.root}")
        project.index()
        self.assertIn("\tmention\tsize\t", project.run("dump", "--all").stdout)
        self.assertIn("\tmention\tspare\tinactive-code", project.run("dump").stdout)

    def test_columns_count_bytes(self) -> None:
        line = "\t/* \u6f22 */ int wide;".encode() + b" /* \xe9 */ int latin;"
        project = self.project({"a.c": b"\xef\xbb\xbf\r\n" + line + b"\r\n"})
        project.index()
        for name in ("wide", "latin"):
            (result,) = project.ask("def", name)["results"]
            start = line.index(name.encode()) + 1
            self.assertEqual(
                (result["line"], result["column"], result["end_column"]),
                (2, start, start + len(name)),
            )

    def test_a_concept_known_only_by_name_is_no_symbol(self) -> None:
        source = "#define FIXED\nstatic FIXED auto FIXED_copy = 1;\n"
        project = self.project({"a.cpp": source})
        project.index()
        symbols = project.ask("def", "FIXED")["symbols"]
        self.assertEqual([symbol["kind"] for symbol in symbols], ["macro"])

    def test_reopened_namespaces_and_specifiers_on_a_page(self) -> None:
        source = """\
namespace app { struct Base { virtual void run() const; }; }
namespace app { struct Job final : Base { void run() const override; }; }
app::Job job;
int final = 1, override = final;
"""
        project = self.project({"a.cpp": source})
        project.index()
        server = Server(project)
        self.addCleanup(server.stop)
        page = server.get("src/a.cpp")
        link = page.one("#L3").link("app")
        self.assertEqual(link.classes, ["r"])
        self.assertIn("symbol/", link.attributes["href"] or "")
        keywords = [[word.text for word in page.one(line).all(".k")] for line in ("#L2", "#L4")]
        self.assertEqual(
            keywords, [["namespace", "struct", "final", "void", "const", "override"], ["int"]]
        )

    def test_an_expression_of_many_terms(self) -> None:
        terms = 20_000
        project = self.project({"a.c": "int x;\nint sum(void) { return 0" + "\n+x" * terms + ";}"})
        project.index()
        self.assertEqual(project.ask("refs", "x")["total"], terms)

    def test_nested_gnu_conditionals(self) -> None:
        depth = 16
        nested = "(" * depth + "x" + " ?: y)" * depth
        project = self.project({"a.c": f"int x, y;\nint pick(void) {{ return {nested}; }}\n"})
        project.index()
        self.assertEqual([project.ask("refs", name)["total"] for name in "xy"], [1, depth])


if __name__ == "__main__":
    unittest.main()
