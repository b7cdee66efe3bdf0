"""`expand` on every face, what grey and shared regions say, and what stays private.

tests/cases/expand-* has the rules of expansion itself.
"""

import gzip
import json
import os
import sqlite3

from browser import Server
from support import REPOSITORY, ProjectTest
from test_export import Site
from test_lsp import Client
from test_private import unpacked

FILES = {
    "swap.h": """\
#pragma once
#ifdef WIDE
#define WORD long
#else
#define WORD int
#endif
#define SWAP(a, b)                      \\
    do {                                \\
        WORD kept = a; /* <b> */        \\
        a = b; b = kept;                \\
    } while (0)
static inline void flip(WORD *p) { SWAP(p[0], p[1]); }
""",
    "a.c": """\
#include "swap.h"
#define LIMIT 8
#define TAG "<i>\x1b"
void sort(int x, int y) { SWAP(x, y); }
int limit = LIMIT, more = LIMIT + FLAG;
#define NAMED(x) TAG #x
const char *tag = NAMED(a);
#define GET_CODES
#include "ops.inc"
#define GET_NAMES
#include "ops.inc"
""",
    "b.c": '#define WIDE\n#include "swap.h"\n#define GET_CODES\n#include "ops.inc"\n',
    "ops.inc": """\
#ifdef GET_CODES
#undef GET_CODES
enum { ADD };
#endif
#ifdef GET_NAMES
#undef GET_NAMES
const char *names[] = {"add"};
#endif
#if defined(GET_COSTS) && \\
    GET_COSTS > 1
int costs[] = {1};
#endif
""",
    "branches.c": """\
#define ON
#ifdef ON
#  if 0
int never;
#  endif
#else
int off;
#endif
#ifndef ON
int unset;
#elif 1 > 2
int odd;
#elif 1
#else
int rest;
#endif
""",
}
SWAPPED = "do {\n    int kept = x;\n    x = y;\n    y = kept;\n} while (0)"


class ExpandTest(ProjectTest):
    def indexed(self, files, *flags):
        project = self.project(files, *flags)
        project.index()
        return project

    def serve(self, project):
        server = Server(project)
        self.addCleanup(server.stop)
        return server

    def texts(self, project, place, *more):
        return [it["expansion"] for it in project.ask("expand", place, *more)["results"]]


