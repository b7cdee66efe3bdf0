"""What a team that hosts the server relies on: the API, caching, compression and the log."""

import contextlib
import gzip
import json
import os
import re
import signal
import socket
import time
from urllib.parse import quote, urlsplit

from browser import Server
from support import HANG_SECONDS, ProjectTest, wait_until

FILES = {
    "a.cpp": """struct Base { virtual int run(); };
struct Leaf : Base { int run() override { return 1; } };
int count, spare;
int call(Base &b) { count = 1; return b.run() + count + *&count; }
"""
}


class HostingTest(ProjectTest):
    def setUp(self):
        self.tree = self.project(FILES)
        self.tree.index()

    def serve(self, *options):
        server = Server(self.tree, *options)
        self.addCleanup(server.stop)
        return server


class Api(HostingTest):
    def test_each_command_answers_as_it_does_with_json(self):
        server = self.serve("--base-path", "/code")
        for url, words in {
            "def?target=Leaf::run": "def Leaf::run",
            "decls?target=Base::run": "decls Base::run",
            "refs?target=a.cpp:3:count": "refs a.cpp:3:count",
            "refs?target=count&role=write&role=address": "refs count --role write --role address",
            "refs?target=count&limit=1&offset=1": "refs count --limit 1 --offset 1",
            "refs?target=nothing": "refs nothing",
            "derived?target=Base": "derived Base",
            "overrides?target=Leaf::run": "overrides Leaf::run",
            "overriders?target=Base::run": "overriders Base::run",
            "callers?target=Leaf::run&depth=2": "callers Leaf::run --depth 2",
            "callees?target=call": "callees call",
            "unused": "unused",
            "unused?target=a.cpp&doubtful": "unused a.cpp --doubtful",
            "search?q=coun": "search coun",
            "search?q=r.n&regex=1&limit=2": "search r.n --regex --limit 2",
        }.items():
            with self.subTest(url):
                reply = server.get(f"api/v1/{url}")
                self.assertEqual(reply.status, 200)
                self.assertEqual(reply.headers.get_content_type(), "application/json")
                self.assertEqual(json.loads(reply.body), self.tree.ask(*words.split()))
        status = self.tree.ask("status")
        del status["settings"]  # These name what was excluded, so only the command line has them.
        self.assertEqual(json.loads(server.get("api/v1/status").body), status)

    def test_a_bad_request_gets_an_error_that_names_the_cause(self):
        server = self.serve()
        for url, status, cause in (
            ("refs", 400, "target"),
            ("refs?target=count&role=eat", 400, "'eat'"),
            ("refs?target=count&limit=-1", 400, "limit"),
            ("def?target=gone.c:1:1", 400, "gone.c"),
            (f"search?q={quote('/a(/')}", 400, "parenthesis"),
            ("index", 404, "'index'"),
        ):
            with self.subTest(url):
                reply = server.get(f"api/v1/{url}")
                self.assertEqual(reply.status, status)
                self.assertIn(cause, json.loads(reply.body)["error"])
        self.assertIn("GET", json.loads(server.get("api/v1/status", "POST").body)["error"])


