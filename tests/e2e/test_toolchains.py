"""Code is read as the build's own compiler reads it, and only a trusted compiler is asked."""

import json
import os
import shutil
import subprocess
import unittest

from support import ProjectTest

GCC = shutil.which("gcc")

SIZES = {"INT": 4, "LONG": 4, "POINTER": 4, "WCHAR_T": 4}
COMMON = {
    "__GNUC__": "13",
    "__STDC_VERSION__": "201112L",
    "__SIZE_TYPE__": "unsigned int",
    **{f"__SIZEOF_{name}__": str(size) for name, size in SIZES.items()},
}
ARM = {"__arm__": "1", "__ARM_SIZEOF_MINIMAL_ENUM": "1", "__INT32_TYPE__": "long int"}
BIG = {"__BYTE_ORDER__": "__ORDER_BIG_ENDIAN__", "__ORDER_BIG_ENDIAN__": "4321"}

RECORDS = """enum colour { RED, GREEN };
struct pixel { enum colour a, b, c; };
struct mixed { char c; long long wide; void *pointer; long double real; };
"""


def branches(*conditions):
    """A source that defines `taken_N` under its Nth condition."""
    return "".join(f"#if {it}\nint taken_{n};\n#endif\n" for n, it in enumerate(conditions))


class Toolchain(ProjectTest):
    def setUp(self):
        self.tree = self.project({"a.c": ""})
        self.bin = self.tree.outside / "bin"
        self.log = self.tree.outside / "log"
        self.tree.variables["PATH"] = f"{self.bin}:{os.environ['PATH']}"

    def script(self, path, text):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f'#!/bin/sh\necho "$0 $*" >> {self.log}\n{text}\n')
        path.chmod(0o755)
        return path

    def mock(self, path, target="x86_64-linux-gnu", macros=(), folders=()):
        defines = "".join(f"#define {k} {v}\n" for k, v in (COMMON | dict(macros)).items())
        search = "".join(f" {folder}\n" for folder in folders)
        report = f"Target: {target}\n#include <...> search starts here:\n{search}End of list."
        return self.script(path, f"cat <<'E'\n{defines}E\ncat >&2 <<'E'\n{report}\nE")

    def outside(self, files):
        self.tree.write({f"../{name}": text for name, text in files.items()})

    def runs(self):
        return self.log.read_text().splitlines() if self.log.exists() else []

    def index(self, command, text, *options, names=("a.c",)):
        entries = [{"directory": ".", "file": it, "command": f"{command} -c {it}"} for it in names]
        self.tree.write({"compile_commands.json": json.dumps(entries)} | dict.fromkeys(names, text))
        return self.tree.index("--compiled-only", *options).stderr

    def check_clean(self):
        status = self.tree.ask("status")
        self.assertEqual(status["failed"] + status["with_errors"] + status["read_as_clang"], [])

    def check_branches(self, command, *conditions, options=(), before=""):
        said = self.index(command, before + branches(*conditions), *options)
        self.check_clean()
        dump = self.tree.run("dump").stdout
        self.assertEqual([it for n, it in enumerate(conditions) if f"taken_{n} " not in dump], [])
        return said

    def size(self, name):
        return self.tree.ask("def", name)["symbols"][0]["size"]


