"""How calls are listed, on every face. The cases named calls-* say which calls there are."""

from browser import Server
from test_questions import QuestionTest

FILES = {
    "core/hooks.c": """\
static void (*hook)(void);
void set_hook(int order, void (*wanted)(void)) { hook = wanted; }
void fire(void) { hook(); }
void each(void (*visit)(void)) { visit(); }
void tick(void) { fire(); }
""",
    "app/main.c": """\
void set_hook(int, void (*)(void)), each(void (*)(void)), fire(void), tick(void);
void atexit(void (*)(void));
static void ring(void) {}
static void knock(void) {}
static void leave(void) {}
static void at_door(void) { each(knock); }
static void at_gate(void) { each(ring); }
static void slowly(void) { tick(); }
static int down(int n) { return n ? down(n - 1) : 0; }
int main(void)
{
    set_hook(1, ring);
    atexit(leave);
    slowly();
    fire();
    at_door();
    return down(1);
}
""",
}


class Calls(QuestionTest):
    def setUp(self):
        self.tree = self.project(FILES)
        self.tree.index()

    def lines(self, *arguments):
        return self.tree.run(*arguments).stdout.splitlines()

    def chains(self, *arguments):
        found = {}
        for call in self.tree.ask("path", *arguments)["results"]:
            found.setdefault(call["chain"], []).append(call["container"])
        return list(found.values())

    def test_deeper_calls_come_later(self):
        calls = self.tree.ask("callers", "ring", "--depth", "2")["results"]
        self.assertEqual(
            [(call["depth"], call["container"]) for call in calls],
            [(1, "fire"), (1, "each"), (2, "at_gate"), (2, "main"), (2, "tick")],
        )
        self.assertIn("[in tick] [depth 2]", self.tool("callers", target="ring", depth=2))

    def test_a_tree_puts_each_call_under_its_own(self):
        self.assertEqual(
            self.lines("callers", "ring", "--tree"),
            [
                "fire  core/hooks.c:3:19  [indirect]",
                "  main  app/main.c:15:5",
                "  tick  core/hooks.c:5:19",
                "    slowly  app/main.c:8:28",
                "each  core/hooks.c:4:34  [indirect]",
                "  at_gate  app/main.c:7:29",
            ],
        )
        self.assertEqual(
            self.lines("callees", "down", "--tree"), ["down  app/main.c:9:37  [repeated]"]
        )
        self.assertIn("\n    app/main.c:8: ", self.tool("callers", target="ring", tree=True))

    def test_a_helper_calls_only_what_its_caller_gave_it(self):
        names = [line.split()[0] for line in self.lines("callees", "at_door", "--tree")]
        self.assertEqual(names, ["each", "knock", "visit"])

    def test_layers_of_helpers_do_not_multiply(self):
        layers = ["void target(void) {}", "void layer0(void (*hook)(void)) { hook(); }"]
        for i in range(1, 6):
            layers.append(f"void layer{i}(void (*hook)(void)) {{{f'layer{i - 1}(hook);' * 30}}}")
        tree = self.project({"a.c": "\n".join([*layers, "void top(void) { layer5(target); }"])})
        tree.index()
        self.assertEqual(tree.ask("callers", "target", "--tree", "--depth=2")["total"], 31)
        self.assertEqual(tree.ask("path", "top", "target", "--limit=9")["total"], 7)

    def test_a_chain_prefers_what_is_built(self):
        self.tree.write({"app/aix.c": "void fire(void);\nvoid tick(void) { fire(); }\n"})
        self.tree.index()
        self.assertEqual(self.tree.places("path", "tick", "fire"), ["core/hooks.c:5"])

    def test_filters(self):
        self.assertEqual(
            self.tree.places("callers", "ring", "--depth=2", "--path=^app/"),
            ["app/main.c:7", "app/main.c:15"],
        )
        names = [it.split()[0] for it in self.lines("callers", "fire", "--tree", "--path=app")]
        self.assertEqual(names, ["main", "tick", "slowly", "main"])
        direct = self.tree.run("callers", "ring", "--direct", expect=1)
        self.assertEqual((direct.stdout, direct.stderr), ("", ""))

    def test_via_is_the_same_from_both_ends(self):
        stores = [
            "    app/main.c:12:17: passed as argument 2 of set_hook",
            "    core/hooks.c:2:57: stored in hook",
        ]
        self.assertEqual(self.lines("callers", "ring", "--via")[1:3], stores)
        self.assertEqual(self.lines("callees", "fire", "--via")[2:], stores)
        via = self.tree.ask("path", "fire", "ring", "--via")["results"][0]["via"]
        self.assertEqual(
            [(it["how"], it["qualified"], it.get("argument"), it["line"]) for it in via],
            [("passed", "set_hook", 2, 12), ("stored", "hook", None, 2)],
        )
        self.assertIn("stored in hook at", self.tool("callers", target="ring", via=True))

    def test_without_a_caller_it_says_where_the_address_is_taken(self):
        said = self.tree.run("callers", "leave", expect=1, folder="app").stderr
        self.assertIn("its address is taken at main.c:13", said)

    def test_chains_come_shortest_first(self):
        self.assertEqual(self.chains("main", "ring"), [["main", "fire"]])
        self.assertEqual(
            self.chains("app/main.c:14", "ring", "--limit=9"),
            [["main", "fire"], ["main", "slowly", "tick", "fire"]],
        )
        self.assertEqual(self.chains("down", "down", "--limit=9"), [["down"]])
        self.assertEqual(self.chains("main", "down", "--limit=9"), [["main"]])
        self.assertEqual(
            self.lines("path", "tick", "ring")[1],
            "core/hooks.c:3:19: void fire(void) { hook(); }  [fire calls ring, indirect]",
        )
        self.assertNotIn("chain 2", self.tool("path", target="main", to="ring"))

    def test_no_chain_says_why(self):
        for arguments, status, cause in [
            (["main", "ring", "--direct"], 1, "no chain of direct calls"),
            (["main", "rings"], 1, "'rings' names no symbol"),
            (["main", "ring", "--limit=101"], 2, "101 is too large; the most is 100"),
            (["main"], 2, "TO"),
        ]:
            self.assertIn(cause, self.tree.run("path", *arguments, expect=status).stderr)

    def test_the_pages(self):
        server = Server(self.tree)
        self.addCleanup(server.stop)
        page = server.get("path?from=main&to=ring")
        self.assertEqual(
            [[box.text for box in chain.all(".function")] for chain in page.all(".chain")],
            [["main", "fire", "ring"], ["main", "slowly", "tick", "fire", "ring"]],
        )
        self.assertIn("stored in hook, at core/hooks.c:2", page.all("details")[0].text)
        self.assertIn("No chain of direct", server.get("path?from=main&to=ring&list=direct").text)
        wrong = server.get("path?from=main&to=%3Cb%3Ex")
        self.assertEqual((wrong.status, "<b>x names no symbol" in wrong.text), (400, True))

        def graph(name):
            return server.get(f"graph/{self.tree.ask('def', name)['symbols'][0]['id']}?depth=2")

        self.assertIn("passed as argument 1 of each", graph("knock").one("#callers").text)
        self.assertNotIn("at_gate", graph("knock").one("main").text)
        self.assertIn("atexit(leave)", graph("leave").one(".listing").text)
