"""Stand-ins on loopback: an SMTP server that wants a sign-in, and a provider's API."""

import json
from base64 import b64decode
from collections import deque
from contextlib import contextmanager
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.support.processes import free_port

PASSWORD, TOKEN = "app password", "fresh-token"


@contextmanager
def serving_smtp(handler):
    """Yields the port. A handler that can `authenticate` takes sign-ins, and without TLS."""
    server = Controller(
        handler,
        "127.0.0.1",
        free_port(),
        server_hostname="localhost",
        authenticator=getattr(handler, "authenticate", None),
        auth_require_tls=not hasattr(handler, "authenticate"),
    )
    server.start()
    try:
        yield server.port
    finally:
        server.stop()


class Smtp:
    def __init__(self):
        self.letters, self.envelopes, self.signed_in = [], [], []
        self.refuses, self.hangs_up_at_recipient = {}, False

    def authenticate(self, server, session, envelope, mechanism, given):
        return self._admit(given.login.decode(), given.password.decode() == PASSWORD)

    async def auth_XOAUTH2(self, server, arguments):  # noqa: N802 - aiosmtpd's names.
        user, bearer, *_ends = b64decode(arguments[1]).decode().split("\1")
        if bearer != f"auth=Bearer {TOKEN}":
            await server.challenge_auth('{"status": "401"}')
        return self._admit(user.removeprefix("user="), bearer == f"auth=Bearer {TOKEN}")

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if self.hangs_up_at_recipient:
            server.transport.close()
        if address in self.refuses:
            return self.refuses[address]
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        self.letters.append(message_from_bytes(envelope.content, policy=policy.default))
        self.envelopes.append(envelope)
        return "250 OK"

    def _admit(self, user, is_right):
        self.signed_in += [user] * is_right
        return AuthResult(success=is_right, handled=False)


class Api(BaseHTTPRequestHandler):
    """Gives each of its server's `answers` in turn. None hangs up."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.posts.append((self.headers, body))
        if answer := self.server.answers.popleft():
            content = json.dumps(answer[1]).encode()
            self.send_response(answer[0])
            self.send_header("Content-Length", len(content))
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *arguments):
        pass

    @staticmethod
    def equip(server):
        server.posts, server.answers = [], deque()


def text_of(letter, kind="plain"):
    return letter.get_body([kind]).get_content().replace("\r\n", "\n")