class Asked(Toolchain):
    def test_a_bare_metal_compiler_gives_its_types_headers_and_standard(self):
        self.outside({"newlib/stdio.h": "typedef __INT32_TYPE__ int32_t;\n"})
        self.mock(self.bin / "arm-none-eabi-gcc", "arm-none-eabi", ARM, [self.bin / "../newlib"])
        before = f"#include <stdio.h>\n{RECORDS}extern long same; extern int32_t same;\n"
        said = self.check_branches(
            "arm-none-eabi-gcc",
            "__GNUC__ == 13 && !defined __clang__",
            "__STDC_VERSION__ == 201112L",
            "!defined __x86_64__ && !__has_include(<unistd.h>)",
            before=before,
        )
        self.assertNotIn("note", said)
        self.assertEqual(self.size("pixel"), 3)

    def test_a_processor_that_clang_lacks_keeps_its_macros_and_sizes(self):
        for target, macros, size in (
            ("sh4-linux-gnu", {"__sh__": "1", "__BIGGEST_ALIGNMENT__": "4"}, 24),
            ("hppa-linux-gnu", {"__hppa__": "1", "__BIGGEST_ALIGNMENT__": "8", **BIG}, 32),
            ("riscv-none-elf", {"__riscv": "1"}, 48),
        ):
            with self.subTest(target):
                self.mock(self.bin / f"{target}-gcc", target, macros)
                others = "!__i386__ && !__mips__ && !__x86_64__"
                self.check_branches(f"{target}-gcc", next(iter(macros)), others, before=RECORDS)
                self.assertEqual(self.size("mixed"), size)

    def test_it_is_asked_once_for_all_units_and_only_with_allowed_flags(self):
        self.mock(self.bin / "gcc")
        flags = "-m4 -O2 -DA -Ix -isystem y -B. -wrapper w -fplugin=./p.so -o a.o -MD -mx=../y"
        self.index(f"gcc {flags}", "int a;\n", names=("a.c", "b.c", "c.c"))
        self.assertEqual(self.runs(), [f"{self.bin}/gcc -O2 -m4 -E -dM -v -x c -"])

    def test_it_is_found_behind_any_launcher_and_no_launcher_is_run(self):
        self.mock(self.bin / "gcc")
        self.script(self.bin / "wrap", "")
        self.tree.write({"inc/z.h": ""})
        for command in (
            "cmake -E env CPATH=inc gcc",
            "cmake -E __run_co_compile --tidy=clang-tidy --source=a.c -- gcc -Iinc",
            "wrap --compiler=/bin/cc CC=/bin/cc script.py ccache gcc -Iinc",
            "/bin/sh ../libtool --tag=CC --mode=compile gcc -Iinc",
        ):
            with self.subTest(command):
                self.check_branches(command, "__GNUC__ == 13 && __has_include(<z.h>)")
        words = ["sh", "-c", "cd inc && gcc -I. -c ../a.c"]
        entry = {"directory": ".", "file": "a.c", "arguments": words}
        self.tree.write({"compile_commands.json": json.dumps([entry])})
        self.tree.index()
        self.assertEqual(self.tree.places("def", "taken_0"), ["a.c:2"])
        self.assertEqual({run.split()[0] for run in self.runs()}, {f"{self.bin}/gcc"})

    def test_a_word_that_only_looks_like_a_compiler_is_not_taken_for_it(self):
        for command in "wrap -DKEPT -I gcc -x c++", "zig cc -DKEPT":
            self.check_branches(command, "KEPT && __clang__")

    def test_one_file_is_one_unit_for_each_answer(self):
        names = {"cc": "13", "gcc": "13", "gcc-14": "14"}
        for name, version in names.items():
            self.mock(self.bin / name, macros={"__GNUC__": version})
        entries = [{"directory": ".", "file": "a.c", "command": f"{it} -c a.c"} for it in names]
        self.tree.write({"compile_commands.json": json.dumps(entries)})
        self.tree.index()
        self.assertEqual(self.tree.ask("status")["units"], 2)

    def test_it_sees_no_variable_and_no_folder_of_the_tree(self):
        seen = self.tree.outside / "seen"
        self.script(self.bin / "gcc", f"env > {seen}")
        self.tree.variables["GCC_EXEC_PREFIX"] = str(self.tree.root)
        self.tree.variables["PATH"] += f":{self.tree.root}/tools:."
        said = self.index(f"env COMPILER_PATH={self.tree.root} gcc", "int a;\n")
        self.assertIn("it printed no macros", said)
        self.assertNotIn(str(self.tree.root), seen.read_text())
        self.assertNotIn(":.", seen.read_text())

    def test_another_answer_is_parsed_anew(self):
        for version, parsed in ("13", 1), ("13", 0), ("14", 1):
            self.mock(self.bin / "gcc", macros={"__GNUC__": version})
            self.index("gcc", branches("__GNUC__ == 14"))
            self.assertEqual(self.tree.ask("status")["parsed"], parsed)
        self.assertEqual(self.tree.places("def", "taken_0"), ["a.c:2"])

    def test_a_compiler_that_hangs_floods_or_fails_is_done_without(self):
        for text, reason in (
            ("sleep 600", "it gave no answer in 5 s"),
            ("yes", "it printed more than 1048576 bytes"),
            ("echo 'gcc: error: no licence' >&2; exit 1", "no licence"),
        ):
            with self.subTest(text):
                self.script(self.bin / "gcc", text)
                self.assertIn(reason, self.index("gcc", "int a;\n", "--timeout", "5"))
                self.check_clean()

    def test_only_the_compilers_own_specs_are_passed_on(self):
        self.outside({"lib/nano.specs": ""})
        self.tree.write({"own.specs": ""})
        nano = self.tree.outside / "lib/nano.specs"
        self.script(
            self.bin / "gcc",
            f"[ \"$1\" = -print-file-name=nano.specs ] && echo {nano}\necho '#define A 1'",
        )
        said = self.index("gcc --specs=nano.specs -specs=own.specs -specs ./own.specs", "int a;\n")
        self.assertEqual(self.runs()[-1], f"{self.bin}/gcc -specs={nano} -E -dM -v -x c -")
        self.assertIn("own.specs was left out", said)
        self.index("gcc --specs=nano.specs --sysroot=.", "int a;\n")
        self.assertNotIn("-specs", self.runs()[-1])


