"""Drives clangd over the language server protocol."""

from __future__ import annotations

import json
import random
import re
import shutil
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from measure import Cost, Meter, cpu_so_far
from shards import place_of
from source import Place, protocol_position

SEED = 1


class Server:
    """A clangd whose background index of `folder`/compile_commands.json is complete."""

    def __init__(self, program: str, folder: Path, jobs: int) -> None:
        self.program = program
        self.progress: dict[int, float] = {}  # its processor seconds, by the units still to do
        command = [program, f"--compile-commands-dir={folder}", f"-j={jobs}", "--log=error"]
        command += ["--background-index", "--background-index-priority=normal"]
        command += ["--limit-references=0", "--enable-config=false", "--clang-tidy=false"]
        self.meter = Meter()
        process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self.meter.watch(process)
        assert process.stdin and process.stdout
        self.input, self.output = process.stdin, process.stdout
        capabilities = {"window": {"workDoneProgress": True}}
        self.ask("initialize", {"rootUri": folder.as_uri(), "capabilities": capabilities})
        self.send(method="initialized", params={})
        # clangd reads the database only once a file is open.
        self.open(folder / "empty.cpp", "")
        self.await_index()

    def send(self, **message: Any) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.input.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.input.flush()

    def receive(self) -> Any:
        length = 0
        while header := self.output.readline().strip():
            if header.lower().startswith(b"content-length"):
                length = int(header.split(b":")[1])
        if not length:
            sys.exit(f"{self.program} ended early")
        message = json.loads(self.output.read(length))
        if message.get("method") == "window/workDoneProgress/create":
            self.send(id=message["id"], result=None)
        return message

    def ask(self, method: str, parameters: Any) -> Any:
        self.send(id=method, method=method, params=parameters)
        while (message := self.receive()).get("id") != method:
            pass
        if "error" in message:
            sys.exit(f"{self.program}: {method}: {message['error']['message']}")
        return message["result"]

    def await_index(self) -> None:
        while True:
            message = self.receive()
            if message.get("method") != "$/progress":
                continue
            report = message["params"]["value"]
            if report["kind"] == "end":
                return
            if count := re.fullmatch(r"(\d+)/(\d+)", report.get("message", "")):
                left = int(count[2]) - int(count[1])
                self.progress[left] = cpu_so_far(self.meter.process.pid)

    def open(self, path: Path, text: str) -> None:
        document = {"uri": path.as_uri(), "languageId": "cpp", "version": 1, "text": text}
        self.send(method="textDocument/didOpen", params={"textDocument": document})

    def references(self, place: Place) -> set[Place]:
        """The uses of what is named at a place in an open file."""
        question = {
            "textDocument": {"uri": Path(place.path).as_uri()},
            "position": protocol_position(place),
            "context": {"includeDeclaration": False},
        }
        found = self.ask("textDocument/references", question)
        starts = [(it["uri"], it["range"]["start"]) for it in found]
        return {place_of((uri, start["line"], start["character"])) for uri, start in starts}

    def stop(self) -> Cost:
        self.ask("shutdown", None)
        self.send(method="exit")
        self.input.close()
        self.output.read()
        return self.meter.finish()


def index(program: str, entries: list[Any], folder: Path, jobs: int) -> Server:
    """Builds the background index from cold, in a folder that is emptied first."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    (folder / "compile_commands.json").write_text(json.dumps(entries))
    return Server(program, folder, jobs)


def marginal_seconds(progress: dict[int, float], units: int, jobs: int) -> float:
    """What one more unit costs, by the later half of a run.

    clangd indexes a header only for the first unit that has it, so the early units cost more. It
    takes them in random order. The last few are left out, as fewer are then in progress.
    """
    later = [left for left in progress if jobs <= left <= units // 2]
    if len(later) < 2:
        sys.exit("clangd gave too few reports of progress to scale its time; sample more units")
    first, last = max(later), min(later)
    return (progress[last] - progress[first]) / (first - last)


def time_index(program: str, database: Path, folder: Path, jobs: int, share: float) -> Any:
    """Times a seeded share of the files. `whole_cpu_seconds` is what all of them would take."""
    entries = json.loads(database.read_bytes())
    files = sorted({Path(entry["directory"], entry["file"]) for entry in entries})
    sample = set(random.Random(SEED).sample(files, round(len(files) * share)))
    chosen = [entry for entry in entries if Path(entry["directory"], entry["file"]) in sample]
    server = index(program, chosen, folder, jobs)
    cost = server.stop()
    rest = len(files) - len(sample)
    marginal = marginal_seconds(server.progress, len(sample), jobs) if rest else 0
    return {
        **asdict(cost),
        "units": len(files),
        "timed_units": len(sample),
        "marginal_seconds": marginal,
        "whole_cpu_seconds": cost.cpu_seconds + rest * marginal,
        "progress": server.progress,
        "index_bytes": sum(shard.stat().st_size for shard in shards(folder)),
    }


def shards(folder: Path) -> list[Path]:
    return sorted((folder / ".cache/clangd/index").glob("*.idx"))
