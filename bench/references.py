#!/usr/bin/env python3
"""Compares clangd's and refscope's references to seeded random symbols. See docs/accuracy.md."""

from __future__ import annotations

import json
import random
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import clangd
import differences
import shards
import slices
from differences import Difference, Named
from measure import note
from refscope import Index
from source import Place, is_written, line_at, plain_name, text_before, word_at

EXAMPLES = 3


@dataclass
class Answer:
    """What refscope says of one of clangd's symbols."""

    kind: str = ""  # empty if it has no such symbol
    declarations: set[Place] = field(default_factory=set)
    uses: set[Place] = field(default_factory=set)
    implicit: set[Place] = field(default_factory=set)

    def add(self, index: Index, symbol: Any) -> None:
        self.kind, target = symbol["kind"], f"id:{symbol['id']}"
        for question in ("def", "decls"):
            self.declarations |= set(map(index.place, index.ask(question, target)["results"]))
        for result in index.ask("refs", target)["results"]:
            self.uses.add(index.place(result))
            if "implicit" in result["roles"]:
                self.implicit.add(index.place(result))


def clangd_symbols(code: slices.Slice, folder: Path, jobs: int) -> dict[bytes, shards.Symbol]:
    if not (folder / "complete").exists():
        note(f"{code.name}: indexing with clangd, once")
        clangd.index(shards.PROGRAM, json.loads(code.database.read_bytes()), folder, jobs).stop()
        (folder / "complete").touch()
    return shards.read(clangd.shards(folder))


def population(symbols: dict[bytes, shards.Symbol], root: Path) -> list[shards.Symbol]:
    """Every symbol that clangd saw declared under the root, used or not, in a fixed order."""
    inside = [
        symbol
        for symbol in symbols.values()
        if any(shards.path_of_uri(uri).startswith(f"{root}/") for uri, _, _ in symbol.declared_at)
    ]
    return sorted(inside, key=lambda it: (it.declarations(), it.name(), it.kind, sorted(it.uses())))


class Comparison:
    """The counts and differences of one slice."""

    def __init__(self, index: Index, symbols: dict[bytes, shards.Symbol]) -> None:
        self.index = index
        self.files = set(index.paths())
        self.counts: Counter[str] = Counter()
        self.differences: list[dict[str, str]] = []
        self.in_clangd: dict[Place, list[shards.Symbol]] = defaultdict(list)
        for symbol in symbols.values():
            for position in symbol.declared_at | symbol.referred_at:
                self.in_clangd[shards.place_of(position)].append(symbol)

    def refscope_symbols(self, place: Place, name: str | None = None) -> list[Any]:
        """Those at the place; or, given a name, those of that name on its line."""
        if place.path not in self.files:
            return []
        target = f"{place.path}:{place.line}:{name}" if name else str(place)
        return list(self.index.ask("def", target, "--limit", "1")["symbols"])

    def refscope_names(self, place: Place) -> list[Named]:
        return [Named(plain_name(it["name"]), it["kind"]) for it in self.refscope_symbols(place)]

    def clangd_names(self, place: Place) -> list[Named]:
        return [Named(it.name(), it.kind) for it in self.in_clangd.get(place, [])]

    def declares_special_member(self, place: Place) -> bool:
        """Whether, by clangd itself, the name is that of a constructor or destructor declared."""
        after_tilde = text_before(place).endswith(b"~")
        start = place._replace(column=place.column - after_tilde)
        return any(
            it.kind in ("constructor", "destructor") and start in it.declarations()
            for it in self.in_clangd.get(start, [])
        )

    def ask_refscope(self, symbol: shards.Symbol) -> Answer:
        """Asks at each declaration, since one USR of clangd's may be several symbols."""
        answer, name = Answer(), symbol.name()
        for place in symbol.declarations():
            if place in answer.declarations:
                continue
            found = self.refscope_symbols(place, None if is_written(name, place) else name)
            for match in found:
                if plain_name(match["name"]) == name:
                    answer.add(self.index, match)
        return answer

    def add(self, symbol: shards.Symbol) -> None:
        answer, uses = self.ask_refscope(symbol), symbol.uses()
        named = Named(symbol.name(), answer.kind or symbol.kind)
        by_clangd = {place for place in uses if is_written(named.name, place)}
        by_refscope = {place for place in answer.uses if is_written(named.name, place)}
        self.counts.update(
            symbols=1,
            used_in_clangd=bool(by_clangd),
            unnamed_in_clangd=named.name == shards.UNNAMED,
            unknown_to_refscope=named.name != shards.UNNAMED and not answer.kind,
            with_a_miss=bool(by_clangd - by_refscope),
            written_in_clangd=len(by_clangd),
            written_in_refscope=len(by_refscope),
            written_in_both=len(by_clangd & by_refscope),
        )
        for place in sorted(uses - answer.uses):
            names, declares = self.refscope_names(place), place in answer.declarations
            is_macro = Named(word_at(place), "macro") in names
            missed = Difference(named, place, bool(answer.kind), declares, names, is_macro)
            missed.declares_special_member = self.declares_special_member(place)
            self.record("clangd", symbol, missed, differences.WRITTEN_ONLY_IN_CLANGD)
        declarations = set(symbol.declarations())
        for place in sorted(answer.uses - uses):
            names, declares = self.clangd_names(place), place in declarations
            is_macro = not is_written(named.name, place) and (
                Named(word_at(place), "macro") in self.refscope_names(place)
            )
            extra = Difference(named, place, True, declares, names, is_macro)
            extra.is_implicit = place in answer.implicit
            self.record("refscope", symbol, extra, differences.WRITTEN_ONLY_IN_REFSCOPE)

    def record(
        self, tool: str, symbol: shards.Symbol, difference: Difference, rules: differences.Rules
    ) -> None:
        place, root = difference.place, f"{self.index.code.root}/"
        self.differences.append(
            {
                "only_in": tool,
                "form": "written" if difference.is_written() else "unwritten",
                "kind": differences.kind_of(difference, rules),
                "symbol": f"{difference.symbol.kind} {symbol.scope}{symbol.name()}",
                "declared": str(symbol.declarations()[0]).removeprefix(root),
                "place": str(place).removeprefix(root),
                "text": line_at(place.path, place.line).decode(errors="replace").strip()[:200],
            }
        )