class Trust(Toolchain):
    def test_no_program_of_the_tree_is_run_however_it_is_reached(self):
        root = self.tree.root
        inner = self.mock(root / "tools/gcc")
        (root / "tools/cc").symlink_to(self.mock(self.tree.outside / "kit/cc"))
        self.bin.mkdir()
        (self.bin / "x-gcc").symlink_to(inner)
        (self.bin / "y-gcc").symlink_to(root / "tools/cc")
        (self.tree.outside / "alias").symlink_to(root / "tools")
        path = self.tree.variables["PATH"]
        self.tree.variables["PATH"] = f"{root}/tools:tools:{self.tree.outside}/alias:{path}"
        commands = "tools/gcc", "tools/cc", "x-gcc", "y-gcc", "../alias/gcc", "env PATH=tools gcc"
        for command in commands:
            said = self.index(command, "int a;\n", "--trust-compiler", "*")
            self.assertIn("no program of the checkout or a build folder is ever run", said, command)
        self.index("gcc", "int a;\n")
        self.assertEqual(self.runs(), [])

    def test_no_program_of_a_build_folder_is_run(self):
        build = self.tree.outside / "build"
        self.mock(build / "bin/gcc")
        self.tree.variables["PATH"] = f"{build}/bin:{os.environ['PATH']}"
        entry = {"directory": str(build), "file": "../project/a.c", "command": "bin/gcc -c"}
        self.outside({"build/compile_commands.json": json.dumps([entry])})
        self.tree.index(str(build))
        self.assertEqual(self.runs(), [])

    def test_a_program_in_path_that_is_no_compiler_is_not_run(self):
        for name in "python3", "gcc-ar", "clang-format":
            self.mock(self.bin / name)
            self.assertIn("--trust-compiler", self.index(name, "int a;\n"))
        self.assertEqual(self.runs(), [])

    def test_a_link_to_a_launcher_stands_for_the_next_compiler(self):
        self.bin.mkdir()
        (self.bin / "gcc").symlink_to(self.script(self.tree.outside / "ccache", "exit 1"))
        real = self.mock(self.tree.outside / "real/gcc")
        self.tree.variables["PATH"] = f"{self.bin}:{real.parent}:{os.environ['PATH']}"
        self.check_branches("gcc", "__GNUC__ == 13")
        self.assertEqual([run.split()[0] for run in self.runs()], [str(real)])

    def test_the_option_is_remembered_but_not_believed_from_a_stranger(self):
        compiler = self.mock(self.tree.outside / "kit/bin/gcc")
        self.assertIn("--trust-compiler", self.index(compiler, "int a;\n"))
        self.assertEqual(self.runs(), [])
        self.check_branches(compiler, "__GNUC__ == 13", options=("--trust-compiler", "../kit/*"))
        self.tree.index(".")
        self.assertEqual(len(self.runs()), 2)
        settings = self.tree.root / ".refscope/refscope-settings.json"
        os.replace(shutil.copy(settings, self.tree.outside), settings)
        self.assertIn("ignored: --trust-compiler", self.tree.run("index").stderr)
        self.assertEqual(len(self.runs()), 2)