class Faces(ExpandTest):
    def setUp(self):
        self.tree = self.indexed(FILES, "-DFLAG=LIMIT")

    def test_text_is_laid_out_and_has_steps_on_request(self):
        result = "a.c:4:27: SWAP becomes\n" + "".join(f"    {it}\n" for it in SWAPPED.split("\n"))
        self.assertEqual(self.tree.run("expand", "a.c:4:SWAP").stdout, result)
        self.assertEqual(
            self.tree.run("expand", "a.c:4:29", "--steps").stdout,
            result + "   1. SWAP(x, y)  [swap.h:7]\n"
            "      -> do { WORD kept = x; x = y; y = kept; } while (0)\n"
            "   2.   WORD  [swap.h:5]\n"
            "        -> int\n",
        )
        self.assertIn('"<i>\\x1b" "a"', self.tree.run("expand", "a.c:7").stdout.lower())

    def test_json_has_the_steps_and_where_each_macro_is_from(self):
        (result,) = self.tree.ask("expand", "a.c:5:FLAG")["results"]
        self.assertEqual(
            [result[key] for key in ("line", "column", "end_column", "expansion", "cut")],
            [5, 35, 39, "8", False],
        )
        self.assertEqual(
            [(it["call"], it["replacement"], it["path"], it["source"]) for it in result["steps"]],
            [("FLAG", "LIMIT", None, "the command line"), ("LIMIT", "8", "a.c", None)],
        )

    def test_configurations_are_told_apart_and_paged(self):
        results = self.tree.ask("expand", "swap.h:12:SWAP")["results"]
        self.assertEqual(
            [[(it["definition"], it["line"]) for it in result["with"]] for result in results],
            [[("WORD int", 5)], [("WORD long", 3)]],
        )
        page = self.tree.ask("expand", "swap.h:12:SWAP", "--limit", "1", "--offset", "1")
        self.assertEqual((page["results"], page["total"]), (results[1:], 2))

    def test_a_line_gives_each_of_its_calls(self):
        self.assertEqual(self.texts(self.tree, "a.c:5"), ["8", "8", "8"])

    def test_it_needs_only_the_index(self):
        for name in FILES:
            (self.tree.root / name).unlink()
        self.assertEqual(self.texts(self.tree, "a.c:4:SWAP"), [SWAPPED])

    def test_no_result_has_its_cause(self):
        for place, cause in {
            "a.c:4:sort": "no macro is expanded there",
            "a.c:4:32": "part of the call at line 4, column 27",
            "a.c:4:900": "no macro is expanded there",
            "swap.h:9:WORD": "in the definition of SWAP",
            "branches.c:7": "the build skips that line, because ON is defined",
            "compile_commands.json:1": "no unit that gave facts has read",
        }.items():
            self.assertIn(cause, self.tree.run("expand", place, expect=1).stderr)
        for place, cause in {
            "SWAP": "'SWAP' is no place: give FILE:LINE:COLUMN",
            "a.c:SWAP": "is no place",
            "a.c:0:1": "count from 1",
            "a.c:99:1": "a.c has no line 99",
            "a.c:4:LIMIT": "line 4 of a.c has no word 'LIMIT'",
            "z.c:1:1": "z.c",
        }.items():
            self.assertIn(cause, self.tree.run("expand", place, expect=2).stderr)

    def test_the_card_has_the_body_and_the_expansion_and_leads_to_the_steps(self):
        server = self.serve(self.tree)
        card = server.get("card/a.c?line=4&column=27")
        body = "#define SWAP(a, b) \\\n    do { \\\n        WORD kept = a; /* <b> */ \\\n"
        self.assertIn(body, card.one(".definition").text)
        self.assertEqual(card.one(".expansion").text, SWAPPED)
        self.assertIn(body, card.follow(card.link("SWAP")).one(".signature").text)
        page = card.follow(card.link("All of it, and its 2 steps"))
        self.assertEqual(page.one(".expansion").text, SWAPPED)
        self.assertEqual(page.follow(page.one(".steps").link("swap.h:5")).landing, "swap.h:5")

        both = server.get("card/swap.h?line=12&column=36")
        self.assertEqual(
            [it.text for it in both.all(".aside")],
            ["with #define WORD int from swap.h:5", "with #define WORD long from swap.h:3"],
        )
        constant = server.get("card/a.c?line=5&column=13")
        self.assertEqual([it.text for it in constant.all("pre")], ["#define LIMIT 8"])
        self.assertIn('"<i>', server.get("expand/a.c?line=7&column=19").one(".expansion").text)
        lacking = server.get("expand/a.c?line=4&column=1")
        self.assertEqual(lacking.status, 404)
        self.assertIn("no macro is expanded there", lacking.text)

    def test_the_hover_has_them_too(self):
        client = Client(self, self.tree.root)
        client.start(textDocument={"hover": {"contentFormat": ["markdown"]}})
        text = client.at("hover", "a.c", 3, 30)["contents"]["value"]
        self.assertIn("```cpp\n#define SWAP(a, b) \\\n", text)
        self.assertIn(f"```cpp\n// Expands to\n{SWAPPED}\n```", text)
        self.assertIn(
            "// with #define WORD long\ndo {\n    long kept",
            client.at("hover", "swap.h", 11, 36)["contents"]["value"],
        )

    def test_an_exported_page_has_the_body(self):
        self.tree.run("export", "html", self.tree.outside / "site")
        records = Site(self.tree.outside / "site").records.values()
        (swap,) = (it for it in records if it["name"] == "SWAP")
        self.assertIn("a = b; b = kept;", swap["signature"])

    def test_an_index_of_format_1_says_that_it_has_none(self):
        old = gzip.decompress((REPOSITORY / "tests/frozen/format-1/index.db.gz").read_bytes())
        self.tree.write({".refscope/index.db": old})
        said = self.tree.run("expand", "shape.h:8:TWICE", expect=1).stderr
        self.assertIn("older format, which has no expansions; run `refscope index`", said)
        card = self.serve(self.tree).get("card/shape.h?line=8&column=60")
        self.assertEqual(card.one("pre").text, "#define TWICE(x) ((x) + scale)")


