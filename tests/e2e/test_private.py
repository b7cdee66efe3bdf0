"""The text of an excluded or private file is in no index, answer, export or shard."""

import ctypes.util
import os
import sqlite3
import stat
import subprocess
from pathlib import Path

from support import Project, ProjectTest

PIN = 73915284
SECRETS = f"""\
/* A zebracomment. */
#define PASSWORD "zebrastring"
#define BARE zebraword
#define PIN {PIN}
#if 0
zebraskipped; only_named_here();
#endif
enum {{ SECRET_ENUMERATOR = {PIN} }};
static const int secret_constant = {PIN};
static const char *const secret_table[] = {{"zebracell", "b"}};
struct Account {{ int number; char name[8]; }};
int unlock(const char key[static {PIN}]); // zebradoc
static inline int secret_user(void) {{ return helper(); }}
"""
SOURCE = """\
int helper(void) { return 1; }
void only_named_here(void) {}
#include "secrets.h"
#define INDIRECT (PIN + 0)
#define DEFINE(type, name) type const name = PIN
enum { BEFORE = 7, DIRECT = PIN, NEXT };
enum { THROUGH_MACRO = INDIRECT, };
enum { THROUGH_ENUMERATOR = THROUGH_MACRO };
enum { AFTERWARDS = 8 };
const int copied = secret_constant;
DEFINE(int,
       made);
const char *const passwords[] = {PASSWORD, "b"};
struct Sized { char bytes[PIN]; char after; };
struct Plain { struct Account account; int last; };
const int public_constant = 41;
const int public_table[] = {5, 6};
"""
FILES = {"a.c": SOURCE, "b.c": "int b;\n", "secrets.h": SECRETS}


def unpacked(data):
    """The bytes, and after them the content of each zstd frame in them, at any depth."""
    zstd = ctypes.CDLL(ctypes.util.find_library("zstd"))
    zstd.ZSTD_findFrameCompressedSize.restype = zstd.ZSTD_decompress.restype = ctypes.c_ssize_t
    room = ctypes.create_string_buffer(1 << 20)
    parts, at = [data], 0
    while (at := data.find(b"\x28\xb5\x2f\xfd", at)) >= 0:
        size = zstd.ZSTD_findFrameCompressedSize(data[at:], ctypes.c_size_t(len(data) - at))
        got = zstd.ZSTD_decompress(
            room, ctypes.c_size_t(len(room)), data[at:], ctypes.c_size_t(max(size, 0))
        )
        parts.append(unpacked(room.raw[: max(got, 0)]))
        at += 4
    return b"\0".join(parts)


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def readable_by_others(folder):
    return [path for path in [folder, *folder.rglob("*")] if mode(path) & 0o044]


class PrivateTest(ProjectTest):
    def setUp(self):
        self.addCleanup(os.umask, os.umask(0o022))

    def everything(self, project: Project) -> str:
        """All that the index holds, and all that its readers say."""
        index = project.root / ".refscope/index.db"
        database = sqlite3.connect(f"file:{index}?immutable=1", uri=True)
        self.addCleanup(database.close)
        said = [index.read_bytes()]
        for table in ("text_chunk", "fact_chunk", "attachment"):
            said += [unpacked(row[0]) for row in database.execute(f"SELECT frame FROM {table}")]
        for kind in ("html", "ctags", "scip"):
            project.run("export", kind, project.outside / kind)
        exported = [project.outside / "ctags", project.outside / "scip"]
        exported += (project.outside / "html/src").rglob("*.html")
        said += [path.read_bytes() for path in exported]
        said += [project.run(*words).stdout.encode() for words in (["dump", "--all"], ["status"])]
        project.run("check")
        return b"\0".join(said).decode(errors="replace")

    def assert_withheld(self, project: Project, header: str = "secrets.h"):
        everything = self.everything(project)
        self.assertIn("public_constant = 41", everything)
        for secret in ("zebra", str(PIN), str(PIN + 1)):
            self.assertFalse(secret in everything, secret)
        self.assertEqual(project.places("def", "PASSWORD"), [f"{header}:2"])
        self.assertEqual(project.places("refs", "helper"), [f"{header}:13"])
        (unlock,) = project.ask("decls", "unlock")["symbols"]
        self.assertEqual((unlock["signature"], unlock["doc"]), (None, None))