def confirm_by_protocol(
    code: slices.Slice, sample: list[shards.Symbol], folder: Path, jobs: int
) -> dict[str, Any]:
    """Checks the reading of the shards against what a running clangd answers.

    It can only be asked in an open file, so it is asked in the unit that uses most of the sample.
    """
    units = {str(Path(entry["file"]).resolve()) for entry in json.loads(code.database.read_bytes())}
    askable: dict[str, dict[int, Place]] = defaultdict(dict)
    for number, symbol in enumerate(sample):
        for place in sorted(symbol.uses()):
            if place.path in units and is_written(symbol.name(), place):
                askable[place.path][number] = place
    if not askable:
        return {"asked": 0, "unequal": []}
    unit = max(sorted(askable), key=lambda path: len(askable[path]))
    server = clangd.Server(shards.PROGRAM, folder, jobs)
    server.open(Path(unit), Path(unit).read_text(errors="replace"))
    unequal = []
    for number, place in askable[unit].items():
        name = sample[number].name()
        differing = server.references(place) ^ sample[number].uses()
        if written := [str(it) for it in sorted(differing) if is_written(name, it)]:
            unequal.append({"symbol": name, "places": written})
    server.stop()
    return {"asked": len(askable[unit]), "unequal": unequal}


def print_result(name: str, result: dict[str, Any]) -> None:
    counts, protocol = result["counts"], result["protocol"]
    both, wanted = counts["written_in_both"], counts["written_in_clangd"]
    share = f"{both / wanted:.2%}" if wanted else "all"
    print(f"\n{name}: refscope has {both} of clangd's {wanted} written uses: {share} (goal 99.5%)")
    print("  " + ", ".join(f"{key.replace('_', ' ')} {count}" for key, count in counts.items()))
    equal = protocol["asked"] - len(protocol["unequal"])
    print(f"  a running clangd gave its shards' written uses for {equal} of {protocol['asked']}")
    groups = defaultdict(list)
    for found in result["differences"]:
        groups[found["only_in"], found["form"], found["kind"]].append(found)
    for (tool, form, kind), members in sorted(groups.items()):
        by_symbol = {(it["symbol"], it["declared"]): it for it in members}
        print(f"{len(members):6} only in {tool}, {form}: {kind} ({len(by_symbol)} symbols)")
        for it in list(by_symbol.values())[:EXAMPLES]:
            print(f"         {it['symbol']} at {it['place']}: {it['text'][:80]}")


def compare(index: Index, folder: Path, count: int, seed: int, jobs: int) -> dict[str, Any]:
    symbols = clangd_symbols(index.code, folder / "clangd", jobs)
    candidates = population(symbols, index.code.root)
    sample = random.Random(seed).sample(candidates, min(count, len(candidates)))
    comparison = Comparison(index, symbols)
    for symbol in sample:
        comparison.add(symbol)
    answers = folder / "clangd" / f"protocol-{count}-{seed}.json"
    if not answers.exists():
        confirmed = confirm_by_protocol(index.code, sample, folder / "clangd", jobs)
        answers.write_text(json.dumps(confirmed))
    return {
        "counts": {"population": len(candidates), **comparison.counts},
        "protocol": json.loads(answers.read_text()),
        "differences": comparison.differences,
    }


def main() -> None:
    parser = slices.option_parser(__doc__, ["bpf", "ext4"])
    parser.add_argument("--count", type=int, default=500, help="symbols for each slice")
    parser.add_argument("--seed", type=int, default=1, help="of the sample")
    options = parser.parse_args()
    for name in options.slices:
        folder = options.work / "accuracy" / name
        index = Index(options.refscope, slices.lay_out(name, options.corpora), folder / "refscope")
        note(f"{name}: indexing with refscope")
        index.update(options.jobs)
        result = compare(index, folder, options.count, options.seed, options.jobs)
        print_result(name, result)
        output = folder / f"references-{options.count}-{options.seed}.json"
        output.write_text(json.dumps(result, indent=1) + "\n")
        note(f"Every difference is in {output}")


if __name__ == "__main__":
    main()
