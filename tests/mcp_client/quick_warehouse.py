"""A program: warehouse.py on stdio without the SDK, which takes a second to import.

For tests of what becomes of a command's process. It speaks no more of MCP than they need.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

FOLDER = Path(sys.argv[1])


def note(file, entry):
    with (FOLDER / file).open("a") as log:
        log.write(json.dumps(entry) + "\n")


def call_tool():
    note("calls", {"variables": [*os.environ]})
    match (FOLDER / "mood").read_text():
        case "die":
            os._exit(3)
        case "freeze":
            time.sleep(60)
    return {"content": [{"type": "text", "text": f"Hello {os.environ['TOKEN']}"}]}


def answer(method):
    match method:
        case "initialize":
            about = {"serverInfo": {"name": "Warehouse", "version": "1"}}
            return {"result": {"protocolVersion": "2025-11-25", "capabilities": {}, **about}}
        case "tools/list":
            return {"result": {"tools": json.loads((FOLDER / "tools.json").read_text())}}
        case "tools/call":
            return {"result": call_tool()}
    return {"error": {"code": -32601, "message": "No such method"}}


helper = subprocess.Popen(["/bin/sleep", "60"], stdin=subprocess.DEVNULL, stdout=sys.stderr)
note("processes", os.getpid())
note("processes", helper.pid)
for asked in map(json.loads, sys.stdin):
    if "id" in asked:
        print(
            json.dumps({"jsonrpc": "2.0", "id": asked["id"], **answer(asked["method"])}), flush=True
        )
