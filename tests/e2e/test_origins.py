"""Origins: from generated code to TableGen's records and to the lines that #line names."""

from __future__ import annotations

import json
import re
import shutil
import subprocess
import unittest
from urllib.parse import urljoin
from urllib.request import urlopen

from browser import Server
from support import Project, ProjectTest

TBLGEN = shutil.which("llvm-tblgen-19") or shutil.which("llvm-tblgen") or ""
NOTICE = "/* TableGen'erated file */\n"

FILES = {
    "common/Base.td": """\
class RegisterClass { int Size = 32; }
class Op<int n> {
  int Cost = n;
  code Body = [{ one  |Base.td:1|

two }];
  RegisterClass Uses = ?;
}
""",
    "toy/Toy.td": """\
include "Base.td"
// include "Absent.td"
def Wide : RegisterClass;
multiclass Pair<int n> {
  def _r : Op<n> { let Uses = Wide; }
  def _i : Op<n>;
}
multiclass Quad { defm _lo : Pair<1>; }
defm ADD : Quad;
def HALT : Op<0>; def WAIT : Op<2>;
#ifdef EXTRA
def BONUS : Op<9>;
#endif
""",
    "toy/Other.td": 'include "Base.td"\ndef HALT : Op<5>;\n',
    "build/CMakeCache.txt": "",
    "build/toy/Toy.inc": NOTICE
    + """\
namespace toy {
enum { ADD_lo_r, ADD_lo_i, HALT, WAIT, BONUS, WideRegClassID, HALTRegClassID, LIST_END };
namespace OpName { enum { Wide }; }
const int WideBits[] = {1};
const struct { int code, cost; } Rows[] = {
  { 0, 1 },  // Inst #0 = ADD_lo_r
  { 2, 0 },  // Inst #2 = HALT
};
const struct { const int *bits; int id; } Classes[] = {
  { WideBits, WideRegClassID },
  { nullptr, WideRegClassID },
};
const int Costs[] = {
  1,  // 0 WAIT
  2,  // slower than HALT
};
}
""",
    "build/toy/Other.inc": NOTICE + "namespace other { enum { HALT, WAIT }; }\n",
    "a.cpp": '#include "build/toy/Toy.inc"\nint a = toy::ADD_lo_r;\nint b = toy::WAIT;\n',
    "b.cpp": '#include "build/toy/Other.inc"\nint c = other::HALT;\n',
}
# The program that it names leaves a trace if it is ever run.
COMMAND = "../trap -gen-x -I ../common {} --write-if-changed -o toy/{}.inc -d toy/x.d"
TOY = COMMAND.format("-DEXTRA ../toy/Toy.td", "Toy")
OTHER = COMMAND.format("../toy/Other.td", "Other")
CHAIN = ["toy/Toy.td:5", "toy/Toy.td:8", "toy/Toy.td:9"]


def script(project: Project, name: str, body: str) -> str:
    project.write({name: f"#!/bin/sh\n{body}\n"})
    (project.root / name).chmod(0o755)
    return f"./{name}"


class WithToy(ProjectTest):
    def toy(self, has_ninja: bool = True) -> Project:
        project = self.project(FILES)
        script(project, "trap", f"touch {project.outside}/trapped")
        if has_ninja:
            lines = f"  COMMAND = cd {project.root}/build && {TOY}\n  COMMAND = {OTHER}\n"
            project.write({"build/build.ninja": lines})
        return project


