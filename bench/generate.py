"""Writes a seeded C++ project of any size.

Each unit has a header of its own with a few classes. It includes a common header, which brings in
the standard library and some templates, and the headers of a few earlier units, whose methods it
calls. So units, files, symbols and uses all grow in step, and the work for one unit does not.
"""

from __future__ import annotations

import json
import random
from pathlib import Path

from slices import Slice

UNITS_IN_FOLDER = 15
NEIGHBOURS = 4
CLASSES = 4
METHODS = 12
CALLS = 5

COMMON_HEADER = """\
#pragma once
#include <algorithm>
#include <map>
#include <memory>
#include <string>
#include <vector>

#define CHECKED(value) ((value) < 0 ? 0 : (value))

struct Node {
    virtual ~Node() = default;
    virtual int weight() const = 0;
};

template <class Item> class Pool {
public:
    Item &add() { return items.emplace_back(); }
    int weight() const
    {
        int sum = 0;
        for (const Item &item : items)
            sum += item.weight();
        return sum;
    }

private:
    std::vector<Item> items;
};
"""


def stem(unit: int) -> str:
    return f"folder{unit // UNITS_IN_FOLDER}/part{unit}"


def header(unit: int) -> str:
    lines = ["#pragma once", '#include "common.h"', f"namespace part{unit} {{"]
    for number in range(CLASSES):
        lines += [f"class Item{number} : public Node {{", "public:"]
        lines += ["    int weight() const override;"]
        lines += [f"    int step{method}(int input);" for method in range(METHODS)]
        lines += ["private:", "    int total = 0;", "    std::string label;", "};"]
    return "\n".join([*lines, "}", ""])


def method_body(neighbours: list[int], chance: random.Random) -> list[str]:
    lines = ["{", f"    part{chance.choice(neighbours)}::Item{chance.randrange(CLASSES)} other;"]
    for _ in range(CALLS):
        call = f"other.step{chance.randrange(METHODS)}(input - {chance.randrange(1, 100)})"
        lines += [f"    if (input > {chance.randrange(1000)})", f"        total += {call};"]
    return [*lines, "    label += std::to_string(total);", "    return CHECKED(total);", "}"]


def source(unit: int, chance: random.Random) -> str:
    neighbours = [unit, *chance.sample(range(unit), min(unit, NEIGHBOURS))]
    lines = [f'#include "{stem(neighbour)}.h"' for neighbour in neighbours]
    lines += [f"namespace part{unit} {{"]
    for number in range(CLASSES):
        lines += [f"int Item{number}::weight() const {{ return total; }}"]
        for method in range(METHODS):
            lines += [f"int Item{number}::step{method}(int input)"]
            lines += method_body(neighbours, chance)
    lines += ["int run()", "{", f"    Pool<Item{chance.randrange(CLASSES)}> pool;"]
    lines += ["    return pool.add().step0(1) + pool.weight();", "}"]
    return "\n".join([*lines, "}", ""])


def project(root: Path, units: int, seed: int) -> Slice:
    chance = random.Random(seed)
    root.mkdir(parents=True)
    (root / "common.h").write_text(COMMON_HEADER)
    entries = []
    for unit in range(units):
        path = root / f"{stem(unit)}.cpp"
        path.parent.mkdir(exist_ok=True)
        path.with_suffix(".h").write_text(header(unit))
        path.write_text(source(unit, chance))
        arguments = ["c++", "-std=c++17", "-I.", "-c", str(path)]
        entries.append({"directory": str(root), "file": str(path), "arguments": arguments})
    database = root / "compile_commands.json"
    database.write_text(json.dumps(entries, indent=1))
    return Slice(root.name, root, database, root / f"{stem(0)}.cpp")
