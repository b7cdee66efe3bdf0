"""Names as people type them, one syntax for paths, and hints for queries that find nothing."""

import unittest
from urllib.parse import quote

from browser import Server
from support import Project

FILES = {
    "lib/frame.h": """namespace llvm {
struct Block {};
template <class T> struct VectorBase { void push_back(const T &item); };
template <class T> struct VectorImpl : VectorBase<T> {};
template <class T> struct SmallVector : VectorImpl<T> {};
struct List { void push_back(int); };
struct SelectionDAG { int getFrameIndex(int); int getOperand(); int getOperandCount(); };
struct Shape {};
int Shape_count, bigfish;
void eliminateFrameIndex(), class_device_add();
void BuildMI(Block &block);
void BuildMI(const llvm::Block *block, unsigned long flags = 0);
void BuildMI(SmallVector<Block> &blocks, void (*done)(int, int));
}
""",
    "main.cpp": """#include "lib/frame.h"
using namespace llvm;
int LOUDLOUDLOUD, quietquietquiet;
void run(Block &b, SmallVector<Block> &v) {
  BuildMI(b); BuildMI(&b); BuildMI(v, nullptr); v.push_back(b); eliminateFrameIndex();
}
""",
    "tests/odd[1]/use.cpp": """#include "../../lib/frame.h"
void t() { llvm::eliminateFrameIndex(); }
""",
    "win/node.h": """struct win_node { int flags, rooted; };
struct win_other_node { int flags; };
void find_the_window(void) {}
""",
    **{f"a/{n}.h": f"struct early{n} {{ int flags; }};\n" for n in range(70)},
    "c/types.c": """typedef struct { int i; } atomic_t;
int each_entry, each_entry_rcu, getOperands, operands_of; // the fixme
"""
    + "".join(f"int fix{n}_me;\n" for n in range(60)),
    "win/pane.cc": "void Pane::repaint() {}\n",
    "win/skipped.pl": "sub open_the_window {}\n",
}


