"""Definitions by name: what is found, and how ctags is run."""

import shutil

from support import ProjectTest

MAIN = {"main.c": "int main(void) { return 0; }\n"}
CTAGS = shutil.which("ctags-universal") or shutil.which("ctags")

KERNEL = """\
static int __init probe(int a) { int local; struct inner { int x; } y; }
asmlinkage __visible void start(void) __acquires(lock) { }
int count __read_mostly = 3, table[2] __initdata;
struct __packed pair { u32 left __aligned(4); union { int __pad; }; } __aligned(8);
static DEFINE_MUTEX(lock);
module_init(probe)
extern int other;
SYSCALL_DEFINE1(close, int, fd) { }
#if 0
int dead(void) { }
#elif A
enum { ONE };
#else
#define TWO 2
#endif
#ifdef B
int split(int a) {
#else
int split(long a) {
#endif
}
int last(void);
"""
CLASSES = """\
namespace ns { namespace { int hidden() { return 1; } }
template <class T> class API Fifo : public Base<void(int)> {
public:
  explicit Fifo(int a) : size{a} {}
  ~Fifo();
  bool operator == (const Fifo &) const;
  static int count;
  enum class Colour { Red };
  enum Plain { First };
  int size GUARDED_BY(mutex);
};
int Fifo::count = 0;
}
"""