class Text(PrivateTest):
    def test_a_readable_header_is_stored(self):
        project = self.project(FILES)
        project.index()
        everything = self.everything(project)
        for word in ("zebracomment", "zebrastring", "zebraword", "zebraskipped", str(PIN + 1)):
            self.assertIn(word, everything)

    def test_excluded(self):
        project = self.project(FILES)
        said = project.index("--exclude", "secrets.h").stderr
        self.assertIn("The text of secrets.h is withheld, because it is excluded.", said)
        self.assert_withheld(project)
        page = (project.outside / "html/src/secrets.h.html").read_text()
        self.assertIn("withheld, because it is excluded", page)

    def test_private_by_its_mode(self):
        for private in (0o600, 0o640, 0o604):
            with self.subTest(mode=oct(private)):
                project = self.project(FILES)
                (project.root / "secrets.h").chmod(private)
                project.index()
                self.assert_withheld(project)

    def test_private_by_its_folder(self):
        project = self.project({"a.c": SOURCE, "own/secrets.h": SECRETS, "own/zebra": ""}, "-Iown")
        (project.root / "own").chmod(0o700)
        project.index()
        self.assert_withheld(project, "own/secrets.h")

    def test_outside_the_root(self):
        project = self.project({"a.c": SOURCE, "../secrets.h": SECRETS}, "-I..")
        (project.outside / "secrets.h").chmod(0o600)
        project.index()
        self.assert_withheld(project, str(project.outside / "secrets.h"))

    def test_on_a_prelude(self):
        user = '#include "secrets.h"\nenum { COPY%d = PIN };\n'
        header = "#pragma once\n" + SECRETS.replace("helper()", "0")
        project = self.project({"secrets.h": header} | {f"{n}.c": user % n for n in range(3)})
        project.index("--exclude", "secrets.h", "--share", "always")
        self.assertEqual(project.ask("status")["shared"], 3)
        self.assertFalse(str(PIN) in self.everything(project))
        cache = project.root / ".refscope/cache"
        self.assertEqual(mode(cache), 0o700)
        self.assertEqual(
            {mode(path) for path in [*cache.rglob("*.pch"), cache / "facts.db"]}, {0o600}
        )

    def test_an_open_cache_is_closed_unless_it_holds_the_users_files(self):
        project = self.project(FILES)
        for name, other_file, expected in (
            (".refscope", "notes", 0o700),
            ("../alone", None, 0o700),
            ("../mixed", "notes", 0o755),
        ):
            with self.subTest(name):
                cache = project.root / name / "cache"
                project.index("--index", str(cache.parent))
                cache.chmod(0o755)
                if other_file:
                    (cache / other_file).write_text("mine")
                project.index("--index", str(cache.parent))
                self.assertEqual(mode(cache), expected)

    def test_what_does_not_draw_on_it_stays(self):
        project = self.project(FILES)
        project.index("--exclude", "secrets.h")
        for name, field, value in (
            ("BEFORE", "value", "7"),
            ("AFTERWARDS", "value", "8"),
            ("public_constant", "value", "41"),
            ("Plain", "size", 16),
            ("only_named_here", "unreferenced", False),
        ):
            self.assertEqual(project.ask("def", name)["symbols"][0][field], value, name)
        self.assertEqual(project.ask("table", "public_table")["total"], 2)

    def test_values_that_cxx_works_out(self):
        project = self.project(
            {
                "s.h": f"constexpr int pin() {{ return {PIN}; }}\n"
                f"struct Defaults {{ int a = {PIN}; int b; }};\n",
                "list.def": f"X(FIRST, {PIN})\n",
                "number.txt": f"{PIN}\n",
                "a.cpp": '#include "s.h"\n'
                "constexpr int twice(int n = pin()) { return n; }\n"
                "constexpr int called = twice();\n"
                "const Defaults rows[] = {{.b = 1}, {.b = 2}};\n"
                "template <int N> struct Box { static constexpr int value = N; };\n"
                "struct Derived : Box<pin()> { enum { INHERITED = value }; };\n"
                "auto deduced = Box<pin()>{};\n"
                '#define X(name, n) name = n,\nenum {\n#include "list.def"\nAFTER };\n'
                'const int included =\n#include "number.txt"\n;\n'
                "int local() { enum { L1 = pin(), L2 }; return L2; }\n"
                "const int one = 1, two = pin(), three = two;\n",
            }
        )
        for name in ("s.h", "list.def", "number.txt"):
            (project.root / name).chmod(0o600)
        project.index()
        everything = self.everything(project)
        self.assertFalse(str(PIN) in everything or str(PIN + 1) in everything)

    def test_a_key_does_not_become_a_name(self):
        source = 'int\n#include "../one"\n;\nstruct\n#include "../two"\n{ int field; };\n'
        for tree_mode in (0o644, 0o600):
            project = self.project({"a.c": source, "../one": "zebra1\n", "../two": "zebra2\n"})
            (project.root / "a.c").chmod(tree_mode)
            for name in ("one", "two"):
                (project.outside / name).chmod(0o600)
            project.index()
            self.assertFalse("zebra" in self.everything(project))
            self.assertEqual(project.places("def", "field"), ["a.c:6"])

    def test_embedded_bytes(self):
        source = 'enum { BYTE =\n#embed "key" limit(1)\n};\nenum { OTHER = 3 };\n'
        project = self.project({"a.c": source, "key": "z"}, "-std=c23")
        for key_mode, value in ((0o644, str(ord("z"))), (0o600, None)):
            (project.root / "key").chmod(key_mode)
            project.index()
            self.assertEqual(project.ask("def", "BYTE")["symbols"][0]["value"], value)
            self.assertEqual(project.ask("def", "OTHER")["symbols"][0]["value"], "3")

    def test_answers_say_so_and_notice_changes(self):
        project = self.project(FILES)
        git = ["git", "-c", "user.name=n", "-c", "user.email=n@example.org", "-C", project.root]
        for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "first"]):
            subprocess.run([*git, *words], check=True)
        project.write({"secrets.h": SECRETS.replace("zebrastring", "other")})
        project.index("--exclude", "secrets.h")
        said = project.run("def", "PIN").stderr
        self.assertEqual(
            said, "refscope: note: the text of secrets.h is withheld, because it is excluded\n"
        )
        self.assertEqual(
            [symbol["name"] for symbol in project.ask("impact")["symbols"]], ["PASSWORD"]
        )
        project.write({"secrets.h": "\n" + SECRETS})
        self.assertIn("secrets.h has changed", project.run("def", "PIN").stderr)

    def test_errors_do_not_quote_it(self):
        project = self.project(
            {
                "s.h": '#define PASSWORD "zebra"\n',
                "bad.h": "#error zebra\n",
                "a.c": '#include "s.h"\n#include PASSWORD\n',
                "b.c": '#include "bad.h"\n',
            }
        )
        said = project.index("--exclude", "*.h").stderr
        self.assertFalse("zebra" in said + self.everything(project))
        self.assertIn("a.c:2:10: the compiler's message is withheld", said)

    def test_a_private_text_file_keeps_only_its_name(self):
        project = self.project({"a.c": "int a;\n", "notes.txt": "zebra\n"})
        (project.root / "notes.txt").chmod(0o600)
        project.index()
        self.assertFalse("zebra" in self.everything(project))
        page = (project.outside / "html/src/notes.txt.html").read_text()
        self.assertIn("fewer users may read it", page)

    def test_an_update_follows_the_mode_both_ways(self):
        project = self.project(FILES)
        project.index()
        public = project.run("dump").stdout
        (project.root / "secrets.h").chmod(0o600)
        project.index()
        self.assert_withheld(project)
        project.write({"b.c": "int b, zebraword;\n", "a.c": SOURCE.replace("(PIN + 0)", "(3 + 0)")})
        project.index()
        project.index("--index", "../fresh")
        self.assertEqual(
            project.run("dump").stdout, project.run("dump", "--index", "../fresh").stdout
        )
        project.write(FILES)
        (project.root / "secrets.h").chmod(0o644)
        project.index()
        self.assertEqual(project.run("dump").stdout, public)

    def test_shards(self):
        project = self.project(FILES | {"b.c": 'int helper(void);\n#include "secrets.h"\n'})
        (project.root / "secrets.h").chmod(0o600)
        shards = [project.outside / f"{number}.shard" for number in range(2)]
        for number, shard in enumerate(shards):
            project.index("--shard", f"{number}/2", "--output", str(shard))
            self.assertEqual(mode(shard), 0o600)
            for secret in (b"zebrastring", b"zebracomment", str(PIN).encode()):
                self.assertFalse(secret in unpacked(shard.read_bytes()), secret)
        project.run("link", *shards)
        self.assert_withheld(project)
        self.assertEqual(mode(project.root / ".refscope/index.db"), 0o644)
        project.index("--index", "../whole")
        self.assertEqual(
            project.run("dump").stdout, project.run("dump", "--index", "../whole").stdout
        )


