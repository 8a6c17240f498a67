"""The example shop on loopback, with ways to make it misbehave."""

import socket
import threading
from contextlib import suppress
from urllib.parse import urlsplit

from examples import shop as example

SECRET = "the-shops-own-secret"


class Handler(example.Handler):
    def do_GET(self):  # noqa: N802
        self._serve(super().do_GET)

    def do_POST(self):  # noqa: N802
        self._serve(super().do_POST)

    def _serve(self, usual):
        name = f"{self.command} /{urlsplit(self.path).path.split('/')[1]}"
        self.server.requests.append(name)
        self._usual, fault = usual, self.server.faults.get(name)
        with suppress(ConnectionError):
            fault(self) if fault else usual()

    def act_in_silence(self):
        self.answer = lambda status, body: None
        self._usual()
        del self.answer

    def log_message(self, *arguments):
        pass


def drops(handler):
    handler.connection.shutdown(socket.SHUT_RDWR)


def answers(code, **body):
    def fault(handler):
        handler.rfile.read(int(handler.headers.get("Content-Length", 0)))
        handler.answer(code, body)

    return fault


def acts_and(then):
    def fault(handler):
        handler.act_in_silence()
        then(handler)

    return fault


def says(code, **body):
    return lambda handler: handler.answer(code, body)


class Shop(example.Shop):
    def __init__(self, orders):
        super().__init__(orders)
        self.made = []

    def carry_out(self, action):
        self.made.append(action)
        super().carry_out(action)


class BackEnd(example.Server):
    def __init__(self):
        super().__init__(0, SECRET, Shop([example.SAMPLE]))
        self.RequestHandlerClass = Handler
        self.requests, self.faults = [], {}
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.order, self.made = self.shop.orders["#1001"], self.shop.made
        self.form = {"name": "Kettles", "url": self.url, "secret": SECRET}
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()
