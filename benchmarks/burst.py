"""200 inquiries at once through the loop, with a model that takes 2 s a call."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

from benchmarks import desk, staff
from tests.support.waiting import eventually

COLUMNS = [
    *("Calls a run", "Staff", "Arriving, s", "Then all on cards, s", "Times the model's own"),
    *("A click meanwhile, ms", "Most connections", "Staff's p95, ms"),
]
RUNS, SENDERS, MODEL_SECONDS = 200, 20, 2
SHORT, LONG = 2, 9
"""Model calls: the fewest that refund an order, and as many as in `step`."""
WORKING = "SELECT count(*) FROM agent_run WHERE status IN ('queued', 'running')"
CONNECTED = "SELECT count(*) - 1 FROM pg_stat_activity WHERE datname = current_database()"


def measure(stack):
    for calls, has_staff in ((SHORT, False), (LONG, False), (LONG, True)):
        with desk.running(stack, MODEL_SECONDS, reads=calls - SHORT) as (server, model):
            waiting, numbers = _prepare(server, calls)
            model.requests.clear()
            with staff.working(server) if has_staff else nullcontext() as requests:
                arriving, then, *others = _burst(server, waiting, numbers)
            _check(server, model, calls)
        times = f"{arriving:.1f}", f"{then:.1f}", f"{then / (calls * MODEL_SECONDS):.2f}"
        p95 = requests.median_and_p95()[1] if has_staff else ""
        yield calls, 100 if has_staff else 0, *times, *others, p95


def _send(api, number):
    return api.receive(f"{number} is broken.", f"{number}@example.org", route="agent")


def _prepare(server, calls):
    """A card to approve during the burst, and the orders that it will be about."""
    api = server.supervisor

    def buy(customer):
        named = 1_000_000 + 10 * customer
        for number in range(named, named + calls - SHORT + 1):
            api.order(f"ORD{number}", customer_email=f"ORD{named}@example.org")
        return f"ORD{named}"

    inquiry = _send(api, buy(0))
    numbers = [buy(customer) for customer in range(1, RUNS + 1)]
    card = api.card(inquiry)
    # A desk that has been running has loaded all its code, and telling approvers comes last.
    eventually(lambda: server.stack.query("SELECT 1 FROM agent_escalation"))
    return card, numbers


def _burst(server, waiting, numbers):
    api, connections = server.supervisor, []

    def none_is_working():
        if server.stack.has_own_worker:
            connections.append(watcher.execute(CONNECTED).fetchone()[0])
        return watcher.execute(WORKING).fetchall() == [(0,)]

    began = time.perf_counter()
    with ThreadPoolExecutor(SENDERS) as senders:
        list(senders.map(lambda number: _send(api, number), numbers))
    arrived = time.perf_counter()
    assert api.approve(waiting).status == 200
    api.card(waiting["inquiry"], "executed", every=0.02)
    click = time.perf_counter() - arrived
    # One connection, since twenty new ones a second would take a tenth of the machine.
    with server.stack.connected() as watcher:
        eventually(none_is_working, within=300, every=0.1)
    then = time.perf_counter() - arrived
    return arrived - began, then, round(click * 1000), max(connections, default="")


def _check(server, model, calls):
    assert len(server.supervisor.get(f"proposals/?status=pending&limit={RUNS}")) == RUNS
    assert len(model.requests) == RUNS * calls
    # Taking a run moves its epoch on once, and so does letting it go.
    restarted = "SELECT id FROM agent_run WHERE status = 'waiting' AND epoch > 2"
    assert not server.stack.query(restarted), "A lease was lost."
