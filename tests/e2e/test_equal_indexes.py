"""After seeded random edits, a re-run, a sharded run and a plain first run give one dump."""

import random
import unittest

from support import Project, ProjectTest

HEADERS = 6
SEEDS = (1, 2, 3)
EDITS = 6

COMMON = """#pragma once
template <class T> int poke(T &item) { return item.size() + LIMIT; }
template <class T> struct Box {
    T item;
    ~Box() { item.close(); }
    int get() { return item.peek(); }
};
inline int pick(long) { return 0; }
"""


class Tree:
    """C++ whose headers use each other's templates, macros and overloads."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.serial = 0
        self.files = {"inc/common.h": "#ifndef LIMIT\n#define LIMIT 1\n#endif\n" + COMMON}
        for number in range(HEADERS):
            self.files[f"inc/h{number}.h"] = self.header(number)
        for _ in range(6):
            self.add_unit()

    def some(self, below):
        return self.random.sample(range(below), self.random.randint(min(below, 1), min(below, 3)))

    def function(self, known):
        self.serial += 1
        uses = ["sum += pick(1);"]
        for number in known:
            flag = self.random.randrange(HEADERS)
            uses += self.random.sample(
                [
                    f"{{ S{number} item; sum += poke(item); }}",
                    f"{{ Box<S{number}> box; sum += box.get(); }}",
                    f"{{ Box<S{number}> box; }}",
                    f"sum += TWICE{number}(sum);",
                    f"\n#ifdef FLAG{flag}\nsum += S{number}().peek();\n#endif",
                ],
                2,
            )
        body = "\n".join(uses)
        return f"inline int f{self.serial}()\n{{\nint sum = 0;\n{body}\nreturn sum;\n}}\n"

    def header(self, number):
        below = self.some(number)
        return "".join(
            [
                f'#ifndef H{number}\n#define H{number}\n#include "common.h"\n',
                *(f'#include "h{other}.h"\n' for other in below),
                "\n" * self.random.randrange(3),
                f"#define FLAG{number}\n" * (self.random.random() < 0.3),
                "int pick(int);\n" * (self.random.random() < 0.15),
                f"#define TWICE{number}(x) ((x) * 2 + LIMIT)\n",
                f"struct S{number} {{ int size(); int peek(); void close(); }};\n",
                self.function([*below, number]),
                "#endif\n",
            ]
        )

    def unit(self):
        known = self.some(HEADERS)
        own_limit = "#define LIMIT 2\n" * (self.random.random() < 0.15)
        return own_limit + "".join(f"#include <h{n}.h>\n" for n in known) + self.function(known)

    def add_unit(self):
        self.serial += 1
        self.files[f"{self.random.choice(['left', 'right'])}/u{self.serial}.cpp"] = self.unit()

    def edit(self):
        unit = self.random.choice(sorted(name for name in self.files if name.endswith(".cpp")))
        number = self.random.randrange(HEADERS)
        kind = self.random.choice(["unit", "header", "header", "shadow", "add", "remove"])
        if kind == "unit":
            self.files[unit] = self.unit()
        elif kind == "header":
            self.files[f"inc/h{number}.h"] = self.header(number)
        elif kind == "shadow":
            self.files[f"first/h{number}.h"] = self.header(number)
        elif kind == "add":
            self.add_unit()
        else:
            del self.files[unit]

    def lay_out(self, project):
        for path in list(project.root.glob("*/*.cpp")):
            if str(path.relative_to(project.root)) not in self.files:
                path.unlink()
        for name, text in self.files.items():
            path = project.root / name
            if not path.exists() or path.read_text() != text:
                project.write({name: text})
        project.write_database("-Ifirst", "-Iinc")


class EqualIndexes(ProjectTest):
    def check_seed(self, seed, project):
        tree = Tree(seed)
        shared = 0
        for step in range(EDITS + 1):
            tree.lay_out(project)
            project.index("--share", "always")
            status = project.ask("status")
            self.assertEqual(status["with_errors"], [])
            shared += status["shared"]
            fresh = project.outside / f"fresh-{step}"
            project.index("--share", "never", "--index", fresh)
            expected = project.run("dump", "--index", fresh).stdout
            self.assertEqual(project.run("dump").stdout, expected, f"after {step} edits")
            if step < EDITS:
                tree.edit()
        self.assertGreater(shared, 2)

        shards = [project.outside / f"{number}.shard" for number in range(3)]
        for number, shard in enumerate(shards):
            project.index("--share", "always", "--shard", f"{number}/3", "--output", shard)
        linked = project.outside / "linked"
        project.run("link", *shards, "--index", linked)
        self.assertEqual(project.run("dump", "--index", linked).stdout, expected)

    def test_random_edits(self):
        for seed in SEEDS:
            with self.subTest(seed=seed), Project() as project:
                self.check_seed(seed, project)


if __name__ == "__main__":
    unittest.main()