class Tags(ProjectTest):
    def unbuilt(self, files):
        """A project whose database knows none of the files."""
        tree = self.project(MAIN)
        tree.write(files)
        return tree

    def tags(self, tree, path, places=False):
        found = []
        for line in tree.run("dump").stdout.splitlines():
            name, place, role, *rest = line.split("\t")
            if name == path and role.startswith("tag"):
                words = [rest[0], *role.split(",")[1:], *rest[3:]]
                where = ":".join(str(int(number)) for number in place.split(":"))
                found.append(" ".join([where, *words, rest[2]] if places else words))
        return found

    def tags_of(self, path, text, places=False):
        tree = self.unbuilt({path: text})
        tree.index("--guess", "none")
        return self.tags(tree, path, places)

    def stand_in(self, tree, script):
        """Makes the script the only ctags."""
        program = tree.outside / "bin/ctags"
        program.parent.mkdir(exist_ok=True)
        program.write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)
        tree.variables["PATH"] = str(program.parent)

    def test_attributes_macros_and_branches_mislead_nothing(self):
        self.assertEqual(
            self.tags_of("driver.c", KERNEL),
            [
                "function probe private",
                "function start",
                "variable count",
                "variable table",
                "struct pair private",
                "field left private in pair",
                "field __pad private in pair",
                "variable other declaration",
                "function dead",
                "enumerator ONE private",
                "macro TWO private",
                "function split",
                "function last declaration",
            ],
        )

    def test_members_have_kinds_and_scopes_and_a_header_keeps_nothing_private(self):
        self.assertEqual(
            self.tags_of("fifo.h", CLASSES),
            [
                "namespace ns",
                "function hidden in ns",
                "class Fifo in ns",
                "constructor Fifo in ns::Fifo",
                "destructor ~Fifo declaration in ns::Fifo",
                "method operator== declaration in ns::Fifo",
                "variable count declaration in ns::Fifo",
                "enum Colour in ns::Fifo",
                "enumerator Red in ns::Fifo::Colour",
                "enum Plain in ns::Fifo",
                "enumerator First in ns::Fifo",
                "field size in ns::Fifo",
                "variable count in ns::Fifo",
            ],
        )
        self.assertIn("function hidden private in ns", self.tags_of("fifo.cpp", CLASSES))

    def test_a_header_of_c_may_use_the_keywords_of_cxx(self):
        self.assertEqual(
            self.tags_of("a.h", "struct class { int private; };\nint f(struct class *new);\n"),
            ["struct class", "field private in class", "function f declaration"],
        )

    def test_other_languages_have_no_locals_or_imports(self):
        python = "import os as o\nclass A:\n  def m(self):\n    def inner(): pass\n"
        self.assertEqual(self.tags_of("a.py", python), ["class A", "method m in A"])
        self.assertEqual(self.tags_of("tool", "#!/bin/sh\nrun() { :; }\n"), ["function run"])
        self.assertEqual(self.tags_of("a.rs", "pub fn go() {}\n"), ["function go"])
        grammar = "%{\nint depth;\n%}\n%token A\n%%\nrule: A b { x(); };\n%%\nint go() {}\n"
        self.assertEqual(self.tags_of("a.y", grammar), ["variable depth", "function go"])

    def test_places_hold_however_a_file_was_saved(self):
        for start, end in ((b"", b"\n"), (b"\xef\xbb\xbf", b"\r\n"), (b"", b"\r")):
            with self.subTest(end):
                files = {
                    "a.c": b"// \xe9\nstruct at *at(void)\n{}\n",
                    "a.py": b"# \xe9\ndef de(): pass\n",
                }
                tree = self.unbuilt({n: start + t.replace(b"\n", end) for n, t in files.items()})
                tree.index("--guess", "none")
                self.assertEqual(
                    self.tags(tree, "a.c", True), [f"2:12 function at extent -11 +{10 + len(end)}"]
                )
                self.assertEqual(self.tags(tree, "a.py", True), ["2:5 function de extent -4 +10"])

    def test_neither_names_nor_option_files_steer_ctags(self):
        files = {"--version.c": "int a;\n", "b c.c": "int b;\n", "d\ne.c": "int d;\n"}
        tree = self.unbuilt({**files, ".ctags.d/a.ctags": "--kinds-C=-v\n"})
        tree.variables["HOME"] = str(tree.root)
        tree.index("--guess", "none")
        self.assertEqual(tree.run("dump").stdout.count("\ttag\tvariable "), 3)

    def test_only_a_changed_file_is_read_again_and_shards_give_the_same(self):
        tree = self.unbuilt({f"{name}.c": f"int {name};\n" for name in "abcdef"})
        log = tree.outside / "log"
        self.stand_in(tree, f'echo "$@" >> "{log}"; exec {CTAGS} "$@"')

        def files_read(*options):
            log.write_text("")
            tree.index("--guess", "none", *options)
            return log.read_text().count("--language-force")

        self.assertEqual([files_read(), files_read()], [7, 0])
        tree.write({"b.c": "int changed;\n"})
        self.assertEqual(files_read(), 1)
        again = tree.run("dump").stdout
        self.assertIn("variable changed", again)
        shards = [str(tree.outside / f"shard{number}") for number in range(2)]
        shutil.rmtree(tree.root / ".refscope")
        counts = [files_read("--shard", f"{n}/2", "--output", s) for n, s in enumerate(shards)]
        self.assertEqual(sum(counts), 7)
        tree.run("link", *shards)
        self.assertEqual(tree.run("dump").stdout, again)
        log.write_text("")
        tree.index("--compiled-only")
        self.assertEqual(log.read_text(), "")

    def test_without_universal_ctags_the_scanner_still_defines(self):
        tree = self.unbuilt({"a.h": "#define A 1\nint b;\n"})
        self.stand_in(tree, "echo Exuberant Ctags 5.8")
        self.assertIn("is not Universal Ctags", tree.index("--guess", "none").stderr)
        self.assertEqual(self.tags(tree, "a.h"), ["macro A"])
        tree.variables["PATH"] = "."
        self.assertIn("it is not installed", tree.index("--guess", "none").stderr)
        del tree.variables["PATH"]
        self.assertNotIn("Ctags", tree.index("--guess", "none").stderr)
        self.assertEqual(self.tags(tree, "a.h"), ["macro A", "variable b"])

    def test_a_file_that_ctags_fails_on_costs_only_its_own_tags_and_is_tried_again(self):
        tree = self.unbuilt({"a.c": "int a;\n", "b.py": "b = 1\n"})
        self.stand_in(tree, f'case "$*" in *Python*) exit 3; esac; exec {CTAGS} "$@"')
        said = tree.index("--guess", "none", "-j", "1").stderr
        self.assertRegex(said, "warning: b.py lacks definitions by name: .* status 3")
        self.assertEqual(self.tags(tree, "a.c"), ["variable a"])
        del tree.variables["PATH"]
        tree.index("--guess", "none")
        self.assertEqual(self.tags(tree, "b.py"), ["variable b"])
