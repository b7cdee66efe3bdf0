"""No client, slow or greedy, keeps the server from the others. The tests wait for events, and
compare their order; none measures a time."""

import contextlib
import json
import os
import select
import shutil
import socket
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import quote, urlsplit

from browser import Server
from support import HANG_SECONDS, Project

CONNECTION_LIMIT = 512
SLOW_SEARCH = "api/v1/search?q=" + quote("/(?:a|aa){1,40}[bc]/")
# Each use comes with its whole line, which has 4 kB: a longer one would be cut.
LONG_ANSWER = "api/v1/refs?target=used&limit="
FILES = {
    "a.c": "int count;\nint main(void) { return count; }\nint table[] = {1, 2};\n",
    "line.txt": "a" * 5000 + "\n",
    "long.c": "int used;\nint *all[] = {\n" + f"{'&used,' * 500} // {'x' * 996}\n" * 80 + "};\n",
}


class LimitTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.tree = Project()
        cls.addClassCleanup(cls.tree.remove)
        cls.tree.write(FILES)
        cls.tree.write_database()
        cls.tree.index()

    def serve(self, seconds=HANG_SECONDS * 3):
        self.server = Server(self.tree, "--timeout", str(seconds))
        self.addCleanup(self.server.stop)

    def connect(self, sent=b""):
        client = socket.socket()
        self.addCleanup(client.close)
        client.settimeout(HANG_SECONDS)
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 16)
        address = urlsplit(self.server.url)
        client.connect((address.hostname, address.port))
        client.sendall(sent)
        return client

    def ask(self, path):
        return self.connect(f"GET /{path} HTTP/1.0\r\n\r\n".encode())

    def assert_serves(self):
        self.assertEqual(self.server.get("src/a.c").source(1), "int count;")


def with_event(clients, event, seconds=0.0):
    """Those of the clients that have the event, as soon as one has."""
    poller = select.poll()
    for client in clients:
        poller.register(client, event)
    ready = dict(poller.poll(seconds * 1000))
    return [client for client in clients if client.fileno() in ready]


def ended(clients, seconds=0.0):
    return with_event(clients, select.POLLRDHUP, seconds)


def read_all(client):
    with client.makefile("rb") as stream:
        return stream.read()


class SlowClients(LimitTest):
    def test_a_request_that_trickles_in_is_cut_off(self):
        self.serve(seconds=1)
        client = self.connect(b"GET / HTTP/1.1\r\nHost: localhost\r\nSlow: ")
        with contextlib.suppress(ConnectionError):
            for _ in range(HANG_SECONDS):
                if ended([client], 0.1):
                    break
                client.sendall(b"x")
        self.assertTrue(ended([client]))

    def test_a_connection_that_is_in_use_outlasts_the_time_for_one_request(self):
        self.serve(seconds=2)
        busy, idle = self.connect(), self.connect()
        for _ in range(2):
            while not ended([idle], 0.1):
                busy.sendall(b"HEAD / HTTP/1.1\r\nHost: localhost\r\n\r\n")
                self.assertIn(b" 200 ", busy.recv(1 << 16))
            idle = self.connect()

    def test_a_response_that_is_not_read_is_dropped(self):
        self.serve(seconds=2)
        client = self.ask(f"{LONG_ANSWER}2500")
        self.assertTrue(with_event([client], select.POLLIN, HANG_SECONDS))
        self.assert_serves()
        self.assertTrue(ended([client], HANG_SECONDS / 10))

    def test_idle_connections_make_way_oldest_first(self):
        self.serve()
        crowd = [self.connect(b"GET /sr"[: n % 2 * 7]) for n in range(CONNECTION_LIMIT + 50)]
        self.assert_serves()
        gone = ended(crowd)
        self.assertGreaterEqual(len(gone), 50)
        self.assertEqual(gone, crowd[: len(gone)])
        self.assertLess(len(gone), 60)

    def test_unread_responses_hold_only_so_much_memory(self):
        self.serve()
        crowd = []
        for _ in range(3):
            crowd.append(self.ask(f"{LONG_ANSWER}25000"))
            self.assertTrue(with_event(crowd[-1:], select.POLLIN, HANG_SECONDS))
        self.assertEqual(ended(crowd, HANG_SECONDS / 10), crowd[:1])
        self.assertTrue(read_all(crowd[-1]).endswith(b'"truncated":true,"elsewhere":0}\n'))

    def test_a_body_is_refused_unread(self):
        self.serve()
        client = self.connect(
            b"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999999999\r\n\r\n"
        )
        self.assertRegex(read_all(client), b"^HTTP/1.1 405 ")


