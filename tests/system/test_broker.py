import shutil
import socket
import subprocess
from contextlib import contextmanager

import pytest

from tests.support.processes import free_port


def test_an_inquiry_that_comes_while_redis_is_unreachable_is_not_lost(server, closed_port):
    working = server.command.variables.copy()
    server.command.variables["REDIS_URL"] = f"redis://127.0.0.1:{closed_port}/0"
    server.start()
    desk = server.supervisor
    desk.order("ORD1001")

    inquiry = desk.receive("Please refund ORD1001.")

    server.web.says("The broker is unreachable")
    assert desk.get(f"inquiries/{inquiry}/")["status"] == "open"
    assert server.stop() == {0}
    server.command.variables = working
    server.start()
    assert desk.approve(desk.card(inquiry)).status == 200
    desk.card(inquiry, "executed")
    assert server.refunds() == ["80.00"]


def test_a_redis_that_never_answers_does_not_hold_a_request_for_ever(server):
    with socket.create_server(("127.0.0.1", 0)) as frozen:
        server.command.variables["REDIS_URL"] = f"redis://127.0.0.1:{frozen.getsockname()[1]}/0"
        server.start(web_only=True)

        inquiry = server.supervisor.receive("Where is my order?")

        server.web.says("The broker is unreachable")
        assert [run["status"] for run in server.supervisor.runs(inquiry)] == ["queued"]


@contextmanager
def redis_on(port, folder):
    options = ["--bind", "127.0.0.1", "--port", str(port), "--dir", folder, "--save", ""]
    with subprocess.Popen(["redis-server", *options], stdout=subprocess.DEVNULL) as redis:
        try:
            yield
        finally:
            redis.kill()


@pytest.mark.skipif(not shutil.which("redis-server"), reason="It needs redis-server on the PATH.")
@pytest.mark.logs_tracebacks
def test_work_goes_on_by_itself_when_redis_comes_back(server, tmp_path):
    port = free_port()
    server.command.variables["REDIS_URL"] = f"redis://127.0.0.1:{port}/0"
    with redis_on(port, tmp_path):
        server.start()
        desk = server.supervisor
        desk.order("ORD1001")
        before = desk.receive("Please refund ORD1001.")
        card = desk.card(before)

    assert desk.approve(card).status == 200
    meanwhile = desk.receive("Your app crashes when I open it.")

    with redis_on(port, tmp_path):
        desk.card(before, "executed")
        assert desk.card(meanwhile)["actions"][0]["tool"] == "create_ticket"
    assert server.refunds() == ["80.00"]
