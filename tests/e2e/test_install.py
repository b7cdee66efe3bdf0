"""Installs and packages the build under test, and uses what comes out."""

from __future__ import annotations

import contextlib
import os
import pty
import re
import select
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from support import HANG_SECONDS, REFSCOPE, ProjectTest, environment

BUILD = REFSCOPE.parent
SCRATCH = Path(tempfile.mkdtemp(prefix="refscope-")).resolve()
PREFIX = SCRATCH / "moved here"
INSTALLED = PREFIX / "bin" / "refscope"
SOURCES = {"a.c": "#include <stddef.h>\nsize_t twice(size_t n) { return 2 * n; }\n"}


def run(*command: str | Path, folder: Path = SCRATCH, expect: int = 0, **variables: str):
    done = subprocess.run(
        command,
        cwd=folder,
        env=environment() | variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=HANG_SECONDS,
        check=False,
    )
    assert done.returncode == expect, f"{command}: {done.returncode}\n{done.stdout}{done.stderr}"
    return done


def setUpModule():
    unittest.addModuleCleanup(shutil.rmtree, SCRATCH)
    # Installing writes this list anew, and it may be the record of a real install.
    manifest = BUILD / "install_manifest.txt"
    if manifest.exists():
        unittest.addModuleCleanup(manifest.rename(manifest.with_suffix(".kept")).replace, manifest)
    else:
        unittest.addModuleCleanup(manifest.unlink, missing_ok=True)
    run("cmake", "--install", BUILD, "--prefix", "/opt/tools", DESTDIR=str(SCRATCH / "stage"))
    (SCRATCH / "stage/opt/tools").rename(PREFIX)


def options_in_help() -> dict[str, set[str]]:
    """The long options of each command."""
    listed = run(INSTALLED, "--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    return {
        name: set(re.findall(r"(?m)^  (?:-., )?(--\S+)", run(INSTALLED, name, "--help").stdout))
        for name in re.findall(r"(?m)^  (\S+)", listed)
    }


class Installed(ProjectTest):
    def test_layout(self):
        files = [str(path.relative_to(PREFIX)) for path in PREFIX.rglob("*") if path.is_file()]
        folders = "share/doc/refscope/", "libexec/refscope/include/", "libexec/refscope/platforms/"
        self.assertIn("libexec/refscope/include/stdatomic/stdatomic.h", files)
        self.assertIn("libexec/refscope/platforms/cuda/refscope_cuda.h", files)
        self.assertCountEqual(
            [name for name in files if not name.startswith(folders)],
            [
                "bin/refscope",
                "libexec/refscope/refscope-worker",
                "share/bash-completion/completions/refscope",
                "share/man/man1/refscope.1",
                "share/zsh/site-functions/_refscope",
            ],
        )
        for name in ("README.md", "LICENSE", "docs/cli.md", "examples/nginx.conf"):
            self.assertIn(f"share/doc/refscope/{name}", files)

    def test_it_indexes_and_answers_through_a_link(self):
        project = self.project(SOURCES)
        link = project.outside / "refscope"
        link.symlink_to(INSTALLED)
        run(link, "index", folder=project.root)
        self.assertEqual(project.ask("status")["with_errors"], [])
        self.assertRegex(run(link, "def", "twice", folder=project.root).stdout, r"^a\.c:2:8: ")

    def test_only_the_worker_loads_libclang(self):
        self.assertNotRegex(run("ldd", INSTALLED).stdout, "libclang|libLLVM")
        worker = run("ldd", PREFIX / "libexec/refscope/refscope-worker").stdout
        self.assertRegex(worker, r"libclang\S+ => /")

    def test_version_names_the_libclang_that_indexes(self):
        project = self.project(SOURCES)
        project.index()
        version = run(INSTALLED, "--version").stdout
        found = re.fullmatch(r"refscope \S+\nbuilt with libclang (\d+)[.\d]*\n", version)
        self.assertTrue(found, version)
        self.assertIn(f"version {found[1]}.", project.ask("status")["clang_version"])

    def test_the_man_page_has_every_command_and_option(self):
        page = run("man", "--warnings", "-l", PREFIX / "share/man/man1/refscope.1", MANWIDTH="80")
        self.assertNotIn("warning", page.stderr)
        general, *sections = re.split(r"(?m)^   refscope (?=[a-z])", page.stdout)
        described = {section.split()[0]: general + section for section in sections}
        expected = options_in_help()
        self.assertEqual(described.keys(), expected.keys())
        for command, options in expected.items():
            found = re.findall(r"(?m)^ {7}(?:-., )?(--\S+)", described[command])
            self.assertLessEqual(options, set(found), command)