def remarks(page):
    """By line, what the remark after it says."""
    return {
        int(line.attributes["id"][1:]): " ".join(
            it.attributes["title"] for it in (why, *why.descendants())
        )
        for line in page.all("div")
        for why in line.children
        if not isinstance(why, str) and "why" in why.classes
    }


class Regions(ExpandTest):
    def test_a_grey_region_names_its_condition(self):
        page = self.serve(self.indexed(FILES)).get("src/branches.c")
        self.assertEqual(
            remarks(page),
            {
                3: "skipped: 0 is false",
                6: "skipped: ON is defined",
                9: "skipped: ON is defined",
                11: "skipped: 1 > 2 is false",
                14: "skipped: 1 is true",
            },
        )
        self.assertEqual(page.source(6), "#else")

    def test_each_region_of_an_included_file_names_its_readers(self):
        project = self.indexed(FILES)
        server = self.serve(project)
        page = server.get("src/ops.inc")
        self.assertEqual(
            remarks(page),
            {
                1: "read by a.c:9 b.c:4",
                5: "read by a.c:11",
                10: "skipped: defined(GET_COSTS) && GET_COSTS > 1 is false",
            },
        )
        self.assertEqual(page.follow(page.line(5).one(".why").one("a")).landing, "a.c:11")
        self.assertEqual(remarks(server.get("src/swap.h")), {})
        self.assertEqual(project.places("includers", "ops.inc:3"), ["a.c:9", "b.c:4"])
        self.assertEqual(project.places("includers", "ops.inc:7"), ["a.c:11"])
        self.assertIn("skips", project.run("includers", "ops.inc:11", expect=1).stderr)
        self.assertIn("all the includers", project.run("includers", "swap.h:3").stderr)

    def test_the_middle_of_a_huge_region_has_its_label_and_many_readers_a_page(self):
        lines = "".join(f"// Line {number} of a long table.\n" for number in range(6000))
        files = {f"u{number}.c": '#define GET\n#include "t.inc"\n' for number in range(6)}
        project = self.indexed(files | {"t.inc": f"#ifdef GET\n{lines}#else\n{lines}#endif\n"})
        server = self.serve(project)
        for line, label in (3000, "read by u0.c:2 and 5 more"), (9000, "skipped: GET is defined"):
            section = server.get(f"lines/t.inc?line={line}").one("section")
            self.assertEqual(section.all("a")[0].attributes["title"], label)
        page = server.get("src/t.inc")
        self.assertEqual(remarks(page), {1: "read by u0.c:2 u1.c:2 u2.c:2 u3.c:2 and 2 more"})
        readers = page.follow(page.one(".why").all("a")[-1])
        self.assertEqual(len(readers.listed("readers")), 6)


