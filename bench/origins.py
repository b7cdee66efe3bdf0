#!/usr/bin/env python3
"""Counts the instructions and register classes of LLVM's targets that have an origin.

The register classes that have a `def` are those that llvm-tblgen itself lists.
"""

from __future__ import annotations

import http.client
import json
import re
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

import slices
from refscope import Index, index_of_units

UNIT = re.compile(r"/(\w+)MCTargetDesc\.cpp$")
TABLEGENS = {"backends": "llvm-tblgen-14", "backend": "llvm-tblgen-19"}
LEAST_SHARE = 0.999


def has_origin(server: http.client.HTTPConnection, target: str) -> bool:
    server.request("GET", "/api/v1/origin?" + urlencode({"target": target}))
    return bool(json.load(server.getresponse())["results"])


def defined_classes(tablegen: str, target: str, entry: Any) -> list[str]:
    words = entry.get("arguments") or shlex.split(entry["command"])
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
    parser = slices.option_parser(__doc__, list(TABLEGENS))
    parser.add_argument("--index", type=slices.absolute, help="use this index as it is")
    options = parser.parse_args()
    all_found = True
    for name in options.slices:
        code = slices.lay_out(name, options.corpora)
        units = {
            match[1]: entry
            for entry in json.loads(code.database.read_text())
            if (match := UNIT.search(entry["file"]))
        }
        index = index_of_units(
            options, code, "origins", list(units.values()), "--tablegen", TABLEGENS[name]
        )
        command = index.command("serve", "--listen", "127.0.0.1:0")
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                assert process.stdout
                server = http.client.HTTPConnection(urlsplit(process.stdout.readline()).netloc)
                for target, entry in sorted(units.items()):
                    classes = defined_classes(TABLEGENS[name], target, entry)
                    all_found = check(index, server, target, classes) and all_found
            finally:
                process.terminate()
    sys.exit(0 if all_found else "origins are missing")


if __name__ == "__main__":
    main()
