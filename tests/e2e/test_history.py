"""The recorded commit, blame, logs, a commit's page, permalinks and `impact` over history."""

import json
import shutil

from repository import RepositoryTest

ONE = "int one(void)\n{\n    return 1;\n}\n"
TWO = "int two(void)\n{\n    return one() + 1;\n}\n"


class Commit(RepositoryTest):
    def state(self):
        status = self.tree.ask("status")
        return status["commit"], status["dirty"]

    def test_the_index_follows_the_commit_and_the_tree(self):
        first = self.start({"a.c": ONE, "notes": "a\n"})
        self.index()
        self.assertEqual(self.state(), (first, False))
        self.assertIn(f"commit       {first}\n", self.tree.run("status").stdout)
        self.tree.write({"notes": "b\n"})
        self.index()
        self.assertEqual(self.state(), (first, True))
        self.assertIn(f"{first[:10]}dirty", self.serve().get("").one(".revision").text)
        second = self.commit({}, "second")
        self.index()
        self.assertEqual(self.state(), (second, False))
        shutil.rmtree(self.tree.root / ".git")
        self.index()
        self.assertEqual(self.state(), (None, False))

    def test_shards_carry_it(self):
        first = self.start({"a.c": ONE, "b.c": "int b;\n"})
        self.tree.write({"b.c": "int c;\n"})
        shards = [str(self.tree.outside / f"{n}.shard") for n in range(2)]
        for number, shard in enumerate(shards):
            self.tree.index("--shard", f"{number}/2", "--output", shard)
        self.tree.run("link", *shards, "--save-as", "v1")
        self.assertEqual(self.state(), (first, True))
        self.assertEqual(self.tree.ask("status", "--rev", "v1")["commit"], first)

    def test_forge_links_have_no_credentials_and_only_committed_files(self):
        first = self.start({"lib/a b.c": ONE, "lib/b.c": "int b;\n"})
        self.git("remote", "add", "origin", "https://me:hunter2@github.com/o/p.git")
        self.tree.write({"lib/b.c": "int c;\n", "lib/new.c": "int d;\n"})
        self.tree.write_database()
        self.tree.run("index", "--root", "lib", "compile_commands.json", "--index", ".refscope")
        self.assertNotIn(b"hunter2", (self.tree.root / ".refscope/index.db").read_bytes())
        server = self.serve()
        self.assertEqual(
            server.get("src/a%20b.c").link("GitHub").attributes["href"],
            f"https://github.com/o/p/blob/{first}/lib/a%20b.c",
        )
        for path in "b.c", "new.c":
            self.assertEqual(server.get(f"src/{path}").all(".forge"), [])
        self.assertEqual(self.summaries("blame", "a b.c:1"), ["first"])
        self.assertEqual(self.summaries("log", "one"), ["first"])


class Blame(RepositoryTest):
    def test_each_line_has_its_commit(self):
        self.start({"a.c": ONE})
        second = self.commit({"a.c": ONE.replace("1", "2")}, "two <now>")
        self.tree.write({"a.c": ("// new\n" + ONE.replace("1", "2")).replace("\n", "\r\n")})
        self.index()
        self.assertEqual(
            self.summaries("blame", "a.c"), [None, "first", "first", "two <now>", "first"]
        )
        self.assertEqual(
            self.tree.ask("blame", "a.c:4")["results"],
            [
                {
                    **{"path": "a.c", "line": 4, "text": "    return 2;", "commit": second},
                    **{"author": "Ada", "date": "2020-01-02T23:30:00-03:30"},
                    "summary": "two <now>",
                }
            ],
        )
        self.assertEqual(
            self.tree.run("blame", "a.c:4-9", "--limit=1").stdout,
            f"{second[:10]} 2020-01-02 Ada: two <now>\n      4      return 2;\n",
        )
        for lines, cause in ("9", "has no line 9"), ("0", "names no"), ("3-2", "names no"):
            self.assertIn(cause, self.tree.run("blame", f"a.c:{lines}", expect=2).stderr)

    def test_a_lone_carriage_return_shifts_nothing(self):
        self.start({"a.c": b"int a;\rint b;\nint c;\n"})
        self.commit({"a.c": b"int a;\rint b;\nint d;\n"}, "second")
        self.index()
        self.assertEqual(self.summaries("blame", "a.c"), ["first", "first", "second"])

    def test_listed_commits_are_passed_over_however_the_list_was_saved(self):
        self.start({"a.c": ONE})
        style = self.commit({"a.c": ONE.replace("    ", "\t")}, "style")
        listed = f"\ufeff{style} # tabs\r\nnonsense\r\n{'0' * 40}\r\n"
        self.commit({".git-blame-ignore-revs": listed}, "ignore")
        self.git("config", "blame.ignoreRevsFile", "absent")
        self.index()
        self.assertEqual(self.summaries("blame", "a.c"), ["first"] * 4)

    def test_the_page_leads_to_the_text_before_a_change(self):
        self.start({"a.c": ONE})
        self.commit({"a.c": "// head\n\n" + ONE.replace("1", "2")}, "second")
        self.index()
        source = self.serve("--history").get("src/a.c")
        page = source.follow(source.link("Blame"))
        (run,) = [it for it in page.all("section") if "return 2" in it.text]
        self.assertIn("second", run.text)
        earlier = page.follow(run.link("Before"))
        self.assertEqual(earlier.one(".chosen").text, "3    return 1;\n")
        self.assertEqual(earlier.all(".before"), [])


