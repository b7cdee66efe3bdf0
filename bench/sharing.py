#!/usr/bin/env python3
"""Holds `dump` with preludes equal to that of --share never, on seeded small projects whose meaning
depends on which headers a unit has, and in what order."""

from __future__ import annotations

import argparse
import json
import random
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CORE = """\
struct Yes { static const bool value = true; void put() {} };
struct No { static const bool value = false; void put() {} };
template <bool> struct Pick : No {};
template <> struct Pick<true> : Yes {};
template <class...> using Void = void;
template <class T> T &&make();
template <class T> struct Box { T *item; };
struct Stream { Stream &operator<<(const void *); };
struct Name { Name(const char *); };
struct Base {};
struct Middle : Base {};
struct Derived : Middle {};
struct Key {};
struct Holder { using key = Key; Key field; Key get(); operator Key(); };
template <class T> struct Layout { using key = Key; };
template <bool, class = void> struct enable_if {};
template <class T> struct enable_if<true, T> { using type = T; };
struct Late;
enum Color { RED };
bool operator==(Key, long);
bool operator<(Key, long);
namespace ns { struct Inner {}; }
void f(...);
void g(const Name &);
void g(const Base &);
void g(long, long = 0);
template <class T> struct trait : No {};
template <class T> constexpr bool flag = false;
"""
TYPES = ["int", "long", "Key", "Key *", "Base", "Middle", "Derived", "Box<Key>", "Color"]
TYPES += ["ns::Inner", "const char *", "Name"]
VALUES = ["1", "1L", "Key()", "(Key *)0", "Derived()", "Box<Key>()", "RED", "ns::Inner()", '"a"']


def detector(expression: str) -> str:
    return (
        "template <class T, class = void> struct @ : No {};\n"
        f"template <class T> struct @<T, Void<decltype({expression})>> : Yes {{}};"
    )


# Each defines a template, whose name replaces the @, with a member `value` and a method `put`.
TRAITS = [
    "template <class T> struct @ : Pick<trait<T>::value> {};",
    "template <class T> using @ = Pick<trait<T>::value>;",
    "template <class T> struct @ : Pick<flag<T>> {};",
    "template <class T> struct @ : trait<Box<T>> {};",
    "template <class T, class P = trait<T>> struct @ : P {};",
    "#define OF_@(T) trait<T>\ntemplate <class T> struct @ : OF_@(T) {};",
    "template <template <class> class P, class T> struct On@ : P<T> {};\n"
    "template <class T> struct @ : On@<trait, T> {};",
    "#define OF_@(T) tr##ait<T>\ntemplate <class T> struct @ : OF_@(T) {};\n#undef OF_@",
    "template <class T> struct @ : trait<typename Layout<T>::key> {};",
    "template <class T> constexpr bool is@() { return trait<T>::value; }\n"
    "template <class T> struct @ : Pick<is@<T>()> {};",
    detector("1 != make<T>()"),
    detector("g(make<T>())"),
    detector("found(make<T>())"),
    detector("make<Stream &>() << make<T>()"),
]
CLASS_TRAITS = [
    detector("sizeof(T)"),
    detector("make<T>().member"),
    "Yes is@(Base *); No is@(...);\ntemplate <class T> struct @ : decltype(is@(make<T *>())) {};",
]
POINTER_TRAITS = [
    detector("make<T>()->member"),
    detector("found(make<T>())"),
    "Yes is@(Base *); No is@(...);\ntemplate <class T> struct @ : decltype(is@(make<T>())) {};",
]
HOLDER_TRAITS = [
    "template <class T> struct @ : trait<typename T::key> {};",
    "template <class T> struct @ : trait<decltype(T::field)> {};",
    "template <class T> struct @ : trait<decltype(make<T>().get())> {};",
    detector("found(make<T>())"),
]
USES = [
    "inline void #() { @<$>().put(); }",
    "inline void #() { Pick<@<$>::value> picked; picked.put(); }",
    "using Alias# = @<$>;\ninline void #() { Alias# it; it.put(); }",
    "struct Has# : @<$> { void use() { put(); } };",
    "template <class T> void for#() { Pick<@<T>::value>().put(); }\ninline void #() { for#<$>(); }",
]


