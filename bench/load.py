#!/usr/bin/env python3
"""Loads `refscope serve` on loopback with wrk: first while indexes land, then beside slow clients
and slow requests."""

from __future__ import annotations

import argparse
import itertools
import json
import random
import shutil
import socket
import sys
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from statistics import median
from urllib.parse import quote

import measure
import slices
import trials
from refscope import Index

SAMPLES = 200
CONNECTIONS = 64
ORDINARY_CONNECTIONS = 4
TRICKLERS, NON_READERS, SLOW_ASKERS = 600, 16, 16
PATIENCE_SECONDS = 60
PARTS = 10  # of the run, for each of which the memory is reported
SLOW_REGEX = quote(r"/(?:\w|\w\w|\W){1,60}[\x01\x02]/")


@dataclass(frozen=True)
class Server:
    process: int
    port: int
    paths: Path  # a file of the ordinary requests

    def resident_megabytes(self) -> float:
        status = Path(f"/proc/{self.process}/status").read_text()
        return int(status.partition("VmRSS:")[2].split()[0]) * 1024 / 1e6

    def get(self, path: str) -> tuple[int, bytes]:
        with closing(HTTPConnection("127.0.0.1", self.port, PATIENCE_SECONDS)) as connection:
            connection.request("GET", path)
            response = connection.getresponse()
            return response.status, response.read()

    def load(self, label: str, connections: int, seconds: int) -> int:
        """Prints a row of figures, and returns the number of errors."""
        options = [f"-c{connections}", f"-d{seconds}s", f"--timeout={PATIENCE_SECONDS}s"]
        script = ["-s", str(slices.BENCH / "load.lua"), f"http://127.0.0.1:{self.port}"]
        _, printed = measure.run(["wrk", "-t1", *options, *script, "--", self.paths])
        got = json.loads(printed.splitlines()[-1])
        print(
            f"{label:52} {got['requests']:8} {got['errors']:6} "
            f"{got['requests'] / got['seconds']:8.0f} "
            f"{got['median']:9.1f} {got['slow']:9.1f} {got['slowest']:9.1f}",
            flush=True,
        )
        return int(got["errors"]) + (not got["requests"])


def ordinary_paths(index: Index) -> list[str]:
    """A seeded mix, as people who read code would ask for."""
    chance = random.Random(1)
    files = index.select("SELECT path, lines FROM files WHERE path NOT LIKE '/%' ORDER BY path")
    symbols = index.select(
        "SELECT id, name FROM symbols WHERE NOT local AND definitions AND uses"
        " AND name GLOB '[A-Za-z]???*' AND name NOT GLOB '*[^A-Za-z0-9_]*' ORDER BY id"
    )
    paths = ["/", "/health", "/unused/", "/static/style.css", "/api/v1/status"]
    for number in range(SAMPLES):
        (file, lines), (symbol, name) = chance.choice(files), chance.choice(symbols)
        paths += [f"/src/{quote(file)}?line={chance.randint(0, lines)}", f"/symbol/{symbol}"]
        paths += [f"/search?q={name}", f"/suggest?q={name[:4]}"]
        rarer = [
            f"/src/{quote(file[: file.rfind('/') + 1])}",
            f"/graph/{symbol}",
            f"/includes/{quote(file)}",
            f"/api/v1/refs?target=id:{symbol}&limit=100",
            "/search?q=" + quote(rf"/{name}\w*\(/"),
        ]
        paths.append(rarer[number % len(rarer)])
    chance.shuffle(paths)
    return paths


@contextmanager
def serving(index: Index, paths: Path) -> Iterator[Server]:
    with index.serving() as api:
        yield Server(api.process, api.port, paths)


@contextmanager
def repeating(step: Callable[[], object], pause: float, threads: int = 1) -> Iterator[None]:
    ended = threading.Event()

    def repeat() -> None:
        while not ended.wait(pause):
            step()

    workers = [threading.Thread(target=repeat, daemon=True) for _ in range(threads)]
    for worker in workers:
        worker.start()
    try:
        yield
    finally:
        ended.set()
        for worker in workers:
            worker.join()


