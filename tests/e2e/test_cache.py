"""What the cache spares: a return to an old state, a tree in another place, and a second hang."""

import json
import shutil
import sqlite3
import time
import unittest
from contextlib import closing

from indexing import SOURCES, IndexTest, guarded
from support import Project, ProjectTest, wait_until
from test_freshness import commit_all, git

CACHE = ".refscope/cache"
SHARING = ("always", "never")


class CacheTest(ProjectTest):
    def parses(self, tree, *options):
        """Indexes, holds the result against a fresh index, and gives the number of parses."""
        tree.index(*options)
        fresh = str(tree.outside / "fresh")
        tree.index("--index", fresh, *options)
        self.assertEqual(tree.run("dump").stdout, tree.run("dump", "--index", fresh).stdout)
        status = tree.ask("status")
        self.assertEqual(status["with_errors"], tree.ask("status", "--index", fresh)["with_errors"])
        shutil.rmtree(fresh)
        verdict = tree.ask("check")
        self.assertEqual((verdict["sound"], verdict["cache"]), (True, "sound"))
        return status["parsed"]

    def elsewhere(self, name="a longer name"):
        other = Project(name)
        self.addCleanup(other.remove)
        return other

    def clone(self, tree, name="a longer name"):
        """A copy with the cache alone of the index folder, new times, and a database of its own."""
        other = self.elsewhere(name)
        ignored = shutil.ignore_patterns("index.db", "refscope-settings.json")
        shutil.copytree(
            tree.root, other.root, True, ignored, copy_function=shutil.copy, dirs_exist_ok=True
        )
        database = other.root / "compile_commands.json"
        database.write_text(database.read_text().replace(str(tree.root), str(other.root)))
        return other


class OldStates(CacheTest):
    def setUp(self):
        self.tree = self.project(SOURCES, "-Ifirst", "-Iinc")

    def test_going_back_parses_nothing(self):
        branch = {
            "inc/extra.h": guarded("EXTRA_H", "\nint extra(void);"),
            "b.c": SOURCES["b.c"] + "int more;\n",
        }
        for share in SHARING:
            for files, count in (SOURCES, 4), (branch, 3), (SOURCES, 0), (branch, 0):
                self.tree.write(files)
                self.assertEqual(self.parses(self.tree, "--share", share), count)

    def test_a_unit_or_a_flag_that_comes_back_is_not_parsed(self):
        self.tree.index()
        (self.tree.root / "b.c").unlink()
        self.tree.write_database("-Iinc", "-Dextra=other")
        self.tree.index()
        self.tree.write(SOURCES)
        self.tree.write_database("-Ifirst", "-Iinc")
        self.assertEqual(self.parses(self.tree), 0)

    def test_a_state_holds_only_with_the_headers_that_it_found(self):
        shadow = self.tree.root / "extra.h"
        self.tree.index()
        for count in 2, 0:
            shadow.write_text("int extra(void);\n")
            self.assertEqual(self.parses(self.tree), count)
            shadow.unlink()
            self.assertEqual(self.parses(self.tree), 0)

    def test_the_oldest_states_give_way_to_the_size_limit(self):
        def index(version):
            names = (f"v{(version + 1) * n * 2654435761 % 2**61:x}" for n in range(1, 7000))
            self.tree.write({"b.c": "".join(f"int {name};\n" for name in names)})
            self.tree.index("--cache-size", "1")
            files = [path for path in (self.tree.root / CACHE).rglob("*") if path.is_file()]
            self.assertLessEqual(sum(path.stat().st_size for path in files), 1_000_000)
            return self.tree.ask("status")["parsed"]

        self.assertEqual([index(n) for n in (0, 1, 2, 3, 4, 5, 6, 5, 0)], [4, *[1] * 6, 0, 1])
        self.assertEqual(self.parses(self.tree), 0)

    def test_a_damaged_old_state_is_parsed_again(self):
        self.tree.index()
        self.tree.write({"b.c": "int b;\n"})
        self.tree.index()
        with closing(sqlite3.connect(self.tree.root / CACHE / "facts.db")) as cache, cache:
            cache.execute("UPDATE fragment SET bytes = x'00' WHERE key IN (SELECT key FROM spare)")
        self.assertEqual(self.parses(self.tree), 0)
        self.tree.write(SOURCES)
        self.assertGreater(self.parses(self.tree), 0)