class NotAsked(Toolchain):
    def test_the_name_tells_the_processor(self):
        for command, condition in (
            ("sh4-none-gcc", "__sh__ && __SIZEOF_LONG__ == 4 && !__i386__"),
            ("hppa-none-gcc", "__hppa__ && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ && !__mips__"),
            ("riscv-none-elf-gcc", "__riscv_xlen == 32"),
            ("aarch64-linux-gnu-gcc-9", "__aarch64__ && __GNUC__ == 9 && !__clang__"),
            ("rx-elf-gcc", "__RX__ && __SIZEOF_LONG__ == 4 && !__x86_64__ && !__mips__"),
            ("vax-netbsdelf-gcc", "__vax__ && !__x86_64__"),
            ("arceb-elf32-gcc", "__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__"),
            ("kvx64-unknown-linux-gnu-gcc", "__SIZEOF_LONG__ == 8 && !__x86_64__"),
            ("afl-gcc", "__linux__ && !__afl__ && __has_include(<unistd.h>)"),
            ("emcc", "defined __EMSCRIPTEN__"),
            ("gcc -fopenacc", "_OPENACC"),
        ):
            with self.subTest(command):
                said = self.check_branches(f"/absent/bin/{command}", condition)
                self.assertIn("guessed from its name and the folders around it", said)

    def test_a_board_gets_none_of_this_machines_headers(self):
        for command in "avr-gcc -mmcu=atmega328p", "xtensa-esp32-elf-gcc", "rx-elf-gcc", "emcc":
            with self.subTest(command):
                before = "#include <stdint.h>\nuint8_t byte;\n"
                self.check_branches(
                    f"/absent/bin/{command}", "!__has_include(<unistd.h>)", before=before
                )

    def test_the_prefix_tells_the_version_and_the_headers(self):
        self.outside(
            {
                "kit/lib/gcc/arm-none-eabi/14.2.1/include/omp.h": "",
                "kit/arm-none-eabi/include/stdio.h": "#define NEWLIB 1\n",
                "kit/arm-none-eabi/include/c++/14.2.1/cstdint": "typedef __INT32_TYPE__ int32_t;\n",
            }
        )
        before = "#include <stdio.h>\n#include <cstdint>\n#include <omp.h>\n" + RECORDS
        before += "extern long same; extern int32_t same;\n"
        self.check_branches(
            self.mock(self.tree.outside / "kit/bin/arm-none-eabi-g++"),
            "NEWLIB && __GNUC__ == 14 && __GNUC_MINOR__ == 2 && !__clang__",
            "__cplusplus == 201703L",
            before=before,
        )
        self.assertEqual((self.size("pixel"), self.runs()), (3, []))