def while_indexes_land(server: Server, live: Index, options: argparse.Namespace) -> int:
    """A source is edited and restored in turn, and the server must show each re-index at once."""
    landings: list[bool] = []
    memory: list[float] = []
    edit = ExitStack()

    def land() -> None:
        is_added = len(landings) % 2 == 0
        if is_added:
            edit.enter_context(trials.edited(live.code.small_source))
        else:
            edit.close()
        landings.append(False)
        live.update(1)
        _, body = server.get(f"/api/v1/def?target={trials.ADDED}")
        landings[-1] = bool(json.loads(body)["results"]) == is_added

    def weigh() -> None:
        memory.append(server.resident_megabytes())

    with edit, repeating(land, options.seconds / (options.landings + 1)), repeating(weigh, 0.1):
        errors = server.load(f"{CONNECTIONS} connections", CONNECTIONS, options.seconds)
    parts = [
        memory[len(memory) * n // PARTS : len(memory) * (n + 1) // PARTS] for n in range(PARTS)
    ]
    print(f"  {sum(landings)} of {len(landings)} re-indexes landed. Resident MB in each tenth:")
    print("  median ", *(f"{median(part):4.0f}" for part in parts if part))
    print("  highest", *(f"{max(part):4.0f}" for part in parts if part))
    return errors + landings.count(False) + (not landings)


def beside_slow_clients(server: Server, long_answer: str, seconds: int) -> int:
    with ExitStack() as stack:

        def connect(text: str) -> socket.socket:
            client = stack.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            client.sendall(text.encode())
            return client

        tricklers = [connect("GET / HTTP/1.1\r\nSlow: ") for _ in range(TRICKLERS)]
        for _ in range(NON_READERS):
            connect(f"GET {long_answer} HTTP/1.0\r\n\r\n")

        def trickle() -> None:
            for client in tricklers:
                with suppress(OSError):
                    client.send(b"x")

        with repeating(trickle, 1):
            label = f"  beside {TRICKLERS} that trickle and {NON_READERS} that never read"
            errors = server.load(label, ORDINARY_CONNECTIONS, seconds)
    return errors


def beside_slow_requests(server: Server, what: str, paths: list[str], seconds: int) -> int:
    upcoming = itertools.cycle(paths)
    outcomes: list[str] = []

    def ask() -> None:
        try:
            outcomes.append(str(server.get(next(upcoming))[0]))
        except (OSError, HTTPException):
            outcomes.append("no answer")

    with repeating(ask, 0, SLOW_ASKERS):
        label = f"  beside {SLOW_ASKERS} that ask for {what}"
        errors = server.load(label, ORDINARY_CONNECTIONS, seconds)
    counts = sorted(Counter(outcomes).items())
    print("    those got:", ", ".join(f"{outcome} {count} times" for outcome, count in counts))
    return errors + sum(count for outcome, count in counts if outcome not in ("200", "503"))


def trial(live: Index, options: argparse.Namespace) -> int:
    paths = options.work / "load-paths"
    paths.write_text("".join(f"{path}\n" for path in ordinary_paths(live)))
    [(most_used,)] = live.select("SELECT id FROM symbols ORDER BY uses DESC, id LIMIT 1")
    uses = f"/api/v1/refs?target=id:{most_used}&limit="
    lists = [f"{uses}0", "/api/v1/unused", "/api/v1/unused?only-generated"]
    print(f"{live.code.name:52} requests errors a second median ms    99% ms   most ms")
    with serving(live, paths) as server:
        errors = while_indexes_land(server, live, options)
        if seconds := options.beside_seconds:
            errors += server.load(
                f"{ORDINARY_CONNECTIONS} connections", ORDINARY_CONNECTIONS, seconds
            )
            errors += beside_slow_clients(server, f"{uses}20000", seconds)
            errors += beside_slow_requests(
                server, "slow searches", [f"/search?q={SLOW_REGEX}"], seconds
            )
            errors += beside_slow_requests(server, "the longest lists", lists, seconds)
    return errors


def main() -> None:
    parser = slices.option_parser(__doc__, ["bpf"])
    add = parser.add_argument
    add("--seconds", type=int, default=300, help="of the load while indexes land")
    add("--landings", type=int, default=9, help="the most re-indexes meanwhile")
    add("--beside-seconds", type=int, default=20, help="of each later trial; 0 for none")
    options = parser.parse_args()
    if not shutil.which("wrk"):
        sys.exit("wrk is missing; run scripts/set-up bench")
    errors = 0
    for name in options.slices:
        code = slices.lay_out(name, options.corpora)
        live = Index(options.refscope, code, options.work / f"{name}-load")
        measure.note(f"{name}: indexing")
        live.update(options.jobs)
        errors += trial(live, options)
    sys.exit(f"{errors} errors" if errors else 0)


if __name__ == "__main__":
    main()
