import socket
from email import message_from_bytes, policy

import pytest

from tests.sending.servers import serving_smtp
from tests.support.real_processes import command, migrated, server  # noqa: F401


@pytest.fixture
def model(server, model_server):  # noqa: F811
    server.use_model(model_server.url)
    return model_server


@pytest.fixture
def mailbox(server):  # noqa: F811
    """What a real SMTP server has been given, as (recipients, message)."""
    received = []

    class Handler:
        async def handle_DATA(self, smtp, session, envelope):  # noqa: N802
            message = message_from_bytes(envelope.content, policy=policy.default)
            received.append((envelope.rcpt_tos, message))
            return "250 OK"

    with serving_smtp(Handler()) as port:
        server.use_smtp(port)
        yield received


@pytest.fixture
def closed_port():
    """Bound but not listening, so that it refuses connections and nothing else can take it."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]
