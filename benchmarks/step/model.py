"""A model that answers at once, in a process of its own. Both sides ask it."""

import json
import multiprocessing
import re
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.model import call, say

CALLS = 8


def start():
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
    multiprocessing.get_context("fork").Process(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/v1"


def _answer(last):
    """By the last result, since our loop does not send the older ones whole."""
    made = int(re.search(r"ORD(\d+)", last["content"])[1]) + 1 if last["role"] == "tool" else 0
    return call("tool_0", order=f"ORD{made}") if made < CALLS else say("Thank you for waiting.")


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        message = _answer(request["messages"][-1])
        ending = "tool_calls" if "tool_calls" in message else "stop"
        completion = {
            "id": uuid.uuid4().hex,
            "choices": [{"index": 0, "message": message, "finish_reason": ending}],
            "usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110},
        }
        body = json.dumps(completion).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass
