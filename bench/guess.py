#!/usr/bin/env python3
"""Measures `index --guess all` on a seeded sample of the sources that a build leaves out."""

from __future__ import annotations

import json
import os
import random
import re
import shutil
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import measure
import slices
from refscope import Index

SEED = 1
LEAST_FOLDERS = 40
REASONS_SHOWN = 12
INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)', re.MULTILINE)


def draw(tops: list[Path], built: set[Path], count: int) -> list[Path]:
    """Draws by the folder, since neighbours share preludes as they would in a whole run."""
    by_folder: dict[Path, list[Path]] = {}
    for source in sorted(path for top in tops for path in top.rglob("*.c")):
        if source not in built:
            by_folder.setdefault(source.parent, []).append(source)
    groups = list(by_folder.values())
    random.Random(SEED).shuffle(groups)
    return [source for group in groups for source in group[: count // LEAST_FOLDERS or 1]][:count]


def models_of(sources: list[Path], built: set[Path]) -> set[Path]:
    """For each source, one built file of the deepest folder above it that has any."""
    first_under: dict[Path, Path] = {}
    for path in sorted(built, key=lambda it: (len(it.parts), it)):
        for folder in path.parents:
            first_under.setdefault(folder, path)
    return {next(first_under[it] for it in path.parents if it in first_under) for path in sources}


def headers_of(sources: list[Path], tops: list[Path]) -> set[Path]:
    """Those that they may include. No folder would be guessed for one that is excluded."""
    by_name: dict[str, list[Path]] = {}
    for header in sorted(path for top in tops for path in top.rglob("*.h")):
        by_name.setdefault(header.name, []).append(header)
    found: set[Path] = set()
    pending = list(sources)
    while pending:
        includer = pending.pop()
        for name in INCLUDE.findall(includer.read_text(errors="replace")):
            ending = "/" + name.rsplit("../", 1)[-1]
            fitting = [it for it in by_name.get(Path(name).name, []) if str(it).endswith(ending)]
            nearness = {it: len(os.path.commonpath([it, includer])) for it in fitting}
            for header in fitting:
                if nearness[header] == max(nearness.values()) and header not in found:
                    found.add(header)
                    pending.append(header)
    return found


def all_but(folder: Path, kept: set[Path]) -> Iterator[Path]:
    """The fewest paths that cover the rest. `kept` has the folders above its files too."""
    for path in sorted(folder.iterdir()):
        if path not in kept:
            yield path
        elif path.is_dir():
            yield from all_but(path, kept)


def print_outcomes(index: Index) -> None:
    units = index.select("SELECT path, reason FROM unit WHERE guessed")
    for label, suffix in (("sources", ".c"), ("headers", ".h")):
        reasons = [reason for path, reason in units if path.endswith(suffix)]
        clean = reasons.count("")
        print(f"{label}: {clean} of {len(reasons)} clean ({clean / max(len(reasons), 1):.0%})")
    places = Counter(re.sub(r":\d+:\d+: .*", "", reason) for _, reason in units if reason)
    for place, count in places.most_common(REASONS_SHOWN):
        print(f"{count:6} first errors in {place}")


def main() -> None:
    parser = slices.option_parser(__doc__, None)
    parser.add_argument("root", type=slices.absolute, help="the tree")
    parser.add_argument("database", type=slices.absolute, help="that of a whole build")
    parser.add_argument("--folders", nargs="+", default=["fs", "net", "drivers"], help="to draw in")
    parser.add_argument("--sources", type=int, default=2000, help="how many to draw")
    options = parser.parse_args()

    entries = {
        Path(it["directory"], it["file"]): it for it in json.loads(options.database.read_text())
    }
    built = {path for path in entries if path.suffix == ".c"}
    tops = [options.root / top for top in options.folders]
    sources = draw(tops, built, options.sources)
    models = models_of(sources, built)
    headers = headers_of(sources, tops)
    kept = {it for path in (*sources, *headers, *models) for it in (path, *path.parents)}

    folder = options.work / "guess"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    code = slices.Slice("guess", options.root, folder / "units.json", sources[0])
    code.database.write_text(json.dumps([entries[path] for path in sorted(models)]))
    index = Index(options.refscope, code, folder)
    command = index.command("index", str(code.database), "--root", str(code.root))
    command += ["-j", str(options.jobs), *(f"--exclude={it}" for it in all_but(code.root, kept))]

    for label, mode in (("the models alone", "none"), ("guessing", "all"), ("again", "all")):
        cost, said = measure.run([*command, "--guess", mode, "--profile"])
        (folder / f"{label}.log").write_text(said)
        print(f"{label}: {cost.cpu_seconds:.1f} processor seconds", flush=True)
    print_outcomes(index)


if __name__ == "__main__":
    main()