class Modes(PrivateTest):
    def close_files(self, project: Project, file_mode: int = 0o600):
        for name in FILES:
            (project.root / name).chmod(file_mode)

    def write_all(self, project: Project) -> Path:
        out = project.outside / "out"
        project.index("--index", str(out / "index"))
        project.index("--shard", "0/1", "--output", str(out / "shard"))
        project.run("link", out / "shard", "--index", out / "linked")
        for kind in ("html", "ctags", "scip"):
            project.run("export", kind, out / kind, "--index", out / "index")
        return out

    def test_a_private_tree_works_in_full_and_stays_private(self):
        project = self.project(FILES)
        self.close_files(project)
        out = self.write_all(project)
        self.assertEqual(readable_by_others(out), [])
        found = project.places("search", "zebrastring", "--index", str(out / "index"))
        self.assertEqual(found, ["secrets.h:2"])

    def test_a_tree_behind_a_closed_folder(self):
        project = self.project(FILES)
        project.root.chmod(0o700)
        self.assertEqual(readable_by_others(self.write_all(project)), [])

    def test_a_group_keeps_its_access(self):
        project = self.project(FILES)
        self.close_files(project, 0o640)
        out = self.write_all(project)
        self.assertEqual(
            {mode(out / name) for name in ("index/index.db", "shard", "ctags")}, {0o640}
        )

    def test_a_public_tree_gives_public_results(self):
        out = self.write_all(self.project(FILES))
        for name in ("index/index.db", "linked/index.db", "shard", "ctags", "html/index.html"):
            self.assertEqual(mode(out / name), 0o644, name)

    def test_an_update_keeps_the_mode_that_the_user_set(self):
        for tree_mode, chosen in ((0o644, 0o600), (0o644, 0o444), (0o600, 0o640)):
            project = self.project(FILES)
            self.close_files(project, tree_mode)
            project.index()
            index = project.root / ".refscope/index.db"
            index.chmod(chosen)
            for number in range(2):
                project.write({"b.c": f"int b{number};\n"})
                project.index()
                self.assertEqual(mode(index), chosen)

    def test_an_export_keeps_it_too(self):
        project = self.project(FILES)
        project.index()
        tags = project.outside / "tags"
        project.run("export", "ctags", tags)
        tags.chmod(0o600)
        project.run("export", "ctags", tags)
        self.assertEqual(mode(tags), 0o600)

    def test_the_index_closes_with_the_tree(self):
        project = self.project(FILES)
        project.index()
        self.close_files(project)
        project.index()
        self.assertEqual(mode(project.root / ".refscope/index.db"), 0o600)
