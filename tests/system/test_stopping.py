"""A routine restart leaves nothing in doubt and nothing behind."""

import asyncio
import json
import signal
import threading
from http.client import HTTPConnection
from pathlib import Path

import pytest

from tests.sending.servers import serving_smtp
from tests.support.back_end import BackEnd, acts_and
from tests.support.processes import is_listening
from tests.support.waiting import PATIENCE, eventually
from tests.system.test_shops import WRITE, approve_refund, start_with, stock

# As `worker` would be, in the middle of a script that has started another program, and a sandbox.
WITH_CHILDREN = """
import threading, time, types
from agent.custom import scripts
from agent.evaluation import sandbox
from agent.evaluation.sandbox.copying import Overrides
from countersign import processes

def evaluate():
    with sandbox.opened(Overrides(), sandbox.Budget(1, 1), lambda: True):
        print("The sandbox is open", flush=True)
        time.sleep(60)

tool = types.SimpleNamespace(target={"script": "slow", "seconds": 30})
processes.start_workers()
threading.Thread(target=scripts.run, args=[tool, {}, None]).start()
threading.Thread(target=evaluate).start()
processes.run_until_stopped()
"""


@pytest.mark.deployment
def test_a_request_a_refund_and_a_mail_that_are_under_way_all_finish(server):
    released, mails = threading.Event(), []

    class SlowMail:
        async def handle_DATA(self, smtp, session, envelope):  # noqa: N802
            mails.append(envelope)
            await asyncio.to_thread(released.wait, PATIENCE)
            return "250 OK"

    def answer_late(handler):
        released.wait(PATIENCE)
        handler.answer(200, {"status": "done"})

    with serving_smtp(SlowMail()) as port, BackEnd() as shop:
        server.use_smtp(port)
        desk, query = start_with(server, shop), server.stack.query
        stock(shop, "7001")
        shop.faults[WRITE] = acts_and(answer_late)
        desk.order("ORD7002")
        approve_refund(desk, "ORD7002")
        approve_refund(desk, "7001")
        eventually(lambda: shop.made and mails)
        body = json.dumps({"customer_email": "late@example.org", "body": "Hello"}).encode()
        upload = HTTPConnection("127.0.0.1", server.port, timeout=PATIENCE)
        headers = {"Authorization": f"Bearer {desk.key}", "Content-Type": "application/json"}
        upload.request(
            "POST", "/api/v1/inquiries/", body[:9], headers | {"Content-Length": len(body)}
        )
        desk.get("orders/")  # By its answer, the earlier connection has been accepted too.

        for process in {server.web, server.worker}:
            process.signal(signal.SIGTERM)
        eventually(lambda: not is_listening(server.port))
        upload.send(body[9:])
        answer = upload.getresponse()
        upload.close()
        released.set()

        assert (answer.status, answer.headers["Connection"]) == (201, "close")
        assert {process.wait() for process in (server.web, server.worker)} == {0}
    assert query("SELECT status FROM agent_action") == [("done",), ("done",)]
    statuses = [status for (status,) in query("SELECT status FROM tickets_outgoingmail")]
    assert (statuses.count("sent"), set(statuses) - {"queued"}) == (len(mails), {"sent"})
    assert query("SELECT status FROM agent_run ORDER BY id")[-1] == ("queued",)


def test_no_script_or_sandbox_outlives_the_desk_nor_does_its_folder(server, tmp_path):
    (tools := tmp_path / "tools").mkdir()
    (temporary := tmp_path / "temporary").mkdir()
    (tools / "slow").write_text('#!/bin/sh\nsleep 60 &\ntouch "$HOME/begun"\nwait\n')
    (tools / "slow").chmod(0o700)
    server.command.variables |= {"COUNTERSIGN_TOOLS_DIR": str(tools), "TMPDIR": str(temporary)}
    worker = server.command.start("shell", "-c", WITH_CHILDREN)
    worker.says("The sandbox is open")
    eventually(lambda: list(temporary.glob("*/begun")))
    children = descendants_of(worker.pid)
    assert len(children) >= 3

    assert worker.stop(signal.SIGTERM) == 0

    assert list(temporary.iterdir()) == []
    eventually(lambda: not any(map(is_alive, children)), within=1)


def descendants_of(pid):
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    children = [child for each in lists for child in each.read_text().split()]
    return [*children, *(each for child in children for each in descendants_of(child))]


def is_alive(pid):
    try:
        return "State:\tZ" not in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return False