class ManyUnits(CacheTest):
    """Enough of them for the cache to keep the union of their states."""

    def setUp(self):
        self.units = {
            f"u{n}.c": f'#include "{"extra" if n % 5 == 0 else "base"}.h"\nint u{n};\n'
            for n in range(20)
        }
        headers = {name: text for name, text in SOURCES.items() if name.endswith(".h")}
        self.tree = self.project({**headers, **self.units}, "-Ifirst", "-Iinc")
        self.tree.index()

    def test_each_change_costs_only_its_units(self):
        self.assertEqual(self.parses(self.tree), 0)
        for files, count in (
            ({"u3.c": "int broken = ;\n"}, 1),
            ({"first/extra.h": "int shadow;\n"}, 4),
            ({"u3.c": self.units["u3.c"]}, 0),
            ({"inc/base.h": guarded("BASE_H", "long base(void);")}, 16),
        ):
            self.tree.write(files)
            self.tree.index()
            self.assertEqual(self.tree.ask("status")["parsed"], count)
            self.assertEqual(self.parses(self.tree), 0)

    def test_states_and_preludes_outlast_the_runs_that_did_not_load_them(self):
        for n in range(3):
            self.tree.write({"notes.txt": f"{n}\n"})
            self.tree.index()
        with closing(sqlite3.connect(self.tree.root / CACHE / "facts.db")) as cache:
            self.assertEqual(cache.execute("SELECT * FROM spare").fetchall(), [])
        self.tree.write({"u3.c": self.units["u3.c"] + "int more;\n"})
        self.assertEqual(self.parses(self.tree), 1)


class TextFiles(CacheTest):
    def test_a_result_does_not_outlast_its_facts(self):
        """The files are so many that each of the cache's bundles has the results of several."""
        files = {f"s/f{n}.S": f"label{n}:\n" for n in range(1000)}
        tree = self.project({"a.c": "int a;\n", **files})
        tree.index()
        for name in list(files)[::2]:
            (tree.root / name).unlink()
        tree.index()
        with closing(sqlite3.connect(tree.root / CACHE / "facts.db")) as cache, cache:
            for shelf in "manifest", "fragment":
                cache.execute(f"DELETE FROM {shelf} WHERE key IN (SELECT key FROM spare)")
        tree.write(files)
        self.assertNotIn("damaged", tree.index().stderr)
        self.assertEqual(tree.places("def", "label0"), ["s/f0.S:1"])
        self.assertEqual(self.parses(tree), 0)

    def test_changes_to_files_whose_stamps_are_trusted(self):
        texts = {f"{name}.txt": f"{name}_word\n" for name in ("edited", "shut", "d/inner", "kept")}
        tree = self.project({"a.c": "int a;\n", "b.c": "int b;\n", **texts})
        time.sleep(2.1)  # A stamp is trusted once it is two seconds old.
        tree.index()
        tree.write({"edited.txt": "EDITED_word\n", "b.c": "int c;\n"})
        (tree.root / "shut.txt").chmod(0o600)
        (tree.root / "d").chmod(0o700)
        self.assertEqual(self.parses(tree), 1)
        self.assertEqual(tree.places("search", "_word"), ["edited.txt:1", "kept.txt:1"])


