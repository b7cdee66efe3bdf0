"""`refscope lsp`, asked by a raw client. test_editors.py has real ones."""

import json
import shutil
import subprocess
import unittest

import test_origins
from support import HANG_SECONDS, REFSCOPE, ProjectTest, environment

FILES = {
    "shape.h": """struct Shape {
    /// How much ``` room it takes.
    virtual int area() const = 0;
};
int twice(const Shape &shape);
""",
    "ops.inc": "int from_inc = twice(Square());\n",
    "main file.cpp": """#include "shape.h"
struct Square : Shape { int side = 2; int area() const override { return side * side; } };
int twice(const Shape &shape) { return shape.area() + shape.area(); }
/* \U0001f600é */ int wide = twice(Square());
#include "ops.inc"
""",
}
MAIN = "main file.cpp"


def listed(folders):
    return [{"uri": folder.as_uri(), "name": folder.name} for folder in folders]


class Client:
    def __init__(self, test, root, *options):
        self.root = root
        self.notices = []
        self.process = subprocess.Popen(
            [REFSCOPE, "lsp", *options],
            cwd="/",
            env=environment(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        test.addCleanup(self.end)

    def end(self):
        self.ask("shutdown")
        self.tell("exit")
        self.process.communicate(timeout=HANG_SECONDS)
        assert self.process.returncode == 0

    def start(self, folders=(), **capabilities):
        reply = self.ask(
            "initialize",
            rootUri=self.root.as_uri(),
            workspaceFolders=listed(folders) or None,
            capabilities=capabilities,
        )
        self.tell("initialized")
        return reply["result"]["capabilities"]

    def write(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def send(self, body):
        self.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def receive(self):
        length = int(self.process.stdout.readline().split(b":")[1])
        self.process.stdout.readline()
        message = json.loads(self.process.stdout.read(length))
        if "id" in message:
            return message
        self.notices.append(message["params"]["message"])
        return self.receive()

    def tell(self, method, **params):
        self.send(json.dumps({"jsonrpc": "2.0", "method": method, "params": params}).encode())

    def ask(self, method, **params):
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        self.send(json.dumps(request).encode())
        return self.receive()

    def document(self, name, **more):
        return {"uri": (self.root / name).as_uri(), **more}

    def at(self, method, name, line, character, **more):
        position = {"line": line, "character": character}
        return self.ask(
            f"textDocument/{method}", textDocument=self.document(name), position=position, **more
        )["result"]

    def places(self, *question, **more):
        """Each location as FILE:LINE:CHARACTER, from 0."""
        return [
            "{}:{line}:{character}".format(
                it["uri"].removeprefix(f"{self.root.as_uri()}/"), **it["range"]["start"]
            )
            for it in self.at(*question, **more)
        ]


class Lsp(ProjectTest):
    def setUp(self):
        self.tree = self.project(FILES)
        self.tree.index()

    def client(self, **capabilities):
        client = Client(self, self.tree.root)
        client.start(**capabilities)
        return client

    def test_a_name_leads_to_its_places(self):
        client = self.client()
        self.assertEqual(client.places("definition", "ops.inc", 0, 15), ["main%20file.cpp:2:4"])
        self.assertEqual(client.places("definition", "ops.inc", 0, 20), ["main%20file.cpp:2:4"])
        self.assertEqual(client.places("definition", MAIN, 0, 12), ["shape.h:0:0"])
        self.assertEqual(client.places("declaration", MAIN, 2, 4), ["shape.h:4:4"])
        self.assertEqual(
            client.places("implementation", "shape.h", 2, 16), ["main%20file.cpp:1:42"]
        )
        uses = ["main%20file.cpp:3:21", "ops.inc:0:15"]
        self.assertEqual(client.places("references", MAIN, 2, 4), uses)
        self.assertEqual(
            client.places("references", MAIN, 3, 21, context={"includeDeclaration": True}),
            ["main%20file.cpp:2:4", "shape.h:4:4", *uses],
        )
        self.assertEqual(client.places("definition", "absent.c", 0, 0), [])

    def test_positions_are_bytes_if_the_client_offers_that(self):
        client = Client(self, self.tree.root)
        offered = client.start(general={"positionEncodings": ["utf-16", "utf-8"]})
        self.assertEqual(offered["positionEncoding"], "utf-8")
        self.assertEqual(client.places("references", MAIN, 3, 28)[0], "main%20file.cpp:3:24")

    def test_a_hover_keeps_a_comment_as_text(self):
        client = self.client(textDocument={"hover": {"contentFormat": ["markdown"]}})
        text = client.at("hover", "shape.h", 2, 16)["contents"]["value"]
        self.assertIn("```cpp\nvirtual int area() const", text)
        self.assertRegex(text, "````text\n.*2 uses\n\nHow much ``` room it takes.\n````")
        self.assertIn("size 4 bytes", client.at("hover", MAIN, 1, 28)["contents"]["value"])
        self.assertIsNone(client.at("hover", "shape.h", 3, 0))

    def test_symbols_of_a_file_and_of_the_tree(self):
        nesting = {"documentSymbol": {"hierarchicalDocumentSymbolSupport": True}}
        client = self.client(textDocument=nesting)
        outline = client.ask("textDocument/documentSymbol", textDocument=client.document(MAIN))
        self.assertEqual([it["name"] for it in outline["result"]], ["Square", "twice", "wide"])
        self.assertEqual([it["name"] for it in outline["result"][0]["children"]], ["side", "area"])
        found = client.ask("workspace/symbol", query="sid")["result"]
        self.assertEqual([(it["name"], it["containerName"]) for it in found], [("side", "Square")])

    def test_hierarchies(self):
        client = self.client()
        (area,) = client.at("prepareCallHierarchy", MAIN, 1, 42)
        (call,) = client.ask("callHierarchy/incomingCalls", item=area)["result"]
        self.assertEqual((call["from"]["name"], len(call["fromRanges"])), ("twice", 2))
        callees = client.ask("callHierarchy/outgoingCalls", item=call["from"])["result"]
        self.assertCountEqual(
            [it["to"]["detail"] for it in callees], ["Shape::area", "Square::area"]
        )
        (shape,) = client.at("prepareTypeHierarchy", "shape.h", 0, 7)
        (square,) = client.ask("typeHierarchy/subtypes", item=shape)["result"]
        self.assertEqual(square["name"], "Square")
        self.assertEqual(client.ask("typeHierarchy/supertypes", item=square)["result"], [shape])

    def test_a_call_from_an_included_file_has_its_caller_and_no_range(self):
        body = 'int outer(void) {\n#include "body.inc"\n  return inner();\n}\n'
        files = {
            "a.c": "int inner(void) { return 0; }\n" + body,
            "body.inc": "\n" * 9 + "inner();\n",
        }
        tree = self.project(files)
        tree.index()
        client = Client(self, tree.root)
        client.start()
        (inner,) = client.at("prepareCallHierarchy", "a.c", 0, 4)
        callers = client.ask("callHierarchy/incomingCalls", item=inner)["result"]
        lines = [[it["start"]["line"] for it in call["fromRanges"]] for call in callers]
        self.assertEqual(lines, [[3], []])
        (callee,) = client.ask("callHierarchy/outgoingCalls", item=callers[1]["from"])["result"]
        self.assertEqual([it["start"]["line"] for it in callee["fromRanges"]], [3])

    def test_it_keeps_to_the_kinds_and_the_format_that_the_client_asks_for(self):
        def kinds(client):
            outline = client.ask("textDocument/documentSymbol", textDocument=client.document(MAIN))
            found = client.ask("workspace/symbol", query="Square")
            return outline["result"][0]["kind"], found["result"][0]["kind"]

        plain = self.client(textDocument={"hover": {"contentFormat": ["plaintext", "markdown"]}})
        self.assertEqual(plain.at("hover", MAIN, 2, 4)["contents"]["kind"], "plaintext")
        self.assertEqual(kinds(plain), (5, 5))
        listed = {"symbolKind": {"valueSet": [23]}}
        self.assertEqual(kinds(self.client(textDocument={"documentSymbol": listed})), (23, 5))
        self.assertEqual(kinds(self.client(workspace={"symbol": listed})), (5, 23))

    def test_the_names_of_a_long_line_have_their_columns(self):
        start, item = "int n, *all[] = {", "/*\U0001f600é*/&n,"
        tree = self.project({"a.c": start + item * 2000 + "};\n"})
        tree.index()
        client = Client(self, tree.root)
        client.start()
        expected = [f"a.c:0:{len(start) + 8 + 10 * i}" for i in range(2000)]
        self.assertEqual(client.places("references", "a.c", 0, 4), expected)

    def test_an_open_buffer_is_compared_again_with_a_new_index(self):
        client = self.client()
        edited = FILES[MAIN].replace("int wide =", "long wide =")
        client.tell("textDocument/didOpen", textDocument=client.document(MAIN, text=edited))
        self.assertEqual(client.places("definition", MAIN, 3, 23), [])
        self.tree.write({MAIN: edited})
        self.tree.index()
        self.assertEqual(client.places("definition", MAIN, 3, 23), ["main%20file.cpp:2:4"])

    def test_a_notification_before_initialize_is_dropped(self):
        client = Client(self, self.tree.root)
        client.tell("textDocument/didOpen", textDocument=client.document(MAIN, text=""))
        client.start()
        self.assertEqual(client.places("declaration", MAIN, 2, 4), ["shape.h:4:4"])

    def test_a_message_past_a_limit_costs_only_itself(self):
        client = self.client()
        client.send(b"[" * 100_000)
        self.assertIn("nesting too deep", client.receive()["error"]["message"])
        client.write(b"Content-Length: %d\r\n\r\n" % (257 << 20))
        for _ in range(257):
            client.write(b"x" * (1 << 20))
        self.assertIn("at most 268435456 bytes", client.receive()["error"]["message"])
        client.send(rb'{"jsonrpc": "2.0", "id": "a\u0000b", "method": "unheard/of"}')
        self.assertEqual(client.receive()["id"], "a\0b")

    def test_lines_follow_edits_and_a_changed_one_has_no_answer(self):
        client = self.client()
        edited = "// new\n\n" + FILES[MAIN].replace("int wide =", "long wide =")
        client.tell("textDocument/didOpen", textDocument=client.document(MAIN, text=FILES[MAIN]))
        client.tell(
            "textDocument/didChange",
            textDocument=client.document(MAIN),
            contentChanges=[{"text": edited}],
        )
        self.tree.write({"ops.inc": "\ufeff\r\n" + FILES["ops.inc"].replace("\n", "\r\n")})
        self.assertEqual(client.places("references", MAIN, 4, 4), ["ops.inc:1:15"])
        self.assertEqual(client.places("definition", MAIN, 5, 22), [])
        client.tell("textDocument/didClose", textDocument=client.document(MAIN))
        self.assertEqual(client.places("definition", "ops.inc", 1, 15), ["main%20file.cpp:2:4"])

    def test_an_index_from_another_root_and_a_root_behind_a_link(self):
        copy = self.tree.outside / "copy"
        shutil.copytree(self.tree.root, copy, ignore=shutil.ignore_patterns(".refscope"))
        link = self.tree.outside / "link"
        link.symlink_to(copy)
        client = Client(self, link, "--index", self.tree.root / ".refscope")
        client.start()
        self.assertEqual(client.places("declaration", MAIN, 2, 4), ["shape.h:4:4"])

    def test_without_an_index_it_says_so_and_waits_for_one(self):
        shutil.rmtree(self.tree.root / ".refscope")
        client = self.client()
        self.assertIn("no index", client.ask("workspace/symbol", query="x")["error"]["message"])
        self.assertIn("refscope index", client.notices[0])
        self.tree.index()
        self.assertEqual(client.places("declaration", MAIN, 2, 4), ["shape.h:4:4"])

    def test_a_malformed_request_gets_an_error_and_the_server_goes_on(self):
        client = Client(self, self.tree.root)
        self.assertEqual(client.ask("workspace/symbol")["error"]["code"], -32002)
        client.start()
        for body, code in (b"{", -32700), (b"[1]", -32600), (b'{"jsonrpc":"2.0","id":1}', -32600):
            client.send(body)
            self.assertEqual(client.receive()["error"]["code"], code)
        for header in b"Content-Length: 99999999999999", b"Content-Length: x", b"Other: 1":
            client.write(header + b"\r\n\r\n{}")
            self.assertEqual(client.receive()["error"]["code"], -32700)
        self.assertEqual(client.ask("unheard/of")["error"]["code"], -32601)
        self.assertEqual(client.ask("textDocument/hover", position=3)["error"]["code"], -32602)
        self.assertEqual(client.ask("typeHierarchy/subtypes", item={})["error"]["code"], -32602)
        self.assertEqual(client.places("declaration", MAIN, 2, 4), ["shape.h:4:4"])

    def test_it_takes_the_options_that_clients_append(self):
        client = Client(self, self.tree.root, "--stdio", "--clientProcessId=1")
        client.start()
        self.assertEqual(client.places("declaration", MAIN, 2, 4), ["shape.h:4:4"])

    def test_a_query_with_a_scope_gets_names_with_theirs(self):
        found = self.client().ask("workspace/symbol", query="Square::side")["result"]
        self.assertEqual(found[0]["name"], "Square::side")


class Encodings(ProjectTest):
    def check(self, word, encoding, decoding):
        """The file is in `encoding`, and the editor reads it as `decoding`."""
        data = f'int n;\nconst char *s = "{word}"; int *p = /* {word} */ &n;\n'.encode(encoding)
        tree = self.project({"a.c": data})
        tree.index()
        text = data.decode(decoding, "replace")
        before = text.split("\n")[1].removesuffix("n;")
        columns = {"utf-8": len(before.encode()), "utf-16": len(before)}
        for unit, column in columns.items():
            client = Client(self, tree.root)
            client.start(general={"positionEncodings": [unit]})
            if decoding == "latin-1":
                self.assertEqual(client.places("references", "a.c", 0, 4), [f"a.c:1:{column}"])
            client.tell("textDocument/didOpen", textDocument=client.document("a.c", text=text))
            self.assertEqual(client.places("references", "a.c", 0, 4), [f"a.c:1:{column}"])
            self.assertEqual(client.places("definition", "a.c", 1, column), ["a.c:0:4"])
            edited = client.document("a.c", text=text.replace("*p", "*q"))
            client.tell("textDocument/didOpen", textDocument=edited)
            self.assertEqual(client.places("references", "a.c", 0, 4), [])

    def test_a_line_in_another_encoding_is_not_taken_for_edited(self):
        for case in (
            ("déjà", "latin-1", "latin-1"),
            ("déjà é°", "latin-1", "utf-8"),
            ("“5 €”", "cp1252", "cp1252"),
            ("привет", "koi8-r", "koi8-r"),
            ("テスト用", "shift_jis", "shift_jis"),
        ):
            with self.subTest(case):
                self.check(*case)


class Folders(ProjectTest):
    def setUp(self):
        self.trees = []
        for name in "first", "second":
            source = f"#include <stdlib.h>\nvoid {name}_f(void) {{ abort(); }}\nint {name}_f2;\n"
            self.trees.append(self.project({"src/a.c": source}))
            self.trees[-1].index()
        self.first, self.second = (tree.root for tree in self.trees)

    def client(self, *folders):
        client = Client(self, self.second)
        client.start(folders)
        return client

    def change(self, client, added=(), removed=()):
        event = {"added": listed(added), "removed": listed(removed)}
        client.tell("workspace/didChangeWorkspaceFolders", event=event)

    def found(self, client):
        return [it["name"] for it in client.ask("workspace/symbol", query="_f")["result"]]

    def own(self, client):
        return [name for name in self.found(client) if name.startswith(("first_f", "second_f"))]

    def test_each_folder_has_its_own_index(self):
        client = self.client(self.first, self.second, self.second / "src")
        for client.root in self.first, self.second:
            self.assertEqual(client.places("definition", "src/a.c", 1, 6), ["src/a.c:1:5"])
        self.assertEqual(self.own(client), ["first_f", "second_f", "first_f2", "second_f2"])

    def test_folders_come_and_go(self):
        client = Client(self, self.first)
        self.assertTrue(client.start()["workspace"]["workspaceFolders"]["changeNotifications"])
        client.root = self.second
        self.assertEqual(client.places("definition", "src/a.c", 1, 6), [])
        self.change(client, added=[self.second], removed=[self.first])
        self.assertEqual(client.places("definition", "src/a.c", 1, 6), ["src/a.c:1:5"])
        self.assertEqual(self.own(client), ["second_f", "second_f2"])
        (item,) = client.at("prepareCallHierarchy", "src/a.c", 1, 6)
        self.change(client, removed=[self.second])
        self.assertEqual(self.found(client), [])
        self.assertIn(
            "workspace", client.ask("callHierarchy/outgoingCalls", item=item)["error"]["message"]
        )

    def test_a_folder_without_an_index_costs_the_others_nothing(self):
        shutil.rmtree(self.first / ".refscope")
        client = self.client(self.first, self.second)
        self.assertEqual(self.own(client), ["second_f", "second_f2"])
        (notice,) = client.notices
        self.assertIn(f"no index in or above {self.first}", notice)
        self.trees[0].index()
        self.assertIn("first_f", self.found(client))

    def test_a_file_outside_every_folder_is_no_fault_of_the_first(self):
        shutil.rmtree(self.first / ".refscope")
        client = self.client(self.first, self.second)
        client.root = self.first.parent
        self.assertEqual(client.places("definition", "elsewhere.c", 1, 1), [])

    def test_a_folder_may_hold_a_project_with_its_index(self):
        client = self.client(self.second.parent)
        client.root = self.second
        self.assertEqual(client.places("definition", "src/a.c", 1, 6), ["src/a.c:1:5"])

    def test_a_system_header_is_seen_from_the_folder_that_led_to_it(self):
        client = self.client(self.first, self.second)
        (item,) = client.at("prepareCallHierarchy", "src/a.c", 1, 23)
        header = {"textDocument": {"uri": item["uri"]}, "position": item["range"]["start"]}
        uses = client.ask("textDocument/references", **header)["result"]
        self.assertIn(client.document("src/a.c")["uri"], [it["uri"] for it in uses])
        client.root = self.first
        client.at("hover", "src/a.c", 1, 6)
        callers = client.ask("callHierarchy/incomingCalls", item=item)["result"]
        self.assertEqual([it["from"]["name"] for it in callers], ["second_f"])


@unittest.skipUnless(test_origins.TBLGEN, "needs llvm-tblgen")
class TableGen(test_origins.WithToy):
    def test_a_def_has_the_uses_of_what_it_generated(self):
        tree = self.toy()
        tree.index("--tablegen", test_origins.TBLGEN)
        client = Client(self, tree.root)
        client.start()
        self.assertEqual(client.places("references", "toy/Toy.td", 9, 22), ["a.cpp:2:13"])
