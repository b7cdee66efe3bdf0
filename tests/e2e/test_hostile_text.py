"""Whatever a tree or a query holds stays text, on every route and in every command's output.

Each way out of a context carries the word `pwn`, so markup that got through is known by it.
"""

import csv
import io
import json
import os
import re
import subprocess
import unittest
from urllib.parse import quote, unquote, urljoin, urlsplit

from browser import Element, Page, Server, TreeBuilder
from support import HANG_SECONDS, REFSCOPE, Project, environment

MARKUP = "<pwn pwn=1>' pwn='&lt;]]><!--"
CONTROLS = "\x1b]0;pwn\x07\x1b[2J\x9b2J\x7f\u202e\u2066\udcff"
SQL = "'); DROP TABLE file;--%s%n"
NAME = f"{MARKUP}{CONTROLS}{SQL}\t\\#?%0A"  # fits in an #include
TEXT = f'" pwn="</title></textarea></script></svg>{NAME}```'
STRING = '"' + TEXT.replace("\\", "").replace('"', '\\"') + '"'
FOLDER = f"d{NAME}"
HEADER = f"{FOLDER}/h{NAME}.h"
UNIT = f'{FOLDER}/u{NAME}" pwn="\r\nPwn: 1\n.cpp'
SHELL_NAMES = [
    "a`touch pwn`.c",
    "b{x,y};touch pwn;.c",
    "c$(touch pwn)'.c",
    "$HOME.c",
    "d*.c",
    "~.c",
]
FILES = {
    HEADER: f"""/// {TEXT}
#define BODY(x) {STRING} x // {TEXT}
struct Base {{ virtual int run(const char * = {STRING}); /* {TEXT} */ char pad[sizeof {STRING}]; }};
struct Leaf : Base {{ int run(const char *) override; }}; // {TEXT}
template <char...> struct Odd {{}};
template <> struct Odd<'<', '"', '&'> : Base {{ bool operator<(Leaf) {{ return run(); }} }};
struct Row {{ const char *text; int number; }};
static const Row rows[] = {{
    {{{STRING}, -1}}, // ={TEXT}
    {{BODY(""), '<'}}, // @pwn
    {{-1 + "=pwn()", '"'}}, // -pwn
}};
""",
    "main.cpp": f"""#include "{HEADER}"
int Leaf::run(const char *) {{ return Base::run(BODY("")) + rows[0].number; }} // {TEXT}
static int spare; // {TEXT}
#if 0
int doubted; {TEXT}
#endif
int doubted;
#include "build/r.inc"
""",
    UNIT: f"int in_unit; // {TEXT}\n#error {TEXT}\n",
    "r.td": f"// {TEXT}\nclass C {{ string s = {STRING}; }}\ndef D : C; // {TEXT}\n",
    "build/CMakeCache.txt": "",
    "build/build.ninja": "  COMMAND = llvm-tblgen -gen-x ../r.td -o r.inc\n",
    "build/r.inc": "/* TableGen'erated file */\nenum { D };\n",
    "README.md": f"""# {TEXT} &#x202e;&#27;

<script>pwn()</script>

[a](javascript:pwn()) [b](JaVaScRiPt&#58;pwn()) [c](data:text/html,pwn) <vbscript:pwn> [d](#" pwn=")
[e](main.cpp '" pwn="') ![<pwn>](//elsewhere.example/pwn.png) <img src=x onerror=pwn()>

| {MARKUP} | <pwn> |
| --- | --- |
| [f](javascript:pwn()) | ![g](//elsewhere.example/pwn.png) |

```" pwn="
{TEXT}
""",
    f"{FOLDER}/README": TEXT,
    "plain & simple.c": "int plain;\n",
    **dict.fromkeys(SHELL_NAMES, "int shelled;\n"),
}
QUESTIONS = [
    *(["def", target] for target in ("BODY", "Base", "in_unit", "D", f"{TEXT}:1:1")),
    ["decls", "run"],
    ["refs", "Base"],
    ["refs", "Base", "--role", TEXT],
    ["derived", "Base"],
    ["overrides", "Leaf::run"],
    ["overriders", "Base::run"],
    ["callers", "Base::run"],
    ["callees", "Leaf::run"],
    ["origin", "D"],
    ["unused"],
    ["unused", FOLDER],
    ["table", "rows"],
    ["table", "rows", "--where", TEXT],
    *(["search", query] for query in ("pwn", TEXT, SQL, f"/{CONTROLS}pwn(/")),
    ["status"],
]
REORDERING = "\u202a-\u202e\u2066-\u2069"
ELEMENTS_THAT_LOAD = {"script", "link", "img", "iframe", "object", "embed", "base", "style"}


def encoded(text):
    return quote(os.fsencode(text), safe="")