class CostlyRequests(LimitTest):
    def test_slow_searches_wait_for_each_other_and_pages_do_not(self):
        self.serve(seconds=9)
        searches = [self.ask(SLOW_SEARCH) for _ in range(12)]
        for _ in range(5):
            self.assert_serves()
        self.assertLess(len(with_event(searches, select.POLLIN)), 4)

        replies = [read_all(search).partition(b"\r\n\r\n") for search in searches]
        self.assertEqual({head.split()[1] for head, _, _ in replies}, {b"200", b"503"})
        for head, _, body in replies:
            if b" 503 " in head:
                self.assertIn(b"Retry-After: ", head)
                self.assertIn("Try again", json.loads(body)["error"])
            else:
                self.assertTrue(json.loads(body)["cut_short"])

    def test_work_is_stopped_when_its_time_is_up(self):
        self.serve(seconds=1)
        reply = self.server.get(SLOW_SEARCH)
        self.assertEqual((reply.status, reply.headers["Retry-After"]), (503, None))
        self.assertIn("time", json.loads(reply.body)["error"])
        self.assert_serves()

    def test_an_answer_that_had_to_start_again_is_whole(self):
        self.serve()
        with ThreadPoolExecutor(8) as clients:
            bodies = {it.body for it in clients.map(self.server.get, [f"{LONG_ANSWER}4000"] * 8)}
        self.assertEqual(
            list(map(json.loads, bodies)), [self.tree.ask("refs", "used", "--limit", "4000")]
        )

    def test_too_long_an_answer_is_refused_and_never_cut(self):
        self.serve()
        reply = self.server.get(f"{LONG_ANSWER}0")
        self.assertEqual(reply.status, 400)
        self.assertIn("limit and offset", json.loads(reply.body)["error"])


class Threads(LimitTest):
    """Under ThreadSanitizer, a race makes the server exit with an error."""

    def test_every_answer_is_of_one_index_while_indexes_are_swapped(self):
        live = self.tree.root / ".refscope" / "index.db"
        versions = [shutil.copy(live, self.tree.outside / "first")]
        self.tree.write({"a.c": "// changed\n" + FILES["a.c"]})
        self.tree.index()
        versions.append(shutil.copy(live, self.tree.outside / "second"))

        def land(version):
            os.replace(shutil.copy(version, self.tree.outside / "next"), live)

        self.server = Server(self.tree, "--access-log", str(self.tree.outside / "log"))
        self.addCleanup(self.server.stop)
        table = self.tree.ask("def", "table")["symbols"][0]["id"]
        urls = ["", "src/a.c", "unused/", "health", "card/a.c?line=2&column=5", "includes/a.c"]
        urls += [f"{route}/{table}" for route in ("symbol", "table", "csv", "graph")]
        urls += ["search?q=coun", "search?q=/c.unt/", "suggest?q=ma", "api/v1/refs?target=count"]

        def fetch(url):
            return url, self.server.get(url).body

        expected = set()
        for version in versions:
            land(version)
            expected.update(map(fetch, urls))
        with ThreadPoolExecutor(16) as clients:
            replies = [clients.submit(fetch, url) for url in urls * 30]
            for number, reply in enumerate(replies):
                if number % 20 == 0:
                    land(versions[number // 20 % 2])
                self.assertIn(reply.result(), expected)

        land(versions[0])
        self.assert_serves()
        files = Path(f"/proc/{self.server.process.pid}/fd").iterdir()
        held = [os.path.realpath(file) for file in files]
        self.assertEqual([path for path in held if "index.db" in path], [str(live)])