class Log(RepositoryTest):
    def test_it_follows_a_definition_through_edits_and_a_rename(self):
        self.start({"old.c": ONE + TWO})
        self.commit({"old.c": ONE.replace("1", "3") + TWO}, "edit one")
        self.commit({"old.c": ONE.replace("1", "3") + TWO.replace("+", "-")}, "edit two")
        self.git("mv", "old.c", "new.c")
        self.commit({}, "rename")
        self.tree.write({"new.c": "int fresh;\n" + ONE.replace("1", "3") + TWO.replace("+", "-")})
        self.index()
        self.assertEqual(self.summaries("log", "one"), ["edit one", "first"])
        self.assertEqual(self.summaries("log", "new.c:8"), ["edit two", "first"])
        self.assertEqual(
            self.summaries("log", "new.c"), ["rename", "edit two", "edit one", "first"]
        )
        page = self.tree.ask("log", "new.c", "--offset=1", "--limit=1")
        self.assertEqual((page["results"][0]["summary"], page["truncated"]), ("edit two", True))
        log = self.serve("--history").get("log/new.c")
        self.assertIn(
            "renamedNo line differs", log.follow(log.link("rename")).text.replace("\n", "")
        )
        self.assertIn("Not shown: 1 file", log.follow(log.link("edit one")).text)
        self.assertEqual(self.tree.ask("impact", "HEAD~..HEAD")["touched"], [])
        self.assertIn("not in the indexed commit", self.tree.run("log", "fresh", expect=1).stderr)
        self.assertIn("no file 'gone.c'", self.tree.run("log", "gone.c", expect=2).stderr)

    def test_several_definitions_are_merged_by_date(self):
        self.start({"a.c": ONE, "b.c": ONE.replace("1", "2 * 3 * 4")})
        self.commit({"b.c": ONE.replace("1", "5")}, "b")
        self.commit({"a.c": ONE.replace("1", "6")}, "a")
        self.index()
        self.assertEqual(self.summaries("log", "one"), ["a", "b", "first"])


