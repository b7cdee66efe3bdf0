"""The slices of real code that are measured, and the options that every script shares."""

from __future__ import annotations

import argparse
import os
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

BENCH = Path(__file__).resolve().parent

# Each slice's corpus, and the small source file that the benchmark edits.
SLICES = {
    "bpf": ("llvm", "llvm/lib/Target/BPF/BPFMCInstLower.cpp"),
    "ext4": ("linux", "fs/ext4/symlink.c"),
    "backends": ("llvm", "llvm/lib/Target/BPF/BPFMCInstLower.cpp"),
    "backend": ("llvm19", "llvm/lib/Target/BPF/BPFMCInstLower.cpp"),
    "core": ("linux", "fs/ext4/symlink.c"),
    "defconfig": ("linux", "fs/ext4/symlink.c"),
    "allmodconfig": ("linux", "fs/ext4/symlink.c"),
    "llvm": ("llvm", "llvm/lib/Target/BPF/BPFMCInstLower.cpp"),
}
# The slices that are a whole configuration of Linux, with the options of kernel-commands.
KERNELS: dict[str, list[str]] = {"defconfig": [], "allmodconfig": ["--dry"]}


@dataclass(frozen=True)
class Slice:
    name: str
    root: Path
    database: Path
    small_source: Path


def lay_out(name: str, corpora: Path) -> Slice:
    """Returns a slice, after fetching and generating its corpus if that is not there yet."""
    corpus, small_source = SLICES[name]
    root = corpora / corpus
    subprocess.run([BENCH / "make-corpus", corpus, root], check=True)
    root = root.resolve()
    folder = root / "build" if name == corpus else root / ".slices" / name
    if name in KERNELS:
        folder = (corpora / f"linux-{name}").resolve()
        subprocess.run([BENCH / "kernel-commands", *KERNELS[name], root, folder, name], check=True)
    return Slice(name, root, folder / "compile_commands.json", root / small_source)


def words_of(entry: Any) -> list[str]:
    """The command of an entry of a compile_commands.json."""
    return list(entry.get("arguments") or shlex.split(entry["command"]))


def absolute(path: str) -> Path:
    return Path(path).expanduser().resolve()


def slice_name(name: str) -> str:
    if name not in SLICES:
        raise argparse.ArgumentTypeError(f"no slice named {name}; there are {', '.join(SLICES)}")
    return name


def option_parser(description: str | None, slices: list[str] | None) -> argparse.ArgumentParser:
    """`slices` are those to run by default, or None for a script that needs no corpus."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache") / "refscope-bench"
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    if slices is not None:
        names = f"any of {', '.join(SLICES)}"
        add("slices", nargs="*", type=slice_name, default=slices, help=names)
        add(
            "--corpora",
            type=absolute,
            default=os.environ.get("BENCH_CORPORA") or str(cache / "corpora"),
            help="the folder of the corpora; also BENCH_CORPORA",
        )
    add(
        "--work",
        type=absolute,
        default=os.environ.get("BENCH_WORK") or str(cache / "work"),
        help="the folder for indexes and results; also BENCH_WORK",
    )
    add("--refscope", type=absolute, default=BENCH.parent / "build/refscope", help="the program")
    add("-j", "--jobs", type=int, default=2, help="how many units to parse at once")
    return parser
