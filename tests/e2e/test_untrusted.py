"""Indexing a stranger's checkout runs nothing, changes nothing and takes in nothing private.

The trap is a program that only leaves a mark. Where it can, a test also springs it with the real
tool, to show that the fixture is armed.
"""

from __future__ import annotations

import json
import os
import resource
import shutil
import sqlite3
import struct
import subprocess
from contextlib import closing
from hashlib import sha1
from pathlib import Path

from support import HANG_SECONDS, ProjectTest, environment

SOURCE = "int value;\nint get(void) { return value; }\n"
SECRET = "swordfish"
TBLGEN = shutil.which("llvm-tblgen-19") or shutil.which("llvm-tblgen") or "llvm-tblgen"


class Untrusted(ProjectTest):
    def setUp(self):
        self.tree = self.project({"a.c": SOURCE, "README": "hello\n"})
        self.root, self.outside = self.tree.root, self.tree.outside
        self.mark = self.outside / "ran"
        self.trap = self.set_trap(self.outside / "tools" / "trap")
        for name in "HOME", "TMPDIR", "XDG_CACHE_HOME":
            (self.outside / name).mkdir()
            self.tree.variables[name] = str(self.outside / name)
        self.secret = self.outside / "private" / "secret.td"
        self.secret.parent.mkdir()
        self.secret.write_text(f"def {SECRET};\n")

    def set_trap(self, path: Path) -> Path:
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/sh\n: > {self.mark}\nexit 1\n")
        path.chmod(0o755)
        return path

    def compile_with(self, *commands: str):
        """Each command compiles the file that is its last word."""
        entries = [{"directory": ".", "file": it.split()[-1], "command": it} for it in commands]
        self.tree.write({"compile_commands.json": json.dumps(entries)})

    def git(self, *words: str | Path, folder: str = ".", check: bool = True):
        subprocess.run(
            ["git", "-c", "user.name=t", "-c", "user.email=t@example.org", *words],
            cwd=self.root / folder,
            env=environment() | self.tree.variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=HANG_SECONDS,
            check=check,
        )

    def commit(self, folder: str = "."):
        for words in ["init"], ["add", "."], ["commit", "-m."]:
            self.git(*words, folder=folder)

    def snapshot(self):
        """All of the test's folder but the index. A folder's times show what came and went."""
        states = {}
        for path in self.outside.rglob("*"):
            if ".refscope" not in path.parts and path != self.root:
                status = path.lstat()
                states[path] = (status.st_mode, status.st_size, status.st_ctime_ns)
        return states

    def harmless(self, *arguments: str, expect: int | None = 0) -> str:
        """Runs refscope, checks that nothing ran or changed, and gives what it said."""
        before = self.snapshot()
        said = self.tree.run(*arguments, expect=expect).stderr
        self.assertFalse(self.mark.exists(), "the trap was run")
        after = self.snapshot()
        self.assertEqual({it for it in before | after if before.get(it) != after.get(it)}, set())
        return said

    def index(self, *options: str, expect: int = 0) -> str:
        return self.harmless("index", "--root", ".", *options, expect=expect)

    def springs(self, *words: str):
        self.git(*words, check=False)
        self.assertTrue(self.mark.exists(), f"git {words[0]} does not run the trap either")
        self.mark.unlink()

    def finds(self, text: str) -> list[str]:
        results = self.tree.ask("search", "--regex", text)["results"]
        return sorted({result["path"] for result in results})

    def check_secret_is_out(self):
        self.assertEqual(self.finds(SECRET), [])
        # A search passes over the files outside the root.
        with closing(sqlite3.connect(self.root / ".refscope/index.db")) as index:
            outside = index.execute("SELECT path FROM files WHERE path LIKE '%private%'")
            self.assertEqual(outside.fetchall(), [])

    def troubles(self, kind: str) -> dict[str, str]:
        return {unit["path"]: unit["reason"] for unit in self.tree.ask("status")[kind]}


