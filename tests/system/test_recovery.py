import signal
import threading
import time

import pytest

from infrastructure.leases import LEASE
from tests.support.model import call, say
from tests.support.waiting import eventually

GOES_ON_WITHIN = 10
REFUND = call("refund_order", order_number="ORD1001", amount="30.00", reason="Dented")
REPLY = "We have refunded $30.00."


class Held:
    """A model's answer that does not come until it is released."""

    def __init__(self, answer):
        self.answer, self.asked, self.released = answer, threading.Event(), threading.Event()

    def __call__(self, request):
        self.asked.set()
        self.released.wait(120)
        return self.answer


def start_a_run_that_waits_on_the_model(server, model):
    """It has staged its refund, and is asking for the reply."""
    held = Held(say("This answer comes too late."))
    model.will(REFUND, held)
    server.start()
    server.supervisor.order("ORD1001")
    inquiry = server.supervisor.receive("It is dented.")
    eventually(held.asked.is_set)
    return inquiry, held


def test_a_run_killed_midway_goes_on_from_its_last_step(server, model):
    inquiry, _ = start_a_run_that_waits_on_the_model(server, model)
    desk = server.supervisor

    server.kill()
    model.will(say(REPLY))
    server.start()

    card = desk.card(inquiry, within=GOES_ON_WITHIN)
    assert len(model.requests) == 3
    assert [result["status"] for result in model.results()] == ["STAGED"]
    desk.approve(card)
    desk.card(inquiry, "executed")
    assert (server.refunds(), desk.replies(inquiry)) == (["30.00"], [REPLY])
    [run] = desk.runs(inquiry)
    calls = [e for e in server.trace(run) if e["kind"] == "tool" and not e["remarks"]]
    assert [call["name"] for call in calls] == ["refund_order"]


def test_an_inquiry_that_no_worker_heard_of_is_found_after_a_restart(server):
    server.start(web_only=True)
    desk = server.supervisor
    desk.order("ORD1001")
    inquiry = desk.receive("Please refund ORD1001.")
    assert [run["status"] for run in desk.runs(inquiry)] == ["queued"]

    server.kill()
    server.stack.lose_messages()
    server.start()

    assert desk.card(inquiry, within=GOES_ON_WITHIN)["actions"][0]["tool"] == "refund_order"


def test_a_card_approved_but_not_begun_when_killed_is_carried_out_once(server, mailbox):
    server.start()
    desk = server.supervisor
    desk.order("ORD1001")
    inquiry = desk.receive("Please refund $30.00 of ORD1001.")
    card = desk.card(inquiry)
    server.stop()
    server.start(web_only=True)
    assert desk.approve(card).data["status"] == "executing"

    server.kill()
    server.stack.lose_messages()
    assert server.refunds() == []
    server.start()

    desk.card(inquiry, "executed", within=GOES_ON_WITHIN)
    assert (server.refunds(), desk.replies(inquiry)) == (["30.00"], [card["reply"]])
    assert len(eventually(lambda: mailbox)) == 1


def test_a_kill_the_instant_after_approvals_loses_and_repeats_nothing(server):
    server.start()
    desk = server.supervisor
    numbers = [desk.order(f"ORD{1001 + n}")["number"] for n in range(10)]
    inquiries = [desk.receive(f"Please refund $30.00 of {number}.") for number in numbers]
    cards = [desk.card(inquiry) for inquiry in inquiries]

    statuses = {desk.approve(card).status for card in cards}
    server.kill()
    server.start()

    assert statuses == {200}
    eventually(lambda: len(desk.get("proposals/?status=executed")) == 10, within=GOES_ON_WITHIN)
    assert server.refunds() == ["30.00"] * 10
    assert [len(desk.replies(inquiry)) for inquiry in inquiries] == [1] * 10
    assert "The audit log is intact" in server.command.output("verify_audit")


def test_a_model_call_longer_than_the_lease_is_made_once(server, model):
    inquiry, held = start_a_run_that_waits_on_the_model(server, model)
    held.answer = say(REPLY)

    time.sleep(2 * LEASE.total_seconds())
    held.released.set()

    assert server.supervisor.card(inquiry)["reply"] == REPLY
    assert len(model.requests) == 2


def test_a_worker_that_wakes_after_its_lease_has_passed_on_changes_nothing(server, model):
    if not server.stack.has_own_worker:
        pytest.skip("On SQLite, a process frozen in mid-write would hold the whole database.")
    inquiry, held = start_a_run_that_waits_on_the_model(server, model)
    desk = server.supervisor
    model.will(say(REPLY))

    server.worker.signal(signal.SIGSTOP)
    successor = server.start_worker()
    card = desk.card(inquiry)
    successor.stop(signal.SIGTERM)
    held.released.set()
    server.worker.signal(signal.SIGCONT)

    # By the time it has carried a later inquiry to a card, it has dealt with the late answer.
    model.will(say("We do."))
    desk.card(desk.receive("Do you engrave knives?"))
    assert card["reply"] == REPLY
    assert desk.cards(inquiry) == [card]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT], ids=lambda n: n.name)
def test_stopping_does_not_wait_for_the_model_and_frees_the_run(server, model, number):
    inquiry, _ = start_a_run_that_waits_on_the_model(server, model)
    [(epoch,)] = server.stack.query("SELECT epoch FROM agent_run")

    assert server.stop(number) == {0}

    assert server.stack.query("SELECT epoch FROM agent_run") == [(epoch + 1,)]
    model.will(say(REPLY))
    server.start()
    assert server.supervisor.card(inquiry, within=GOES_ON_WITHIN)["reply"] == REPLY
