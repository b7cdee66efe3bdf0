#!/usr/bin/env python3
"""Compares the rows that `table --where` gives with what LLVM's generated files say.

It reads each target's instructions from the text of its GenInstrInfo.inc with regular expressions,
and asks for the instructions of every register class and every flag that the text names.
"""

from __future__ import annotations

import re
import sys
from collections import defaultdict

import targets
from refscope import Index

INSTRUCTION = re.compile(r"^ *\{ (.*) \},  // Inst #\d+ = (\w+)$", re.MULTILINE)
OWN_ARRAY = re.compile(r"MCOperandInfo (\w+)\[\] = (.*)")
OPERAND = re.compile(r"\{ ([^{},]+),[^{}]*\}")
# Of a row whose operands lie in one shared array, as LLVM 19's do.
COUNT_CELL, OFFSET_CELL = 1, 8


def expectations(text: str, column: str) -> dict[str, set[str]]:
    """The labels of the rows that each condition should give."""
    arrays = {name: OPERAND.findall(operands) for name, operands in OWN_ARRAY.findall(text)}
    shared = OPERAND.findall("\n".join(re.findall(r"(?m)^ +/\* \d+ \*/ \{.*", text)))
    expected = defaultdict(set)
    for row, label in INSTRUCTION.findall(text):
        cells = [cell.strip() for cell in row.split(",")]
        if arrays:
            classes = arrays.get(cells[-1], [])
        else:
            first = int(cells[OFFSET_CELL])
            classes = shared[first : first + int(cells[COUNT_CELL])]
        for name in classes:
            if name.endswith("RegClassID"):
                expected[f"{column}.RegClass~{name.split('::')[-1]}"].add(label)
        for flag in re.findall(r"MCID::(\w+)", row):
            expected[f"Flags~{flag}"].add(label)
    return expected


def compare(index: Index, target: str) -> bool:
    file = f"{target}GenInstrInfo.inc"
    [path] = [it for it in index.paths() if it.endswith(f"/{file}")]
    with open(path, encoding="utf-8") as source:
        text = source.read()
    is_nested = f"{target}InstrTable" in text
    table = f"{file}:{target}Descs" if is_nested else f"{file}:{target}Insts"
    expected = expectations(text, "OpInfoOffset" if is_nested else "OpInfo")
    differing = [
        condition
        for condition, labels in expected.items()
        if labels
        != {row["label"] for row in index.ask("table", table, "--where", condition)["rows"]}
    ]
    flags = sum(condition.startswith("Flags") for condition in expected)
    print(
        f"{target}: {len(expected) - flags} register classes and {flags} flags, with "
        f"{sum(map(len, expected.values())):,} rows in all; {len(differing)} differ",
        *differing,
        flush=True,
    )
    return 0 < flags < len(expected) and not differing


def main() -> None:
    options = targets.parse_options(__doc__)
    all_agree = True
    for name in options.slices:
        index, entries = targets.index_targets(options, name, "conditions")
        for target in entries:
            all_agree &= compare(index, target)
    sys.exit(0 if all_agree else "the rows differ")


if __name__ == "__main__":
    main()
