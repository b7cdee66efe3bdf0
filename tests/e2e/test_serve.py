"""The server: how it starts and stops, what it refuses, and what is too long for one page."""

import contextlib
import json
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from browser import Page, Server
from support import Project, ProjectTest, wait_until

SMALL = {"a.c": "int count;\nint main(void) { return count; }\n"}


class ServerTest(ProjectTest):
    def indexed(self, files, *flags: str) -> Project:
        project = self.project(files, *flags)
        project.index()
        return project

    def serve(self, project: Project, *options: str) -> Server:
        server = Server(project, *options)
        self.addCleanup(server.stop)
        return server


class Serving(ServerTest):
    def test_it_prints_its_url_and_stops_on_either_signal(self):
        project = self.indexed(SMALL)
        for how in (signal.SIGINT, signal.SIGTERM):
            server = self.serve(project)
            self.assertRegex(server.url, r"^http://127\.0\.0\.1:[1-9]\d*/$")
            self.assertEqual(server.get("").status, 200)
            server.stop(how)

    def test_it_says_why_it_cannot_start(self):
        project = self.indexed(SMALL)
        taken = urlsplit(self.serve(project).url).netloc
        self.assertIn(
            f"listen on {taken}", project.run("serve", "--listen", taken, expect=2).stderr
        )
        for address in ("127.0.0.1", "127.0.0.1:65536", ":0"):
            self.assertIn("HOST:PORT", project.run("serve", "--listen", address, expect=2).stderr)
        refusal = project.run("serve", "--listen", "0", "--index", "nowhere", expect=2)
        self.assertIn("nowhere", refusal.stderr)
        self.assertEqual(refusal.stdout, "")

    def test_it_takes_only_get_and_head(self):
        server = self.serve(self.indexed(SMALL))
        head = server.get("src/a.c", "HEAD")
        self.assertEqual(int(head.headers["Content-Length"]), len(server.get("src/a.c").body))
        for method in ("POST", "PUT", "DELETE"):
            refusal = server.get("src/a.c", method)
            self.assertEqual((refusal.status, refusal.headers["Allow"]), (405, "GET, HEAD"))

    def test_it_sends_a_strict_policy(self):
        server = self.serve(self.indexed(SMALL))
        paths = "src/a.c nowhere search?q=/(/ api/v1/status api/v1/refs static/icon.svg robots.txt"
        replies = [server.get(path) for path in paths.split()]
        replies += [server.get("", "POST"), server.get("", Host="elsewhere.example")]
        for reply in replies:
            rules = dict(
                rule.split(maxsplit=1)
                for rule in reply.headers["Content-Security-Policy"].split(";")
            )
            for rule in ("default-src", "base-uri", "frame-ancestors"):
                self.assertEqual(rules[rule], "'none'")
            self.assertEqual(set(rules.values()), {"'none'", "'self'"})
            self.assertEqual(reply.headers["X-Content-Type-Options"], "nosniff")

    def test_without_a_host_it_listens_on_loopback(self):
        project = self.indexed(SMALL)
        self.assertRegex(self.serve(project, "--listen", "0").url, r"^http://127\.0\.0\.1:")

    def test_on_loopback_it_answers_only_for_this_machine(self):
        server = self.serve(self.indexed(SMALL))
        self.assertEqual(server.get("src/a.c", Host="localhost:1").status, 200)
        for path in ("src/a.c", "api/v1/search?q=coun", "static/style.css"):
            for host in ("elsewhere.example", "localhost.example", "127.0.0.1.example:80", ""):
                refusal = server.get(path, Host=host)
                self.assertEqual(refusal.status, 403)
                self.assertNotIn(b"int count", refusal.body)

    def test_it_answers_from_the_index_alone(self):
        project = self.indexed(SMALL | {"README.md": "[late](late.txt)", ".hidden": "secret"})
        server = self.serve(project)
        urls = ["", "src/a.c", "lines/a.c", "search?q=count", "api/v1/refs?target=count"]
        before = [server.get(url).body for url in urls]
        project.write(dict.fromkeys(("a.c", "late.txt", "README.md", "../outer.txt"), "secret"))
        self.assertEqual([server.get(url).body for url in urls], before)

        outer = project.outside / "outer.txt"
        paths = [".hidden", "late.txt", ".refscope/index.db", outer, f"..{outer}", "../outer.txt"]
        paths += ["..%2Fouter.txt", "%2e%2e/outer.txt", "%252e%252e/outer.txt", "..%5Couter.txt"]
        for path in paths:
            for route in ("", "src/", "lines/", "includes/", "static/", "api/v1/"):
                reply = server.get(f"{route}{path}")
                self.assertEqual(reply.status, 404, reply.url)
                self.assertNotIn(b"secret", reply.body)
            self.assertEqual(server.get(f"api/v1/def?target={path}:1:1").status, 400)

        (project.root / "a.c").unlink()
        server = self.serve(project)
        self.assertEqual([server.get(url).body for url in urls], before)

    def test_it_refuses_an_endless_request(self):
        server = self.serve(self.indexed(SMALL))
        self.assertEqual(server.get("search?q=" + "a" * 33000).status, 414)
        self.assertEqual(server.get("", Padding="a" * 33000).status, 431)

    def test_every_url_is_under_the_base_path(self):
        server = self.serve(self.indexed(SMALL), "--base-path", "my code/")
        self.assertTrue(server.url.endswith("/my%20code/"), server.url)
        page = server.get("src/a.c").click(1, "count")
        for element in page.descendants():
            url = element.attributes.get("href") or element.attributes.get("action") or "#"
            self.assertTrue(url.startswith(("/my%20code/", "#")), url)
        self.assertEqual(page.follow(page.all("link")[0]).headers.get_content_type(), "text/css")
        self.assertEqual(Page(urljoin(server.url, "/src/a.c")).status, 404)

    def test_every_thread_sees_a_new_index(self):
        project = self.indexed(SMALL)
        server = self.serve(project)

        def first_lines() -> set[str]:
            with ThreadPoolExecutor(8) as clients:
                return {page.source(1) for page in clients.map(server.get, ["src/a.c"] * 32)}

        self.assertEqual(first_lines(), {"int count;"})
        project.write({"a.c": "int renamed;\n"})
        project.index()
        self.assertEqual(first_lines(), {"int renamed;"})

    def test_it_lets_go_of_a_replaced_index_without_a_request(self):
        project = self.indexed(SMALL)
        files = Path(f"/proc/{self.serve(project).process.pid}/fd")

        def holds_an_index() -> bool:
            with contextlib.suppress(FileNotFoundError):
                return any("index.db" in str(file.readlink()) for file in files.iterdir())
            return True

        self.assertTrue(holds_an_index())
        project.write({"a.c": "int renamed;\n"})
        project.index()
        wait_until(lambda: not holds_an_index())

    def test_it_outlives_a_damaged_index(self):
        project = self.indexed(SMALL)
        server = self.serve(project)
        index = project.root / ".refscope" / "index.db"
        index.rename(index.with_name("kept"))
        index.write_text("no index")
        self.assertEqual(server.get("src/a.c").status, 500)
        index.with_name("kept").rename(index)
        self.assertEqual(server.get("src/a.c").status, 200)


