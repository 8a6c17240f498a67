"""200 inquiries at once through the loop, each making two calls to a model that takes 2 s."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

from benchmarks import desk, staff
from tests.support.waiting import eventually

COLUMNS = [
    *("Staff", "Arriving, s", "Then all on cards, s", "Times the model's 4 s"),
    *("A click meanwhile, ms", "Most connections", "Staff's p95, ms"),
]
RUNS, SENDERS, CALLS, MODEL_SECONDS = 200, 20, 2, 2
WORKING = "SELECT count(*) FROM agent_run WHERE status IN ('queued', 'running')"
CONNECTED = "SELECT count(*) - 1 FROM pg_stat_activity WHERE datname = current_database()"


def measure(stack):
    for has_staff in (False, True):
        with desk.running(stack, MODEL_SECONDS) as (server, model):
            waiting, numbers = _prepare(server)
            model.requests.clear()
            with staff.working(server) if has_staff else nullcontext() as requests:
                figures = _burst(server, waiting, numbers)
            _check(server, model)
        p95 = requests.median_and_p95()[1] if has_staff else ""
        yield 100 if has_staff else 0, *figures, p95


def _send(api, number):
    return api.receive(f"{number} is broken.", f"{number}@example.org", route="agent")


def _prepare(server):
    """A card to approve during the burst, and the orders that it will be about."""
    api = server.supervisor
    first, *numbers = [f"ORD{100_000 + n}" for n in range(1 + RUNS)]
    for number in (first, *numbers):
        api.order(number, customer_email=f"{number}@example.org")
    card = api.card(_send(api, first))
    # A desk that has been running has loaded all its code, and telling approvers comes last.
    eventually(lambda: server.stack.query("SELECT 1 FROM agent_escalation"))
    return card, numbers


def _burst(server, waiting, numbers):
    api, connections = server.supervisor, []

    def none_is_working():
        if server.stack.has_own_worker:
            connections.append(server.stack.query(CONNECTED)[0][0])
        return server.stack.query(WORKING) == [(0,)]

    began = time.perf_counter()
    with ThreadPoolExecutor(SENDERS) as senders:
        list(senders.map(lambda number: _send(api, number), numbers))
    arrived = time.perf_counter()
    assert api.approve(waiting).status == 200
    api.card(waiting["inquiry"], "executed", every=0.02)
    click = time.perf_counter() - arrived
    eventually(none_is_working, within=300, every=0.1)
    then = time.perf_counter() - arrived
    return (
        *(f"{arrived - began:.1f}", f"{then:.1f}", f"{then / (CALLS * MODEL_SECONDS):.2f}"),
        *(round(click * 1000), max(connections, default="")),
    )


def _check(server, model):
    assert len(server.supervisor.get(f"proposals/?status=pending&limit={RUNS}")) == RUNS
    assert len(model.requests) == RUNS * CALLS
    # Taking a run moves its epoch on once, and so does letting it go.
    restarted = "SELECT id FROM agent_run WHERE status = 'waiting' AND epoch > 2"
    assert not server.stack.query(restarted), "A lease was lost."