class Completion(unittest.TestCase):
    """Types lines into a shell on a terminal, where `refscope` only records its arguments."""

    def cases(self) -> dict[str, str]:
        cases = {
            "overrider\t": "overriders",
            "help overrider\t": "help overriders",
            "--vers\t": "--version",
            "--index fo\t refs": "--index folder refs",
            "--index folder overrider\t": "--index folder overriders",
            "refs --role wr\t": "refs --role write",
            "refs --role=ad\t": "refs --role=address",
            "refs a.c:3:f --origin g\t": "refs a.c:3:f --origin generated",
            "refs --compiled\t": "refs --compiled",
            "index -j 2 --share n\t": "index -j 2 --share never",
            "index --root f\t": "index --root folder",
            "index folder fi\t": "index folder file.json",
            "index --jobs fi\t": "index --jobs fi",
            "export h\t": "export html",
            "export --index=a:b html fo\t": "export --index=a:b html folder",
            "status fi\t": "status fi",
        }
        for command, options in options_in_help().items():
            for option in options:
                if sum(other.startswith(option[:-1]) for other in options) == 1:
                    cases[f"{command} {option[:-1]}\t"] = f"{command} {option}"
        return cases

    def check(self, shell: list[str], start_up: str) -> None:
        home = SCRATCH / shell[0]
        (home / "folder").mkdir(parents=True)
        (home / "file.json").touch()
        (home / f".{shell[0]}rc").write_text(f'{start_up}\nrefscope() {{ echo "$*" >>log; }}\n')
        cases = self.cases()
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        with subprocess.Popen(
            ["setsid", "--ctty", "--wait", *shell],
            cwd=home,
            env={"PATH": os.environ["PATH"], "HOME": str(home), "TERM": "xterm", "PS1": "$ "},
            stdin=terminal,
            stdout=terminal,
            stderr=terminal,
        ) as process:
            os.close(terminal)
            try:
                for number, typed in enumerate(cases):
                    os.write(screen, f"refscope {typed}\necho done-$(({number}))-\n".encode())
                    self.read_until(screen, f"done-{number}-".encode())
            finally:
                process.kill()
        lines = (home / "log").read_text().splitlines()
        completed = [re.sub(r"[/=]( |$)", r"\1", line) for line in lines]
        self.assertEqual(completed, list(cases.values()))

    def read_until(self, screen: int, wanted: bytes) -> None:
        shown = b""
        with contextlib.suppress(OSError):
            while wanted not in shown and select.select([screen], [], [], HANG_SECONDS)[0]:
                shown += os.read(screen, 65536)
        self.assertIn(wanted, shown)

    def test_bash(self):
        self.check(["bash", "-i"], f". '{PREFIX}/share/bash-completion/completions/refscope'")

    def test_zsh(self):
        self.check(
            ["zsh", "-d", "-i"],
            f"fpath=('{PREFIX}/share/zsh/site-functions' $fpath); autoload compinit; compinit -uD",
        )


@unittest.skipUnless(Path("/etc/debian_version").exists(), "packages are made on Debian and Ubuntu")
class Package(ProjectTest):
    def build(self, name: str, *options: str) -> tuple[set[str], Path]:
        """The names of what the package depends on, and its /usr."""
        folder = SCRATCH / name
        run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder, *options)
        (package,) = folder.glob(f"{name}_*.deb")
        run("dpkg-deb", "--extract", package, folder / "root")
        usr = folder / "root/usr"
        self.assertIn("MIT License", (usr / "share/doc" / name / "copyright").read_text())
        self.assertTrue((usr / "share/man/man1/refscope.1.gz").is_file())
        self.assertTrue((usr / "share/zsh/vendor-completions/_refscope").is_file())
        self.assertRegex(run("file", usr / "bin/refscope").stdout, ", stripped")
        depends = run("dpkg-deb", "--field", package, "Depends").stdout
        names = {entry.split()[0] for entry in depends.split(",")}
        self.assertLessEqual({"libc6", "libsqlite3-0", "libzstd1"}, names)
        return names, usr

    def test_the_package_depends_on_libclang_and_its_headers(self):
        if '"/usr/lib/llvm-' not in (BUILD / "CPackConfig.cmake").read_text():
            self.skipTest("this libclang is not from a package")
        depends, usr = self.build("refscope")
        major = re.search(r"libclang (\d+)", run(INSTALLED, "--version").stdout)[1]
        self.assertLessEqual({f"libclang1-{major}", f"libclang-common-{major}-dev"}, depends)
        self.assertIn("universal-ctags", depends)
        project = self.project(SOURCES)
        run(usr / "bin/refscope", "index", folder=project.root)
        self.assertEqual(project.places("def", "twice"), ["a.c:2"])

    def test_the_reader_needs_no_llvm_and_only_reads(self):
        depends, usr = self.build("refscope-reader", "-D", "READER=ON")
        self.assertNotRegex(" ".join(depends), "clang|llvm")
        project = self.project(SOURCES)
        project.index()
        reader = usr / "bin/refscope"
        self.assertIn("cannot index", run(reader, "index", folder=project.root, expect=2).stderr)
        self.assertRegex(run(reader, "def", "twice", folder=project.root).stdout, r"^a\.c:2:8: ")
