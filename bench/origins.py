#!/usr/bin/env python3
"""Counts the instructions and register classes of LLVM's targets that have an origin.

The register classes that have a `def` are those that llvm-tblgen itself lists.
"""

from __future__ import annotations

import http.client
import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import slices
import targets
from refscope import Index

TABLEGENS = {"backends": "llvm-tblgen-14", "backend": "llvm-tblgen-19"}
LEAST_SHARE = 0.999


def has_origin(server: http.client.HTTPConnection, target: str) -> bool:
    server.request("GET", "/api/v1/origin?" + urlencode({"target": target}))
    return bool(json.load(server.getresponse())["results"])


def defined_classes(tablegen: str, target: str, entry: Any) -> list[str]:
    words = slices.words_of(entry)
    root = Path(entry["file"]).parents[1] / f"{target}.td"
    folders = [f"-I{root.parent}", *(word for word in words if word.startswith("-I"))]
    command = [tablegen, "--print-enums", "--class=RegisterClass", *folders, str(root)]
    return re.findall(r"\w+", subprocess.check_output(command, text=True))


def check(
    index: Index, server: http.client.HTTPConnection, target: str, classes: list[str]
) -> bool:
    file = f"{target}GenInstrInfo.inc"
    is_nested = index.ask("def", f"{file}:{target}Descs")["results"]
    table = f"{target}Descs" if is_nested else f"{target}Insts"
    rows = index.ask("table", f"{file}:{table}")["rows"]
    by_row = sum(has_origin(server, f"{file}:{row['line']}:5") for row in rows)
    by_name = sum(has_origin(server, f"{file}:{row['label']}") for row in rows)
    registers = f"{target}GenRegisterInfo.inc"
    lost = [name for name in classes if not has_origin(server, f"{registers}:{name}RegClassID")]
    print(
        f"{target}: of {len(rows):,} instructions, {by_row:,} rows and {by_name:,} enumerators; "
        f"of {len(classes)} register classes, {len(classes) - len(lost)}",
        *lost,
        flush=True,
    )
    return min(by_row, by_name) >= len(rows) * LEAST_SHARE and not lost


def main() -> None:
    options = targets.parse_options(__doc__)
    all_found = True
    for name in options.slices:
        tablegen = TABLEGENS[name]
        index, entries = targets.index_targets(options, name, "origins", "--tablegen", tablegen)
        with index.serving() as api:
            server = http.client.HTTPConnection("127.0.0.1", api.port)
            for target, entry in entries.items():
                all_found &= check(index, server, target, defined_classes(tablegen, target, entry))
    sys.exit(0 if all_found else "origins are missing")


if __name__ == "__main__":
    main()
