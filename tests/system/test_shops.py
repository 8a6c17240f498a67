"""Real money, a real worker and real HTTP."""

import signal
import threading

import pytest

from countersign.celery import QUEUE_THREADS
from tests.support.back_end import BackEnd, acts_and, answers, drops
from tests.support.waiting import PATIENCE, eventually

WRITE, LOOKUP = "POST /actions", "GET /actions"
CONNECT = """
from accounts.models import User
from tickets.connections import http, managing
from tickets.models import Connection
form = http.HttpForm(%r, instance=Connection(kind="http"))
assert form.is_valid(), form.errors
managing.save(User.objects.admins().get(), form)
"""


@pytest.fixture
def shop(server):
    with BackEnd() as shop:
        server.command.variables["COUNTERSIGN_PRIVATE_HOSTS"] = "127.0.0.1"
        server.start()
        server.command.output("create_user", "admin@shop.example", "--role", "admin")
        server.command.output("shell", "-c", CONNECT % shop.form)
        yield shop


def approve_refund(desk, number, amount="30.00"):
    inquiry = desk.receive(f"Please refund ${amount} of order {number}.")
    assert desk.approve(desk.card(inquiry)).status == 200
    return inquiry


def status_of(desk, inquiry):
    return desk.cards(inquiry)[0]["actions"][0]["status"]


def test_a_shop_that_refunds_and_drops_the_connection_refunds_once(server, shop):
    desk = server.supervisor
    shop.faults |= {WRITE: acts_and(drops), LOOKUP: answers(503)}
    inquiry = approve_refund(desk, "1001")

    eventually(lambda: status_of(desk, inquiry) == "unknown" and LOOKUP in shop.requests)
    assert (desk.replies(inquiry), server.refunds()) == ([], [])

    del shop.faults[LOOKUP]
    card = desk.card(inquiry, "executed")
    assert (shop.requests.count(WRITE), shop.order["refunded"]) == (1, "30.00")
    assert (server.refunds(), desk.refunded("1001")) == (["30.00"], "30.00")
    assert (status_of(desk, inquiry), desk.replies(inquiry)) == ("done", [card["reply"]])


def test_a_slow_shop_holds_up_no_click_and_a_kill_in_flight_repeats_nothing(server, shop):
    desk, released = server.supervisor, threading.Event()
    numbers = [str(2001 + n) for n in range(QUEUE_THREADS["executions"] + 1)]
    shop.shop.orders |= {number: shop.order | {"number": number} for number in numbers}
    shop.faults[WRITE] = acts_and(lambda handler: released.wait(4 * PATIENCE))
    inquiries = [approve_refund(desk, number) for number in numbers]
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
    assert sorted(server.refunds()) == ["30.00"] * len(numbers) + ["5.00"]


def test_a_worker_frozen_in_flight_is_succeeded_and_then_adds_nothing(server, shop):
    if not server.stack.has_own_worker:
        pytest.skip("On SQLite, a process frozen in mid-write would hold the whole database.")
    desk, released = server.supervisor, threading.Event()
    shop.faults[WRITE] = acts_and(
        lambda handler: released.wait(4 * PATIENCE) and handler.answer(200, {"status": "done"})
    )
    inquiry = approve_refund(desk, "1001")
    eventually(lambda: shop.made)

    server.worker.signal(signal.SIGSTOP)
    successor = server.start_worker()
    card = desk.card(inquiry, "executed")
    successor.stop(signal.SIGTERM)
    released.set()
    server.worker.signal(signal.SIGCONT)

    # By the time it has carried out a later card, it has dealt with the late answer.
    desk.card(approve_refund(desk, "1001", "5.00"), "executed")
    assert (sorted(server.refunds()), shop.order["refunded"]) == (["30.00", "5.00"], "35.00")
    assert desk.replies(inquiry) == [card["reply"]]
