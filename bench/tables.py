#!/usr/bin/env python3
"""Compares the tables that refscope decodes with what the compiler of the build makes of them.

For each LLVM target, a small program includes the generated files and prints every cell of the
instruction table, the operand lists, the register classes and the register banks' masks.
"""

from __future__ import annotations

import re
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import slices
import targets
from refscope import Index

# What to compare: its sort, the generated file that has it, a pattern for its name, and the member.
SORTS = [
    ("instructions", "InstrInfo", r"const MCInstrDesc (\w+)\[\] =", ""),
    ("instructions", "InstrInfo", r"const \w+InstrTable (\w+) =", ".Insts"),
    ("operands", "InstrInfo", r"const MCOperandInfo (\w+)\[\] =", ""),
    ("operands", "InstrInfo", r"const \w+InstrTable (\w+) =", ".OperandInfo"),
    ("register classes", "RegisterInfo", r"const MCRegisterClass (\w+)\[\] =", ""),
    ("bank masks", "RegisterBank", r"const uint32_t (\w+CoverageData)\[\] =", ""),
]
PROGRAM = """
#define LLVM_DISABLE_ABI_BREAKING_CHECKS_ENFORCING 1
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include <cstdio>
{headers}
#define GET_REGINFO_MC_DESC
#include "{target}GenRegisterInfo.inc"
#define GET_INSTRINFO_MC_DESC
#include "{target}GenInstrInfo.inc"
using namespace llvm;
{masks}
template <class T> void show(T *) {{ std::printf(" -"); }}
template <class T> void show(T value) {{
    if (value < T()) std::printf(" %lld", (long long)value);
    else std::printf(" %llu", (unsigned long long)value);
}}
int main() {{
{loops}
}}
"""


@dataclass(frozen=True)
class Decoded:
    sort: str
    name: str
    columns: list[str]
    rows: list[Any]

    def lines(self) -> list[str]:
        """Each row as the program prints it."""
        values = (
            [row["cells"][name]["value"] or "-" for name in self.columns] for row in self.rows
        )
        return [" ".join([self.name, str(row["index"]), *v]) for row, v in zip(self.rows, values)]

    def loop(self) -> str:
        cells = "".join("show(row);" if c == "value" else f"show(row.{c});" for c in self.columns)
        return (
            f'{{ int i = 0; for (auto &row : {self.name}) {{ std::printf("{self.name} %d", i++);'
            f' {cells} std::puts(""); }} }}'
        )


def generated_files(target: str, flags: list[str]) -> dict[str, Path]:
    folders = [Path(flag[2:]) for flag in flags if flag.startswith("-I")]
    return {
        part: path
        for _, part, _, _ in SORTS
        for folder in folders
        if (path := folder / f"{target}Gen{part}.inc").exists()
    }


def decode(index: Index, files: dict[str, Path]) -> list[Decoded]:
    texts = {part: path.read_text() for part, path in files.items()}
    tables = []
    for sort, part, pattern, member in SORTS:
        for name in re.findall(pattern, texts.get(part, "")):
            answer = index.ask("table", f"{files[part].name}:{name}{member}", "--limit", "0")
            if not answer.get("rows"):
                sys.exit(f"{files[part]}: {name}{member} is not decoded")
            columns = list(answer["rows"][0]["cells"])
            tables.append(Decoded(sort, name + member, columns, answer["rows"]))
    return tables


def compare(index: Index, target: str, entry: Any) -> bool:
    compiler, *words = slices.words_of(entry)
    flags = [word for word in words if word.startswith(("-I", "-D", "-std="))]
    files = generated_files(target, flags)
    tables = decode(index, files)
    banks = files["RegisterBank"].read_text() if "RegisterBank" in files else ""
    masks = re.findall(r"const uint32_t \w+CoverageData\[\] = \{.*?\};", banks, re.DOTALL)
    loops = "\n".join(table.loop() for table in tables)
    headers = re.findall(r'#include ".*\.h"', Path(entry["file"]).read_text())
    source = PROGRAM.format(
        target=target, headers="\n".join(headers), masks="\n".join(masks), loops=loops
    )
    program = index.folder / f"print-{target}"
    command = [
        compiler,
        *flags,
        "-DNDEBUG",
        "-w",
        "-fmax-errors=5",
        "-x",
        "c++",
        "-",
        "-o",
        str(program),
    ]
    subprocess.run(command, input=source, text=True, check=True)
    theirs = subprocess.check_output([program], text=True).splitlines()

    ours = [line for table in tables for line in table.lines()]
    differing = sorted(set(ours) ^ set(theirs))
    rows: Counter[str] = Counter()
    for table in tables:
        rows[table.sort] += len(table.rows)
    cells = sum(word != "-" for line in theirs for word in line.split()[2:])
    counts = ", ".join(f"{count:,} {sort}" for sort, count in rows.items())
    print(f"{target}: {counts}; {cells:,} integer cells; {len(differing)} lines differ", flush=True)
    for line in differing[:10]:
        print(f"  only {'refscope' if line in ours else compiler}: {line}")
    return not differing


def main() -> None:
    options = targets.parse_options(__doc__)
    all_agree = True
    for name in options.slices:
        index, entries = targets.index_targets(options, name, "tables", also="RegisterBankInfo")
        for target, entry in entries.items():
            all_agree &= compare(index, target, entry)
    sys.exit(0 if all_agree else "the cells differ")


if __name__ == "__main__":
    main()