class Served(RepositoryTest):
    def setUp(self):
        self.start({"a.c": '#include "key.h"\n' + ONE, "key.h": "// zebra one\nint key;\n"})
        self.only_key = self.commit({"key.h": "// zebra two\nint key;\n"}, "rotate the zebra")
        self.both = self.commit(
            {
                "a.c": '#include "key.h"\n' + ONE.replace("1", "7") + TWO,
                "key.h": "// zebra three\nint key = 1;\n",
                "hidden/zebra.c": "int zebra;\n",
            },
            "add <two>",
        )
        self.index("--exclude", "key.h", "--exclude", "hidden")
        self.routes = [
            *(f"{it}/a.c" for it in ("blame", "log", "strip")),
            f"commit/{self.both}",
            *(f"api/v1/{it}?target=a.c" for it in ("blame", "log")),
            "api/v1/impact?target=HEAD~2",
        ]

    def test_it_takes_the_option(self):
        plain, served = self.serve(), self.serve("--history")
        for route in self.routes:
            self.assertEqual((plain.get(route).status, served.get(route).status), (404, 200), route)
        self.assertNotIn(b"strip", plain.get("src/a.c").body.split(b"<main>")[1])
        self.assertEqual(
            json.loads(served.get("api/v1/blame?target=a.c").body), self.tree.ask("blame", "a.c")
        )

    def test_a_commit_shows_its_diff_and_symbols(self):
        page = self.serve("--history").get(f"commit/{self.both[:8]}")
        self.assertEqual(page.one("h1").text, "add <two>")
        self.assertEqual([it.text for it in page.all("del")], ["    return 1;"])
        self.assertEqual(
            [it.text for it in page.one("#touched").all("li")],
            ["changed one function", "added two function"],
        )
        self.assertIn("Not shown: 2 files", page.text)
        symbol = page.follow(page.link("two"))
        self.assertIn("add <two>", symbol.follow(symbol.link("Log")).one(".commits").text)

    def test_withheld_history_and_other_branches_stay_unseen(self):
        self.git("checkout", "-qb", "zebra")
        other = self.commit({"a.c": "int zebra_plan;\n"}, "zebra plan")
        server = self.serve("--history")
        refused = [
            *(f"{it}/{path}" for it in ("blame", "log") for path in ("key.h", "hidden/x.c")),
            *("strip/key.h", f"blame/key.h?before={self.both}", f"blame/a.c?before={other}"),
            *(f"commit/{it}" for it in (self.only_key, other, "--output=x")),
            *("api/v1/blame?target=key.h", "api/v1/log?target=key", "api/v1/log?target=key.h"),
            *(f"api/v1/impact?target={it}" for it in (other, f"main..{other}", "--output=x")),
        ]
        for route in self.routes + refused:
            page = server.get(route)
            self.assertEqual(page.status == 200, route in self.routes, route)
            self.assertNotIn(b"zebra", page.body, route)
        impact = json.loads(server.get("api/v1/impact?target=HEAD~3..HEAD~1").body)
        self.assertEqual([it["qualified"] for it in impact["touched"]], ["one", "two"])

    def test_what_a_rename_took_out_stays_unseen(self):
        kept = "".join(f"int kept{n};\n" for n in range(20))
        self.commit({"hidden/z.c": "int zebra;\n" + kept}, "grow")
        (self.tree.root / "hidden/z.c").unlink()
        published = self.commit({"z.c": kept}, "publish")
        self.index()
        server = self.serve("--history")
        for route in f"commit/{published}", "api/v1/impact?target=HEAD~":
            self.assertIn(b"kept7", server.get(route).body)
            self.assertNotIn(b"zebra", server.get(route).body)

    def test_a_copy_does_not_lead_into_its_original(self):
        self.commit({"copy.h": "// zebra three\nint key = 1;\n"}, "copy")
        self.index()
        self.assertEqual(self.summaries("log", "copy.h"), ["copy"])

    def test_nothing_that_the_repository_names_is_run(self):
        trap = f"touch {self.tree.outside}/ran; cat"
        for key in "diff.x.textconv", "diff.x.command", "diff.external", "filter.x.clean":
            self.git("config", key, trap)
        self.git("config", "core.fsmonitor", trap)
        self.tree.write({".git/info/attributes": "* diff=x filter=x\n", "a.c": ONE})
        self.index()
        server = self.serve("--history")
        for route in self.routes:
            self.assertEqual(server.get(route).status, 200, route)
        self.assertEqual(self.summaries("log", "one"), ["add <two>", "first"])
        self.assertFalse((self.tree.outside / "ran").exists())
        self.git("-c", "core.fsmonitor=", "blame", "HEAD", "a.c")
        self.assertTrue((self.tree.outside / "ran").exists())

    def test_pages_say_what_is_missing(self):
        (self.tree.root / ".git/shallow").write_text(self.both + "\n")
        self.assertIn("shallow clone", self.serve("--history").get("blame/a.c").text)
        self.assertIn("shallow clone", self.tree.run("log", "one").stderr)
        self.tree.variables["PATH"] = str(self.tree.outside)
        self.assertIn("not installed", self.tree.run("blame", "a.c", expect=2).stderr)
        shutil.rmtree(self.tree.root / ".git")
        server = self.serve("--history")
        self.assertEqual(server.get("src/a.c").status, 200)
        for route in "blame/a.c", "log/a.c", "strip/a.c", f"commit/{self.both}":
            self.assertIn("The repository is missing", server.get(route).text)


class Permalinks(RepositoryTest):
    def test_one_finds_its_line_or_says_that_it_cannot(self):
        other = ONE.replace("one", "other")
        first = self.start({"a.c": ONE + other})
        self.index()
        server = self.serve()
        page = server.get("src/a.c?line=7")
        link = page.link("Permalink")
        self.assertIn(first, link.attributes["href"])
        self.assertEqual(page.follow(link).all(".moved"), [])

        def after(text):
            self.tree.write({"a.c": text})
            self.index()
            there = page.follow(link)
            focused = [it.text for it in there.all("a") if "autofocus" in it.attributes]
            return focused, there.one(".moved").text

        self.assertEqual(
            after("\n" + other.replace("    ", "\t") + ONE),
            (["4"], "The line of that link has moved from 7 to 4."),
        )
        focused, notice = after("\n\n\n\n" + ONE + "int more;\n")
        self.assertEqual(focused, [])
        self.assertIn(f"It was line 7 at the commit {first[:10]}", notice)


