#!/usr/bin/env python3
"""Damages copies of an index, a shard and a cache at random, and runs refscope on each.

Give it a build with sanitizers. It fails on a crash, a hang, or a wrong answer. Forged copies have
their seals made to fit, so for them any answer is right that comes without a crash.
"""

from __future__ import annotations

import argparse
import gzip
import html
import json
import os
import random
import re
import shutil
import sqlite3
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from urllib.parse import urldefrag, urljoin, urlsplit

import pages
import slices

FROZEN = max((slices.BENCH.parent / "tests/frozen").glob("format-*"))
HANG_SECONDS = 60
MOST_ROUTES = 300
SANITIZERS = {"ASAN_OPTIONS": "exitcode=99", "UBSAN_OPTIONS": "exitcode=99:print_stacktrace=1"}
FORGED_TABLES = [
    *("file", "symbol", "fact_chunk", "attachment") * 4,
    *("meta", "unit", "text_chunk", "search_keys", "stray"),
]
HEADER = "#pragma once\n#define ONE 1\nstruct s { int f; };\nint g(struct s *);\n"


def spoil(content: bytes, chance: random.Random) -> bytes:
    """Cuts it short, overwrites a stretch, or changes a few of the bytes that are in use."""
    spoiled = bytearray(content)
    used = [at for at, byte in enumerate(content) if byte] or [0]
    at = chance.choice(used)
    way = chance.randrange(8)
    if way == 0 or not content:
        return content[:at] if content else b"\1"
    if way == 1:
        length = min(chance.choice([8, 512, 4096]), len(content) - at)
        spoiled[at : at + length] = chance.choice([bytes(length), chance.randbytes(length)])
    else:
        for at in chance.sample(used, min(chance.randint(1, 3), len(used))):
            spoiled[at] ^= chance.choice([1, 1 << chance.randrange(8), chance.randint(1, 255)])
    return bytes(spoiled) if spoiled != content else content[:at]


def forge(value: object, chance: random.Random) -> object:
    if isinstance(value, bytes):
        inner = pages.unpack(value)
        return pages.pack(spoil(inner, chance)) if inner else spoil(value, chance)
    if isinstance(value, int):
        return chance.choice([0, -1, value ^ 1, value >> 1, 1 << 31, chance.randrange(300), None])
    return chance.choice([None, "", "/", "../..", f"{value}/", "a.c", b"\xff\0", 7])


def fetch(address: str, route: str) -> str:
    with closing(HTTPConnection(address, timeout=HANG_SECONDS)) as connection:
        connection.request("GET", route)
        return connection.getresponse().read().decode(errors="replace")


def crawl(address: str) -> list[str]:
    routes = ["/", "/search?q=area"]
    for route in routes:
        for link in re.findall(r'href="([^"]*)"', fetch(address, route)):
            found = urldefrag(urljoin(route, html.unescape(link))).url
            if found.startswith("/") and found not in routes and len(routes) < MOST_ROUTES:
                routes.append(found)
    return routes


def judge(what: str, status: int, errors: bytes) -> None:
    said = errors.decode(errors="replace")
    if status not in (0, 1, 2) or "out of memory" in said or "Sanitizer" in said:
        raise RuntimeError(f"`{what}` ended with status {status}:\n{said[:3000]}")


