"""`serve` on an existing data folder: how soon it is ready, and its memory at rest."""

import statistics
import time
from contextlib import suppress

from benchmarks import desk
from benchmarks.timing import cpu_seconds, megabytes
from tests.support.rest import fetch
from tests.support.waiting import eventually

COLUMNS = ["Model", "Ready, s", "At rest, MB", "After work, MB", "Idle, of a core"]
STARTS, INQUIRIES, SECONDS_AT_REST = 5, 200, 10


def measure(stack):
    with desk.refunding_model() as model, desk.stopped(stack) as server:
        api = server.supervisor
        for name, route in [("none", "auto"), ("set", "agent")]:
            if name == "set":
                server.use_model(model.url)
            ready = statistics.median(_start(server) for _ in range(STARTS))
            at_rest, _idle = _rest(server)
            _work(api, route, first=100_000 if name == "none" else 200_000)
            after_work, idle = _rest(server)
            yield name, f"{ready:.2f}", at_rest, after_work, f"{idle:.0%}"


def _start(server):
    """Where the worker has a process of its own, the two are started together."""

    def is_ready():
        with suppress(ConnectionError):
            return fetch(server.port, "/healthz").status == 200

    server.stop()
    began, is_split = time.perf_counter(), server.stack.has_own_worker
    server.web = server.command.start("serve", "--port", server.port, *["--web-only"] * is_split)
    server.worker = server.start_worker() if is_split else server.web
    eventually(is_ready, every=0.01)
    assert fetch(server.port, "/contact/").status == 200
    return time.perf_counter() - began


def _work(api, route, first):
    for number in (f"ORD{first + n}" for n in range(INQUIRIES)):
        sender = f"{number}@example.org"
        api.order(number, customer_email=sender)
        last = api.receive(f"{number} arrived broken, I want a full refund.", sender, route=route)
    eventually(lambda: not any(api.get(f"runs/?status={s}") for s in ("queued", "running")), 300)
    assert api.approve(api.card(last)).status == 200
    api.card(last, "executed")


def _rest(server):
    processes = list(dict.fromkeys([server.web, server.worker]))
    before = sum(map(cpu_seconds, processes))
    time.sleep(SECONDS_AT_REST)
    spent = sum(map(cpu_seconds, processes)) - before
    return " + ".join(str(megabytes(process)) for process in processes), spent / SECONDS_AT_REST
