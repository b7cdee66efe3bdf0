"""TableGen's records as questions: their fields, encodings, packed values and uses."""

from __future__ import annotations

import shutil
import unittest
from typing import Any

from browser import Server
from support import Project, ProjectTest

TBLGEN = shutil.which("llvm-tblgen-19") or shutil.which("llvm-tblgen") or ""

FILES = {
    "common/Base.td": """\
class RegisterClass<int size> { int Size = size; int Cost = 1; }
class Instruction {
  bit mayLoad = 0;
  string Asm = "";
  dag Ins = ?;
  bits<32> Packed = 0;
}
def ins;
class Pat<Instruction result>;
""",
    "toy/Toy.td": """\
include "Base.td"
def GPR : RegisterClass<32>;
class Inst<bits<4> op> : Instruction {
  bit IsALU = 0;
  bits<3> Unit = 0;
  let Packed{1} = IsALU; bit IsRare = 0; let Packed{30} = IsRare;
  let Packed{10-8} = Unit;
  bits<4> dst;
  bits<16> imm;
  field bits<24> Code;
  let Code{23-20} = op;
  let Code{19-16} = dst;
  let Code{13-12} = 0b10;
  let Code{11-8} = imm{15-12};
  let Code{7-0} = imm{7-0};
}
multiclass ALU<bits<4> op> {
  def _r : Inst<op> { let IsALU = 1; let Unit = 5; let Ins = (ins GPR:$a); }
  def _i : Inst<op> { let IsALU = 1; let Asm = "<b>op</b> $imm"; }
}
defm ADD : ALU<1>;
defm SLL : ALU<6>;
def LOAD : Inst<2> { let mayLoad = 1; let Packed{20} = 1; }
def COPY : Inst<3> { let Packed = SLL_r.Packed; }
def : Pat<ADD_i>;
def : Pat<SLL_i>;
""",
    "toy/Other.td": 'include "Base.td"\ndef LOAD : Instruction;\n',
    "build/CMakeCache.txt": "",
    "build/build.ninja": "".join(
        f"  COMMAND = tblgen -gen-x -I ../common ../toy/{name}.td -o toy/{name}.inc\n"
        for name in ("Toy", "Other")
    ),
    "build/toy/Toy.inc": """\
/* TableGen'erated file */
namespace toy {
enum { ADD_i, ADD_r, COPY, LOAD, SLL_i, SLL_r };
enum { GPRRegClassID };
const struct Operand { int RegClass; } Reg[] = {{GPRRegClassID}}, Imm[] = {{-1}};
const struct { unsigned Packed; const Operand *Ops; } Insts[] = {
  { 0x2, Imm },  // Inst #0 = ADD_i
  { 0x502, Reg },  // Inst #1 = ADD_r
  { 0x502, Imm },  // Inst #2 = COPY
  { 0x100000, Imm },  // Inst #3 = LOAD
  { 0x3, Imm },  // Inst #4 = SLL_i
  { 0x502, Reg },  // Inst #5 = SLL_r
};
}
""",
    "build/toy/Other.inc": "/* TableGen'erated file */\nnamespace other { enum { LOAD }; }\n",
    "a.cpp": '#include "build/toy/Toy.inc"\nint a = toy::SLL_i;\nint b = toy::LOAD;\n',
    "b.cpp": '#include "build/toy/Other.inc"\n',
}
OPTIONS = ("--compiled-only", "--tablegen", TBLGEN)


def ranges(items: list[Any]) -> list[tuple[int, int, str, str | None]]:
    return [(it["high"], it["low"], it["value"], it["source"]) for it in items]