@unittest.skipUnless(TBLGEN, "needs llvm-tblgen")
class Records(WithToy):
    def indexed(self) -> Project:
        project = self.toy()
        self.assertNotIn("warning", project.index("--compiled-only", "--tablegen", TBLGEN).stderr)
        self.assertFalse((project.outside / "trapped").exists())
        return project

    def test_a_symbol_leads_to_its_def_and_then_outward(self):
        project = self.indexed()
        self.assertEqual(project.places("origin", "toy::ADD_lo_r"), CHAIN)
        self.assertEqual(project.places("origin", "a.cpp:2:14"), CHAIN)
        self.assertEqual(project.places("origin", "toy::ADD_lo_r", "--limit", "1"), CHAIN[:1])
        self.assertEqual(project.places("origin", "toy::BONUS"), ["toy/Toy.td:12"])
        self.assertEqual(
            project.run("origin", "WideRegClassID").stdout,
            "toy/Toy.td:3:1: def Wide : RegisterClass;\n",
        )

    def test_only_the_records_of_its_own_root_and_sort_match(self):
        project = self.indexed()
        self.assertEqual(project.places("origin", "toy::HALT"), ["toy/Toy.td:10"])
        self.assertEqual(project.places("origin", "other::HALT"), ["toy/Other.td:2"])
        for name in "other::WAIT", "HALTRegClassID", "OpName::Wide", "LIST_END", "a":
            self.assertEqual(project.run("origin", name, expect=1).stdout, "")

    def test_a_row_leads_there_by_its_label_or_its_cells(self):
        project = self.indexed()
        self.assertEqual(project.places("origin", "Toy.inc:7:5"), CHAIN)
        self.assertEqual(project.places("origin", "Toy.inc:8:20"), ["toy/Toy.td:10"])
        self.assertEqual(project.places("origin", "Toy.inc:11:3"), ["toy/Toy.td:3"])
        self.assertEqual(project.places("origin", "Toy.inc:12:3"), [])
        self.assertEqual(project.places("origin", "Toy.inc:15:3"), ["toy/Toy.td:10"])
        self.assertEqual(project.places("origin", "Toy.inc:16:3"), [])

    def test_a_def_lists_the_uses_of_what_it_generated(self):
        project = self.indexed()
        self.assertEqual(project.places("refs", "Toy.td:5:_r"), ["a.cpp:2"])
        self.assertEqual(project.places("refs", "Toy.td:9:ADD"), ["a.cpp:2"])
        self.assertEqual(project.places("refs", "Toy.td:10:WAIT"), ["a.cpp:3"])
        self.assertEqual(project.places("refs", "Toy.td:10:HALT"), [])

    def test_it_runs_again_only_for_a_change(self):
        project = self.toy()
        log = project.outside / "log"
        program = script(project, "counted", f'echo "$@" >> {log}; exec {TBLGEN} "$@"')
        for _ in range(3):
            project.index("--tablegen", program)
        root = project.root
        self.assertCountEqual(
            log.read_text().splitlines(),
            [
                f"--print-detailed-records -I{root}/common -DEXTRA {root}/toy/Toy.td",
                f"--print-detailed-records -I{root}/common {root}/toy/Other.td",
            ],
        )
        self.assertEqual(project.places("origin", "toy::ADD_lo_r"), CHAIN)
        project.write({"toy/Other.td": "\n" + FILES["toy/Other.td"]})
        project.index("--tablegen", program)
        self.assertEqual(len(log.read_text().splitlines()), 3)
        self.assertEqual(project.places("origin", "other::HALT"), ["toy/Other.td:3"])
        project.write({"common/Base.td": "\n" + FILES["common/Base.td"]})
        project.index("--tablegen", program)
        self.assertEqual(len(log.read_text().splitlines()), 5)

    def test_shards_give_the_same(self):
        project = self.indexed()
        whole = project.run("dump").stdout
        shutil.rmtree(project.root / ".refscope")
        shards = [str(project.outside / f"{number}.shard") for number in range(2)]
        for number, shard in enumerate(shards):
            options = ["--shard", f"{number}/2", "--output", shard]
            project.index("--compiled-only", "--tablegen", TBLGEN, *options)
        project.run("link", *shards)
        self.assertEqual(project.places("origin", "toy::ADD_lo_r"), CHAIN)
        self.assertEqual(project.places("origin", "other::HALT"), ["toy/Other.td:2"])
        self.assertEqual(project.run("dump").stdout, whole)

    def test_cmakes_makefiles_name_the_root(self):
        project = self.toy(has_ninja=False)
        rule = f"toy/Toy.inc:\n\tcd {project.root}/build && {TOY}\n"
        project.write({"build/toy/CMakeFiles/Gen.dir/build.make": rule})
        said = project.index("--tablegen", TBLGEN).stderr
        self.assertEqual(project.places("origin", "toy::ADD_lo_r"), CHAIN)
        self.assertIn("no build file tells which .td file build/toy/Other.inc", said)

    def test_a_dependency_file_names_a_root_only_if_one_alone_fits(self):
        project = self.toy(has_ninja=False)
        project.write(
            {
                "common/Top.td": 'include "Base.td"\ndef WAIT : Op<1>;\n',
                "build/toy/Other.inc.d": f"toy/Other.inc: {project.root}/common/Base.td\n",
            }
        )
        project.index("--tablegen", TBLGEN)
        self.assertEqual(project.places("origin", "other::WAIT"), ["common/Top.td:2"])
        project.write({"common/Twin.td": 'include "Base.td"\n'})
        project.index("--tablegen", TBLGEN)
        self.assertEqual(project.places("origin", "other::WAIT"), [])

    def test_a_broken_file_costs_only_its_root(self):
        project = self.toy()
        project.write({"toy/Other.td": "def HALT : Nowhere;\n"})
        said = project.index("--tablegen", TBLGEN).stderr
        self.assertRegex(said, r"warning: .*toy/Other.td:1:12: error: .*Nowhere")
        self.assertEqual(project.places("origin", "toy::ADD_lo_r"), CHAIN)

    def test_pages_lead_to_the_record_and_back(self):
        project = self.indexed()
        [symbol] = project.ask("def", "toy::ADD_lo_r")["symbols"]
        server = Server(project)
        self.addCleanup(server.stop)

        def body(url: str) -> str:
            with urlopen(urljoin(server.url, url)) as response:
                return str(response.read().decode())

        self.assertIn("Toy.td:5", body("/card/a.cpp?line=2&column=14"))
        [link] = re.findall(r'"(/record/[^"]*)"', body(f"/symbol/{symbol['id']}"))
        record = body(link)
        self.assertRegex(record, r"Cost</td><td>int</td><td>1</td>.*Base.td:3")
        self.assertRegex(record, r"Uses</td>.*/record/.*>Wide</a>.*Toy.td:5")
        self.assertIn("[{ one  |Base.td:1|\n\ntwo }]", record)
        self.assertRegex(record, r"Base.td\?line=2#L2\">Op</a>")
        self.assertIn("a.cpp?line=2", record)
        answer = json.loads(body("/api/v1/origin?target=toy::ADD_lo_r"))
        self.assertEqual([it["line"] for it in answer["results"]], [5, 8, 9])
        [made_by] = project.ask("def", "Toy.td:5:_r")["symbols"]
        self.assertIn(link, body(f"/symbol/{made_by['id']}"))
        [rows] = project.ask("def", "toy::Rows")["symbols"]
        self.assertRegex(body(f"/table/{rows['id']}"), r'id="R0".*Toy.td\?line=5')


