"""What the checks of LLVM's targets share: their options, and an index of each target's units."""

from __future__ import annotations

import argparse
import json
import re
import sys
from pathlib import Path
from typing import Any

import slices
from refscope import Index, index_of_units

# The unit that includes a target's generated instructions and registers.
DESCRIPTION = "MCTargetDesc"


def parse_options(description: str | None) -> argparse.Namespace:
    parser = slices.option_parser(description, ["backends", "backend"])
    parser.add_argument("--index", type=slices.absolute, help="use this index as it is")
    parser.add_argument("--target", action="append", help="only this one, such as BPF")
    return parser.parse_args()


def target_of(entry: Any, endings: list[str], wanted: list[str] | None) -> str | None:
    """BPF for the entry of BPFMCTargetDesc.cpp, if that is one of the endings and BPF is wanted."""
    match = re.fullmatch(rf"(\w+)(?:{'|'.join(endings)})\.cpp", Path(entry["file"]).name)
    return match[1] if match and (not wanted or match[1] in wanted) else None


def index_targets(
    options: argparse.Namespace, name: str, purpose: str, *more: str, also: str | None = None
) -> tuple[Index, dict[str, Any]]:
    """Indexes the description of each target in a slice, and its unit whose name ends in `also`.

    Gives the index, and the entry of each description by its target's name, in order.
    """
    code = slices.lay_out(name, options.corpora)
    endings = [DESCRIPTION, also] if also else [DESCRIPTION]
    entries = json.loads(code.database.read_text())
    units = {it["file"]: it for it in entries if target_of(it, endings, options.target)}
    descriptions = {
        target: entry
        for entry in units.values()
        if (target := target_of(entry, [DESCRIPTION], options.target))
    }
    if not descriptions:
        sys.exit(f"{name} has no such target")
    index = index_of_units(options, code, purpose, list(units.values()), *more)
    return index, dict(sorted(descriptions.items()))