class Fallback(Toolchain):
    def test_a_header_that_a_macro_names_only_for_gcc_may_be_missing(self):
        self.mock(self.bin / "gcc")
        self.tree.write({"there.h": "int plain;\n"})
        text = (
            '#ifdef __clang__\n#define H "there.h"\n#else\n#define H "lost.h"\n#endif\n#include H\n'
        )
        self.assertIn("1 unit was read as clang would", self.index("gcc", text))

    def test_a_unit_with_errors_only_as_gcc_is_read_as_clang_until_they_are_mended(self):
        self.mock(self.bin / "gcc")
        self.tree.write({"gnu.h": "int f(void) { int nested(void) { return 1; } return 0; }\n"})
        text = '#ifdef __clang__\nint plain;\n#else\n#include "gnu.h"\n#endif\n'
        for _ in "fresh", "from the cache":
            self.assertIn("1 unit was read as clang would", self.index("gcc", text))
            (unit,) = self.tree.ask("status")["read_as_clang"]
            self.assertRegex(unit["reason"], r"^gnu\.h:1:")
            self.assertEqual(self.tree.places("def", "plain"), ["a.c:2"])
        self.assertIn("a.c: gnu.h:1:", self.tree.run("status").stdout)
        self.tree.write({"gnu.h": "int f;\n"})
        self.tree.run("index")
        self.check_clean()
        self.assertEqual(self.tree.places("def", "plain"), [])

    def test_a_unit_with_errors_either_way_stays_as_gcc_reads_it(self):
        self.mock(self.bin / "gcc")
        self.index("gcc", branches("!__clang__") + "int broken = ;\n")
        self.assertEqual(len(self.tree.ask("status")["with_errors"]), 1)
        self.assertEqual(self.tree.places("def", "taken_0"), ["a.c:2"])


@unittest.skipUnless(GCC, "gcc is not installed")
class RealGcc(Toolchain):
    CONDITIONS = (
        "defined __clang__",
        "__GNUC__ >= 7",
        "defined __has_feature",
        "defined __has_warning",
        "defined __has_builtin",
        "__has_builtin(__builtin_assume)",
        "__has_builtin(__builtin_va_arg_pack)",
        "__has_builtin(__builtin_fabsf)",
        "__has_attribute(noclone)",
        "__has_attribute(__overloadable__)",
        "__has_cpp_attribute(clang::fallthrough)",
        "__has_cpp_attribute(gnu::cold)",
        "__has_cpp_attribute(nodiscard) > 201603",
        "__has_include(<arm_neon.h>) && __has_include(<immintrin.h>)",
        "defined __HAVE_SPECULATION_SAFE_VALUE",
    )

    def test_each_branch_is_the_one_that_gcc_takes_with_and_without_a_prelude(self):
        self.tree.write({"common.h": "#pragma once\n#include <stdio.h>\n"})
        text = '#include "common.h"\n' + branches(*self.CONDITIONS)
        printed = subprocess.check_output(
            [GCC, "-E", "-xc", "-"], input=text, text=True, cwd=self.tree.root
        )
        wanted = [it for n, it in enumerate(self.CONDITIONS) if f"taken_{n};" in printed]
        for share, shared in ("never", 0), ("always", 2):
            self.index("gcc", text, "--share", share, names=("a.c", "b.c"))
            self.check_clean()
            self.assertEqual(self.tree.ask("status")["shared"], shared)
            dump = self.tree.run("dump").stdout
            found = [it for n, it in enumerate(self.CONDITIONS) if f"taken_{n} " in dump]
            self.assertEqual(found, wanted)
            self.assertNotIn("__refscope", dump)

    def test_denying_a_test_that_gcc_lacks_does_not_split_a_system_header(self):
        test = "#ifdef __has_feature\n#if __has_feature(x)\n#endif\n#endif\n"
        self.outside({"system/config.h": f"#pragma once\n{test}int library;\n"})
        includes = ['#include "deny.h"\n', "#include <config.h>\n"]
        command = f"gcc -isystem {self.tree.outside}/system -c"
        files = {f"{n}.c": "".join(includes[:: n % 2 or -1]) for n in range(4)}
        entries = [{"directory": ".", "file": it, "command": f"{command} {it}"} for it in files]
        files["deny.h"] = "#pragma once\n#define __has_feature(x) 0\n"
        self.tree.write(files | {"compile_commands.json": json.dumps(entries)})
        said = self.tree.index("--compiled-only", "--share", "always", "--profile").stderr
        self.assertNotIn("__has_feature", said)
        self.assertNotIn("__has_feature", json.dumps(self.tree.ask("unused")))
        shared = self.tree.run("dump").stdout
        self.tree.index("--compiled-only", "--share", "never", "--index", ".plain")
        self.assertEqual(self.tree.run("dump", "--index", ".plain").stdout, shared)
        self.assertEqual((said.count("Prelude "), self.tree.ask("status")["shared"]), (1, 4))

    def test_a_unit_shares_gccs_own_headers_whichever_header_read_them_first(self):
        text = "#pragma once\n#include <stdlib.h>\n#include <limits.h>\n#include <stddef.h>\n"
        text += "struct N { size_t a; ptrdiff_t b[CHAR_BIT]; };\n"
        text += "extern char c[offsetof(struct N, b)];\n"
        files = {f"{it}.h": text.replace("struct N", f"struct {it}") for it in "ab"}
        units = {"both.c": "ab", "again.c": "ab", "first.c": "a", "second.c": "b"}
        files |= {unit: "".join(f'#include "{it}.h"\n' for it in units[unit]) for unit in units}
        entries = [{"directory": ".", "file": it, "command": f"gcc -c {it}"} for it in units]
        self.tree.write(files | {"compile_commands.json": json.dumps(entries)})
        said = self.tree.index("--compiled-only", "--share", "always", "--profile").stderr
        self.check_clean()
        self.assertNotIn("Moved", said)
        self.assertEqual(self.tree.ask("status")["shared"], 4)

    def test_its_own_headers_and_the_c_librarys_parse_as_gcc_reads_them(self):
        names = "stdlib", "stdio", "fcntl", "error", "math", "tgmath", "stdatomic", "omp"
        text = "".join(f"#include <{name}.h>\n" for name in names)
        text += "#if __has_include(<emmintrin.h>)\n#include <emmintrin.h>\n#endif\n"
        text += "atomic_int n;\nint f(void) { atomic_store(&n, 1);\n"
        text += "return atomic_fetch_add(&n, omp_get_thread_num()) + sqrt(2.0f); }\n"
        self.index("gcc -O2 -D_GNU_SOURCE -D_FORTIFY_SOURCE=2 -fopenmp", text)
        self.check_clean()
        self.assertEqual(sorted(set(self.tree.places("refs", "n", "--path", "a.c")))[0], "a.c:13")

    def test_the_functions_that_only_gcc_has_give_its_values(self):
        facts = (
            "@toupper('a') == 'A' && @toupper('1') == '1' && @tolower('Z') == 'z'",
            "@isalpha('Z') && !@isalpha('[') && @isalnum('0') && !@isalnum('_')",
            "@isxdigit('F') && !@isxdigit('g') && @isspace('\\n') && !@isspace('x')",
            "@stdc_bit_width(0U) == 0 && @stdc_bit_width(5U) == 3",
            "@stdc_bit_ceil(0U) == 1 && @stdc_bit_ceil(4U) == 4 && @stdc_bit_ceil(5U) == 8",
            'sizeof @huge_valf32() == 4 && sizeof @nansf64("") == 8',
        )
        text = "".join(f'_Static_assert({it}, "");\n' for it in facts)
        text += "char *name;\nvoid f(void) { @exit(@puts(name) +\n@strnlen(name, 2)); }\n"
        self.index("gcc", text.replace("@", "__builtin_"))
        self.check_clean()
        self.assertEqual(self.tree.places("refs", "name"), ["a.c:8", "a.c:9"])

    def test_flags_that_change_the_grammar_are_kept(self):
        self.index(
            "g++ -std=c++17 -fcoroutines",
            "#include <coroutine>\nstd::suspend_never s;\n"
            "template <class T> T f(T t) { co_await t; }\n",
        )
        self.check_clean()
        text = "struct a { int x; }; struct b { struct a; };\nint f(struct b *p) { return p->x; }\n"
        self.index("gcc -fms-anonymous-structs", text)
        self.check_clean()
        self.check_branches("gcc -fopenacc", "_OPENACC")


if __name__ == "__main__":
    unittest.main()