class Reach(ServerTest):
    def test_build_folders_and_outside_headers_are_reached_from_the_root(self):
        project = self.project({"a.c": '#include "made.inc"\n#include <far.h>\n'})
        project.write({"../build/made.inc": "int made;\n", "../system/far.h": "int far;\n"})
        command = {
            "directory": str(project.outside / "build"),
            "file": str(project.root / "a.c"),
            "arguments": ["cc", "-I.", "-isystem", "../system", "-c", str(project.root / "a.c")],
        }
        project.write({"compile_commands.json": json.dumps([command])})
        project.index()
        server = self.serve(project)

        def walk(*names: str) -> Page:
            page = server.get("")
            for name in names:
                page = page.follow(page.one("table").link(name))
            return page

        source = walk("a.c")
        self.assertEqual(walk("@build", "made.inc").url, source.click(1, '"made.inc"').url)
        far = walk("outside the tree", *project.outside.parts[1:], "system", "far.h")
        self.assertEqual(far.url, source.click(2, "<far.h>").url)

    def test_a_huge_file_is_shown_in_linked_windows(self):
        lines = ["int top;", *(f"// line {number}" for number in range(2, 12345)), "int *p = &top;"]
        lines[3899], lines[3999] = "/*", "*/"
        lines[3900:3999] = ["inside"] * 99
        server = self.serve(self.indexed({"huge.c": "\n".join(lines)}))

        shown = {}
        page = server.get("src/huge.c")
        while True:
            rows = page.one(".code").all("div")
            self.assertLess(len(rows), 3000)
            shown.update((row.attributes["id"], row.text) for row in rows)
            if page.all(f"#L{len(lines)}"):
                break
            page = page.follow(page.link("Next"))
            self.assertRegex(page.landing, r"^huge\.c:")
        self.assertEqual(shown, {f"L{n}": f"{n}{text}\n" for n, text in enumerate(lines, 1)})
        self.assertEqual(page.click(len(lines), "top").landing, "huge.c:1")
        self.assertRegex(page.follow(page.link("Previous")).landing, r"^huge\.c:122\d\d$")
        self.assertEqual(server.get("src/huge.c?line=99999").text, page.text)

        opens_in_comment = server.get("src/huge.c?line=4001").one(".code").all("div")[0]
        self.assertEqual(opens_in_comment.one(".c").text, "inside")

    def test_only_the_start_of_a_long_readme_is_shown(self):
        readmes = {
            "tall/README.md": "row\n" * 2001,
            "wide/README.md": "row\n\n" + "x" * (256 << 10),
            "empty/README": "",
        }
        server = self.serve(self.indexed(SMALL | readmes))
        for folder, note, rows in ("tall", "2000", 2000), ("wide", "2", 1):
            title, *paragraphs = server.get(f"src/{folder}/").one(".readme").all("p")
            self.assertEqual(title.text, f"README.md the first {note} lines")
            self.assertEqual([it.text.split() for it in paragraphs], [["row"] * rows])
        self.assertEqual(server.get("src/empty/").one(".plain").text, "")

    def test_references_are_paged_with_true_totals(self):
        uses = "    &used,\n" * 1234
        server = self.serve(self.indexed({"a.c": f"int used;\nint *all[] = {{\n{uses}}};\n"}))
        page = server.get("src/a.c").click(1, "used")
        rows = []
        for has_next in (True, True, False):
            self.assertEqual(page.one("#references").one("h2").text, "References 1,234")
            rows += page.listed("references")[0][1]
            self.assertEqual("href" in page.one(".pager").all("a")[2].attributes, has_next)
            if has_next:
                page = page.follow(page.link("Next"))
        self.assertEqual(rows, [f"{line}     &used," for line in range(3, 1237)])
        self.assertEqual(Page(page.url.replace("page=3", "page=4")).status, 404)