class Trial:
    def __init__(self, options: argparse.Namespace) -> None:
        self.program = options.refscope
        self.chance = random.Random()
        self.folder: Path = options.work / "damage"
        shutil.rmtree(self.folder, ignore_errors=True)
        self.copy = self.folder / "copy"
        self.copy.mkdir(parents=True)
        self.sound = gzip.decompress((FROZEN / "index.db.gz").read_bytes())
        (self.copy / "index.db").write_bytes(self.sound)
        lines = (FROZEN / "answers.jsonl").read_text().splitlines()
        questions = [f"{json.loads(line)[0]} --json" for line in lines]
        self.answers = {question: self.run(question).stdout for question in [*questions, "dump"]}
        with self.serving() as address:
            self.routes = crawl(address)

        (self.folder / "tree").mkdir()
        (self.folder / "tree/h.h").write_text(HEADER)
        for name in "abc":
            self.write_unit(name, 0)
        self.update = f"index {self.folder}/tree --share always -j1"
        self.run(f"{self.update} --shard 0/1 --output sound.shard")
        self.run(self.update, "built")
        self.dump = self.run("dump", "built").stdout

    def write_unit(self, name: str, edit: int) -> None:
        text = f'#include "h.h"\nint {name}(struct s *p) {{ return g(p) + p->f + ONE; }}\n'
        (self.folder / f"tree/{name}.c").write_text(text + f"// {edit:06}\n")

    def run(self, words: str, index: str = "copy") -> subprocess.CompletedProcess[bytes]:
        done = subprocess.run(
            [self.program, *words.split(), "--index", index],
            cwd=self.folder,
            env=os.environ | SANITIZERS,
            capture_output=True,
            timeout=HANG_SECONDS,
            check=False,
        )
        judge(words, done.returncode, done.stderr)
        return done

    @contextmanager
    def serving(self) -> Iterator[str]:
        """Gives the server's address, or "" if it refuses the index."""
        command = [self.program, "serve", "--listen", "127.0.0.1:0", "--index", self.copy]
        server = subprocess.Popen(
            command, env=os.environ | SANITIZERS, stdout=subprocess.PIPE, stderr=subprocess.PIPE
        )
        assert server.stdout
        address = urlsplit(server.stdout.readline().decode().strip()).netloc
        try:
            yield address
        finally:
            if address:
                server.terminate()
            try:
                errors = server.communicate(timeout=HANG_SECONDS)[1]
            finally:
                server.kill()
            judge("serve", server.returncode, errors)

    def ask_some(self) -> dict[str, subprocess.CompletedProcess[bytes]]:
        export = self.chance.choice(["html", "html", "scip", "ctags"])
        shutil.rmtree(self.folder / "out.html", ignore_errors=True)
        self.run(f"export {export} out.{export}")
        with self.serving() as address:
            for route in self.chance.sample(self.routes, 25) if address else []:
                fetch(address, route)
        questions = ["dump", *self.chance.sample(sorted(self.answers), 4)]
        return {question: self.run(question) for question in questions}

    def damaged_index(self) -> str:
        (self.copy / "index.db").write_bytes(spoil(self.sound, self.chance))
        if self.run("check").returncode != 2:
            raise RuntimeError("check passed")
        for question, done in self.ask_some().items():
            if done.returncode != 2 and done.stdout != self.answers[question]:
                raise RuntimeError(f"`{question}` gave another answer")
        return "check failed; each answer was right, or an error"

    def forged_pages(self) -> str:
        spoiled = spoil(self.sound, self.chance)
        (self.copy / "index.db").write_bytes(spoiled + self.sound[len(spoiled) :])
        return self.seal_and_ask()

    def forged_rows(self) -> str:
        (self.copy / "index.db").write_bytes(self.sound)
        with closing(sqlite3.connect(self.copy / "index.db", isolation_level=None)) as database:
            for table in self.chance.choices(FORGED_TABLES, k=self.chance.randint(1, 3)):
                rows = database.execute(f"SELECT rowid, * FROM {table}")
                row = self.chance.choice(rows.fetchall())
                last = len(row) - 1
                column = self.chance.choice([last, self.chance.randint(min(2, last), last)])
                change = f"UPDATE OR IGNORE {table} SET {rows.description[column][0]} = ?"
                database.execute(
                    f"{change} WHERE rowid = ?", (forge(row[column], self.chance), row[0])
                )
        return self.seal_and_ask()

    def seal_and_ask(self) -> str:
        pages.seal(self.copy / "index.db")
        self.ask_some()
        return "check failed" if self.run("check").returncode else "check passed"

    def damaged_shard(self) -> str:
        shard = self.folder / "damaged.shard"
        shard.write_bytes(spoil((self.folder / "sound.shard").read_bytes(), self.chance))
        for command in ("check", "link"):
            done = self.run(f"{command} {shard.name}", "built")
            if done.returncode != 2 or shard.name.encode() not in done.stderr:
                raise RuntimeError(f"{command} did not refuse it by name")
        return "refused by name"

    def damaged_cache(self) -> str:
        """An edit makes the run load the preludes, and a lost index makes it read all facts."""
        cache = self.folder / "built/cache"
        if not (cache / "facts.db").exists():  # A run that meets damage late drops the cache.
            (self.folder / "built/index.db").unlink()
            self.run(self.update, "built")
        preludes = sorted(cache.glob("preludes/*.[pr]*"))
        path = self.chance.choice([cache / "facts.db"] * max(len(preludes), 1) + preludes)
        path.write_bytes(spoil(path.read_bytes(), self.chance))
        verdict = json.loads(self.run("check --json", "built").stdout)["cache"]
        (self.folder / "built/index.db").unlink()
        for name in "ab":
            self.write_unit(name, self.chance.randrange(10**6))
        done = self.run(self.update, "built")
        if done.returncode or self.run("dump", "built").stdout != self.dump:
            raise RuntimeError(f"the next run went wrong:\n{done.stderr.decode()}")
        return f"check called it {verdict}; the next run was right"


def main() -> None:
    parser = slices.option_parser(__doc__, None)
    parser.add_argument("--copies", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0, help="of the first copy")
    options = parser.parse_args()
    trial = Trial(options)
    kinds: list[Callable[[], str]] = [
        *[trial.damaged_index] * 4,
        *[trial.forged_rows] * 3,
        *(trial.forged_pages, trial.damaged_shard, trial.damaged_cache),
    ]
    outcomes: Counter[tuple[str, str]] = Counter()
    for seed in range(options.seed, options.seed + options.copies):
        trial.chance.seed(seed)
        kind = kinds[seed % len(kinds)]
        try:
            outcome = kind()
        except (RuntimeError, OSError, HTTPException, subprocess.TimeoutExpired) as fault:
            print(f"--seed {seed} --copies 1: {kind.__name__}: {fault}", flush=True)
            outcome = "FAULT"
        outcomes[kind.__name__.replace("_", " "), outcome] += 1
    for (name, outcome), count in sorted(outcomes.items()):
        print(f"{count:6} {name}: {outcome}")
    sys.exit(any(outcome == "FAULT" for _, outcome in outcomes))


if __name__ == "__main__":
    main()
