"""A scripted model, served over HTTP as any OpenAI-compatible service would be."""

import json
import threading
from collections import deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import product

# They spell no word or number that a test may look for in a request.
_CALL_IDS = map("".join, product("jvy", repeat=12))


def say(text):
    return {"role": "assistant", "content": text}


def call(name, /, raw=None, **arguments):
    """`raw` sends the arguments as they are, for broken JSON."""
    function = {"name": name, "arguments": json.dumps(arguments) if raw is None else raw}
    tool_call = {"id": f"call_{next(_CALL_IDS)}", "type": "function", "function": function}
    return {"role": "assistant", "content": None, "tool_calls": [tool_call]}


def refund(order, amount):
    return call("refund_order", order_number=str(order), amount=amount, reason="Broken")


def together(*calls):
    return {**calls[0], "tool_calls": [each["tool_calls"][0] for each in calls]}


@dataclass
class Raw:
    """An answer that is not a well-formed completion."""

    body: str | dict
    status: int = 200
    headers: dict = field(default_factory=lambda: {"Retry-After-Ms": "1"})


class ScriptedModel:
    """Answers with each thing it `will` do in turn, then by `otherwise`.

    An answer is a message, a Raw, or a function from the request's body to one of those.
    """

    def __init__(self):
        self.requests = []
        self.envelopes = []
        """The path and headers of each request."""
        self.bodies, self.responses = [], []
        """The very bytes that came and went."""
        self.script = deque()
        self.otherwise = Raw({"error": {"message": "The script has run out."}}, status=400)
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def will(self, *answers):
        self.script.extend(answers)

    def results(self):
        """The tool results in the last request."""
        messages = self.requests[-1]["messages"]
        return [json.loads(message["content"]) for message in messages if message["role"] == "tool"]

    def was_sent(self, text):
        return text in json.dumps(self.requests, ensure_ascii=False)

    def stop(self):
        self._server.shutdown()
        self._server.server_close()

    def answer(self, request):
        self.requests.append(request)
        answer = self.script.popleft() if self.script else self.otherwise
        answer = answer(request) if callable(answer) else answer
        if isinstance(answer, Raw):
            return answer
        usage = {"prompt_tokens": 100, "completion_tokens": 10}
        return Raw({"choices": [{"message": answer, "finish_reason": "stop"}], "usage": usage})


class _Server(ThreadingHTTPServer):
    request_queue_size = 512

    def handle_error(self, request, client_address):
        """Tests kill the desk in mid-call on purpose."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        sent = self.rfile.read(int(self.headers["Content-Length"]))
        is_upload = self.headers.get_content_maintype() == "multipart"
        request = {"upload": sent.decode("latin-1")} if is_upload else json.loads(sent)
        self.server.model.envelopes.append((self.path, self.headers))
        answer = self.server.model.answer(request)
        body = (answer.body if isinstance(answer.body, str) else json.dumps(answer.body)).encode()
        self.server.model.bodies.append(sent)
        self.server.model.responses.append(body)
        self.send_response(answer.status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        for name, value in answer.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass
