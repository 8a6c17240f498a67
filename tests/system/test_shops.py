"""Real money, a real worker and real HTTP."""

import signal
import threading

import pytest

from countersign.celery import QUEUE_THREADS
from tests.support import stacks
from tests.support.back_end import BackEnd, acts_and, answers, drops
from tests.support.rest import Rest
from tests.support.server import new_server
from tests.support.waiting import PATIENCE, eventually

WRITE, LOOKUP = "POST /actions", "GET /actions"
SET_UP = """
from accounts import keys, people
from accounts.models import Role
from tickets.connections import http, managing
from tickets.models import Connection
admin = people.create(None, "admin@shop.example", Role.objects.get(key="admin"))
form = http.HttpForm(%r, instance=Connection(kind="http"))
assert form.is_valid(), form.errors
managing.save(admin, form)
print(keys.issue(None, admin, can_approve=True))
"""


def start_with(server, shop):
    """Starts the desk and connects the shop to it. Returns an admin's client."""
    server.command.variables["COUNTERSIGN_PRIVATE_HOSTS"] = "127.0.0.1"
    server.start()
    return Rest(server.port, server.command.output("shell", "-c", SET_UP % shop.form).split()[-1])


@pytest.fixture(scope="module")
def connected(tmp_path_factory):
    """One desk for them all, since starting it takes longer than any of the stories."""
    folder = tmp_path_factory.mktemp("shops")
    with BackEnd() as shop, new_server(folder, stacks.available()[-1]) as server:
        yield server, shop, start_with(server, shop)


@pytest.fixture
def story(connected):
    server, shop, _desk = connected
    for record in (shop.faults, shop.requests, shop.made):
        record.clear()
    yield connected
    assert "Traceback" not in server.command.log, server.command.log


def stock(shop, *numbers):
    shop.shop.orders |= {number: shop.order | {"number": number} for number in numbers}


def refunds(server, *numbers):
    """Read from the ledger itself, because an order's total could hide a repeated entry."""
    rows = server.stack.query(
        "SELECT number, amount FROM tickets_payment JOIN tickets_order o ON o.id = order_id "
        "WHERE kind = 'refund'"
    )
    return sorted(f"{amount:.2f}" for number, amount in rows if number in numbers)


def approve_refund(desk, number, amount="30.00"):
    inquiry = desk.receive(f"Please refund ${amount} of order {number}.")
    assert desk.approve(desk.card(inquiry)).status == 200
    return inquiry


def status_of(desk, inquiry):
    return desk.cards(inquiry)[0]["actions"][0]["status"]


def test_a_shop_that_refunds_and_drops_the_connection_refunds_once(story):
    server, shop, desk = story
    stock(shop, "4001")
    shop.faults |= {WRITE: acts_and(drops), LOOKUP: answers(503)}
    inquiry = approve_refund(desk, "4001")

    eventually(lambda: status_of(desk, inquiry) == "unknown" and LOOKUP in shop.requests)
    assert (desk.replies(inquiry), refunds(server, "4001")) == ([], [])

    del shop.faults[LOOKUP]
    card = desk.card(inquiry, "executed")
    assert (shop.requests.count(WRITE), shop.shop.orders["4001"]["refunded"]) == (1, "30.00")
    assert (refunds(server, "4001"), desk.refunded("4001")) == (["30.00"], "30.00")
    assert (status_of(desk, inquiry), desk.replies(inquiry)) == ("done", [card["reply"]])


def test_a_slow_shop_holds_up_no_click_and_a_kill_in_flight_repeats_nothing(story):
    (server, shop, desk), released = story, threading.Event()
    numbers = [str(2001 + n) for n in range(QUEUE_THREADS["executions"] + 1)]
    stock(shop, *numbers)
    shop.faults[WRITE] = acts_and(lambda handler: released.wait(4 * PATIENCE))
    inquiries = [desk.receive(f"Please refund $30.00 of order {number}.") for number in numbers]
    for inquiry in inquiries:
        assert desk.approve(desk.card(inquiry)).status == 200
    eventually(lambda: len(shop.made) == len(numbers))

    desk.order("ORD3001")
    desk.card(approve_refund(desk, "ORD3001", "5.00"), "executed")
    assert {status_of(desk, inquiry) for inquiry in inquiries} == {"in_flight"}

    server.kill()
    released.set()
    server.start()
    for inquiry in inquiries:
        desk.card(inquiry, "executed")
        assert len(desk.replies(inquiry)) == 1
    assert shop.requests.count(WRITE) == len(numbers)
    assert refunds(server, *numbers, "ORD3001") == ["30.00"] * len(numbers) + ["5.00"]


def test_a_worker_frozen_in_flight_is_succeeded_and_then_adds_nothing(story):
    (server, shop, desk), released = story, threading.Event()
    if not server.stack.has_own_worker:
        pytest.skip("On SQLite, a process frozen in mid-write would hold the whole database.")
    stock(shop, "5001")
    shop.faults[WRITE] = acts_and(
        lambda handler: released.wait(4 * PATIENCE) and handler.answer(200, {"status": "done"})
    )
    inquiry = approve_refund(desk, "5001")
    eventually(lambda: shop.made)

    server.worker.signal(signal.SIGSTOP)
    successor = server.start_worker()
    card = desk.card(inquiry, "executed")
    successor.stop(signal.SIGTERM)
    released.set()
    server.worker.signal(signal.SIGCONT)

    # By the time it has carried out a later card, it has dealt with the late answer.
    desk.card(approve_refund(desk, "5001", "5.00"), "executed")
    assert refunds(server, "5001") == ["30.00", "5.00"]
    assert shop.shop.orders["5001"]["refunded"] == "35.00"
    assert desk.replies(inquiry) == [card["reply"]]