class Failures(WithToy):
    def test_without_the_option_there_is_one_hint(self):
        self.assertEqual(self.toy().index().stderr.count("--tablegen"), 1)
        self.assertNotIn("--tablegen", self.project({"a.c": "int a;\n"}).index().stderr)

    def test_a_bad_program_is_named_with_the_cause(self):
        project = self.toy()
        cut = "DETAILED RECORDS\\n-------------------- Records (2) ---\\nHALT  |Other.td:2|\\n"
        for body, cause in [
            ("echo no luck >&2; exit 3", "status 3: no luck"),
            ("kill -SEGV $$", "crashed (Segmentation fault)"),
            ("exec yes garbage", "not a list of records, at 'garbage'"),
            ("true", "not a list of records"),
            (f"printf '{cut}'", "breaks off, with 1 of 2 records"),
        ]:
            with self.subTest(body):
                said = project.index("--tablegen", script(project, "bad", body)).stderr
                self.assertIn("warning: ./bad gave no records for toy/Toy.td", said)
                self.assertIn(cause, said)
                self.assertEqual(project.places("refs", "other::HALT"), ["b.cpp:2"])
                self.assertEqual(project.places("origin", "other::HALT"), [])
        self.assertIn("no program absent", project.index("--tablegen", "absent").stderr)
        program = script(project, "bad", "exec sleep 600")
        self.assertIn("more than 1 s", project.index("--tablegen", program, "--timeout=1").stderr)


GRAMMAR = """\
%{
int yylex(void);
void yyerror(const char *);
int total;
%}
%%
sum: 'n' { total++; };
%%
int after(void) { return total; }
"""
SCANNER = "%option noyywrap\n%{\nint words;\n%}\n%%\n[a-z]+ { words++; }\n%%\nint later;\n"


class LineDirectives(ProjectTest):
    def test_a_raw_string_holds_no_directive(self):
        made = '#line 2 "in.y"\nauto text = R"(\n#line 20 "in.y"\n)";\nint after;\n'
        project = self.project({"made.cpp": made, "in.y": "\n" * 30})
        project.index()
        self.assertEqual(project.places("origin", "after"), ["in.y:5"])

    def test_every_form_and_what_only_looks_like_one(self):
        made = """\
int before;
#line 2 "../src/in.re"
int first;
/*
#line 9 "../src/in.re"
*/
#if 0
#line 9 "../src/in.re"
#endif
int second;
#line 5
int renumbered;
# 7 "src/in.re" 1
int marked;
#line 16 "made.c"
int own;
#line 1 "absent.y"
int lost;
#line 99 "../src/in.re"
int beyond;
"""
        project = self.project({"build/made.c": made, "src/in.re": "text\n" * 12})
        project.index()
        for name, line in {"first": 2, "second": 9, "renumbered": 5, "marked": 7}.items():
            self.assertEqual(project.places("origin", name), [f"src/in.re:{line}"])
        self.assertEqual(project.places("origin", "made.c:3:1"), ["src/in.re:2"])
        for name in "before", "own", "lost", "beyond":
            self.assertEqual(project.places("origin", name), [])

    @unittest.skipUnless(shutil.which("bison") and shutil.which("flex"), "needs bison and flex")
    def test_bison_and_flex(self):
        project = self.project({"sum.y": GRAMMAR, "scan.l": SCANNER, "build/keep": ""})
        for command in ["bison", "-osum.c", "../sum.y"], ["flex", "-oscan.c", "../scan.l"]:
            subprocess.run(command, cwd=project.root / "build", check=True)
        project.write_database()
        project.index()
        expected = {"total": "sum.y:4", "after": "sum.y:9", "words": "scan.l:3"}
        for name, place in (expected | {"later": "scan.l:8"}).items():
            self.assertEqual(project.places("origin", name), [place])
        [use] = [it for it in project.ask("refs", "total")["results"] if "++" in it["text"]]
        place = f"{use['path']}:{use['line']}:{use['column']}"
        self.assertEqual(project.places("origin", place), ["sum.y:7"])
        self.assertEqual(project.places("origin", "yyparse"), [])