class Transfer(HostingTest):
    def test_a_page_is_sent_again_only_if_it_changed(self):
        server = self.serve()
        known = {"If-None-Match": f'"other", {server.get("src/a.cpp").headers["ETag"]}'}
        again = server.get("src/a.cpp", **known)
        self.assertEqual((again.status, again.body), (304, b""))
        self.tree.write({"a.cpp": "int other;\n"})
        self.tree.index()
        self.assertEqual(server.get("src/a.cpp", **known).status, 200)
        self.assertIsNone(server.get("src/gone.c").headers["ETag"])

    def test_gzip_is_sent_only_to_those_who_take_it(self):
        server = self.serve()
        plain = server.get("static/style.css").body
        for accepted, is_compressed in {
            "gzip": True,
            "br, GZIP;q=0.5": True,
            "*": True,
            "gzip;q=0, *": False,
            "notgzip": False,
            "": False,
        }.items():
            with self.subTest(accepted):
                reply = server.get("static/style.css", **{"Accept-Encoding": accepted})
                self.assertEqual(reply.headers["Content-Encoding"] == "gzip", is_compressed)
                self.assertEqual(
                    gzip.decompress(reply.body) if is_compressed else reply.body, plain
                )
                self.assertEqual(reply.headers["Vary"], "Accept-Encoding")

    def test_only_an_asset_of_the_right_version_is_kept_for_ever(self):
        server = self.serve()
        page = server.get("")
        asset = page.follow(page.all("link")[0])
        self.assertIn("immutable", asset.headers["Cache-Control"])
        stale = server.get("static/style.css?version=old")
        self.assertEqual(stale.headers["Cache-Control"], "no-cache")

    def test_robots_are_kept_to_the_source(self):
        server = self.serve("--base-path", "/code")
        rules = server.get("robots.txt").body.decode().splitlines()
        self.assertIn("Allow: /code/src/", rules)
        self.assertIn("Disallow: /code/", rules)
        server.url = server.url.removesuffix("code/")
        self.assertEqual(server.get("robots.txt").body.decode().splitlines(), rules)

    def test_a_response_under_way_is_finished_at_a_stop(self):
        self.tree.write({"big.txt": f"{'word ' * 400}\n" * 5000})
        self.tree.index()
        server = self.serve()
        address = urlsplit(server.url)
        with socket.create_connection((address.hostname, address.port), HANG_SECONDS) as client:
            client.sendall(b"GET /src/big.txt HTTP/1.0\r\n\r\n")
            received = client.recv(1)
            server.process.send_signal(signal.SIGTERM)
            while more := client.recv(1 << 20):
                received += more
        self.assertTrue(received.endswith(b"</html>\n"))


class Log(HostingTest):
    def lines_of(self, log, count):
        deadline = time.monotonic() + HANG_SECONDS
        while not log.exists() or len(lines := log.read_text().splitlines()) < count:
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)
        return lines

    def test_each_request_gets_one_line_whatever_it_holds(self):
        log = self.tree.outside / "access.log"
        server = self.serve("--access-log", str(log))
        size = len(server.get("src/a.cpp?line=2", **{"User-Agent": 'a"\x1b[2J'}).body)
        self.lines_of(log, 1)
        server.get("gone%0A")
        first, second = self.lines_of(log, 2)
        self.assertRegex(
            first,
            r"^127\.0\.0\.1 - - \[\d\d/\w{3}/\d{4}(:\d\d){3} \+0000\] "
            + re.escape(rf'"GET /src/a.cpp?line=2 HTTP/1.1" 200 {size} "-" "a\x22\x1B[2J" ')
            + r"\d+\.\d{3}$",
        )
        self.assertIn('"GET /gone%0A HTTP/1.1" 404 ', second)

    def test_a_log_that_was_moved_away_is_begun_again(self):
        log = self.tree.outside / "access.log"
        server = self.serve("--access-log", str(log))
        log.rename(log.with_suffix(".old"))
        server.process.send_signal(signal.SIGHUP)
        self.lines_of(log, 0)
        while not log.read_text():
            server.get("robots.txt")
        self.assertIn("/robots.txt", log.read_text())

    def test_a_log_that_nobody_reads_stops_no_page(self):
        log = self.tree.outside / "pipe"
        os.mkfifo(log)
        reader = os.open(log, os.O_RDONLY | os.O_NONBLOCK)
        self.addCleanup(os.close, reader)
        server = self.serve("--access-log", str(log))
        for _ in range(40):
            self.assertEqual(server.get("robots.txt?" + "x" * 10000).status, 200)
        taken = bytearray()

        def logs_again():
            server.get("health")
            with contextlib.suppress(BlockingIOError):
                taken.extend(os.read(reader, 1 << 20))
            return re.search(rb'\n127.0.0.1 - - [^"]* "GET /health ', taken)

        wait_until(logs_again)

    def test_a_log_that_cannot_be_opened_is_an_error(self):
        done = self.tree.run("serve", "--listen", "0", "--access-log", "no/such/log", expect=2)
        self.assertIn("no/such/log", done.stderr)