class PreludeRoom(CacheTest):
    def test_preludes_take_turns_where_only_one_fits(self):
        header = guarded("H", "".join(f"int f{n}(int, long);\n" for n in range(700)))
        tree = self.project({"h.h": header, "a.c": '#include "h.h"\n', "b.c": '#include "h.h"\n'})
        entries = [
            {"directory": str(tree.root), "file": name, "command": f"cc -std={standard} -c {name}"}
            for standard in ("c99", "c11", "c17")
            for name in ("a.c", "b.c")
        ]
        tree.write({"compile_commands.json": json.dumps(entries)})
        tree.index("--share", "always", "--index", str(tree.outside / "roomy"))
        sizes = [path.stat().st_size for path in (tree.outside / "roomy/cache/preludes").iterdir()]
        self.assertGreater(sum(sizes), 1_000_000)
        said = tree.index("--share", "always", "--cache-size", "1", "-j1").stderr
        self.assertIn("6 parsed, 6 of them on a prelude", said)
        roomy = tree.run("dump", "--index", str(tree.outside / "roomy")).stdout
        self.assertEqual(tree.run("dump").stdout, roomy)

    def test_without_room_units_are_parsed_plainly(self):
        tree = self.project(SOURCES, "-Iinc")
        said = tree.index("--share", "always", "--cache-size", "0").stderr
        self.assertIn("did not fit in --cache-size", said)
        self.assertEqual([tree.ask("status")[count] for count in ("parsed", "shared")], [4, 0])