@unittest.skipUnless(TBLGEN, "needs llvm-tblgen")
class Records(ProjectTest):
    tree: Project

    def setUp(self):
        self.tree = self.project(FILES)
        self.assertNotIn("warning", self.tree.index(*OPTIONS).stderr)

    def names(self, *words: str) -> str:
        return " ".join(it["name"] for it in self.tree.ask(*words)["results"])

    def fields(self, name: str) -> dict[str, Any]:
        [record] = self.tree.ask("record", name)["results"]
        return {field["name"]: field for field in record["fields"]}

    def test_any_target_that_leads_to_a_record_names_it(self):
        for target, expected in {
            "SLL_r": "SLL_r",
            "toy::SLL_r": "SLL_r",
            "GPRRegClassID": "GPR",
            "Toy.td:22:SLL": "SLL_i SLL_r",
            "Toy.td:26:SLL_i": "SLL_i",
            "Toy.inc:9:3": "COPY",
            "LOAD": "LOAD LOAD",
        }.items():
            self.assertEqual(self.names("record", target), expected, target)
        self.assertEqual(self.tree.places("record", "LOAD", "--path", "Other"), ["toy/Other.td:2"])
        self.assertIn("did you mean COPY?", self.tree.run("record", "CPOY", expect=1).stderr)

    def test_the_fields_that_the_target_set_come_first(self):
        own = [field["own"] for field in self.fields("SLL_i").values()]
        self.assertEqual(own, sorted(own, reverse=True))
        shared = [name for name, field in self.fields("SLL_i").items() if not field["own"]]
        self.assertEqual(shared, ["mayLoad", "Ins"])
        self.assertEqual([it["own"] for it in self.fields("GPR").values()], [True, False])

    def test_bits_are_ranges_with_a_diagram(self):
        self.assertEqual(
            ranges(self.fields("SLL_r")["Code"]["encoding"]),
            [
                (23, 20, "0b0110", "op"),
                (19, 16, "dst", None),
                (15, 14, "?", None),
                (13, 12, "0b10", None),
                (11, 8, "imm{15-12}", None),
                (7, 0, "imm{7-0}", None),
            ],
        )
        text = self.tree.run("record", "SLL_r").stdout
        self.assertIn("    Code{19-16} = dst\n", text)
        self.assertIn("     23  20 19 16 15 14 13 12 11         8 7        0\n", text)
        self.assertIn("    | 0110 | dst |  ?  | 10  | imm{15-12} | imm{7-0} |\n", text)

    def add_records(self, text: str) -> None:
        self.tree.write({"toy/Toy.td": FILES["toy/Toy.td"] + text})
        self.tree.index(*OPTIONS)

    def test_a_constant_encoding_has_a_diagram_too(self):
        self.add_records(
            "class Fixed<bits<4> op> { bits<16> Inst = 0; let Inst{15-12} = op; }\n"
            "def RET : Fixed<9> { let Inst{0} = 1; }\ndef PSEUDO { bits<16> Inst = 0; }\n"
        )
        field = self.fields("RET")["Inst"]
        self.assertEqual(field["value"], "0x9001")
        self.assertEqual(
            ranges(field["encoding"]), [(15, 12, "0b1001", "op"), (11, 0, "0x1", None)]
        )
        text = self.tree.run("record", "RET").stdout
        self.assertIn("Inst = 0x9001", text)
        self.assertIn("| 1001 | 0x1 |", text)
        self.assertNotIn("encoding", self.fields("PSEUDO")["Inst"])

    def test_bits_in_reverse_order_are_ranges_too(self):
        self.add_records(
            "class Left<bits<3> op> { bits<5> rt; bits<3> x; bits<13> Inst;\n"
            "  let Inst{0-2} = op; let Inst{3-7} = rt;\n"
            "  let Inst{12-8} = {x{1}, x{2}, x{1}, x{0}, x{1}}; }\ndef LEFT : Left<1>;\n"
        )
        self.assertEqual(
            ranges(self.fields("LEFT")["Inst"]["encoding"]),
            [
                (12, 11, "x{1-2}", None),
                (10, 9, "x{1-0}", None),
                (8, 8, "x{1}", None),
                (7, 3, "rt{0-4}", None),
                (2, 0, "0b100", "op{0-2}"),
            ],
        )

    def test_a_packed_value_is_decoded_in_records_and_in_tables(self):
        self.assertIn("Packed = 0x502 (IsALU | Unit=5)", self.tree.run("record", "SLL_r").stdout)
        self.assertEqual(
            self.fields("COPY")["Packed"]["parts"], self.fields("SLL_r")["Packed"]["parts"]
        )
        self.assertEqual(ranges(self.fields("toy::LOAD")["Packed"]["parts"]), [(20, 20, "1", None)])
        self.assertIn("IsALU|Unit=5 (1282)", self.tree.run("table", "Insts").stdout)
        rows = self.tree.ask("table", "Insts", "--where", "Packed~IsALU")["rows"]
        # The row of SLL_i does not have its record's value, so that explains nothing.
        self.assertEqual([row["label"] for row in rows], ["ADD_i", "ADD_r", "COPY", "SLL_r"])
        self.assertEqual(ranges(rows[0]["cells"]["Packed"]["parts"]), [(1, 1, "1", "IsALU")])
        self.assertIn(
            ",1282,IsALU|Unit=5,", self.tree.run("table", "Insts", "--csv", "--names").stdout
        )

    def test_a_packed_field_that_is_always_zero_is_possible(self):
        def said(condition):
            return self.tree.run("table", "Insts", "--where", condition, expect=1).stderr

        self.assertEqual(said("Packed~IsRare"), "")
        self.assertIn("can have 'IsRar' in Packed; did you mean IsRare?", said("Packed~IsRar"))

    def test_records_are_chosen_by_class_and_fields(self):
        for options, expected in {
            "--class Inst": "ADD_i ADD_r COPY LOAD SLL_i SLL_r",
            "--class Instruction --path Other.td": "LOAD",
            "--class Instruction --limit 2 --offset 1": "ADD_i ADD_r",
            "--where mayLoad=true": "LOAD",
            "--where Unit=0b101 --where NAME~SLL": "SLL_r",
            "--where Packed=0x502": "ADD_r COPY SLL_r",
            "--where Packed~Unit": "ADD_r COPY SLL_r",
            "--where Packed~0x2": "ADD_i ADD_r COPY SLL_i SLL_r",
            "--where Unit~1": "",
            "--where Code~0": "",
            "--where dst=? --where mayLoad=1": "LOAD",
            "--where Code=?": "",
            "--where Ins~GPR": "ADD_r SLL_r",
            "--where Ins~GP": "",
            "--where Asm~</b>": "ADD_i SLL_i",
            "--where Size=32 --class Inst": "",
        }.items():
            self.assertEqual(self.names("records", *options.split()), expected, options)
        self.assertEqual(
            self.tree.run("records", "--where", "Size=32").stdout,
            "toy/Toy.td:2: GPR : RegisterClass  Size = 32\n",
        )
        for options, code, cause in [
            (["--class", "Isnt"], 1, "no class is called 'Isnt'; did you mean Inst?"),
            (["--where", "mayload=1"], 2, "no record has a field 'mayload'; did you mean mayLoad?"),
            (["--where", "mayLoad"], 2, "write FIELD=VALUE"),
        ]:
            self.assertIn(cause, self.tree.run("records", *options, expect=code).stderr)

    def test_a_name_has_the_same_uses_in_both_languages(self):
        for target in "toy::SLL_i", "Toy.td:26:SLL_i", "SLL_i":
            self.assertEqual(self.tree.places("refs", target), ["a.cpp:2", "toy/Toy.td:26"])
        self.assertEqual(self.tree.places("refs", "other::LOAD"), [])
        self.assertEqual(self.tree.ask("def", "Toy.td:23:LOAD")["symbols"][0]["counts"]["uses"], 1)

    def test_the_pages(self):
        server = Server(self.tree)
        self.addCleanup(server.stop)

        def symbol(target: str) -> str:
            return str(self.tree.ask("def", target)["symbols"][0]["id"])

        self.assertIn("1 use", server.get("card/toy/Toy.td?line=23&column=5").text)
        made = server.get(f"symbol/{symbol('Toy.td:23:LOAD')}")
        self.assertEqual(made.all(".verdict"), [])
        self.assertIn("toy::LOAD", made.one("#references").text)

        table = server.get(f"table/{symbol('Insts')}")
        self.assertIn("IsALU | Unit=5 = 0x502", table.one("#R1").text)
        self.assertEqual(len(table.follow(table.link("Unit=5")).all(".label")), 3)
        record = table.follow(table.link("SLL_r"))
        boxes = record.one("#encoding").all("td")
        self.assertEqual([it.attributes["colspan"] for it in boxes], list("442248"))
        self.assertIn("Code{19-16} = dst", record.one("#fields").text)
        self.assertIn("<b>op</b>", table.follow(table.link("SLL_i")).one("#fields").text)
        for page in (
            record.follow(record.link("GPR")),
            server.get(f"symbol/{symbol('Toy.td:2:GPR')}"),
            server.get(f"symbol/{symbol('GPRRegClassID')}"),
        ):
            self.assertEqual([it.text for it in page.one("#leads").all("li")], ["ADD_r", "SLL_r"])

    def test_a_rerun_and_shards_equal_a_fresh_run(self):
        self.tree.write({"toy/Toy.td": FILES["toy/Toy.td"].replace("Packed{1} ", "Packed{2} ")})
        self.tree.index(*OPTIONS)
        again = self.tree.run("dump").stdout
        self.assertRegex(again, r"layout\tInst.Packed\t.*Unit\{0\}, 0, 0, 0, 0, 0, IsALU, 0, 0 \}")
        self.tree.run("check")
        shutil.rmtree(self.tree.root / ".refscope")
        shards = [str(self.tree.outside / f"{number}.shard") for number in range(2)]
        for number, shard in enumerate(shards):
            self.tree.index(*OPTIONS, "--shard", f"{number}/2", "--output", shard)
        self.tree.run("link", *shards)
        self.assertEqual(self.tree.run("dump").stdout, again)
        self.tree.index(*OPTIONS, "--index", "../fresh")
        self.assertEqual(self.tree.run("dump", "--index", "../fresh").stdout, again)

    def test_an_excluded_file_leaves_no_record_and_no_layout(self):
        self.tree.index(*OPTIONS, "--exclude", "common/Base.td")
        self.assertIn("no TableGen records", self.tree.run("record", "SLL_r", expect=1).stderr)
        self.assertIn("no TableGen records", self.tree.run("records", expect=1).stderr)
        self.assertNotIn("\tlayout\t", self.tree.run("dump").stdout)
        self.assertNotIn("IsALU", self.tree.run("table", "Insts").stdout)
