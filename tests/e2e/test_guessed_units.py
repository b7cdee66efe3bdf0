"""Files that no command reads, parsed with the flags of similar units."""

import json
import shutil
import subprocess
import unittest

from browser import Server
from indexing import IndexTest, guarded

BUILT = {
    "inc/api.h": guarded(
        "API_H",
        "int poll_io(void);\n#ifdef OTHER\nint only_other(void);\n#endif\nint shared(void);",
    ),
    "lib/unix.c": '#include "api.h"\nint poll_io(void) { return LEVEL; }\n',
    "lib/main.c": '#include "api.h"\n#include "part.c"\nint main(void) { return poll_io(); }\n',
    "lib/part.c": '#ifndef PART\n#include "stray.h"\n#endif\nint shared(void) { return 1; }\n',
    "lib/idle.c": '#include "api.h"\nint idle(void) { return poll_io(); }\n',
}
UNBUILT = {
    "lib/aix.c": '#define OTHER\n#include "api.h"\n#include "aix.h"\n'
    "int poll_io(void) { return LEVEL + only_other() + AIX; }\n",
    "lib/aix.h": "#ifdef OTHER\nenum { AIX = 4 };\n#else\nenum { NOT_AIX };\n#endif\n",
    "lib/bsd.c": '#include "api.h"\nint bsd(void) { return shared(); }\n',
    "lib/sun.c": '#include "api.h"\nint sun(void) { return shared(); }\n',
    "lib/win.c": "#include <no/windows.h>\nint win(void) { return 0; }\n",
    "lib/stray.h": "#ifdef LEVEL\nint stray(void);\n#endif\n",
    "inc/extra.h": '#include "api.h"\nstatic inline int extra(void) { return shared(); }\n',
}


