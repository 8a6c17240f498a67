from collections import deque
from email import message_from_bytes, policy

import pytest

from tests.sending.servers import serving_smtp
from tests.support.waiting import PATIENCE


class Mailbox:
    """Takes every letter, once it has given each of its `refusals`."""

    def __init__(self):
        self.letters, self.recipients, self.refusals = [], [], deque()
        self.hangs_up = False

    async def handle_DATA(self, server, session, envelope):  # noqa: N802 - aiosmtpd's name.
        if self.refusals:
            return self.refusals.popleft()
        self.letters.append(message_from_bytes(envelope.content, policy=policy.default))
        self.recipients += envelope.rcpt_tos
        if self.hangs_up:
            server.transport.close()
        return "250 OK"


@pytest.fixture
def mailbox(settings):
    with serving_smtp(handler := Mailbox()) as port:
        settings.SMTP = {"host": "127.0.0.1", "port": port, "timeout": PATIENCE}
        settings.EMAIL_BACKEND = "tickets.mail.outbox.OutboxBackend"
        settings.DEFAULT_FROM_EMAIL = "help@shop.example"
        yield handler