class Commands(Untrusted):
    def check_indexed_cleanly(self):
        self.index()
        self.assertEqual(self.troubles("failed") | self.troubles("with_errors"), {})
        self.assertEqual(self.tree.places("refs", "value"), ["a.c:2"])

    def test_no_wrapper_shell_or_compiler_outside_path_is_run(self):
        tools, kit = self.trap.parent, self.outside / "kit"
        self.set_trap(tools / "ccache")
        self.set_trap(kit / "aarch64-linux-gnu-gcc")
        self.tree.variables["PATH"] = f"{tools}:{os.environ['PATH']}"
        self.compile_with(
            f"{self.trap} -c a.c",
            f"ccache env CCACHE_PREFIX={self.trap} cc -c a.c",
            f"{kit}/aarch64-linux-gnu-gcc -c a.c",
            f"{self.trap} && clang -DA=$({self.trap}) -DB=`{self.trap}` -c a.c",
        )
        self.check_indexed_cleanly()

    def test_no_flag_loads_runs_or_writes_in_any_wrapping(self):
        trap, out = self.trap, self.outside / "written"
        self.tree.write({"more.cfg": "-Dvalue=injected\n", "module.modulemap": "module m {}\n"})
        flags = [
            *(f"-fplugin={trap}", f"-fpass-plugin={trap}", f"-load {trap}", f"-B{trap.parent}"),
            *(f"-wrapper {trap}", f"-specs={trap}", "--config ./more.cfg", "--config=./more.cfg"),
            f"--offload-arch=native --nvptx-arch-tool={trap} --amdgpu-arch-tool={trap}",
            *(f"-o {out}", f"-MD -MF {out}", "-MMD", f"-MJ {out}", f"-dependency-file {out} -MT a"),
            *("-save-temps", "-save-stats", f"-stats-file={out}", f"-ftime-trace={out}"),
            *(f"-fmodules -fmodules-cache-path={out}", f"--serialize-diagnostics {out}"),
            *(f"-header-include-file {out}", f"-diagnostic-log-file {out}", "-gen-reproducer"),
            *(f"-gen-cdb-fragment-path {out}", f"-module-dependency-dir {out}", "--coverage"),
        ]
        wrappings = [
            lambda flag: flag,
            lambda flag: " ".join(f"-Xclang {word}" for word in flag.split()),
            lambda flag: " ".join(f"-Xpreprocessor {word}" for word in flag.split()),
            lambda flag: ",".join(["-Wp", *flag.split()]),
        ]
        commands = []
        for number, flag in enumerate(wrap(flag) for wrap in wrappings for flag in flags):
            self.tree.write({f"{number}.rsp": flag})
            commands += [f"cc {flag} -c a.c", f"cc @{number}.rsp -c a.c"]
        self.compile_with(*commands)
        self.check_indexed_cleanly()
        self.assertEqual(self.tree.ask("status")["units"], 1, "a flag was kept")

    def test_the_compiler_runs_no_program_to_learn_the_native_processor(self):
        # Where LLVM has these tools it prefers its own, but their output goes through TMPDIR.
        for name in "amdgpu-arch", "nvptx-arch":
            self.set_trap(self.trap.parent / name)
        self.tree.variables["PATH"] = f"{self.trap.parent}:{os.environ['PATH']}"
        self.compile_with(
            "cc --target=amdgcn-amd-amdhsa -mcpu=native -c a.c",
            "cc --target=nvptx64-nvidia-cuda -march=native -c a.c",
        )
        self.check_indexed_cleanly()


class Pragmas(Untrusted):
    def test_a_module_in_the_source_leaves_no_file(self):
        module = "#pragma clang module build m\nmodule m {}\n#pragma clang module endbuild\n"
        self.tree.write({"a.c": SOURCE + module})
        self.index()
        self.assertEqual(self.tree.places("refs", "value"), ["a.c:2"])

    def test_a_crash_leaves_no_reproducer_and_no_core(self):
        limits = resource.getrlimit(resource.RLIMIT_CORE)
        self.addCleanup(resource.setrlimit, resource.RLIMIT_CORE, limits)
        resource.setrlimit(resource.RLIMIT_CORE, (limits[1], limits[1]))
        ways = "crash", "parser_crash", "llvm_fatal_error"
        self.tree.write({f"{way}.c": f"#pragma clang __debug {way}\n" for way in ways})
        self.tree.write_database()
        self.index()
        self.assertEqual(set(self.troubles("failed")), {f"{way}.c" for way in ways})