class GuessedUnits(IndexTest):
    def setUp(self):
        self.tree = self.make({**BUILT, **UNBUILT}, "lib/unix.c", "lib/main.c", "lib/idle.c")

    def make(self, files, *commanded):
        project = self.project({**files, "compile_commands.json": ""})
        entries = [
            {"directory": str(project.root), "file": name, "command": f"cc -Iinc -DLEVEL=1 {name}"}
            for name in commanded
        ]
        if "lib/main.c" in commanded:
            entries[1]["command"] += " -DPART"
        project.write({"compile_commands.json": json.dumps(entries)})
        return project

    def dump(self):
        return self.tree.run("dump").stdout

    def guessed(self):
        lines = self.dump().splitlines()
        return [line.split("\t")[0].split(":")[0] for line in lines if "\tguessed-file" in line]

    def assert_shards_agree(self, *options):
        self.tree.index(*options)
        status = self.tree.ask("status")
        whole = self.dump()
        for count in (2, 3):
            shutil.rmtree(self.tree.root / ".refscope")
            shards = [self.tree.outside / f"{number}.shard" for number in range(count)]
            for number, shard in enumerate(shards):
                self.tree.index(*options, "--shard", f"{number}/{count}", "--output", str(shard))
            said = self.tree.run("link", *shards).stderr
            self.assertEqual(self.dump(), whole)
            for name in ("units", "guessed", "guessed_cleanly", "skipped", "coverage"):
                self.assertEqual(self.tree.ask("status")[name], status[name])
            self.tree.run("check")
        return said

    def test_sources_and_then_headers_are_guessed(self):
        said = self.tree.index().stderr
        self.assertEqual(self.guessed(), sorted(UNBUILT))
        self.assertEqual(
            self.tree.places("refs", "shared"), ["inc/extra.h:2", "lib/bsd.c:2", "lib/sun.c:2"]
        )
        self.assertNotIn("definition\tenumerator NOT_AIX", self.dump())
        self.assertIn("flags of 6 files that no command reads; 5 parsed cleanly", said)
        self.assertIn("Indexed 3 of 3 units", said)
        self.assertNotIn("win.c", said)
        status = self.tree.ask("status")
        figures = [status[name] for name in ("units", "guessed", "failed", "with_errors")]
        self.assertEqual(figures, [3, 6, [], []])
        self.assertEqual(status["coverage"]["built"]["files"], len(BUILT))
        self.assertEqual(
            status["coverage"]["guessed"],
            {"files": len(UNBUILT), "lines": sum(text.count("\n") for text in UNBUILT.values())},
        )
        self.tree.run("check")

    def test_built_files_have_the_same_facts_with_any_guess(self):
        def built_lines(mode):
            self.tree.index("--share", "always", "--guess", mode)
            lines = [line for line in self.dump().splitlines() if line.startswith(tuple(BUILT))]
            # A mark speaks of the whole tree, so a guessed use takes it away.
            return [it for it in lines if it.split("\t")[2] not in ("doubtful", "unreferenced")]

        self.assertEqual(built_lines("none"), built_lines("all"))
        self.assertEqual(self.tree.ask("status")["parsed"], 0)

    def test_the_choice_is_remembered(self):
        self.tree.index("--guess", "none")
        self.tree.run("index")
        self.assertEqual(self.guessed(), [])
        self.assertEqual(self.tree.ask("status")["coverage"]["name"]["files"], len(UNBUILT))
        self.tree.index("--guess", "all", "--compiled-only")
        self.assertEqual(self.guessed(), [])

    def test_a_run_again_equals_a_fresh_one(self):
        self.tree.index("--share", "always")
        self.assertNotIn("Guessing", self.tree.index("--share", "always").stderr)
        for change in (
            {"lib/idle.c": '#define OTHER\n#include "aix.h"\n#include "bsd.c"\n'},
            {"lib/idle.c": BUILT["lib/idle.c"], "lib/aix.c": "int aix;\n"},
        ):
            self.tree.write(change)
            self.tree.index()
            again = self.dump()
            shutil.rmtree(self.tree.root / ".refscope")
            self.tree.index("--share", "never")
            self.assertEqual(again, self.dump())
            self.tree.index("--share", "always")

    def test_shards_drop_what_another_has_read(self):
        # Parsed by itself, part.c would read stray.h in another way.
        self.tree.write({"lib/part.c": '#ifndef PART\n#undef LEVEL\n#include "stray.h"\n#endif\n'})
        self.assert_shards_agree("--share", "always")

    def test_auto_declines_alike_in_shards(self):
        files = {"a.c": "int a;\n", "b.c": "int b;\n", "c.c": "int c;\n", "d.c": "int d;\n"}
        for suffix in ("c", "h"):
            many = {f"more/{number}.{suffix}": "" for number in range(200)}
            self.tree = self.make({**files, **many}, "a.c", "b.c", "c.c")
            said = self.assert_shards_agree()
            self.assertIn("No command reads 201 C and C++ files", said)
            self.assertIn("--guess all", said)
            self.assertEqual(self.guessed(), [])
        (self.tree.root / "more/0.h").unlink()
        self.tree.index()
        self.assertEqual(self.tree.ask("status")["guessed"], 200)

    def test_included_sources_do_not_count_against_auto(self):
        parts = {f"{number}.c": "" for number in range(201)}
        unity = "".join(f'#include "{name}"\n' for name in parts)
        self.tree = self.make({**parts, "all.c": unity, "test.c": "int test;\n"}, "all.c")
        self.tree.index()
        self.assertEqual(self.guessed(), ["test.c"])

    def test_flags_language_and_folders_are_found(self):
        self.tree = self.make(
            {
                "a/one.c": "int one;\n",
                "b/two.c": "int two;\n",
                "b/sub/three.c": '#include "helper.h"\nint three = B + DEEP;\n',
                "b/support/helper.h": "#include <kit/deep.h>\n",
                "kit/include/kit/deep.h": "#define DEEP 1\n",
                "b/four.cpp": "template <class T> concept Any = B > 0;\n",
                "b/five.h": "namespace five { int number = B; }\n",
                "b/six.h": "int six(int class);\n",
                "out/CMakeFiles/probe.c": "#error\n",
            }
        )
        entries = [
            {"directory": str(self.tree.root), "file": "a/one.c", "command": "cc -DA a/one.c"},
            {"directory": str(self.tree.root), "file": "b/two.c", "command": "cc -std=c99 -DB=2"},
        ]
        self.tree.write({"compile_commands.json": json.dumps(entries)})
        self.assertIn("flags of 4 files that no command reads; 4 parsed", self.tree.index().stderr)

    def test_a_guess_gives_no_secret_away(self):
        self.tree.write(
            {
                "inc/keys.h": "#define PIN 731942\nint hidden_name;\n",
                "inc/relay.h": "#ifdef RELAY\n#define CODE PIN\n#endif\n",
                "lib/idle.c": '#include "relay.h"\n',
                "lib/bsd.c": '#define RELAY\n#include "keys.h"\n#include "relay.h"\n'
                '#include "local.h"\nenum { LOCK = CODE };\nint table[] = {CODE, LOCK};\n',
                "lib/local.h": "int ignored_name;\n",
                "lib/private.c": "int private_name;\n",
                ".gitignore": "local.h\n",
            }
        )
        (self.tree.root / "lib/private.c").chmod(0o600)
        subprocess.run(["git", "init", "-q"], cwd=self.tree.root, check=True)
        self.assert_shards_agree("--exclude", "keys.h")
        self.assertEqual(self.tree.places("refs", "LOCK"), ["lib/bsd.c:6"])
        for secret in ("731942", "hidden_name", "ignored_name", "private_name"):
            self.assertNotIn(secret, self.tree.run("dump", "--all").stdout)

    def test_a_lost_parse_is_not_repeated_until_something_changes(self):
        self.tree.write({"lib/bsd.c": '#include "trap.h"\n', "inc/trap.h": ""})
        self.meddle("crash", "lib/bsd.c")
        self.assertIn("0 failed", self.tree.index().stderr)
        self.assertNotIn("lib/bsd.c", self.guessed())
        self.assertNotIn("Guessing", self.tree.index().stderr)
        self.tree.write({"inc/trap.h": "int trap;\n"})
        self.assertIn("Guessing", self.tree.index().stderr)

    def test_skipped_entries_are_named(self):
        files = {"a.c": "int a;\n", "start.S": "nop\n", "vendor/v.c": "int v;\n"}
        self.tree = self.make(files, *files)
        said = self.assert_shards_agree("--exclude", "vendor")
        self.assertIn("Skipped 2 of the database's entries: start.S", said)
        status = self.tree.ask("status")
        self.assertEqual(status["units"], 1)
        self.assertEqual(
            status["skipped"],
            [
                {"path": "start.S", "reason": "it is not C or C++"},
                {"path": "vendor/v.c", "reason": "it is excluded"},
            ],
        )
        server = Server(self.tree)
        self.addCleanup(server.stop)
        health = server.get("health")
        self.assertIn("start.S", health.one("#skipped").text)
        self.assertIn("Excluded on purpose: 1", health.text)
        self.assertNotIn("vendor", health.text)
        self.assertEqual(
            json.loads(server.get("api/v1/status").body)["skipped"], status["skipped"][:1]
        )

    def test_a_tree_without_a_database_is_guessed_only_on_request(self):
        self.tree = self.project({"a.c": "int a;\n", "b.h": "int b;\n"})
        (self.tree.root / "compile_commands.json").unlink()
        self.tree.index()
        self.assertEqual(self.guessed(), [])
        self.tree.index("--guess", "all")
        self.assertEqual(self.guessed(), ["b.h"])


if __name__ == "__main__":
    unittest.main()
