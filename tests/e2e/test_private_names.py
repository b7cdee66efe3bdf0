"""A name that a macro pastes together from withheld text is not in the index."""

import test_private
from support import Project

PIN = "868686"
PASTE = "#define CAT_(a, b) a##b\n#define CAT(a, b) CAT_(a, b)\n"
SECRETS = f"""\
#pragma once
#include "paste.h"
#define PIN {PIN}
#define WORD zebraword
#define GLUE(a, b) a##b
#define JOIN(a, b) a##_##b
#define SALTED(a) a##zebrasalt
extern int CAT_(inside, {PIN});
struct Made {{ int CAT_(column, {PIN}); }};
typedef struct CAT_(scope, {PIN}) {{ int member; }} Scoped;
"""
SOURCE = """\
#include "secrets.h"
#define INDIRECT CAT(through, PIN)
int CAT(v, PIN), CAT(w, WORD), SALTED(s), INDIRECT, CAT(pasted_macro, CAT(PI, N));
struct CAT(s, PIN) { int field; } object;
enum { CAT(e, PIN) };
int CAT(f, PIN)(void) { int CAT(local, PIN) = CAT(v, PIN); return 0; }
#if CAT(HAS_, PIN)
#endif
#define DIGITS(x) int CAT(digits, x) = 8 + 6 + 86
DIGITS(PIN);
struct Made rows[] = {{1}, {2}};
int *pointers[] = {&CAT(v, PIN)};
int CAT(only_declared, PIN)(void);
int member_of(Scoped *scoped) { return scoped->member; }
"""
CXX = """\
#include "secrets.h"
struct CAT(C, PIN) { CAT(C, PIN)(); ~CAT(C, PIN)(); operator int(); };
namespace CAT(n, PIN) { int inner; }
CAT(C, PIN) make();
auto maker = &make;
auto made = make();
"""
ORDINARY = """\
#include "secrets.h"
#define GETTER(name) int GLUE(get_, name)(void)
#define VERSION 2
int GLUE(foo, bar), JOIN(left, right), CAT(api, VERSION) = PIN, CAT(flag, FLAG) = PIN;
GETTER(size) { return PIN; }
int CAT(line, __LINE__) = PIN;
int SALTED(shown);
int *user = &shownzebrasalt;
"""
FILES = {"paste.h": PASTE, "secrets.h": SECRETS, "a.c": SOURCE, "b.cpp": CXX}


class PastedNames(test_private.PrivateTest):
    def assert_hidden(self, project: Project):
        everything = self.everything(project)
        for secret in PIN, "zebra":
            at = everything.find(secret)
            self.assertEqual(at, -1, everything[max(at - 80, 0) : at + 40])

    def test_they_are_stored_while_nothing_is_withheld(self):
        project = self.project(FILES)
        project.index()
        self.assertEqual(project.ask("status")["with_errors"], [])
        self.assertEqual(project.places("def", f"v{PIN}"), ["a.c:3"])

    def test_they_are_masked_and_keep_their_links(self):
        for sharing in "never", "always":
            project = self.project(FILES)
            project.index("--exclude", "secrets.h", "--share", sharing)
            self.assert_hidden(project)
            (field,) = project.ask("def", "field")["symbols"]
            self.assertEqual(field["qualified"], "(private)::field")
            self.assertRegex(
                project.run("dump").stdout, r"(?m)^a\.c\t0+12:.*variable \(private\) at a\.c:3:"
            )

    def test_pasting_of_public_words_keeps_working(self):
        project = self.project(
            {"paste.h": PASTE, "secrets.h": SECRETS, "a.c": ORDINARY}, "-DFLAG=x"
        )
        project.index("--exclude", "secrets.h")
        for name in "foobar", "left_right", "api2", "flagx", "get_size", "line6", "shownzebrasalt":
            self.assertEqual(len(project.places("def", name)), 1, name)
        self.assertNotIn(PIN, self.everything(project))

    def test_a_withheld_flag(self):
        source = PASTE + "int CAT(v, PIN), WORD, CAT(foo, bar);\n"
        project = self.project({"a.c": source}, f"-DPIN={PIN}", "-DWORD=zebra")
        (project.root / "compile_commands.json").chmod(0o600)
        project.index()
        self.assert_hidden(project)
        self.assertEqual(project.places("def", "foobar"), ["a.c:3"])

    def test_a_guessed_unit(self):
        project = self.project({"built.c": "int built;\n", "paste.h": PASTE, "secrets.h": SECRETS})
        project.write({"a.c": SOURCE + "int CAT(foo, bar);\n"})
        (project.root / "secrets.h").chmod(0o600)
        project.index()
        self.assert_hidden(project)
        self.assertEqual(project.ask("def", "foobar")["symbols"][0]["basis"], "guessed")
        shard = project.outside / "shard"
        project.index("--shard", "0/1", "--output", str(shard))
        project.run("link", shard, "--index", "../linked")
        self.assertEqual(
            project.run("dump").stdout, project.run("dump", "--index", "../linked").stdout
        )

    def test_tablegen(self):
        project = self.project(
            {
                "a.c": "int a;\n",
                "secret.td": f'defvar PIN = {PIN};\ndefvar WORD = "zebra";\n'
                f"multiclass M {{ foreach i = [{PIN}] in def _#i; }}\n",
                "top.td": 'include "secret.td"\ndef v#PIN;\ndef w#WORD;\ndefm made : M;\n',
            }
        )
        (project.root / "secret.td").chmod(0o600)
        project.index()
        self.assert_hidden(project)

    def test_an_update_and_shards_equal_a_fresh_run(self):
        project = self.project(FILES)
        project.index()
        public = project.run("dump").stdout
        (project.root / "secrets.h").chmod(0o600)
        project.index()
        self.assert_hidden(project)
        updated = project.run("dump").stdout
        shards = [project.outside / f"{number}.shard" for number in range(2)]
        for number, shard in enumerate(shards):
            project.index("--shard", f"{number}/2", "--output", str(shard))
        project.run("link", *shards, "--index", "../linked")
        self.assertEqual(project.run("dump", "--index", "../linked").stdout, updated)
        (project.root / "secrets.h").chmod(0o644)
        project.index()
        self.assertEqual(project.run("dump").stdout, public)