class Limits(ExpandTest):
    def test_a_huge_expansion_is_cut_with_a_notice(self):
        doubling = "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(17))
        project = self.indexed({"a.c": f"#define M0 12,\n{doubling}char a[] = {{M17}};\n"})
        answer = project.ask("expand", "a.c:19:M17")
        (result,) = answer["results"]
        self.assertTrue(result["cut"])
        self.assertEqual("".join(result["expansion"].split()), "12," * 33333)
        self.assertEqual(len(result["steps"]), 1000)
        self.assertIn("the expansion is cut after 100,000 bytes", answer["notes"])
        self.assertRegex(answer["notes"][1], r"only the first 1000 of \d+ steps")
        card = self.serve(project).get("card/a.c?line=19&column=13")
        self.assertLess(len(card.body), 30000)
        self.assertIn("cut after 100,000 bytes", card.text)

    def test_so_is_one_that_takes_too_much_work(self):
        doubling = "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(20))
        project = self.indexed({"a.c": f"#define M0\n{doubling}#define F(x) int x a\nF(M20);\n"})
        self.assertIn("takes too much work", project.run("expand", "a.c:23:F").stderr)

    def test_an_argument_far_into_a_long_call(self):
        items = "1, 2, 3, 4, 5, 6, 7, 8,\n" * 2000
        text = f"#define ALL(...) __VA_ARGS__\n#define N 9\nchar a[] = {{ALL({items}N)}};\n"
        self.assertEqual(self.texts(self.indexed({"a.c": text}), "a.c:2003:N"), ["9"])

    def test_an_argument_that_is_dropped_shows_only_if_no_reading_keeps_it(self):
        start = "#define FIRST(a, b) a\n#define PICK(a, b) FIRST(a, b)\n#define N 1\n"
        files = {
            "list.def": "PICK(0, N),\n",
            "a.c": start + 'int a[] = {\n#include "list.def"\n};\n',
        }
        project = self.indexed(files)
        answer = project.ask("expand", "list.def:1:N")
        self.assertEqual(answer["notes"], ["the call around it then drops this"])
        project.write(
            {"b.c": '#define PICK(a, b) b\n#define N 2\nint b[] = {\n#include "list.def"\n};'}
        )
        project.write_database()
        project.index()
        self.assertEqual(self.texts(project, "list.def:1:N"), ["2"])


class Privacy(ExpandTest):
    SECRETS = '#define PIN 73915284\n#define KEY "zebra"\nint inner = PIN;\n#ifdef A\n#endif\n'
    SOURCE = (
        '#include "secrets.h"\n#define QUOTE(x) #x\n#define SHOW(x) KEY QUOTE(x)\n'
        "const char *shown = SHOW(PIN);\n"
    )

    def setUp(self):
        self.addCleanup(os.umask, os.umask(0o022))

    def assert_left_as_it_is(self, project, header, *more):
        answer = project.ask("expand", "a.c:4:SHOW", *more)
        self.assertEqual([it["expansion"] for it in answer["results"]], ['KEY "PIN"'])
        self.assertIn("PIN is left as it is, since its definition is withheld", answer["notes"])
        self.assertNotRegex(json.dumps(answer), "zebra|73915284")
        self.assertIn("is withheld", project.run("expand", f"{header}:3", *more, expect=1).stderr)
        project.run("check", *more)

    def test_a_withheld_macro_is_left_as_it_is(self):
        project = self.indexed({"a.c": self.SOURCE, "secrets.h": self.SECRETS}, "-DA")
        self.assertEqual(self.texts(project, "a.c:4:SHOW"), ['"zebra" "73915284"'])
        self.assertIn("reads-branches", project.run("dump").stdout)
        (project.root / "secrets.h").chmod(0o600)
        project.index()
        self.assert_left_as_it_is(project, "secrets.h")
        self.assertNotIn("reads-branches", project.run("dump").stdout)
        card = self.serve(project).get("card/a.c?line=4&column=26")
        self.assertNotIn(b"73915284", card.body)

    def test_nothing_stored_depends_on_a_withheld_macro_outside_the_tree(self):
        project = self.project({"a.c": self.SOURCE, "../own/other.h": ""}, "-I../own")
        header = project.outside / "own/secrets.h"
        dumps = []
        for secrets in self.SECRETS, self.SECRETS.replace("739", "111"):
            header.write_text(secrets)
            header.chmod(0o600)
            project.index()
            self.assert_left_as_it_is(project, header)
            dumps.append(project.run("dump", "--all").stdout)
        self.assertEqual(dumps[0], dumps[1])
        shard, linked = project.outside / "shard", project.outside / "linked"
        project.index("--shard", "0/1", "--output", shard)
        project.run("link", shard, "--index", linked)
        self.assertEqual(project.run("dump", "--all", "--index", linked).stdout, dumps[0])

    def test_so_is_a_flag_from_a_private_file(self):
        files = {"a.c": "#define SHOW puts(KEY)\nint puts(char *);\nvoid f(void) { SHOW; }\n"}
        for private in "compile_commands.json", "flags.rsp":
            project = self.indexed(files | {"flags.rsp": "-DKEY='\"zebra\"'"}, "@flags.rsp")
            self.assertEqual(self.texts(project, "a.c:3:SHOW"), ['puts("zebra")'])
            (project.root / private).chmod(0o600)
            project.index()
            self.assertEqual(self.texts(project, "a.c:3:SHOW"), ["puts(KEY)"])
            database = sqlite3.connect(project.root / ".refscope/index.db")
            self.addCleanup(database.close)
            for (frame,) in database.execute("SELECT frame FROM fact_chunk"):
                self.assertNotIn(b"zebra", unpacked(frame))