class HostileText(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.tree = Project(f"r<pwn>{CONTROLS}")
        cls.addClassCleanup(cls.tree.remove)
        cls.tree.write({name: os.fsencode(text) for name, text in FILES.items()})
        units = [name for name in FILES if name.endswith((".c", ".cpp"))] + [f"gone{NAME}.c"]
        entries = [
            {"directory": str(cls.tree.root), "file": unit, "arguments": ["cc", "-w", f"./{unit}"]}
            for unit in units
        ]
        cls.tree.write(
            {"compile_commands.json": os.fsencode(json.dumps(entries, ensure_ascii=False))}
        )
        cls.indexing = cls.tree.index("--tablegen", "llvm-tblgen-19", "--profile")

    def assert_printable(self, text):
        """Bytes that are not UTF-8 have been decoded as surrogates."""
        self.assertNotRegex(text, f"[\0-\x08\x0b-\x1f\x7f-\x9f{REORDERING}\udc80-\udcff]")
        self.assertNotRegex(text, "(?m)^Pwn")

    def assert_inert(self, document, text):
        self.assertNotRegex(text, f"[\0-\x08\x0b-\x1f\x7f{REORDERING}]")
        for element in document.descendants():
            self.assertNotRegex(" ".join([element.tag, *element.attributes]), r"pwn|\bon")
            urls = [element.attributes.get(name) for name in ("href", "src", "action")]
            for url in filter(None, urls):
                self.assertEqual(urlsplit(url)[:2], ("", ""), url)
            if element.tag in ELEMENTS_THAT_LOAD:
                self.assertRegex(
                    next(filter(None, urls), ""), r"^[\w%./-]*static/[\w.-]+(\?\w+=\w+)?$"
                )

    def assert_csv(self, text):
        self.assert_printable(text.replace("\r\n", "\n"))
        rows = list(csv.reader(io.StringIO(text, newline="")))
        self.assertEqual({len(row) for row in rows}, {6})
        for row in rows:
            for field in row:
                self.assertNotRegex(field, r"^([=+@\t]|-(?!\d+$))")

    def assert_reply(self, reply):
        with self.subTest(reply.url):
            self.assertLess(reply.status, 500)
            self.assertNotIn("pwn", str(reply.headers).lower())
            text = reply.body.decode()
            kind = reply.headers.get_content_type()
            if kind == "text/html":
                self.assert_inert(reply, text)
            elif kind == "text/csv":
                self.assert_csv(text)
            elif kind == "application/json":
                self.assert_printable(text)
                json.loads(text)

    def serve(self, *options):
        server = Server(self.tree, *options)
        self.addCleanup(server.stop)
        return server

    def test_every_page_that_a_link_leads_to(self):
        server = self.serve()
        header = encoded(HEADER)
        paths = ["", "search?q=pwn", "suggest?q=pwn", f"lines/{header}", "src/main.cpp"]
        paths += [f"{route}/{header}?line=2&column=9" for route in ("card", "at")]
        waiting, seen, shown = [server.url + path for path in paths], set(), set()
        while waiting:
            page = Page(waiting.pop())
            self.assertEqual(page.status, 200, page.url)
            self.assert_reply(page)
            if b"pwn" in page.body.split(b"<main>")[-1] or page.all("svg"):
                shown.add(urlsplit(page.url).path.split("/")[1])
            for link in page.all("a"):
                url = urljoin(page.url, link.attributes.get("href") or "").split("#")[0]
                # Filters and orders multiply pages, but not the ways that they are written.
                kind = re.sub(r"(line|depth|sort|role|path|origin)=[^&]*", r"\1", url)
                if kind not in seen:
                    seen.add(kind)
                    waiting.append(url)
        routes = "src at symbol search graph includes unused table csv health record lines card"
        self.assertEqual(shown, {"", "suggest", "permalink", *routes.split()})

    def test_text_is_shown_and_not_dropped(self):
        server = self.serve()
        shown = TEXT.translate({0x1B: "␛", 7: "␇", 0x7F: "␡", 0xDCFF: "\ufffd"})
        shown = re.sub(f"[{REORDERING}]", "\ufffd" * 3, shown)
        self.assertEqual(server.get(f"src/{encoded(HEADER)}").source(1), f"/// {shown}")
        (result,) = self.tree.ask("def", "spare")["results"]
        self.assertEqual(result["text"], "static int spare; // " + TEXT.replace("\udcff", "\ufffd"))
        self.assertEqual(self.tree.places("search", f"text:{SQL}").count("main.cpp:3"), 1)
        self.assertIn(r"\x1b[2J\xc2\x9b2J\x7f\xe2\x80\xae", self.tree.run("def", "spare").stdout)

    def test_every_part_of_a_request_and_its_line_in_the_log(self):
        log = self.tree.outside / "access.log"
        server = self.serve("--access-log", str(log), "--base-path", NAME)
        self.assert_printable(server.url)
        text = encoded(f"{TEXT}\r\nPwn: 1")
        rows = self.tree.ask("def", "rows")["symbols"][0]["id"]
        names = "q target list role path origin where sort naming line page version limit"
        arguments = [f"{name}={text}" for name in names.split()]
        arguments.append(f"field={text}&test=~&value={text}")
        routes = "src at includes unused lines card static api/v1 symbol"
        urls = [f"{route}/{text}" for route in routes.split()] + [text]
        pages = [f"{route}/{rows}" for route in ("symbol", "graph", "table", "csv", "record")]
        pages += ["search", "suggest", "health", "unused/", "api/v1/refs", "api/v1/search"]
        urls += [f"{page}?{argument}" for page in pages for argument in arguments]
        for command, *operands in QUESTIONS:
            urls += [f"api/v1/{command}?q={encoded(it)}&target={encoded(it)}" for it in operands]
        raw = os.fsencode(TEXT).decode("latin-1")
        headers = dict.fromkeys(("Referer", "User-Agent", "If-None-Match", "Accept-Encoding"), raw)
        for url in urls:
            self.assert_reply(server.get(url, **headers))
        server.stop()
        lines = log.read_text(encoding="ascii").splitlines()
        self.assertEqual(len(lines), len(urls))
        for line in lines:
            self.assertRegex(line, r'^[^"]+"[ !#-~]+" \d+ \d+ "[ !#-~]+" "[ !#-~]+" [\d.]+$')

    def test_every_command_on_a_terminal(self):
        self.assert_printable(self.indexing.stdout + self.indexing.stderr)
        self.assertIn("pwn", self.indexing.stderr)
        commands = [*QUESTIONS, *([*question, "--json"] for question in QUESTIONS)]
        commands += [["dump"], ["refs", "Base", "--context", "3"], ["unused", "--doubtful"]]
        commands += [
            [TEXT],
            ["def", TEXT],
            [f"--{TEXT}"],
            ["help", TEXT],
            ["impact", TEXT],
            ["link", TEXT],
        ]
        commands += [["status", "--index", TEXT], ["export", TEXT, "x"], ["index", TEXT]]
        commands += [["serve", "--listen", TEXT], ["export", "ctags", f"../{NAME}"]]
        for command in commands:
            with self.subTest(command):
                done = self.run_exactly(*command)
                self.assertIn("pwn", done)
                self.assert_printable(done)
        self.assert_csv(self.run_exactly("table", "rows", "--csv"))

    def run_exactly(self, *command):
        """Both outputs, with their carriage returns."""
        done = subprocess.run(
            [REFSCOPE, *command],
            cwd=self.tree.root,
            env=environment(),
            capture_output=True,
            timeout=HANG_SECONDS,
            check=False,
        )
        self.assertIn(done.returncode, (0, 1, 2))
        return os.fsdecode(done.stdout + done.stderr)

    def test_tags_lead_vim_to_a_file_and_to_no_shell(self):
        self.assertIn("left out 8 files", self.tree.run("export", "ctags", "tags").stderr)
        tags = os.fsdecode((self.tree.root / "tags").read_bytes())
        self.assert_printable(tags)
        for line in tags.splitlines()[3:]:
            self.assertRegex(line, r'^[^\t]+\t[\w &./]+\t\d+;"\tkind:\w+\tline:\d+(\tfile:)?$')
        jumps = [f"+silent! {number}tag shelled" for number in range(1, len(SHELL_NAMES) + 1)]
        jumps += ["+tag plain", "+lua io.stdout:write(vim.fn.expand('%'))", "+qa!"]
        editor = subprocess.run(
            ["nvim", "--headless", "--clean", "-n", *jumps],
            cwd=self.tree.root,
            capture_output=True,
            timeout=HANG_SECONDS,
            check=True,
        )
        self.assertEqual(editor.stdout, b"plain & simple.c")
        self.assertFalse((self.tree.root / "pwn").exists())

    def test_the_static_site(self):
        site = self.tree.outside / "site"
        self.tree.run("export", "html", site)
        for path in site.rglob("*"):
            self.assertRegex(path.name, r"^[A-Za-z0-9=@-][A-Za-z0-9=@._-]*\Z")
        for script in site.glob("data/*/*.js"):
            self.assertRegex(script.read_text(), r'^refscopeData\("[\w/-]+","[\w+/=]+"\);\n\Z')
        pages = list(site.rglob("*.html"))
        self.assertGreater(len(pages), len(FILES))
        for page in pages:
            with self.subTest(page.name):
                document, text = Element("document", {}), page.read_bytes().decode()
                TreeBuilder(document).feed(text)
                self.assert_inert(document, text)
                for link in document.all("a"):
                    path = unquote(urlsplit(link.attributes.get("href") or "").path)
                    self.assertTrue((page.parent / path).exists(), path)
