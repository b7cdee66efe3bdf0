"""The command line itself: help, usage errors, finding the index, and how text is printed."""

import json
import os
import pty
import random
import re
import shutil
import subprocess

from support import HANG_SECONDS, REFSCOPE, Project, ProjectTest, environment

COUNTER = {
    "lib/count.h": "int count(void);\n",
    "lib/count.c": '#include "count.h"\nint count(void) { return 1; }\n',
    "app/main.c": '#include "../lib/count.h"\nint main(void) { return count() + count(); }\n',
}
USE = "int main(void) { return count() + count(); }"


def run_with(project: Project, variables: dict[str, str], *arguments: str, stdout: int):
    return subprocess.run(
        [REFSCOPE, *arguments],
        cwd=project.root,
        env={**environment(), **variables},
        stdout=stdout,
        stderr=subprocess.PIPE,
        timeout=HANG_SECONDS,
        check=False,
    )


def run_on_terminal(project: Project, variables: dict[str, str], *arguments: str) -> bytes:
    screen, terminal = pty.openpty()
    try:
        run_with(project, {"TERM": "xterm", **variables}, *arguments, stdout=terminal)
        os.write(terminal, b"\n")  # so that the read cannot wait for ever
        return os.read(screen, 4096)
    finally:
        os.close(terminal)
        os.close(screen)


class Usage(ProjectTest):
    def test_version(self):
        self.assertRegex(self.project({}).run("--version").stdout, r"^refscope \d+\.\d+\.\d+\n")

    def test_every_command_has_help_that_fits_a_screen(self):
        project = self.project({})
        overview = project.run("--help").stdout
        listed = overview.split("Commands:\n")[1].split("\n\n")[0]
        commands = re.findall(r"^  (\w+)", listed, re.MULTILINE)
        self.assertLessEqual({"def", "refs", "callers", "unused", "dump"}, set(commands))
        for command in commands:
            text = project.run(command, "--help").stdout
            self.assertTrue(text.startswith(f"Usage: refscope {command} "), text)
            self.assertEqual(project.run("help", command).stdout, text)
            self.assertLessEqual(max(map(len, text.splitlines())), 100)

    def test_faults_are_named(self):
        project = self.project({})
        for arguments, cause in [
            ([], "no command"),
            (["frob"], "unknown command 'frob'"),
            (["refs"], "needs a TARGET"),
            (["refs", "a", "b"], "unexpected argument 'b'"),
            (["refs", "a", "--frob"], "unknown option --frob"),
            (["def", "a", "--depth", "2"], "def has no option --depth"),
            (["refs", "a", "--role"], "--role needs a value"),
            (["refs", "a", "--help=yes"], "--help takes no value"),
            (["refs", "a"], "run `refscope index`"),
            (["index", "--share", "often"], "auto, always or never"),
            (["index", "-j0"], "--jobs takes a whole number from 1 up"),
            (["index", "--timeout", "99999999999"], "too large; the most is 4294967295"),
            (["index", "--shard", "0/100001", "--output", "x"], "at most 100000 shards"),
        ]:
            with self.subTest(arguments):
                done = project.run(*arguments, expect=2)
                self.assertIn(cause, done.stderr)
                self.assertEqual(done.stdout, "")

    def test_only_the_commands_own_options_are_suggested(self):
        project = self.project({})
        for line, message in {
            "serve --port 80": "unknown option --port; did you mean --listen?",
            "--port 80 serve": "unknown option --port; did you mean --listen?",
            "serve --host=localhost": "unknown option --host=localhost; did you mean --listen?",
            "serve --lisen 80": "unknown option --lisen; did you mean --listen?",
            "table t --sotr x": "unknown option --sotr; did you mean --sort?",
            "refs a --sotr x": "unknown option --sotr; see refscope refs --help",
            "refs a --root x": "refs has no option --root; see refscope refs --help",
            "index --sort x": "index has no option --sort; see refscope index --help",
            "index --glob x": "unknown option --glob; see refscope index --help",
            "--verison": "unknown option --verison; did you mean --version?",
            "--sotr": "unknown option --sotr; see refscope --help",
        }.items():
            with self.subTest(line):
                done = project.run(*line.split(), expect=2)
                self.assertEqual(done.stderr, f"refscope: {message}\n")

    def test_an_error_is_json_wherever_the_option_stands(self):
        done = self.project({}).run("refs", "--frob", "a", "--json", expect=2)
        self.assertEqual(list(json.loads(done.stdout)), ["error"])


