"""A running desk whose model refunds the order that the customer names."""

import re
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from tests.support.model import ScriptedModel, call, say
from tests.support.server import new_server


@contextmanager
def refunding_model(seconds=0, reads=0):
    """It first reads so many orders, numbered on from the one that the customer names."""

    def refund_then_reply(request):
        time.sleep(seconds)
        last = request["messages"][-1]
        if last["role"] == "tool" and "STAGED" in last["content"]:
            return say("Sorry about that. We have refunded $5.00.")
        number = int(re.search(r"ORD(\d+)", last["content"])[1])
        if reads and number % 10 < reads:
            return call("get_order", order_number=f"ORD{number + 1}")
        return call("refund_order", order_number=f"ORD{number}", amount="5.00", reason="Broken")

    model = ScriptedModel()
    model.otherwise = refund_then_reply
    try:
        yield model
    finally:
        model.stop()


@contextmanager
def stopped(stack):
    """Gives a server to start. A figure from a desk that logged an error is refused."""
    with tempfile.TemporaryDirectory() as folder, new_server(Path(folder), stack) as server:
        yield server
        assert "Traceback" not in server.command.log, server.command.log


@contextmanager
def running(stack, model_seconds=0, reads=0):
    """Gives the server and the model."""
    with refunding_model(model_seconds, reads) as model, stopped(stack) as server:
        server.use_model(model.url)
        server.start()
        yield server, model
