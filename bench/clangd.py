"""Drives clangd 19 over the language server protocol."""

from __future__ import annotations

import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from measure import Cost, Meter
from shards import place_of
from source import Place, protocol_position

PROGRAM = "clangd-19"


class Server:
    """A clangd whose background index of `folder`/compile_commands.json is complete."""

    def __init__(self, folder: Path, jobs: int) -> None:
        command = [PROGRAM, f"--compile-commands-dir={folder}", f"-j={jobs}", "--log=error"]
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
            sys.exit(f"{PROGRAM} ended early")
        message = json.loads(self.output.read(length))
        if message.get("method") == "window/workDoneProgress/create":
            self.send(id=message["id"], result=None)
        return message

    def ask(self, method: str, parameters: Any) -> Any:
        self.send(id=method, method=method, params=parameters)
        while (message := self.receive()).get("id") != method:
            pass
        if "error" in message:
            sys.exit(f"{PROGRAM}: {method}: {message['error']['message']}")
        return message["result"]

    def await_index(self) -> None:
        while True:
            message = self.receive()
            if message.get("method") == "$/progress" and (
                message["params"]["value"]["kind"] == "end"
            ):
                return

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


def index(database: Path, folder: Path, jobs: int) -> Cost:
    """Builds the background index from cold, in a folder that is emptied first."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    shutil.copyfile(database, folder / "compile_commands.json")
    return Server(folder, jobs).stop()


def shards(folder: Path) -> list[Path]:
    return sorted((folder / ".cache/clangd/index").glob("*.idx"))