class Answers(ProjectTest):
    def setUp(self):
        self.tree = self.project(COUNTER)
        self.tree.index()

    def test_text_has_paths_from_the_working_folder(self):
        self.assertEqual(
            self.tree.run("refs", "count", folder="lib").stdout,
            f"../app/main.c:2:25: {USE}\n../app/main.c:2:35: {USE}\n",
        )

    def test_exit_codes(self):
        self.assertEqual(self.tree.run("refs", "main", expect=1).stdout, "")
        self.assertIn("names no symbol", self.tree.run("refs", "absent", expect=1).stderr)
        self.assertEqual(self.tree.ask("refs", "absent")["symbols"], [])
        self.assertIn("no file 'absent.c'", self.tree.run("def", "absent.c:f", expect=2).stderr)
        self.assertIn("--role takes", self.tree.run("refs", "f", "--role=x", expect=2).stderr)

    def test_options_stand_anywhere(self):
        first = self.tree.run("--json", "--limit=1", "refs", "--", "count").stdout
        self.assertEqual(self.tree.run("refs", "count", "--limit", "1", "--json").stdout, first)

    def test_a_cut_list_says_so(self):
        self.assertIn("1 of 2", self.tree.run("refs", "count", "--limit", "1").stderr)
        last = self.tree.ask("refs", "count", "--offset", "1")
        self.assertEqual((len(last["results"]), last["total"], last["truncated"]), (1, 2, False))

    def test_the_index_can_be_named(self):
        moved = self.tree.outside / "elsewhere"
        shutil.move(self.tree.root / ".refscope", moved)
        self.tree.run("def", "count", expect=2)
        expected = "lib/count.c:2:5: int count(void) { return 1; }\n"
        self.assertEqual(self.tree.run("def", "count", "--index", moved).stdout, expected)
        variables = {"REFSCOPE_INDEX": str(moved)}
        done = run_with(self.tree, variables, "def", "count", stdout=subprocess.PIPE)
        self.assertEqual(done.stdout.decode(), expected)

    def test_a_tree_moves_with_its_index(self):
        self.tree.root = self.tree.root.rename(self.tree.outside / "renamed")
        found = self.tree.run("def", "../app/main.c:2:25", folder="lib").stdout
        self.assertTrue(found.startswith("count.c:2:5: "), found)

    def test_colour_is_for_terminals_that_want_it(self):
        self.assertIn(b"\x1b[1;31mcount\x1b[m", run_on_terminal(self.tree, {}, "def", "count"))
        plain = run_on_terminal(self.tree, {"NO_COLOR": "1"}, "def", "count")
        self.assertTrue(plain.startswith(b"lib/count.c:2:5: int count(void)"), plain)

    def test_a_closed_pipe_is_quiet(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        done = run_with(self.tree, {}, "dump", stdout=writer)
        self.assertEqual((done.returncode, done.stderr), (0, b""))

    def test_a_full_disk_is_an_error(self):
        with open("/dev/full", "wb") as full:
            done = run_with(self.tree, {}, "dump", stdout=full.fileno())
        self.assertEqual(done.returncode, 2)
        self.assertIn(b"cannot write the output", done.stderr)

    def test_status(self):
        status = self.tree.ask("status")
        self.assertEqual((status["units"], status["failed"], status["with_errors"]), (2, [], []))
        self.assertRegex(self.tree.run("status").stdout, r"units +2 ")

    def test_dump_is_sorted_and_the_same_for_an_equal_tree(self):
        lines = self.tree.run("dump").stdout.splitlines()
        self.assertEqual(lines, sorted(set(lines)))
        call = ["use,call", "function count at lib/count.c:2:5", "bytes 5", "in main"]
        self.assertIn("\t".join(["app/main.c", "0000002:0025", *call]), lines)
        twin = self.project(COUNTER)
        twin.index("--compiled-only")
        self.tree.index("--compiled-only")
        self.assertEqual(twin.run("dump").stdout, self.tree.run("dump").stdout)


class Remarks(ProjectTest):
    def setUp(self):
        source = (
            "static int on_packet(void) { return 0; }\n"
            "static struct { int (*handler)(void); } ops = {.handler = on_packet};\n"
            "static int deliver(void) { return ops.handler(); }\n"
            "int receive(void) { return deliver(); }\n"
            "int legacy(void) { return 0; }\n"
            "#if 0\nlegacy();\n#endif\n"
        )
        self.tree = self.project({"net.c": source})
        self.tree.index()

    def remarks(self, *arguments: str) -> list[tuple[str, str]]:
        text = self.tree.run(*arguments).stdout
        return re.findall(r"^net\.c:(\d+):.*  \[(.*)\]$", text, re.MULTILINE)

    def test_calls_name_their_other_end(self):
        self.assertEqual(
            self.remarks("callers", "on_packet", "--depth", "2"),
            [("3", "in deliver, indirect"), ("4", "in receive, depth 2")],
        )
        self.assertIn(("3", "calls on_packet, indirect"), self.remarks("callees", "deliver"))

    def test_unused_gives_the_reason_for_a_doubt(self):
        self.assertEqual(self.remarks("unused", "net.c"), [("4", "function receive")])
        self.assertEqual(
            self.remarks("unused", "--doubtful"),
            [("5", "function legacy: named in inactive code at net.c:7")],
        )
        doubt = self.tree.ask("unused", "--doubtful")["results"][0]["doubt"]
        self.assertEqual((doubt["reason"], doubt["line"]), ("inactive-code", 7))


class Notes(ProjectTest):
    def test_a_table_has_the_notes_of_other_answers(self):
        project = self.project({"a.c": "int primes[] = {2, 3};\n"})
        project.index()
        self.assertIn("did you mean primes?", project.run("table", "primse", expect=1).stderr)
        self.assertEqual(project.run("table", "primes").stderr, "")
        project.write({"a.c": "int primes[] = {2, 5};\n"})
        self.assertIn("a.c has changed", project.run("table", "primes", "--csv").stderr)


class Context(ProjectTest):
    def test_lines_that_cannot_be_read_are_an_error(self):
        noise = random.Random(1)
        filler = "".join(f"// {noise.randbytes(40).hex()}\n" for _ in range(4000))
        project = self.project({"a.c": "int x;\n" + filler})
        project.index()
        whole = project.run("def", "x", "-C1").stdout
        index = project.root / ".refscope/index.db"
        sound = index.read_bytes()
        refusals = 0
        for at in range(len(sound) // 20, len(sound), len(sound) // 20):
            index.write_bytes(sound[:at] + bytes([sound[at] ^ 1]) + sound[at + 1 :])
            if project.run("def", "x", expect=None).returncode == 0:
                done = project.run("def", "x", "-C1", expect=None)
                self.assertIn((done.returncode, done.stdout), [(0, whole), (2, "")])
                refusals += "damaged" in done.stderr
        self.assertGreater(refusals, 0)


class StrangeBytes(ProjectTest):
    def test_source_cannot_steer_a_terminal_or_break_json(self):
        project = self.project({"a.c": b"int x;\t/* \x1b[2J \xc2\x9b \xe9 \xc3\xa9 */\r\n"})
        project.index()
        self.assertEqual(
            project.run("def", "x").stdout, "a.c:1:5: int x;\t/* \\x1b[2J \\xc2\\x9b \\xe9 é */\n"
        )
        self.assertEqual(
            project.ask("def", "x")["results"][0]["text"], "int x;\t/* \x1b[2J \x9b \ufffd é */"
        )
