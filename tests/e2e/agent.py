"""Asks `refscope mcp` one thing, as a coding agent would."""

import json
import subprocess

from support import HANG_SECONDS, REFSCOPE, environment


def ask_mcp(folder, method, *options, **params):
    """The result of one request to a server that runs in `folder`."""
    done = subprocess.run(
        [REFSCOPE, "mcp", *options],
        input=json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}),
        cwd=folder,
        env=environment(),
        capture_output=True,
        text=True,
        timeout=HANG_SECONDS,
        check=True,
    )
    return json.loads(done.stdout)["result"]


def call_tool(folder, name, *options, **arguments):
    """The text of a tool's reply, after "error: " if it failed."""
    result = ask_mcp(folder, "tools/call", *options, name=name, arguments=arguments)
    return "error: " * result["isError"] + result["content"][0]["text"]