class OtherPlaces(CacheTest):
    def test_a_clone_parses_only_what_differs(self):
        for share in SHARING:
            forced = guarded("FORCED_H", "#include <s.h>")
            tree = self.project(
                {**SOURCES, "system/s.h": guarded("S_H", "int s(void);"), "forced.h": forced}
            )
            tree.write_database("-Ifirst", "-Iinc", "-isystem", "system", "-include", "forced.h")
            tree.index("--share", share)
            self.assertEqual(tree.ask("status")["shared"], 4 if share == "always" else 0)
            clone = self.clone(tree)
            self.assertEqual(self.parses(clone, "--share", share), 0)
            clone.write({"first/extra.h": "int extra(void);\n"})
            self.assertEqual(self.parses(clone, "--share", share), 2)

    def test_a_moved_tree_does_not_load_its_old_preludes(self):
        tree = self.project(SOURCES, "-Iinc")
        tree.index("--share", "always")
        tree.root = tree.root.rename(tree.outside / "moved")
        tree.write({"b.c": SOURCES["b.c"] + "int more;\n"})
        tree.write_database("-Iinc")
        tree.index("--share", "always")
        self.assertEqual([tree.ask("status")[count] for count in ("parsed", "shared")], [1, 0])
        self.assertEqual(self.parses(tree, "--share", "always"), 0)

    def test_two_trees_may_take_turns_with_one_index_folder(self):
        tree = self.project(SOURCES, "-Iinc")
        clone = self.clone(tree)
        clone.write({"b.c": "int b;\n"})
        shared = str(tree.outside / "shared")
        for project, count in (tree, 4), (clone, 1), (tree, 0), (clone, 0):
            project.index(".", "--index", shared)
            self.assertEqual(project.ask("status", "--index", shared)["parsed"], count)

    def test_a_cache_that_lost_most_of_its_schema_is_still_ours(self):
        tree = self.project(SOURCES, "-Iinc")
        folder = tree.outside / "elsewhere"
        tree.index(".", "--index", str(folder))
        cache = folder / "cache" / "facts.db"
        content = cache.read_bytes()
        start = content.index(b"CREATE TABLE spare") + len("CREATE TABLE")
        cache.write_bytes(content[:start] + bytes(512) + content[start + 512 :])
        (folder / "index.db").unlink()
        tree.index(".", "--index", str(folder))
        self.assertEqual(tree.ask("status", "--index", str(folder))["parsed"], 4)

    def test_a_build_folder_outside_the_root_moves_too(self):
        def lay_out(project):
            build = project.outside / "build"
            project.write(
                {"a.c": '#include "made.h"\n', "../build/made.h": "enum { N = sizeof __FILE__ };\n"}
            )
            entry = f'"directory": "{build}", "file": "{project.root}/a.c"'
            command = f'"command": "cc -I. -c {project.root}/a.c"'
            project.write({"compile_commands.json": f"[{{{entry}, {command}}}]"})
            return project

        tree, clone = lay_out(self.elsewhere("one")), lay_out(self.elsewhere("another"))
        tree.index()
        shutil.copytree(tree.root / CACHE, clone.root / CACHE)
        self.assertEqual(self.parses(clone), 0)

    def test_facts_do_not_depend_on_the_place(self):
        header = """
            enum { NAME = sizeof(__FILE__), BUILT_IN = __builtin_strlen(__builtin_FILE()) };
            typedef struct { int field; } *Handle;
            void take(void (*callback)(Handle));
            template <class T> constexpr int length(T) { return sizeof(__PRETTY_FUNCTION__); }
            const int pretty = length([] {});
        """
        unit = '#include "inc/h.h"\nstatic_assert(NAME == sizeof("inc/h.h"));\n'
        for share in SHARING:
            tree = self.project({"inc/h.h": guarded("H", header), "a.cpp": unit, "b.cpp": unit})
            tree.index("--share", share)
            self.assertEqual(tree.ask("status")["with_errors"], [])
            self.assertEqual(self.parses(self.clone(tree), "--share", share), 0)

    def test_a_root_that_no_flag_can_hide_has_its_own_facts(self):
        tree = self.project({"a.c": "enum { NAME = sizeof(__FILE__) };\n"})
        tree.index()
        self.assertEqual(self.parses(self.clone(tree, "a=b")), 1)

    def test_the_root_in_a_macro_is_a_difference(self):
        tree = self.project({"a.c": "enum { LENGTH = sizeof(ROOT) };\n"})
        tree.write_database(f'-DROOT="{tree.root}"')
        tree.index()
        self.assertEqual(self.parses(self.clone(tree)), 1)

    def test_only_an_error_that_names_the_root_is_parsed_again(self):
        tree = self.project(
            {"a.c": "struct { int x; } s; int f(void) { return s.y; }\n", "b.c": "int b = c;\n"}
        )
        tree.index()
        self.assertEqual(self.parses(self.clone(tree)), 1)

    def test_an_include_may_lead_to_the_same_file_from_both_places(self):
        for share in SHARING:
            tree = self.project(SOURCES)
            absolute = f'#include "{tree.root}/inc/base.h"\n'
            tree.write(
                {"inc/via.h": guarded("VIA_H", absolute), "e.c": "#include <project/inc/base.h>\n"}
            )
            tree.write({"a.c": '#include "via.h"\n', "b.c": '#include "via.h"\n'})
            tree.write_database("-Iinc", f"-I{tree.outside}")
            clone = self.clone(tree)
            tree.index("--share", share)
            shutil.copytree(tree.root / CACHE, clone.root / CACHE)
            self.assertEqual(self.parses(clone, "--share", share), 3)
            shutil.rmtree(tree.root / CACHE)
            shutil.rmtree(clone.root / CACHE)
            clone.index("--share", share)
            shutil.copytree(clone.root / CACHE, tree.root / CACHE)
            self.assertEqual(self.parses(tree, "--share", share), 3)

    def test_a_forced_header_may_also_be_included_by_its_absolute_path(self):
        tree = self.project(
            {"forced.h": "int forced;\n", "a.c": "", "b.c": ""}, "-include", "forced.h"
        )
        tree.write({"a.c": f'#include "{tree.root}/forced.h"\n'})
        tree.index()
        self.assertEqual(self.parses(self.clone(tree)), 1)

    def test_what_a_clone_keeps_private_is_withheld(self):
        tree = self.project(
            {"pin.h": "enum { PIN = 918273 };\n", "a.c": '#include "pin.h"\n', "b.c": ""}
        )
        tree.index()
        self.assertIn("918273", tree.run("dump").stdout)
        clone = self.clone(tree)
        self.assertEqual(self.parses(clone, "--exclude", "pin.h"), 0)
        self.assertNotIn("918273", clone.run("dump").stdout)


