"""Answers by name, in text that no compiler read, and what each answer says that it left out."""

from browser import Server
from support import Project, ProjectTest

FILES = {
    "api.h": "int poll_io(int);\nint reset(void);\nstruct loop { int fd; };\n",
    "linux.c": """\
#include "api.h"
int poll_io(int n) { return n; }
static int helper(void) { return 1; }
int only_windows_calls(void) { return 2; }
int main(void)
{
    int count = helper() + reset();
#ifdef TRACE
    count += poll_io(helper());
#endif
#ifdef CONFIG_FAST
    count++;
#endif
    return count + poll_io(0);
}
static int forgotten(void) { return 3; }
""",
    "win/io.c": """\
#include "api.h"
static int helper(void) { return 4; }
/* Waits. */
int poll_io(int n)
{
    /* only_windows_calls in a comment */
    return helper() + only_windows_calls() + wake(n);
}
int wake(int n) { struct loop l; return l.fd + poll_io(n); }
static int forgotten(void) { return 5; }
int use(void) { return forgotten(); }
""",
    "boot.S": "SYM_FUNC_START(reset)\n    call wake\nSYM_FUNC_END(reset)\n",
    "Kconfig": 'config FAST\n\tbool "Fast"\n\thelp\n\t  Goes faster.\n\t  Say Y.\n'
    "\nconfig OTHER\n\tdepends on FAST\n",
    "Makefile": "obj-$(CONFIG_FAST) += linux.o\n",
    "defconfig": "# CONFIG_FAST is not set\n",
    "driver.c": 'struct id { const char *compatible; } ids[] = {{.compatible = "acme,uart"}};\n',
    "dts/soc.dtsi": '/ {\n\tuart0: serial {\n\t\tcompatible = "acme,uart";\n\t};\n};\n',
    "dts/other.dtsi": "/ {\n\tuart0: serial {\n\t};\n};\n",
    "dts/board.dts": '#include "soc.dtsi"\n&uart0 { };\n',
    "tool.py": "def wake():\n    return 1\n\n\n"
    "class Timer:\n    def start(self):\n        wake()\n",
}


