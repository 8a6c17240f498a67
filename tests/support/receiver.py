"""A server on loopback that keeps what it is sent, and answers as it has been told to."""

import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from standardwebhooks.webhooks import Webhook


@dataclass
class Received:
    method: str
    path: str
    headers: dict
    body: bytes

    def verified(self, secret):
        return Webhook(secret).verify(self.body, self.headers)


def answer(status=200, body=b"", **headers):
    def respond(handler):
        handler.send_response(status)
        for name, value in {"content_length": len(body), **headers}.items():
            handler.send_header(name.replace("_", "-"), str(value))
        handler.end_headers()
        handler.wfile.write(body)

    return respond


class Handler(BaseHTTPRequestHandler):
    def respond(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        self.server.received.append(Received(self.command, self.path, headers, body))
        with suppress(ConnectionError):
            (self.server.answers.popleft() if self.server.answers else answer())(self)

    do_GET = do_POST = do_CONNECT = respond  # noqa: N815 - http.server's names.

    def log_message(self, *arguments):
        pass


class Receiver(ThreadingHTTPServer):
    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.received, self.answers, self.has_ended = [], deque(), threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def will(self, *answers):
        self.answers.extend(answers)

    def hang(self, handler):
        self.has_ended.wait()

    def __exit__(self, *error):
        self.has_ended.set()
        self.shutdown()
        self.server_close()


@pytest.fixture
def receiver():
    with Receiver() as server:
        yield server


@pytest.fixture
def other_receiver():
    with Receiver() as server:
        yield server