class Git(Untrusted):
    def change_and_ask(self):
        self.tree.write({"a.c": SOURCE.replace("return", "return 1 +")})
        self.index()
        self.harmless("impact")
        self.assertEqual(self.tree.places("impact"), ["a.c:2"])

    def test_nothing_that_the_configuration_names_is_run(self):
        self.tree.write({".gitattributes": "* filter=a=b diff=x\nREADME filter=long\n"})
        self.commit()
        for key in (
            *("core.fsmonitor", "core.pager", "pager.ls-files", "pager.diff-index"),
            *("filter.a=b.clean", "filter.a=b.smudge", "filter.long.process"),
            *("diff.x.textconv", "diff.x.command", "diff.external", "core.alternateRefsCommand"),
        ):
            self.git("config", key, self.trap)
        self.set_trap(self.root / ".git/hooks/post-index-change")
        # An index that is no newer than the files makes git compare their content.
        os.utime(self.root / ".git/index", (1e9, 1e9))
        self.change_and_ask()
        self.tree.variables["GIT_CONFIG"] = os.devnull
        self.harmless("impact")
        self.springs("ls-files")
        self.springs("-c", "core.fsmonitor=", "diff-index", "HEAD")

    def test_nor_is_what_a_submodule_names(self):
        self.tree.write({"sub/notes": "hello\n", "sub/.gitattributes": "* filter=f\n"})
        self.commit("sub")
        self.git("init")
        self.git("submodule", "add", "./sub", "sub")
        self.commit()
        for key in "core.fsmonitor", "filter.f.clean":
            self.git("config", key, self.trap, folder="sub")
        self.change_and_ask()
        self.assertEqual(self.finds("hello"), ["README", "sub/notes"])
        self.springs("diff-index", "HEAD")

    def test_a_partial_clone_fetches_nothing(self):
        self.commit()
        blob = sha1(f"blob {len(SOURCE)}\0{SOURCE}".encode()).hexdigest()
        (self.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
        self.git("config", "remote.origin.url", self.outside / "private")
        self.git("config", "remote.origin.promisor", "true")
        self.git("config", "remote.origin.uploadpack", self.trap)
        self.tree.write({"a.c": SOURCE + "int more;\n"})
        self.index()
        self.assertIn("cannot read a file's old text", self.harmless("impact", expect=2))
        self.springs("cat-file", "blob", blob)

    def test_a_git_in_the_checkout_is_not_found_through_path(self):
        self.commit()
        self.set_trap(self.root / "git")
        self.set_trap(self.root / "bin" / "git")
        self.tree.variables["PATH"] = f":.:bin:{os.environ['PATH']}"
        self.change_and_ask()

    def test_a_fifo_among_gits_files_meets_the_timeout(self):
        self.commit()
        self.index()
        (self.root / ".git/index").unlink()
        os.mkfifo(self.root / ".git/index")
        for command in "index", "impact":
            said = self.harmless(command, "--timeout", "1", expect=2)
            self.assertIn("git took more than 1 seconds", said)

    def test_what_is_no_commit_is_refused(self):
        self.commit()
        self.index()
        for revision in "HEAD^!", "HEAD^@", "^HEAD", "--output=x":
            said = self.harmless("impact", "--", revision, expect=2)
            self.assertIn(f"no commit '{revision}'", said)


class PrivateFiles(Untrusted):
    def setUp(self):
        super().setUp()
        self.tree.write(
            {
                "a.c": '#include ".hidden/read.h"\n#include "out/made.h"\n' + SOURCE,
                ".hidden/read.h": "// hello\n",
                "out/made.h": "// hello\n",
                ".hidden/key": SECRET,
                ".env": SECRET,
            }
        )

    def ignore_more(self):
        self.tree.write({".gitignore": "out/\n.*\n*.key\n", "out/log": SECRET, "a.key": SECRET})

    def check_only_these_are_in(self, *text_files: str) -> str:
        said = self.index()
        self.check_secret_is_out()
        self.assertEqual(self.finds("hello"), sorted([".hidden/read.h", "out/made.h", *text_files]))
        return said

    def test_hidden_files_stay_out_unless_compiled(self):
        self.check_only_these_are_in("README")

    def test_ignored_files_stay_out_before_and_after_the_first_commit(self):
        self.ignore_more()
        self.git("init")
        self.check_only_these_are_in("README")
        self.commit()
        self.tree.write({"untracked": SECRET})
        self.check_only_these_are_in("README")

    def test_ignored_files_stay_out_where_git_is_not_installed(self):
        self.ignore_more()
        self.commit()
        self.tree.variables["PATH"] = str(self.outside / "HOME")
        self.assertIn("wherever a .gitignore applies", self.check_only_these_are_in())

    def test_links_out_of_the_root_are_not_followed(self):
        (self.root / "link.td").symlink_to(self.secret)
        (self.root / "folder").symlink_to(self.secret.parent)
        names = "link.td", "folder/secret.td", "../private/secret.td", self.secret
        self.tree.write({"top.td": "".join(f'include "{name}"\n' for name in names)})
        self.check_only_these_are_in("README")

        self.tree.write({"moved/secret.td": "", ".gitignore": ".*\nout/\n"})
        self.commit()
        shutil.rmtree(self.root / "moved")
        (self.root / "moved").symlink_to(self.secret.parent)
        self.check_only_these_are_in("README")

    def test_an_entry_that_no_compiler_reads_brings_in_only_a_source_of_the_tree(self):
        self.ignore_more()
        self.commit()
        (self.root / "link.S").symlink_to(self.secret.rename(self.secret.with_suffix(".S")))
        self.tree.write({"out/made.S": "// hello\n"})
        names = "a.c", ".env", "a.key", "link.S", "../private/secret.S", "out/made.S"
        self.compile_with(*(f"cc -c {name}" for name in names))
        self.check_only_these_are_in("README", "out/made.S")

    def test_checkouts_below_the_root_keep_what_they_ignore(self):
        self.tree.write({"in/.gitignore": "*.key\n", "in/a.key": SECRET, "in/sub/notes": "hello"})
        self.commit("in")
        self.check_only_these_are_in("README", "in/sub/notes")
        self.tree.variables["PATH"] = str(self.outside / "HOME")
        self.check_only_these_are_in("README")

    def test_a_database_does_not_move_the_root_out_of_its_checkout(self):
        self.commit()
        self.tree.write({"../private/b.c": SOURCE, "../c.c": SOURCE})
        for names in ["../private/b.c"], ["../private/b.c", "../c.c", "a.c"]:
            self.compile_with(*(f"cc -c {name}" for name in names))
            self.assertIn(f"lies in {self.root}, but compiles", self.harmless("index", expect=2))
            self.assertEqual(list(self.outside.rglob(".refscope")), [])
        self.index()

    def test_gits_index_cannot_name_a_file_outside(self):
        self.git("init")
        names = sorted([b"README", bytes(self.secret), b"../private/secret.td"])
        index = b"DIRC" + struct.pack(">II", 2, len(names))
        for name in names:
            entry = struct.pack(">24xI12x20sH", 0o100644, b"\1" * 20, len(name)) + name
            index += entry + bytes(8 - len(entry) % 8)
        self.tree.write({".git/index": index + sha1(index).digest()})
        self.check_only_these_are_in("README")


class FifosAndDevices(Untrusted):
    def for_each_kind(self, name: str):
        """Puts a FIFO at the name, and then a link to an endless device."""
        path = self.root / name
        for make in os.mkfifo, lambda link: link.symlink_to("/dev/zero"):
            path.unlink(missing_ok=True)
            make(path)
            yield
        path.unlink()

    def test_as_a_text_file_one_is_left_out(self):
        self.tree.write({"odd.td": "", "top.td": 'include "odd.td"\n'})
        self.commit()
        for _ in self.for_each_kind("odd.td"):
            self.index()
            self.assertEqual(self.tree.ask("status")["files"], 4)

    def test_as_a_source_one_fails_alone(self):
        self.compile_with("cc -c a.c", "cc -c odd.c")
        for _ in self.for_each_kind("odd.c"):
            self.index()
            self.assertIn("not a regular file", "".join(self.troubles("failed").values()))
            self.assertEqual(self.tree.places("refs", "value"), ["a.c:2"])

    def test_as_a_header_one_is_not_found(self):
        self.tree.write(
            {
                "a.c": SOURCE + '#include "odd.h"\n',
                "embed.c": 'char bytes[] = {\n#embed "odd.h"\n};\n',
                **dict.fromkeys(["forced.c", "folder.c"], '#include "/dev/null"\n'),
            }
        )
        self.compile_with(
            "cc a.c", "cc embed.c", "cc -include ./odd.h forced.c", "cc -I odd.h folder.c"
        )
        for _ in self.for_each_kind("odd.h"):
            self.index("--timeout", "20", "--share", "always")
            self.assertEqual(self.troubles("failed"), {})
            errors = self.troubles("with_errors")
            self.assertEqual(set(errors), {"a.c", "embed.c", "forced.c"})
            self.assertIn("'odd.h' file not found", errors["a.c"])
            self.assertEqual(self.tree.places("refs", "value"), ["a.c:2"])

    def test_as_a_response_file_one_is_noted(self):
        self.compile_with("cc @odd -c a.c")
        for _ in self.for_each_kind("odd"):
            self.assertRegex(self.index(), "is no regular file.*/odd")

    def test_as_the_database_one_is_refused(self):
        for _ in self.for_each_kind("compile_commands.json"):
            self.assertIn("json: it is not a regular file", self.index(expect=2))


class TableGen(Untrusted):
    def build(self, text: str, arguments: str = "top.td"):
        self.tree.write(
            {
                "top.td": text + "def HALT;\n",
                "made.inc": "/* TableGen'erated file */\nenum { HALT };\n",
                "a.c": '#include "made.inc"\n',
                "build.ninja": f"  COMMAND = {self.trap} --load={self.trap} {arguments} "
                "-o made.inc -d made.d\n",
            }
        )

    def test_only_the_named_program_is_run_and_it_writes_nothing(self):
        self.build("")
        self.index()
        self.set_trap(self.root / Path(TBLGEN).name)
        self.tree.variables["PATH"] = f".::{os.environ['PATH']}"
        self.index("--tablegen", Path(TBLGEN).name)
        self.assertEqual(self.tree.places("origin", "made.inc:HALT"), ["top.td:1"])

    def test_it_is_not_run_through_a_link_out_of_the_root_or_on_a_fifo(self):
        (self.root / "link.td").symlink_to(self.secret)
        (self.root / "folder").symlink_to(self.secret.parent)
        os.mkfifo(self.root / "pipe.td")
        for text, arguments, cause in [
            ('include "link.td"\n', "top.td", "link.td leads out of the tree"),
            ('// old Mac\rinclude "link.td"\n', "top.td", "link.td leads out of the tree"),
            ('\0include\0"link.td"\n', "top.td", "link.td leads out of the tree"),
            ('include "folder/secret.td"\n', "top.td", "secret.td leads out of the tree"),
            ('include "secret.td"\n', "-I folder top.td", "folder leads out of the tree"),
            ("", "link.td", "link.td leads out of the tree"),
            ('include "pipe.td"\n', "top.td", "pipe.td: it is not a regular file"),
        ]:
            with self.subTest(cause):
                self.build(text, arguments)
                self.assertIn(cause, self.index("--tablegen", TBLGEN, "--timeout", "20"))
                self.check_secret_is_out()

    def test_an_include_that_it_skips_brings_in_no_hidden_file(self):
        self.build('#ifdef NEVER\ninclude ".env"\n#endif\n')
        self.tree.write({".env": SECRET})
        self.index("--tablegen", TBLGEN)
        self.assertEqual(self.tree.places("origin", "made.inc:HALT"), ["top.td:4"])
        self.check_secret_is_out()
