"""Files named by #embed and __has_embed are watched, and never stored."""

from indexing import guarded
from support import ProjectTest

BODY = """
#if __has_embed(NAME) == __STDC_EMBED_FOUND__
enum { first =
#embed NAME limit(1)
};
static inline int found(void) { return first; }
#elif __has_embed(NAME)
static inline int empty(void) { return 0; }
#else
static inline int missing(void) { return 0; }
#endif
"""


class Embeds(ProjectTest):
    def tree(self, name, *flags):
        header = guarded("E_H", f"#define TEXT(x) #x\n{BODY.replace('NAME', name)}")
        files = {f"{unit}.c": '#include "plain.h"\n#include "inc/e.h"\n' for unit in "abc"}
        files |= {"inc/e.h": header, "plain.h": guarded("PLAIN_H", "int plain;")}
        return self.project(files, "-std=c23", *flags)

    def assert_updates(self, tree, function, parsed=3):
        tree.index("--share", "always")
        status = tree.ask("status")
        self.assertEqual((status["parsed"], status["with_errors"]), (parsed, []))
        self.assertEqual(len(tree.places("def", function)), 1)
        self.fresh = getattr(self, "fresh", 0) + 1
        fresh = ["--index", f"../fresh{self.fresh}"]
        tree.index("--share", "never", *fresh)
        self.assertEqual(tree.run("dump").stdout, tree.run("dump", *fresh).stdout)

    def test_a_file_appears_changes_and_vanishes(self):
        for name, path in [
            ('"x.bin"', "inc/x.bin"),
            ("TEXT(d/x.bin)", "inc/d/x.bin"),
            ('"x.bin"', "x.bin"),
            ("<x.bin>", "../data/x.bin"),
        ]:
            with self.subTest(name=name, path=path):
                tree = self.tree(name, "--embed-dir=../data")
                self.assert_updates(tree, "missing")
                for content, function in ("", "empty"), ("a", "found"), ("b", "found"):
                    tree.write({path: content})
                    self.assert_updates(tree, function)
                self.assert_updates(tree, "found", parsed=0)
                (tree.root / path).unlink()
                # It is the first state again, unless a folder on the way is new.
                self.assert_updates(tree, "missing", parsed=3 if "/d/" in path else 0)

    def test_a_file_is_shadowed_or_a_link_leads_elsewhere(self):
        tree = self.tree('"x.bin"', "--embed-dir=one", "--embed-dir", "two")
        tree.write({"two/x.bin": "a", "full": "b", "hollow": ""})
        self.assert_updates(tree, "found")
        tree.write({"one/x.bin": ""})
        self.assert_updates(tree, "empty")
        for target, function in ("../full", "found"), ("../hollow", "empty"):
            (tree.root / "inc/x.bin").unlink(missing_ok=True)
            (tree.root / "inc/x.bin").symlink_to(target)
            self.assert_updates(tree, function)

    def test_the_working_folder_does_not_count(self):
        tree = self.tree('"x.bin"')
        tree.write({"sub/x.bin": "a"})
        tree.run("index", "..", "--root", "..", folder="sub")
        self.assertEqual(len(tree.places("def", "missing")), 1)

    def test_other_headers_are_still_shared(self):
        tree = self.tree('"x.bin"')
        tree.index("--share", "always")
        self.assertEqual(tree.ask("status")["shared"], 3)

    def test_the_bytes_are_not_stored(self):
        source = 'char a[] = {\n#embed "../key"\n,\n#embed ".hidden"\n};\n'
        tree = self.project({"a.c": source, "../key": "made-up", ".hidden": "made-up"}, "-std=c23")
        tree.index()
        self.assertEqual(tree.ask("status")["with_errors"], [])
        self.assertEqual(tree.places("search", "made-up"), [])
        self.assertNotIn("hidden", tree.run("dump").stdout)