class Searching(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.project = Project()
        cls.addClassCleanup(cls.project.remove)
        cls.project.write(FILES)
        cls.project.write_database()
        cls.project.index("--guess", "none")
        cls.site = Server(cls.project)
        cls.addClassCleanup(cls.site.stop)

    def symbols(self, text):
        answer = self.project.ask("search", f"{text} kind:symbol")
        names = {symbol["id"]: symbol["qualified"] for symbol in answer["symbols"]}
        return [names[result["symbol"]] for result in answer["results"]]

    def test_a_name_is_found_as_people_type_it(self):
        for text, meant in {
            "eliminateFrameIndx": "llvm::eliminateFrameIndex",
            "elimFrameIndex": "llvm::eliminateFrameIndex",
            "eliminate_frame_index": "llvm::eliminateFrameIndex",
            "eliminate frame index": "llvm::eliminateFrameIndex",
            "gfi": "llvm::SelectionDAG::getFrameIndex",
            "SelectionDAG::FrameIndex": "llvm::SelectionDAG::getFrameIndex",
            "SelectoinDAG::getOperand": "llvm::SelectionDAG::getOperand",
            "struct Sha": "llvm::Shape",
            "struct atomic_t": "atomic_t",
            "each_entyr": "each_entry",
            "SelectionDAG::getOperands": "llvm::SelectionDAG::getOperand",
            "open_teh_window": "open_the_window",
            "find the window": "find_the_window",
            "findTheWindow": "find_the_window",
            "::find_the_win": "find_the_window",
            "Pane::repa": "Pane::repaint",
            "win_node::roo": "win_node::rooted",
        }.items():
            with self.subTest(text):
                self.assertEqual(self.symbols(text)[0], meant)

    def test_a_member_that_is_known_by_name_is_found_among_many_namesakes(self):
        self.assertEqual(self.symbols("win_node::"), ["win_node::flags", "win_node::rooted"])
        options = self.site.get("suggest?q=win_node::flags")
        self.assertEqual([it.text for it in options.all("b")], ["win_node::flags"])

    def test_guesses_leave_room_for_the_lines(self):
        kinds = [it["match"] for it in self.project.ask("search", "fixme")["results"]]
        self.assertEqual(kinds, ["symbol"] * 8 + ["text"])
        self.assertEqual(self.project.ask("search", "fixme kind:symbol")["total"], 60)

    def test_code_around_a_name_asks_for_that_name_alone(self):
        self.assertEqual(self.symbols("getOperand()"), ["llvm::SelectionDAG::getOperand"])
        self.assertEqual(self.symbols("struct Shape"), ["llvm::Shape"])

    def test_a_keyword_may_be_the_first_word_of_a_name(self):
        self.assertEqual(self.symbols("class device add"), ["llvm::class_device_add"])

    def test_a_member_is_found_through_a_derived_class(self):
        for text in ("SmallVector::push_back", "llvm::SmallVector<int>::push_back"):
            self.assertEqual(self.symbols(text), ["llvm::VectorBase::push_back"])
        self.assertEqual(self.symbols("other::SmallVector::push_back"), [])
        said = self.project.run("def", "SmallVector::push_back", expect=1).stderr
        self.assertIn("did you mean llvm::VectorBase::push_back?", said)

    def test_typos_are_forgiven_only_where_no_symbol_has_the_name(self):
        self.assertIn("the nearest are listed", self.project.run("search", "Blokc").stderr)
        self.assertEqual(self.project.run("search", "Block").stderr, "")
        self.project.run("search", "Blokc case:yes", expect=1)

    def test_overloads_are_one_suggestion_and_differ_in_lists_and_graphs(self):
        site = self.site
        options = site.get("suggest?q=BuildMI")
        self.assertEqual([it.text for it in options.all("small")], ["function, 3 overloads"])
        listed = options.follow(options.one("a")).text
        run = self.project.ask("def", "run")["symbols"][0]["id"]
        for page in (listed, site.get(f"graph/{run}").text):
            for types in ("(Block&)", "(Block*, unsigned long)", "(SmallVector&, void)"):
                self.assertIn(types, page)

    def test_a_class_of_letters_keeps_its_case(self):
        def lines(text):
            return [
                it["text"][it["column"] - 1] for it in self.project.ask("search", text)["results"]
            ]

        self.assertEqual(lines("/[[:upper:]]{12}/ path:main"), ["L"])
        self.assertEqual(lines("/[[:lower:]]{12}/ path:main"), ["q"])
        self.assertEqual(lines("/QUIETq/i path:main"), ["q"])
        self.assertEqual(lines("/QUIETq/ path:main"), [])

    def test_an_unfinished_expression_gets_a_hint(self):
        self.assertIn("slash at its end", self.project.run("search", r"/Build\w+", expect=1).stderr)
        page = self.site.get("search?q=" + quote(r"/Build\w+"))
        self.assertIn("slash at its end", page.text)

    def test_a_path_filter_means_the_same_everywhere(self):
        main, test = ["main.cpp"], ["tests/odd[1]/use.cpp"]
        site = self.site
        symbol = self.project.ask("decls", "eliminateFrameIndex")["symbols"][0]["id"]
        for text, kept in {
            "ain": main,
            "^main": main,
            "./main": main,
            "/tests/": test,
            "use.cpp$": test,
            "*.cpp": main + test,
            "^*/use.*": test,
            "^t*/odd": test,
            "s?.cpp$": test,
            "odd[1]": test,
            "-tests": main,
            "-u*.cpp": main,
            "^odd": [],
        }.items():
            with self.subTest(text):
                found = self.project.ask("search", f"eliminateFrameIndex(); kind:text path:{text}")
                paths = [it["path"] for it in found["results"] if it["path"] != "lib/frame.h"]
                self.assertEqual(paths, kept)
                used = self.project.ask("refs", "eliminateFrameIndex", f"--path={text}")
                self.assertEqual([it["path"] for it in used["results"]], kept)
                page = site.get(f"symbol/{symbol}?path={quote(text)}").text
                for answer in (str(found.get("notes")), str(used.get("notes")), page):
                    self.assertEqual("s path fits" in answer, not kept)
        page = site.get(f"symbol/{symbol}?path={quote('-path:tests')}").text
        self.assertIn("1 file in all", page)
