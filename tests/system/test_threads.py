import json
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from pathlib import Path
from threading import Barrier

import pytest

from countersign import lanes
from tests.support.model import say
from tests.support.rest import fetch
from tests.support.waiting import PATIENCE, eventually

RUNS = 40


def test_a_page_is_answered_while_more_api_calls_wait_than_there_are_threads(server):
    server.start(web_only=True)
    headers = {"Authorization": f"Bearer {server.agent.key}", "Content-Type": "application/json"}
    inquiry = json.dumps({"customer_email": "maya@example.org", "body": "Hello"})
    lock = "BEGIN; LOCK tickets_inquiry" if server.stack.has_own_worker else "BEGIN IMMEDIATE"

    with ExitStack() as stack:
        holder = stack.enter_context(server.stack.connected())
        holder.execute(lock)
        calls = [
            stack.enter_context(closing(HTTPConnection("127.0.0.1", server.port, timeout=PATIENCE)))
            for _ in range(sum(lanes.THREADS.values()) + 1)
        ]
        for call in calls:
            call.request("POST", "/api/v1/inquiries/", inquiry, headers)

        assert [fetch(server.port, path).status for path in ("/contact/", "/livez")] == [200, 200]
        assert holder.execute("SELECT count(*) FROM tickets_inquiry").fetchall() == [(0,)]
        holder.execute("ROLLBACK")
        assert {call.getresponse().status for call in calls} == {201}


@pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="It counts threads in /proc.")
def test_the_threads_of_a_burst_end_and_the_next_run_is_still_worked_on(server, model):
    server.start()

    def threads():
        return len(list(Path(f"/proc/{server.worker.pid}/task").iterdir()))

    counted = []
    all_waiting = Barrier(RUNS, lambda: counted.append(threads()), PATIENCE)

    def once_all_are_waiting(request):
        all_waiting.wait()
        return say("We do.")

    model.will(*[once_all_are_waiting] * RUNS, say("We do."))
    for _ in range(RUNS):
        server.agent.receive("Do you engrave knives?")

    eventually(lambda: counted and threads() < counted[0] - RUNS / 2)
    assert server.agent.card(server.agent.receive("Do you engrave knives?"))["reply"] == "We do."