class Worktrees(CacheTest):
    def setUp(self):
        self.tree = self.project({**SOURCES, ".gitignore": "compile_commands.json\n"}, "-Iinc")
        commit_all(self.tree.root)
        self.tree.index()
        self.second = self.elsewhere()
        git(self.tree.root, "worktree", "add", "--detach", self.second.root)
        self.second.write({"b.c": "int b;\n"})
        self.second.write_database("-Iinc")

    def test_a_new_one_starts_from_the_cache_of_another(self):
        self.assertEqual(self.parses(self.second), 1)
        self.assertEqual((self.second.root / CACHE / "facts.db").stat().st_mode & 0o777, 0o600)
        shutil.rmtree(self.second.root / CACHE)
        self.assertEqual(self.parses(self.second), 4)

    def test_a_committed_cache_is_not_copied(self):
        git(self.tree.root, "add", "--force", f"{CACHE}/facts.db")
        self.assertEqual(self.parses(self.second), 4)

    def test_a_checkout_cannot_claim_another_as_its_worktree(self):
        stranger = self.project(SOURCES, "-Iinc")
        commit_all(stranger.root)
        claim = {"gitdir": f"{self.tree.root}/.git\n", "commondir": "../..\n", "HEAD": "0" * 40}
        stranger.write({f".git/worktrees/claim/{name}": text for name, text in claim.items()})
        self.assertEqual(self.parses(stranger), 4)


class Hangs(IndexTest):
    def tries(self, *options):
        """How often b.c was begun. Its worker waits for as long as the test lets it."""
        begun = self.tree.outside / "begun"
        begun.write_text("")
        self.tree.index("--share", "always", "--timeout", "3", *options)
        self.assertEqual([unit["path"] for unit in self.tree.ask("status")["failed"]], ["b.c"])
        return len(begun.read_text())

    def setUp(self):
        super().setUp()
        self.meddle("hang", "b.c")

    def test_a_hang_costs_one_timeout_until_the_unit_changes(self):
        self.assertEqual(self.tries("--compiled-only"), 1)
        before = self.tree.run("dump").stdout
        self.assertEqual(self.tries(), 0)
        self.assertEqual(self.tree.run("dump").stdout, before)
        self.tree.write({"inc/extra.h": guarded("EXTRA_H", "int extra(void);")})
        self.assertEqual(self.tries(), 0)
        self.tree.write({"first/base.h": SOURCES["inc/base.h"]})
        self.assertEqual(self.tries(), 1)
        self.tree.variables["MEDDLE"] = "nothing"
        self.assertEqual(self.parsed("--timeout", "100"), 1)
        self.assertEqual(self.tree.ask("status")["failed"], [])

    def test_a_header_that_a_macro_names_counts_too(self):
        self.tree.write({"b.c": '#define NAME "named.h"\n#include NAME\n', "named.h": ""})
        self.assertEqual([self.tries(), self.tries()], [1, 0])
        self.tree.write({"named.h": "int mended;\n"})
        self.tree.variables["MEDDLE"] = "nothing"
        self.tree.index()
        self.assertEqual(self.tree.ask("status")["failed"], [])

    def test_a_header_that_is_mended_during_the_hang_counts(self):
        self.tree.write({"b.c": '#include "own.h"\n', "own.h": ""})
        driver = self.start("index", "--root", ".", "--share", "never", "--timeout", "3")
        wait_until((self.tree.outside / "hanging").exists)
        self.tree.write({"own.h": "int mended;\n"})
        self.assertEqual(driver.wait(), 0)
        self.tree.variables["MEDDLE"] = "nothing"
        self.tree.index()
        self.assertEqual(self.tree.ask("status")["failed"], [])

    def test_a_crash_is_tried_again(self):
        self.meddle("crash", "b.c")
        self.tree.index()
        self.tree.variables["MEDDLE"] = "nothing"
        self.tree.index()
        self.assertEqual(self.tree.ask("status")["failed"], [])


if __name__ == "__main__":
    unittest.main()
