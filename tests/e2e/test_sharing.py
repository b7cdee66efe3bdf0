"""Preludes that could change an answer, that serve units with macros of their own, or that fail."""

from __future__ import annotations

import json
import unittest

from support import ProjectTest

UNITS = 4


class SharingTest(ProjectTest):
    def share(self, headers, unit, flag=None, suffix="c"):
        """Indexes units that differ in each `@`. Gives the profile, and how many had a prelude."""
        paths = [f"u{i}.{suffix}" for i in range(UNITS)]
        self.tree = self.project(
            headers | {path: unit.replace("@", str(i)) for i, path in enumerate(paths)}
        )
        commands = [
            {
                "directory": str(self.tree.root),
                "file": path,
                "arguments": ["cc", *([flag.replace("@", str(i))] if flag else []), "-c", path],
            }
            for i, path in enumerate(paths)
        ]
        self.tree.write({"compile_commands.json": json.dumps(commands)})
        self.tree.index("--share", "never")
        plain = self.tree.run("dump").stdout
        profile = self.tree.index("--share", "always", "--profile").stderr
        self.assertEqual(self.tree.run("dump").stdout, plain)
        status = self.tree.ask("status")
        self.assertEqual(status["with_errors"], [])
        return profile, status["shared"]

    def test_a_test_of_a_macro_that_each_unit_defines_splits_nothing(self):
        core = "#pragma once\n#ifdef ID\nint with_id(int);\n#endif\n#if defined ID\n#endif\n"
        use = '#include "core.h"\nint u@(void) { return with_id(ID); }\n'
        for unit, flag, suffix in [
            (use, "-DID=@", "c"),
            (use, "-DID=@", "cpp"),
            ("#define ID @\n" + use, None, "c"),
        ]:
            with self.subTest(flag=flag, suffix=suffix):
                profile, shared = self.share({"core.h": core}, unit, flag, suffix)
                self.assertEqual(shared, UNITS, profile)
        self.assertEqual(self.tree.places("refs", "u2.c:1:ID"), ["core.h:2", "core.h:5", "u2.c:3"])

    def test_macros_that_only_give_strings_split_nothing(self):
        core = (
            "#pragma once\n#ifndef format\n#define format(text) text\n#endif\n"
            "void say(const char *);\n#define warn(text) say(format(text))\n"
            'static inline void complain(void) { warn("no"); say(MODULE); }\n'
        )
        unit = (
            '#if @ % 2\n#define OWN "u@"\n#define format(text) MODULE OWN ": " text\n#endif\n'
            '#include "core.h"\nvoid u@(void) { complain(); }\n'
        )
        profile, shared = self.share({"core.h": core}, unit, '-DMODULE="m@"')
        self.assertEqual(shared, UNITS, profile)
        self.assertNotIn("Prelude 2", profile)
        self.assertEqual(self.tree.places("refs", "u1.c:3:format"), ["core.h:2", "core.h:6"])
        self.assertEqual(self.tree.places("refs", "u3.c:2:OWN"), ["u3.c:3"])

    def test_a_string_that_a_figure_shows_is_not_shared(self):
        unit = '#include "base.h"\n#include "core.h"\nint u@;\n'
        for text in [
            "static const char *const names[] = {MODULE};",
            "struct named { char name[sizeof MODULE]; };",
            "static inline int f(void) { char s[] = MODULE; enum { N = sizeof s }; return N; }",
        ]:
            with self.subTest(text):
                headers = {
                    "base.h": "#pragma once\nint base;\n",
                    "core.h": f"#pragma once\n{text}\n",
                }
                profile, shared = self.share(headers, unit, '-DMODULE="m@"')
                self.assertIn("core.h may depend on the value of MODULE", profile)
                self.assertEqual(shared, UNITS, profile)

    def test_a_quoted_word_matters_outside_assembler_text(self):
        headers = {
            "quote.h": "#pragma once\n#define AS_IS(x) #x\n#define QUOTE(x) AS_IS(x)\n",
            "limit.h": "#pragma once\n#define LIMIT 1000\nint limited;\n",
        }
        start = '#include "quote.h"\n#if @ < 2\n#include "limit.h"\n#endif\n'
        profile, _ = self.share(headers, start + "enum { LENGTH@ = sizeof QUOTE(LIMIT) };\n")
        self.assertIn("would see another LIMIT", profile)
        profile, _ = self.share(
            headers, start + "void u@(void) { __asm__ volatile(QUOTE(LIMIT)); }\n"
        )
        self.assertNotIn("would see another", profile)

    COUNTING = {
        "paste.h": "#pragma once\n#define GLUE(a, b) a##b\n#define JOIN(a, b) GLUE(a, b)\n"
        "#define UNIQUE(kind) static int JOIN(JOIN(kind, __LINE__), JOIN(_, __COUNTER__));\n",
        "first.h": "#pragma once\nUNIQUE(first)\nUNIQUE(first)\n",
    }
    COUNTING_UNIT = '#include "paste.h"\n#if @ < 2\n#include "first.h"\n#endif\n'

    def test_a_name_pasted_from_the_counter_is_the_same_everywhere(self):
        profile, shared = self.share(self.COUNTING, self.COUNTING_UNIT + "UNIQUE(own)\n")
        self.assertEqual(shared, UNITS, profile)
        self.assertNotIn("would see another", profile)
        self.assertEqual(self.tree.places("def", "first2_N"), ["first.h:2"])
        self.assertEqual(len(self.tree.places("def", "own5_N")), UNITS)

    def test_a_value_of_the_counter_is_that_of_a_plain_parse(self):
        profile, _ = self.share(self.COUNTING, self.COUNTING_UNIT + "enum { ID@ = __COUNTER__ };\n")
        self.assertIn("would see another __COUNTER__", profile)

    def test_two_counted_names_of_one_call_are_two_symbols(self):
        self.share(self.COUNTING, '#include "paste.h"\n#define TWO UNIQUE(own) UNIQUE(own)\nTWO\n')
        self.assertEqual(len(self.tree.ask("def", "own3_N")["symbols"]), 2 * UNITS)

    def test_a_name_that_only_looks_counted_keeps_its_number(self):
        unit = (
            '#include "paste.h"\nint JOIN(reg, 1);\nvoid u@(void) { int JOIN(reg, __COUNTER__); }\n'
        )
        self.share(self.COUNTING, unit)
        self.assertEqual(len(self.tree.places("def", "reg1")), UNITS)

    def test_a_measured_string_is_not_shared(self):
        types = "#pragma once\nstruct A { int x; };\nstruct B { int x; };\nvoid f(void), g(void);\n"
        for value in [
            "__builtin_choose_expr(sizeof MODULE > 3, a, b).x",
            "_Generic(&MODULE, char(*)[3]: f, default: g)()",
        ]:
            with self.subTest(value):
                core = f"{types}static inline void h(struct A a, struct B b) {{ {value}; }}\n"
                profile, _ = self.share({"core.h": core}, '#include "core.h"\n', '-DMODULE="m@"')
                self.assertIn("core.h may depend on the value of MODULE", profile)

    def share_three(self, texts, unit, suffix="cpp"):
        """The texts are base.h, and then one.h and two.h, which include it."""
        headers = {"base.h": f"#pragma once\n{texts[0]}\n"}
        for name, text in zip(["one.h", "two.h"], texts[1:]):
            headers[name] = f'#pragma once\n#include "base.h"\n{text}\n'
        profile, shared = self.share(headers, unit, suffix=suffix)
        self.assertGreaterEqual(shared, UNITS - 1, profile)
        return profile

    @staticmethod
    def last_alone(text):
        return f'#if @ < 3\n#include "one.h"\n#else\n#include "base.h"\n{text}\n#endif\n'

    def test_the_last_unit_sees_a_rival_first(self):
        values = "struct K {}; void f(const K &); K &named(); K made();"
        chain = " ".join(f"namespace n{i} {{ using namespace n{i + 1}; }}" for i in range(4, 0, -1))
        unit = '#if @ == 3\n#include "two.h"\n#endif\n#include "one.h"\n#include "two.h"\n'
        for base, call, rival in [
            (values, "f(made());", "void f(K &&); inline void h() { f(named()); }"),
            ("void f(...);", "f(0);", "void f(void *); inline void h() { f(1); }"),
            (
                "void f(int, int, int, long);",
                "f(1, 1, 1, 1);",
                "void f(int, int, int, int); inline void h() { f(1, 1, 1, 1L); }",
            ),
            ("void f(long);", "f(1);", "inline void h() { f(1); } void f(int);"),
            ("void f(long);", "f(1); } void f(char *, int); inline void h() {", "void f(int);"),
            (
                f"void f(long); namespace n5 {{}} {chain} using namespace n1;",
                "f(1);",
                "namespace n5 { void f(int); }",
            ),
            (
                "template <class T> void f(T);",
                "f<long>(1);",
                "template <class T, class U> void f(const U &);",
            ),
        ]:
            with self.subTest(call):
                self.share_three(
                    [base, f"namespace app {{ inline void g() {{ {call} }} }}", rival], unit
                )

    def test_the_last_unit_lacks_a_header_that_steers_a_template(self):
        base = (
            "struct Yes { void m(); }; struct No { void m(); }; struct K {}; enum E { e };\n"
            "template <bool> struct If : No {}; template <> struct If<true> : Yes {};\n"
        )
        for template, steering, argument in [
            (
                "template <class> struct form; template <class> No pick(long);\n"
                "template <class T> auto pick(int) -> decltype(form<T>::ok, Yes());\n"
                "template <class T> struct S : decltype(pick<T>(0)) {};",
                "template <> struct form<int> { static const int ok = 1; };",
                "int",
            ),
            (
                "template <class> struct Q { static constexpr bool v() { return false; } };\n"
                "template <class T> struct S : If<Q<T>::v()> {};",
                "template <> constexpr bool Q<K>::v() { return true; }",
                "K",
            ),
            (
                "template <class> struct Q { static const bool v = false; };\n"
                "template <auto V> struct S : If<Q<decltype(V)>::v> {};",
                "template <> struct Q<E> { static const bool v = true; };",
                "e",
            ),
            (
                "template <class> struct Q : No {};\n"
                "template <class T> struct Made : Q<T> { Made(T); };\n"
                "template <class T> struct S : decltype(Made(T())) {};",
                "template <> struct Q<K> : Yes {};",
                "K",
            ),
        ]:
            with self.subTest(steering):
                unit = self.last_alone(f"void u(S<{argument}> &s) {{ s.m(); }}")
                self.share_three([base + template, steering], unit)

    def test_the_last_unit_lacks_a_header_that_only_seems_to_steer_a_template(self):
        base = "struct K {}; template <class> struct trait {};\n"
        special = "template <> struct trait<K> {};"
        for templates, other, own in [
            (
                "#include <list>\nnamespace cl { template <class T> struct list : trait<T> {}; }",
                special,
                "std::list<K> keys;",
            ),
            (
                "#include <utility>\n"
                "namespace my { template <class T> struct is_copy_assignable : trait<T> {}; }",
                special,
                "std::pair<K, K> keys;",
            ),
            (
                "int begin(K); struct Name { Name(K); };\n"
                "template <class R> auto first(R range) -> decltype(begin(range));",
                "namespace path { struct Part {}; Part begin(Name); }",
                "int u() { return first(K()); }",
            ),
            (
                "template <class> struct Ref; template <class T> struct Vec { void add(Ref<T>); };",
                "template <class> struct Ref {}; template <class T> Ref(T) -> Ref<T>;",
                "Vec<K> keys;",
            ),
            (
                "struct Block; struct Function { using iterator = Block *; };\n"
                "template <class T> struct Manager : trait<typename T::iterator> {};",
                "struct Block { using iterator = K; };" + special,
                'Manager<Function> manager;\n#include "one.h"',
            ),
        ]:
            with self.subTest(own):
                profile = self.share_three([base + templates, other], self.last_alone(own))
                self.assertNotIn("may change", profile)

    STEERED = (
        "struct Yes { void m(); }; struct No { void m(); }; struct K {};\n"
        "template <class> struct trait : No {};\n"
    )
    STEERING = "template <> struct trait<K> : Yes {};"

    def library(self, text):
        """The line that includes a header from outside the tree."""
        path = self.project({}).outside / "library.h"
        path.write_text(f"#pragma once\n{text}\n")
        return f'#include "{path}"\n'

    def test_a_template_probes_a_class_that_the_last_unit_defines_later(self):
        base = self.STEERED + (
            "struct Block; struct Function { using it = Block; };\n"
            "template <class T, class = void> struct S : No {};\n"
            "template <class T> struct S<T, decltype(void(typename T::it::key()))>"
            " : trait<typename T::it::key> {};"
        )
        unit = self.last_alone('void u(S<Function> &s) { s.m(); }\n#include "one.h"')
        self.share_three([base, "struct Block { using key = K; };" + self.STEERING], unit)

    def test_a_template_tries_a_function_of_a_library_that_the_last_unit_lacks(self):
        base = self.STEERED + (
            "struct A {}; template <class T, class = void> struct S : No {};\n"
            "template <class T> struct S<T, decltype(void(key(T())))>"
            " : trait<decltype(key(T()))> {};"
        )
        unit = self.last_alone("void u(S<A> &s) { s.m(); }")
        self.share_three([base, self.library("K key(A);") + self.STEERING], unit)

    def test_a_concept_before_auto_depends_on_a_header_that_the_last_unit_lacks(self):
        base = self.STEERED + (
            "template <class T> concept Good = __is_base_of(Yes, trait<T>);\n"
            "No f(...); Yes f(Good auto);"
        )
        headers = {
            "base.h": f"#pragma once\n{base}\n",
            "one.h": f'#pragma once\n#include "base.h"\n{self.STEERING}\n',
        }
        self.share(headers, self.last_alone("void u() { f(K()).m(); }"), "-std=c++20", "cpp")

    def test_an_include_puts_a_use_between_a_template_and_its_guide(self):
        headers = {
            "ref.h": f"#pragma once\n{self.STEERED}"
            "template <class T> struct Ref : No { Ref(T); };\n"
            "template <> struct Ref<long> : Yes { Ref(int); };\n"
            '#include "user.h"\nRef(int) -> Ref<long>;\n',
            "user.h": '#pragma once\n#include "ref.h"\ninline void u() { Ref r(1); r.m(); }\n',
        }
        unit = '#if @ < 3\n#include "ref.h"\n#else\n#include "user.h"\n#endif\n'
        self.share(headers, unit, "-std=c++17", "cpp")

    def test_a_library_that_specializes_std_may_name_a_template_of_the_tree(self):
        base = self.STEERED + (
            "namespace std { template <class> struct hash; }\n"
            "namespace app { template <class T> struct Chosen : trait<T> {}; }\n"
        )
        unit = self.last_alone("void u(std::hash<K *> &h) { h.m(); }")
        base += "using namespace app;\n"
        for name in ("app::Chosen", "app::template Chosen", "Chosen"):
            with self.subTest(name):
                text = f"namespace std {{ template <class T> struct hash<T *> : {name}<T> {{}}; }}"
                self.share_three([base + self.library(text), self.STEERING], unit)

    def test_the_last_unit_lacks_a_header_that_counts_or_defines(self):
        base = (
            self.COUNTING["paste.h"]
            + "#define AS_IS(x) #x\n#define QUOTE(x) AS_IS(x)\nvoid h_0(void), h_1(void);"
        )
        for other, own in [
            ("UNIQUE(other)", "void u(void) { JOIN(h_, __COUNTER__)(); }"),
            ("int JOIN(own, __COUNTER__);", "int JOIN(own, __LINE__);"),
            ("#define N 12345\nint other;", "enum { E = sizeof JOIN(L, QUOTE(N)) };"),
        ]:
            with self.subTest(own):
                self.share_three([base, other], self.last_alone(own), "c")

    def test_a_macro_in_a_list_stands_in_no_definition_of_another_reading(self):
        headers = {
            "list.def": "ENTRY(first, FIELD(a))\n",
            "types.h": "#pragma once\n#define FIELD(f) int f;\n"
            '#define ENTRY(name, fields) struct name { fields };\n#include "list.def"\n',
        }
        unit = (
            '#include "types.h"\n#undef FIELD\n#undef ENTRY\n#define FIELD(f) 1\n'
            '#define ENTRY(name, fields) _Static_assert(fields, "");\n#include "list.def"\n'
        )
        profile, shared = self.share(headers, unit)
        self.assertEqual(shared, UNITS, profile)

    def test_a_table_has_the_values_of_an_enum_that_was_declared_first(self):
        headers = {
            "early.h": "#pragma once\nenum port;\n",
            "port.h": "#pragma once\nenum port { A = 5, B };\n",
        }
        unit = '#include "early.h"\n#include "port.h"\nconst enum port ports@[] = {B, A};\n'
        self.share(headers, unit)
        self.assertRegex(self.tree.run("dump").stdout, r"ports0 rows .*: 6@.*: 5@")

    def test_a_prelude_whose_header_comes_too_early_is_mended(self):
        # Only u0 includes late.h first, and it has the typedef from a header of its own.
        headers = {
            "own.h": "#pragma once\ntypedef int handle;\n",
            "types.h": "#pragma once\ntypedef int handle;\n",
            "late.h": "#pragma once\nhandle open_it();\n",
        }
        unit = '#if @\n#include "types.h"\n#else\n#include "own.h"\n#endif\n#include "late.h"\n'
        profile, shared = self.share(headers, unit, suffix="cpp")
        self.assertEqual(profile.count("Plan: a prelude failed: late.h:2"), 1, profile)
        self.assertGreaterEqual(shared, UNITS - 1, profile)
        self.assertNotIn("its prelude failed", profile)


if __name__ == "__main__":
    unittest.main()