class EqualIndexes(ExpandTest):
    def test_shared_repeated_and_sharded_runs_equal_a_plain_one(self):
        case = REPOSITORY / "tests/cases/share-expansions"
        files = {it.name: it.read_text() for it in case.glob("*.[ch]")}
        files["ops.def"] = "#ifdef SLOT\nint slotted(void);\n#else\nint bare(void);\n#endif\n"
        for name in "abcd":
            files[f"{name}.c"] += '#include "ops.def"\n'
        project = self.project(files)
        for step, edit in enumerate([{}, {"a.c": "\n" + files["d.c"]}, {"respell.h": ""}]):
            project.write(edit)
            project.index("--share", "always")
            self.assertTrue(step or project.ask("status")["shared"] >= 2)
            fresh = project.outside / f"fresh-{step}"
            project.index("--share", "never", "--index", fresh)
            expected = project.run("dump", "--index", fresh).stdout
            self.assertEqual(project.run("dump").stdout, expected)
        self.assertEqual(project.places("includers", "ops.def:2"), ["b.c:7"])
        self.assertIn("macro-call", expected)

        shards = [project.outside / f"{number}.shard" for number in range(2)]
        for number, shard in enumerate(shards):
            project.index("--share", "always", "--shard", f"{number}/2", "--output", shard)
        linked = project.outside / "linked"
        project.run("link", *shards, "--index", linked)
        project.run("check", "--index", linked)
        self.assertEqual(project.run("dump", "--index", linked).stdout, expected)


class FinePoints(ProjectTest):
    def expansions(self, source, line, name="a.c"):
        tree = self.project({name: source})
        tree.index()
        return [it["expansion"] for it in tree.ask("expand", f"{name}:{line}")["results"]]

    def test_only_an_omitted_argument_takes_its_comma_along(self):
        source = "#define V(a, ...) {a,##__VA_ARGS__}\nint x[] = V(1), y[] = V(1,);\n"
        found = self.expansions(source, 2)
        self.assertEqual(["".join(it.split()) for it in found], ["{1}", "{1,}"])

    def test_a_literal_stays_whole(self):
        source = '#define TEXT "one \\\ntwo"\nconst char *text = TEXT;\n'
        self.assertEqual(self.expansions(source, 3), ['"one two"'])
        source = 'int operator""_s(const char *, decltype(sizeof 0));\n'
        source += '#define T "a"_s\nint t = T;\n'
        self.assertEqual(self.expansions(source, 3, "a.cpp"), ['"a"_s'])

    def test_a_reason_names_only_what_held(self):
        for first in "#ifdef NO\n", "#ifdef NO /* one\n two */\nint no;\n":
            tree = self.project({"a.c": first + "#elif 1\nint a;\n#else\nint b;\n#endif\n"})
            tree.index()
            line = first.count("\n") + 4
            said = tree.run("expand", f"a.c:{line}", expect=1).stderr
            self.assertIn("because 1 is true\n", said)

    def test_equal_definitions_tell_nothing_apart(self):
        start = '#define ID(x) x\n#include "h.h"\n'
        files = {"a.c": "#define OPT 3\n" + start, "b.c": "enum { OPT };\n" + start}
        tree = self.project(files | {"h.h": "static int v = ID(OPT);\n"})
        tree.index()
        results = tree.ask("expand", "h.h:1:ID")["results"]
        named = {it["expansion"]: [macro["macro"] for macro in it["with"]] for it in results}
        self.assertEqual(named, {"3": ["OPT"], "OPT": []})