class Impact(RepositoryTest):
    def touched(self, *words):
        answer = self.tree.ask("impact", *words)
        return [f"{it['change']} {it['kind']} {it['qualified']}" for it in answer["touched"]]

    def test_the_summary_comes_first_and_then_each_symbol(self):
        self.start({"a.c": ONE + TWO + "static int gone;\n"})
        self.tree.write({"a.c": ONE.replace("1", "2") + TWO + "#define NEW 1\n"})
        self.index()
        self.assertEqual(
            self.tree.run("impact").stdout,
            "3 symbols in 1 file: 1 added, 1 removed, 1 changed; 3 places in 1 file\n"
            "  changed  function one  (a.c:1, 2 places)\n"
            "  added    macro NEW  (a.c:9, 1 place)\n"
            "  removed  variable gone  (a.c:9, 0 places)\n"
            "\nchanged function one\n"
            "a.c:1:5: int one(void)  [function one]\n"
            "a.c:7:12:     return one() + 1;  [function one]\n"
            "\nadded macro NEW\n"
            "a.c:9:9: #define NEW 1  [macro NEW]\n",
        )
        self.assertEqual([it["group"] for it in self.tree.ask("impact")["results"]], [1, 1, 2])

    def test_a_deleted_definition_has_its_remaining_uses_and_a_moved_one_is_not_deleted(self):
        moved = "int moved(void) { return 0; }\n"
        self.start({"a.c": ONE + moved, "b.c": "int one(void);\n" + TWO, "c.c": "\n"})
        (self.tree.root / "a.c").unlink()
        self.tree.write({"c.c": moved})
        self.index()
        self.assertEqual(self.touched(), ["removed function one", "changed function moved"])
        self.assertIn("b.c:4", self.tree.places("impact"))

    def test_a_new_file_counts_before_it_is_added(self):
        self.start({"a.c": ONE})
        self.tree.write({"b.c": "int fresh;\n"})
        self.index()
        self.assertEqual(self.touched(), ["added variable fresh"])

    def test_ranges(self):
        self.start({"a.c": ONE + TWO})
        self.git("checkout", "-qb", "topic")
        self.commit({"a.c": ONE + TWO.replace("+", "-")}, "topic")
        self.git("checkout", "-q", "main")
        self.commit({"a.c": ONE.replace("1", "2") + TWO}, "main")
        self.index()
        self.assertEqual(self.touched("HEAD~.."), ["changed function one"])
        self.assertEqual(self.touched("main...topic"), ["changed function two"])
        self.assertEqual(len(self.touched("main..topic")), 2)
        self.assertIn("does not end at the indexed", self.tree.run("impact", "..topic").stderr)

    def test_unbuilt_files_count_and_missing_ones_are_named(self):
        self.start({"a.c": ONE, "win.h": "static int poll(void) { return 1; }\n"})
        self.tree.write({"win.h": "static int poll(void) { return 2; }\n"})
        self.index("--guess", "none")
        self.assertEqual(self.touched(), ["changed function poll"])
        self.index("--compiled-only")
        self.assertIn("1 changed file, such as win.h", self.tree.run("impact", expect=1).stderr)

    def test_submodules_have_their_own_history(self):
        self.start({"a.c": "int one(void);\n" + TWO})
        self.git("init", "-q", "sub")
        self.commit({"sub/b.c": ONE}, "inner", folder="sub")
        self.git("submodule", "add", "./sub", "sub")
        self.commit({}, "add it")
        self.tree.write({"sub/b.c": ONE.replace("1", "2")})
        self.index()
        self.assertTrue(self.tree.ask("status")["dirty"])
        self.assertEqual(self.tree.places("impact"), ["a.c:4", "sub/b.c:1"])
        self.commit({}, "inner edit", folder="sub")
        self.commit({}, "take it")
        self.index()
        self.assertEqual(self.touched("HEAD~..HEAD"), ["changed function one"])
        self.assertEqual(self.touched("HEAD~2"), ["added function one"])
        self.assertEqual(self.summaries("log", "one"), ["inner edit", "inner"])
        log = self.serve("--history").get("log/sub/b.c")
        self.assertIn("return 2", log.follow(log.link("inner edit")).one("ins").text)
