#!/usr/bin/env python3
"""How time and memory grow from a large input to one ten times as large.

Each subject is generated at both sizes, indexed, and then read by `refs`, `search` and the server.
Linux counts this script's own memory, about 25 MB, as the least peak of any process that it starts.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from urllib.request import urlopen

import measure

FACTOR = 10
MB = 10**6
NAME = "wanted"  # every subject uses this symbol
HEAD = f"extern int {NAME};\n"


def write_unit(root: Path, text: str) -> None:
    (root / "a.c").write_text(text)
    entry = {"directory": str(root), "file": "a.c", "command": "cc -c a.c"}
    (root / "compile_commands.json").write_text(json.dumps([entry]))


def generated_file(root: Path, size: int) -> None:
    """An enumeration and a table with a row for each name, as generators write them."""
    rows = range(size // 128)
    write_unit(root, f"{HEAD}enum {{\n")
    with (root / "a.c").open("a") as file:
        file.writelines(f"  OPERATION_{row:08} = {row},\n" for row in rows)
        file.write("};\nconst struct { int code, size; long flags; int *user; char *name; }\n")
        file.write("rows[] = {\n")
        file.writelines(
            f'  {{ OPERATION_{row:08}, {row % 7}, 0x{row * 40503:012x}L, &{NAME}, "op{row:08}" }},'
            f" // Row #{row:08} of the large table\n"
            for row in rows
        )
        file.write("};\n")


def long_line(root: Path, size: int) -> None:
    cell = f"&{NAME}, "
    write_unit(root, f"{HEAD}int *cells[] = {{ {cell * (size // len(cell))}}};\n")


def long_expression(root: Path, terms: int) -> None:
    write_unit(root, f"{HEAD}int sum(void) {{ return 0\n" + f"  + {NAME}\n" * terms + "; }\n")


def large_database(root: Path, size: int) -> None:
    """Commands of 30 kB, most of it flags that are dropped, each for a file of its own."""
    folders = [f"libraries/library{number:02}/include" for number in range(30)]
    for folder in folders:
        (root / folder).mkdir(parents=True)
    flags = " ".join(
        [f"-I{folder}" for folder in folders]
        + [f"-DHAVE_FEATURE_{number:03}=1" for number in range(100)]
        + [f"-Wno-error=warning-{number:04}" for number in range(1110)]
    )
    with (root / "compile_commands.json").open("w") as database:
        for unit in range(size // len(flags)):
            file = f"u{unit}.c" if unit else "a.c"
            (root / file).write_text(f"{HEAD}int get{unit}(void) {{ return {NAME}; }}\n")
            entry = {"directory": str(root), "file": file, "command": f"cc {flags} -c {file}"}
            database.write(("," if unit else "[") + json.dumps(entry) + "\n")
        database.write("]\n")


@dataclass(frozen=True)
class Subject:
    write: Callable[[Path, int], None]
    usual: int
    unit: str


SUBJECTS = {
    "file": Subject(generated_file, 10 * MB, "bytes"),
    "line": Subject(long_line, MB // 10, "bytes"),
    "expression": Subject(long_expression, 2000, "terms"),
    "database": Subject(large_database, 30 * MB, "bytes"),
}


def ask(command: list[str]) -> measure.Cost:
    """The cost of a question whose answer is thrown away. Exits unless it has results."""
    meter = measure.Meter()
    meter.watch(subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))
    cost = meter.finish()
    if meter.process.returncode:
        sys.exit(f"{' '.join(command)} ended with status {meter.process.returncode}")
    return cost


def serve(command: list[str], page: str) -> measure.Cost:
    """The cost of a server that starts, gives one page and ends."""
    meter = measure.Meter()
    server = subprocess.Popen([*command, "--listen", "127.0.0.1:0"], stdout=subprocess.PIPE)
    meter.watch(server)
    try:
        assert server.stdout
        url = server.stdout.readline().decode().split()[-1].rstrip("/")
        with urlopen(url + page) as response:
            response.read()
    finally:
        server.terminate()
    return meter.finish()


def trial(program: Path, subject: Subject, size: int) -> dict[str, measure.Cost]:
    with tempfile.TemporaryDirectory(prefix="refscope-limits-") as folder:
        root = Path(folder).resolve()
        subject.write(root, size)

        def command(*words: str) -> list[str]:
            return [str(program), *words, "--index", str(root / ".refscope")]

        indexing, _ = measure.run(command("index", str(root), "--compiled-only", "-j", "1"))
        status = json.loads(measure.run(command("status", "--json"))[1])
        if troubled := status["failed"] + status["with_errors"]:
            sys.exit(f"nothing is measured: {troubled[0]}")
        symbol = json.loads(measure.run(command("def", NAME, "--json"))[1])["symbols"][0]
        return {
            "index": indexing,
            "refs": ask(command("refs", NAME)),
            "refs --json": ask(command("refs", NAME, "--json")),
            "search": ask(command("search", NAME, "--limit", "0")),
            "source page": serve(command("serve"), "/src/a.c"),
            "symbol page": serve(command("serve"), f"/symbol/{symbol['id']}"),
        }


def print_rows(small: dict[str, measure.Cost], large: dict[str, measure.Cost]) -> None:
    for step, one in small.items():
        ten = large[step]
        print(
            f"  {step:12} {one.cpu_seconds:8.2f} s {ten.cpu_seconds:8.2f} s"
            f" {ten.cpu_seconds / one.cpu_seconds:6.1f}x"
            f" {one.peak_bytes / MB:8.0f} MB {ten.peak_bytes / MB:8.0f} MB"
            f" {ten.peak_bytes / one.peak_bytes:6.1f}x",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("subjects", nargs="*", help=f"some of {', '.join(SUBJECTS)}")
    parser.add_argument("--scale", type=float, default=1, help="multiplies every size")
    built = Path(__file__).resolve().parents[1] / "build" / "refscope"
    parser.add_argument("--refscope", type=Path, default=built)
    options = parser.parse_args()
    if unknown := set(options.subjects) - set(SUBJECTS):
        parser.error(f"there is no subject {unknown.pop()}")
    for name in options.subjects or SUBJECTS:
        subject = SUBJECTS[name]
        size = int(subject.usual * options.scale)
        print(f"{name}: {size:,} and {size * FACTOR:,} {subject.unit}; CPU time, then peak memory")
        print_rows(*(trial(options.refscope, subject, it) for it in (size, size * FACTOR)))


if __name__ == "__main__":
    main()
