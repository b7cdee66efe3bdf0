#!/usr/bin/env python3
"""Kills `refscope index` at random moments, and sees that the index is always the old or the new.

It fails at the first index that is neither, or that `refscope check` does not pass.
"""

from __future__ import annotations

import argparse
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter

import generate
import slices
from refscope import Index

UNITS = 4
VERSIONS = 3
COLD_SHARE = 0.1  # of the runs, which start without a cache
FINISHED_SHARE = 0.3  # of the killed runs, after which one is let to finish


class Trial:
    """A generated project that changes between a few versions, with the dump of each."""

    def __init__(self, options: argparse.Namespace) -> None:
        folder = options.work / "kills"
        shutil.rmtree(folder, ignore_errors=True)
        code = generate.project(folder / "tree", UNITS, options.seed)
        self.index = Index(options.refscope, code, folder / "index")
        self.command = self.index.command("index", str(code.database), "--root", str(code.root))
        self.command += ["--share", "always", "-j", str(options.jobs)]
        self.text = code.small_source.read_text()
        self.dumps = []
        for version in range(VERSIONS):
            shutil.rmtree(self.index.folder, ignore_errors=True)
            self.write(version)
            self.cold_seconds = self.finish()
            self.dumps.append(self.dump())
        self.write(0)
        self.warm_seconds = self.finish()

    def write(self, version: int) -> None:
        added = "".join(f"int added{version}_{n}() {{ return {n}; }}\n" for n in range(300))
        self.index.code.small_source.write_text(self.text + added)

    def finish(self) -> float:
        start = time.monotonic()
        subprocess.run(self.command, check=True, stderr=subprocess.DEVNULL)
        return time.monotonic() - start

    def dump(self) -> bytes:
        return subprocess.run(self.index.command("dump"), check=True, capture_output=True).stdout

    def version(self) -> int:
        """Of the index, which must be sound."""
        if self.index.ask("check")["cache"] == "damaged":
            sys.exit(f"the cache in {self.index.folder} is damaged")
        if (dump := self.dump()) not in self.dumps:
            sys.exit(f"the index in {self.index.folder} is of no version of the tree")
        return self.dumps.index(dump)

    def kill_after(self, seconds: float, how: signal.Signals, takes_all: bool) -> bool:
        """False if the run had ended by then."""
        with subprocess.Popen(
            self.command, stderr=subprocess.DEVNULL, start_new_session=True
        ) as run:
            try:
                status = run.wait(seconds)
            except subprocess.TimeoutExpired:
                (os.killpg if takes_all else os.kill)(run.pid, how)
                status = run.wait()
        if status not in (0, -how):
            sys.exit(f"a run ended with status {status}")
        return status != 0


def main() -> None:
    parser = slices.option_parser(__doc__, None)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    chance = random.Random(options.seed)
    trial = Trial(options)
    moments: Counter[str] = Counter()
    old = 0
    while sum(moments.values()) < options.kills:
        new = chance.choice([version for version in range(VERSIONS) if version != old])
        trial.write(new)
        seconds = trial.warm_seconds
        if chance.random() < COLD_SHARE:
            shutil.rmtree(trial.index.folder / "cache")
            seconds = trial.cold_seconds
        drafts = set(trial.index.folder.glob("*draft*"))
        how = chance.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGINT, signal.SIGTERM])
        was_killed = trial.kill_after(chance.uniform(0, seconds), how, chance.random() < 0.5)
        now = trial.version()
        if now != new and not (was_killed and now == old):
            sys.exit(f"the index went from version {old} to {now}, not to {new}")
        if was_killed:
            was_writing = set(trial.index.folder.glob("*draft*")) - drafts
            early = "while the draft was being written" if was_writing else "before the draft"
            moments["after the rename" if now == new else early] += 1
        if seconds == trial.cold_seconds or chance.random() < FINISHED_SHARE:
            trial.finish()
            if (now := trial.version()) != new:
                sys.exit("the run after a kill did not bring the index up to date")
        old = now
    print(f"{options.kills} kills, and no index was lost")
    for moment, count in moments.most_common():
        print(f"{count:6} {moment}")


if __name__ == "__main__":
    main()