class Names(ProjectTest):
    def setUp(self):
        self.tree = self.project({name: FILES[name] for name in ("api.h", "linux.c")})
        self.tree.write(FILES)
        self.tree.index("--guess", "none")

    def found(self, *words):
        answer = self.tree.ask(*words)
        return [f"{it['path']}:{it['line']} {it['basis']}" for it in answer["results"]]

    def test_members_by_name_stand_in_or_are_counted(self):
        self.assertEqual(self.found("members", "Timer"), ["tool.py:6 name"])
        self.tree.write({"api.h": "struct loop {\nint fd;\n#ifdef WIN\nint port;\n#endif\n};\n"})
        self.tree.write({"linux.c": '#include "api.h"\n'})
        self.tree.index("--guess", "none")
        self.assertEqual(self.found("members", "loop"), ["api.h:2 built"])
        self.assertEqual(self.tree.ask("members", "loop")["elsewhere"], 1)
        everywhere = ["api.h:2 built", "api.h:4 name"]
        self.assertEqual(self.found("members", "loop", "--everywhere"), everywhere)

    def test_an_option_is_suggested_for_its_name_in_kconfig(self):
        self.assertIn("did you mean CONFIG_FAST?", self.tree.run("def", "FAST", expect=1).stderr)

    def test_an_unbuilt_override_needs_its_virtual_method(self):
        base = "struct Base {\nvirtual void wanted() {}\nvirtual void spare() {}\n};\n"
        project = self.project({"base.h": base, "a.cpp": '#include "base.h"\nBase *base;\n'})
        project.write({"win.cpp": "struct Win : Base { void wanted() override {} };\n"})
        project.index("--guess", "none")
        self.assertEqual(project.places("unused", "--kind", "method"), ["base.h:3"])

    def test_values_in_an_unbuilt_file_need_their_fields(self):
        self.assertIn("api.h:3", self.tree.places("unused", "--doubtful", "--kind", "field"))
        self.tree.write({"win/io.c": "\nstruct loop all = { 1 };\n"})
        self.tree.index("--guess", "none")
        doubts = self.tree.run("unused", "--doubtful", "--kind", "field").stdout
        self.assertIn("for its position by the code at win/io.c:2", doubts)
        self.tree.run("check")

    def test_a_template_of_a_tablegen_file_has_a_page(self):
        self.tree.write({"rules.td.in": "def Rule;\n"})
        self.tree.index("--guess", "none")
        server = Server(self.tree)
        self.addCleanup(server.stop)
        self.assertEqual(server.get("src/rules.td.in").status, 200)

    def test_the_best_basis_wins_and_the_answer_counts_the_rest(self):
        self.assertEqual(self.found("def", "poll_io"), ["linux.c:2 built"])
        self.assertEqual(self.tree.ask("def", "poll_io")["elsewhere"], 1)
        self.assertIn("1 more file defines it", self.tree.run("def", "poll_io").stderr)
        everywhere = ["linux.c:2 built", "win/io.c:4 name"]
        self.assertEqual(self.found("def", "poll_io", "--everywhere"), everywhere)
        self.assertEqual(self.tree.ask("def", "poll_io", "--everywhere")["elsewhere"], 0)

    def test_uses(self):
        self.assertEqual(self.found("refs", "poll_io"), ["linux.c:14 built"])
        self.assertEqual(self.tree.ask("refs", "poll_io")["elsewhere"], 2)
        self.assertEqual(
            self.found("refs", "poll_io", "--everywhere"),
            ["linux.c:9 name", "linux.c:14 built", "win/io.c:9 name"],
        )
        page = self.tree.ask("refs", "poll_io", "--everywhere", "--offset", "2", "--limit", "1")
        self.assertEqual((page["total"], page["results"][0]["container"]), (3, "wake"))
        self.assertIn("[by name]", self.tree.run("refs", "poll_io", "--everywhere").stdout)

    def test_a_role_that_no_name_shows_is_not_passed_over_in_silence(self):
        def notes(*options):
            return str(self.tree.ask("refs", "poll_io", *options).get("notes"))

        self.assertIn("roles that are not known", notes("--role", "address", "--everywhere"))
        self.assertIn("roles that are not known", notes("--role", "write"))
        self.assertNotIn("roles that are not known", notes("--role", "call"))
        self.assertNotIn("roles that are not known", notes("--role", "write", "--built"))

    def test_a_static_prototype_is_a_declaration(self):
        with Project() as project:
            project.write({"main.c": "int main(void) { return 0; }\n"})
            project.write_database()
            defined = "static int show(int n) { return n; }\n"
            project.write({"a.c": f"static int show(int);\n{defined}", "b.c": defined})
            project.index("--guess", "none")
            for target in ("show", "a.c:show"):
                answer = project.ask("decls", target, "--everywhere")
                self.assertEqual(
                    [(it["path"], it["line"]) for it in answer["results"]], [("a.c", 1)]
                )
                self.assertEqual(answer["total"], 1)

    def test_no_results_is_never_bare(self):
        done = self.tree.run("refs", "only_windows_calls", expect=1)
        self.assertIn("1 file names it in code that the build skips", done.stderr)
        found = self.found("refs", "only_windows_calls", "--everywhere")
        self.assertEqual(found, ["win/io.c:7 name"])

    def test_a_word_means_the_nearest_definition(self):
        for target, places in {
            "win/io.c:7:helper": ["win/io.c:2"],
            "linux.c:9:helper": ["linux.c:3"],
            "linux.c:9:count": ["linux.c:7"],
            "win/io.c:7:only_windows_calls": ["linux.c:4"],
            "win/io.c:9:fd": ["api.h:3"],
            "win/io.c:9:loop": ["api.h:3"],
            "boot.S:2:wake": ["win/io.c:9"],
            "tool.py:7:wake": ["tool.py:1"],
            "dts/board.dts:2:uart0": ["dts/soc.dtsi:2"],
            "dts/soc.dtsi:3:19": ["driver.c:1"],
        }.items():
            self.assertEqual(self.tree.places("def", target), places, target)

    def test_a_static_is_out_of_sight_in_other_sources(self):
        found = self.found("refs", "linux.c:helper", "--everywhere")
        self.assertEqual(found, ["linux.c:7 built", "linux.c:9 name"])
        found = self.found("refs", "win/io.c:helper", "--everywhere")
        self.assertEqual(found, ["win/io.c:7 name"])

    def test_a_name_that_only_unbuilt_code_has(self):
        self.assertEqual(self.found("def", "use"), ["win/io.c:11 name"])
        self.assertEqual(self.found("def", "Timer::start"), ["tool.py:6 name"])
        (symbol,) = self.tree.ask("def", "use")["symbols"]
        self.assertEqual((symbol["kind"], symbol["signature"]), ("function", "int use(void)"))
        self.assertEqual(self.tree.places("def", f"id:{symbol['id']}"), ["win/io.c:11"])
        self.assertEqual(self.found("def", "use", "--built"), [])
        self.assertIn("win/io.c:11", self.tree.places("search", "kind:function us"))

    def test_a_declared_function_is_defined_in_assembler(self):
        self.assertEqual(self.found("def", "linux.c:7:reset"), ["boot.S:1 name"])
        self.assertEqual(self.found("def", "reset", "--built"), ["api.h:2 built"])
        self.assertIn("these are its declarations", self.tree.run("def", "reset", "--built").stderr)

    def test_the_assembler_beside_the_build_goes_before_other_ports(self):
        self.tree.write({"arm/boot.S": "ENTRY(reset)\n", "win/reset.c": "int reset(void) {}\n"})
        self.tree.index()
        self.assertEqual(self.found("def", "linux.c:7:reset"), ["boot.S:1 name"])
        self.assertEqual(self.tree.ask("def", "linux.c:7:reset")["elsewhere"], 2)

    def test_calls(self):
        (call,) = self.tree.ask("callers", "only_windows_calls", "--everywhere")["results"]
        self.assertEqual((call["line"], call["container"]), (7, "poll_io"))
        self.assertEqual(self.tree.ask("callers", "only_windows_calls")["elsewhere"], 1)
        self.assertEqual(self.found("callees", "use", "--everywhere"), ["win/io.c:11 name"])

    def test_an_option_is_one_thing(self):
        for target in ("CONFIG_FAST", "linux.c:11:CONFIG_FAST", "Makefile:1:7", "Kconfig:8:FAST"):
            answer = self.tree.ask("def", target)
            self.assertEqual(self.tree.places("def", target), ["Kconfig:1"], target)
            self.assertEqual(answer["symbols"][0]["doc"], "Goes faster.\nSay Y.")
        self.assertEqual(
            self.found("refs", "Kconfig:1:FAST", "--everywhere"),
            ["Kconfig:8 name", "Makefile:1 name", "defconfig:1 name", "linux.c:11 built"],
        )

    def test_an_option_that_is_on(self):
        self.tree.write({"api.h": "#define CONFIG_FAST 1\n" + FILES["api.h"]})
        self.tree.index()
        self.assertEqual(self.tree.places("def", "CONFIG_FAST"), ["Kconfig:1", "api.h:1"])
        (symbol,) = self.tree.ask("def", "linux.c:11:CONFIG_FAST")["symbols"]
        self.assertEqual((symbol["path"], symbol["doc"]), ("Kconfig", "Goes faster.\nSay Y."))

    def test_the_mark(self):
        self.assertEqual(self.tree.places("unused", "linux.c"), ["linux.c:16"])
        (symbol,) = self.tree.ask("def", "only_windows_calls")["symbols"]
        doubt = {"reason": "unbuilt-code", "path": "win/io.c", "line": 7, "column": None}
        self.assertEqual(symbol["doubt"], doubt)

    def test_a_test_that_includes_a_source_sees_its_statics(self):
        self.tree.write({"test.c": '#include "linux.c"\nint test(void) { return forgotten(); }\n'})
        self.tree.index()
        self.assertEqual(self.tree.places("unused", "linux.c"), [])

    def test_a_macro_of_assembler_may_use_what_it_seems_to_define(self):
        self.tree.write(
            {"trap.S": "TRAP_ENTRY(handler)\n", "api.h": FILES["api.h"] + "void handler(void) {}\n"}
        )
        self.tree.index()
        self.assertEqual(self.tree.ask("def", "api.h:handler")["symbols"][0]["doubt"]["line"], 1)

    def test_the_code_in_a_tablegen_file(self):
        header = "void in_block(void) {}\nvoid inString(void) {}\nvoid add(void) {}\n"
        description = (
            'def A {\n  code C = [{ in_block(); }];\n  string S = "inString", T = "add";\n}\n'
        )
        self.tree.write(
            {"api.h": header + FILES["api.h"], "a.td": description.replace(", T", "; string T")}
        )
        self.tree.index()
        self.assertEqual(self.found("refs", "in_block", "--everywhere"), ["a.td:2 name"])
        self.assertEqual(self.tree.places("def", "a.td:3:inString"), ["api.h:2"])
        self.assertEqual(self.tree.places("unused", "api.h", "--kind", "function"), ["api.h:3"])

    def test_a_guessed_file_means_its_own_definition(self):
        self.tree.index("--guess", "all")
        self.assertEqual(self.found("def", "win/io.c:9:poll_io"), ["win/io.c:4 guessed"])
        self.assertEqual(self.found("def", "poll_io"), ["linux.c:2 built"])
        server = Server(self.tree)
        self.addCleanup(server.stop)
        link = server.get("src/win/io.c").line(9).link("poll_io")
        self.assertEqual(link.attributes["href"], "#L4")

    def test_compiled_only_has_no_names(self):
        self.tree.index("--compiled-only")
        self.assertEqual(self.found("refs", "poll_io", "--everywhere"), ["linux.c:14 built"])