class Project:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.files = {"core.h": "#pragma once\n" + CORE}
        self.files["compile_flags.txt"] = self.random.choice(["-std=c++17\n", "-std=c++20\n"])
        self.declared: set[str] = set()
        # Few types and values, so that declarations and uses meet.
        self.types = self.random.sample(TYPES, 3)
        self.values = self.random.sample(VALUES, 2)
        self.traits = [self.trait() for _ in range(2)]
        headers = [self.header(self.influence()) for _ in range(self.random.randint(1, 4))]
        headers += [self.header(self.use()) for _ in range(self.random.randint(0, 3))]
        common = self.random.sample(headers, len(headers))
        for number in range(5):
            own = self.random.sample(headers, self.random.randint(0, len(headers)))
            includes = "".join(f'#include "{it}"\n' for it in (common if number < 3 else own))
            text = self.use() if number >= 3 else ""
            self.files[f"u{number}.cc"] = f'#include "core.h"\n{includes}{text}\n'

    def header(self, text: str) -> str:
        name = f"h{len(self.files)}.h"
        self.files[name] = f'#pragma once\n#include "core.h"\n{text}\n'
        return name

    def trait(self) -> tuple[str, str, list[str]]:
        """Its name, its header, and the types that it may be given."""
        name = f"Trait{len(self.files)}"
        choices = [(it, self.types) for it in TRAITS]
        choices += [(it, ["Late"]) for it in CLASS_TRAITS]
        choices += [(it, ["Late *"]) for it in POINTER_TRAITS]
        choices += [(it, ["Holder"]) for it in HOLDER_TRAITS]
        text, types = self.random.choice(choices)
        return name, self.header(text.replace("@", name)), types

    def influence(self) -> str:
        kind, other = self.random.choice(self.types), self.random.choice(TYPES)
        choices = [
            f"template <> struct trait<{kind}> : Yes {{}};",
            "template <> struct trait<Key> : Yes {};",
            "template <class T> struct trait<T *> : Yes {};",
            "template <class T> struct trait<Box<T>> : Yes {};",
            f"template <> constexpr bool flag<{kind}> = true;",
            f"void f({kind});",
            f"void g({kind});",
            f"void g({other}, int = 0);",
            f"void found({kind});",
            "template <class T> void f(T *);",
            "template <class T> void g(const Box<T> &);",
            f"namespace ns {{ void f({kind}); }}",
            f"namespace other {{ void f({kind}); }}\nusing other::f;",
            f"namespace more {{ void g({kind}); }}\nusing namespace more;",
            f"Stream &operator<<(Stream &, {kind});",
            "Color operator|(Color, Color);",
            "template <class E, class = typename enable_if<trait<E>::value>::type>\n"
            "E operator|(E, E);",
            "template <class T> typename enable_if<sizeof(T) == 1>::type f(T);",
            "bool operator==(int, Key);",
            "bool operator!=(Key, int);",
            "#if __cplusplus > 201703\nint operator<=>(int, Key);\n#endif",
            "struct Late : Base { int member; };\nvoid found(Late *);",
        ]
        text = self.random.choice([it for it in choices if it not in self.declared])
        self.declared.add(text)
        return text

    def use(self) -> str:
        name = f"use{len(self.files)}"
        value = self.random.choice(self.values)
        trait, header, types = self.random.choice(self.traits)
        calls = [
            f"inline void #() {{ f({value}); }}",
            'inline void #() { g("a"); g(Derived()); g(1); }',
            f"template <class T> void for#(T t) {{ f(t); }}\ninline void #() {{ for#({value}); }}",
            'inline void #(Stream &out) { out << "a" << (Key *)0; }',
            "inline int #() { return RED | RED; }",
            "inline bool #() { return Key() == 1 && Key() < 1; }",
        ]
        text = self.random.choice(calls + USES).replace("#", name)
        text = text.replace("@", trait).replace("$", self.random.choice(types))
        return f'#include "{header}"\n{text}'


def try_seed(refscope: Path, seed: int, work: Path) -> tuple[bool, int]:
    """Whether the dumps are equal, and how many units were on a prelude. An unequal one is kept."""
    root = work / str(seed)
    root.mkdir()
    for name, text in Project(seed).files.items():
        (root / name).write_text(text)

    def run(share: str, *words: str) -> bytes:
        command = [str(refscope), *words, "--index", str(root / f".{share}")]
        return subprocess.run(command, cwd=root, capture_output=True, check=True).stdout

    for share in "never", "always":
        run(share, "index", ".", "--compiled-only", "-j1", "--share", share)
    is_equal = run("never", "dump") == run("always", "dump")
    shared = json.loads(run("always", "status", "--json"))["shared"]
    if is_equal:
        shutil.rmtree(root)
    return is_equal, shared


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--refscope", type=Path, default=Path("build/refscope"))
    parser.add_argument("--count", type=int, default=2000, help="of seeds")
    parser.add_argument("--seed", type=int, default=1, help="the first")
    parser.add_argument("-j", "--jobs", type=int, default=2)
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.count)
    work = Path(tempfile.mkdtemp(prefix="refscope-sharing-"))
    with ThreadPoolExecutor(options.jobs) as pool:
        results = list(pool.map(lambda it: try_seed(options.refscope.resolve(), it, work), seeds))
    unequal = [seed for seed, (is_equal, _) in zip(seeds, results) if not is_equal]
    shared = sum(count for _, count in results)
    print(f"{len(unequal)} of {len(seeds)} projects differ; {shared} units were on a prelude")
    if unequal:
        sys.exit(f"Seeds {unequal} are in {work}")
    work.rmdir()
    sys.exit(0 if shared else "no unit was shared, so nothing was tested")


if __name__ == "__main__":
    main()
