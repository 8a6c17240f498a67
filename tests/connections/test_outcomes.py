"""What becomes of an approved refund, however the shop and the workers behave."""

import threading

import pytest
from django.utils import timezone

from agent.models import Action, OutsideCall, Reservation
from agent.proposals import edits, execution, outside, settling
from tests.support.back_end import BackEnd, acts_and, answers, drops, says
from tests.support.desk import refused
from tests.support.waiting import PATIENCE, eventually
from tickets.connections import http, refresh
from tickets.connections.http import HttpShop
from tickets.models import Connection, Notification, Order, Payment

WRITE, LOOKUP, READ = "POST /actions", "GET /actions", "GET /orders"


def refunds():
    return [(f"{p.amount:.2f}", p.reference) for p in Payment.objects.filter(kind="refund")]


def register(desk):
    page = desk.supervisor.browser.get("/reports/refunds/")
    return sorted((e.state.value, str(e.amount)) for e in page.context["entries"])


@pytest.fixture
def unknown(desk, shop, asked):
    """The shop has refunded, dropped the connection, and cannot be asked."""
    shop.faults |= {WRITE: acts_and(drops), LOOKUP: answers(503)}
    desk.supervisor.approve(asked.proposal)
    assert asked.statuses == ["unknown"]
    return asked.proposal.actions.get()


def test_the_inbox_says_that_an_outcome_is_unknown(desk, unknown):
    inbox = desk.supervisor.sees("/inbox/")

    assert "Outcome unknown" in inbox
    assert "Being carried out" not in inbox


def test_the_inbox_tells_a_card_under_way_from_one_that_waits_for_its_to_do(desk):
    asked = desk.asks_for_refund(desk.order(source="manual"))
    with desk.paused():
        desk.supervisor.approve(asked.proposal)
        assert "Being carried out" in desk.supervisor.sees("/inbox/")

    assert "To do in the shop" in desk.supervisor.sees("/inbox/")


def test_an_approval_moves_the_money_and_only_the_desk_mails(desk, shop, asked):
    desk.supervisor.approve(asked.proposal)

    [sent] = shop.made
    assert (sent["amount"], sent["currency"], sent["notify_customer"]) == ("30.00", "USD", False)
    assert list(shop.shop.outcomes) == [str(Action.objects.get().key)]
    assert (asked.proposal.status, refunds()) == ("executed", [("30.00", "R-1")])
    assert len(asked.replies) == 1
    assert not OutsideCall.objects.exists()
    assert not Reservation.objects.exists()


@pytest.mark.parametrize(
    "then", [drops, says(500), says(504), says(409), says(303), says(200, html="Welcome")]
)
def test_a_refund_with_no_clear_answer_is_looked_up_and_not_repeated(desk, shop, asked, then):
    shop.faults[WRITE] = acts_and(then)
    desk.supervisor.approve(asked.proposal)

    assert (shop.requests.count(WRITE), len(desk.audited("action.unknown"))) == (1, 1)
    assert (asked.proposal.status, refunds()) == ("executed", [("30.00", "R-1")])


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (answers(422, status="refused", message="The card has expired."), "The card has expired."),
        (answers(401), "did not accept the secret"),
        (answers(429), "status 429"),
    ],
)
def test_a_refusal_fails_the_card_and_holds_the_reply(desk, shop, asked, fault, cause):
    shop.faults[WRITE] = fault
    desk.supervisor.approve(asked.proposal)

    assert (asked.statuses, asked.replies, refunds()) == (["failed"], [], [])
    assert cause in asked.proposal.reason
    assert not Reservation.objects.exists()


def test_a_timeout_is_unknown_until_the_shop_has_finished(desk, shop, asked, monkeypatch):
    monkeypatch.setattr(http, "SECONDS_TO_WRITE", 3)  # The request must leave within it.
    released = threading.Event()
    shop.faults[WRITE] = lambda handler: released.wait(PATIENCE) and handler.act_in_silence()
    desk.supervisor.approve(asked.proposal)
    assert (asked.statuses, shop.made) == (["unknown"], [])

    released.set()
    eventually(lambda: shop.shop.outcomes)
    desk.sweep()
    assert (asked.proposal.status, refunds()) == ("executed", [("30.00", "R-1")])


def test_figures_that_arrive_in_flight_count_once(desk, shop, asked, monkeypatch):
    send = HttpShop.send

    def overtaken(self, change, occasion):
        reference = send(self, change, occasion)
        refresh.search("1001")
        assert (Order.objects.get().refunded, register(desk)) == (30, [("in_flight", "30.00")])
        return reference

    monkeypatch.setattr(HttpShop, "send", overtaken)
    desk.supervisor.approve(asked.proposal)

    assert desk.audited("action.unknown") == []
    assert (Order.objects.get().refunded, register(desk)) == (30, [("refunded", "30.00")])


def test_an_unknown_outcome_is_said_everywhere_and_holds_the_order(desk, shop, asked, unknown):
    boss, order = desk.supervisor, Order.objects.get()
    for url in (asked.proposal.get_absolute_url(), "/to-dos/", order.get_absolute_url()):
        assert "Outcome unknown" in boss.sees(url)
    assert boss.api().get(f"/api/v1/actions/{unknown.pk}/").json()["status"] == "unknown"
    assert register(desk) == [("unknown", "30.00")]
    assert ">Outcome unknown</th>" in boss.sees("/reports/refunds/")
    assert (asked.replies, refunds()) == ([], [])
    with refused("order_reserved"):
        boss.refund(order, "5.00")

    desk.sweep()
    assert Notification.objects.filter(topic=unknown.topic).count() == 1


def test_lookups_back_off_and_go_on_until_the_shop_answers(
    stopped_clock, desk, shop, asked, unknown
):
    waits = []
    for _ in range(3):
        desk.sweep()
        waits.append(round((OutsideCall.objects.get().due_at - timezone.now()).total_seconds()))
    shop.faults.clear()
    desk.sweep()

    assert waits == sorted(set(waits))
    assert (asked.proposal.status, len(shop.made), len(asked.replies)) == ("executed", 1, 1)


def test_the_shops_figures_count_it_once_while_unknown_and_after(desk, shop, asked, unknown):
    order = Order.objects.get()
    shop.order["refunded"] = "35.00"  # Ours, and five more that were refunded there.
    desk.agent.clicks(f"/orders/{order.pk}/refresh/")
    assert register(desk) == [("in_shop", "5.00"), ("unknown", "30.00")]
    assert "may be this one" in desk.supervisor.sees("/to-dos/")

    shop.faults.clear()
    desk.sweep()
    assert desk.refunded(order) == 35
    assert register(desk) == [("in_shop", "5.00"), ("refunded", "30.00")]


def test_a_person_settles_it_as_done(desk, shop, asked, unknown):
    desk.supervisor.clicks(f"/to-dos/{unknown.pk}/done/", {"reference": "Seen: 77"})
    shop.faults.clear()
    desk.sweep()

    assert (asked.proposal.status, refunds()) == ("executed", [("30.00", "Seen: 77")])
    assert len(desk.audited("action.settled")) == len(asked.replies) == 1


def test_a_person_settles_it_as_not_done_and_it_can_be_raised_again(desk, shop, asked):
    shop.faults |= {WRITE: answers(502), LOOKUP: answers(502)}
    desk.supervisor.approve(asked.proposal)
    action = Action.objects.get()
    desk.supervisor.clicks(f"/to-dos/{action.pk}/impossible/", {"reason": "Not in the till."})
    assert (asked.statuses, asked.replies) == (["failed"], [])

    shop.faults.clear()
    desk.supervisor.approve(desk.supervisor.does(edits.raise_again, asked.proposal))
    assert (len(shop.made), refunds()) == (1, [("30.00", "R-1")])


def test_a_shop_at_a_new_address_is_not_asked_about_what_went_to_the_old(desk, shop, asked, later):
    shop.faults[WRITE] = answers(502)
    desk.supervisor.approve(asked.proposal)

    with BackEnd() as other:
        desk.admin.browser.post(Connection.objects.get().get_absolute_url(), other.form)
        later(minutes=10)

    assert asked.statuses == ["unknown"]
    assert "address has changed" in Action.objects.get().error


def test_no_trace_is_believed_only_when_the_request_can_no_longer_arrive(desk, shop, asked, later):
    shop.faults[WRITE] = answers(502)
    desk.supervisor.approve(asked.proposal)
    later(minutes=1)
    assert asked.statuses == ["unknown"]

    shop.faults[LOOKUP] = answers(404)  # A proxy's, not the shop's.
    later(minutes=2)
    assert asked.statuses == ["unknown"]

    del shop.faults[LOOKUP]
    desk.sweep()
    assert (asked.statuses, asked.proposal.reason) == (["failed"], "The shop never received it.")


@pytest.mark.parametrize("code", [401, 403, 408, 429])
def test_a_lookup_that_is_turned_away_is_no_word_on_the_refund(desk, shop, asked, unknown, code):
    shop.faults[LOOKUP] = answers(code, status="refused", message="Not now.")
    desk.sweep()
    assert asked.statuses == ["unknown"]


def test_accepted_work_is_under_way_until_it_takes_too_long(desk, shop, asked, later):
    shop.faults |= {WRITE: acts_and(says(202)), LOOKUP: answers(200, status="working")}
    desk.supervisor.approve(asked.proposal)
    later(minutes=5)
    assert (asked.statuses, register(desk)) == (["in_flight"], [("in_flight", "30.00")])

    later(minutes=11)
    assert (asked.statuses, asked.replies) == (["unknown"], [])

    shop.faults.clear()
    desk.sweep()
    assert (asked.proposal.status, refunds()) == ("executed", [("30.00", "R-1")])


def meanwhile(monkeypatch, happening):
    """Something happens after the call is on record, and before it leaves."""
    send = HttpShop.send

    def delayed(self, change, occasion):
        assert Action.objects.get(key=occasion.key).status == "in_flight"
        happening()
        return send(self, change, occasion)

    monkeypatch.setattr(HttpShop, "send", delayed)


def test_duplicate_tasks_in_flight_send_nothing(desk, shop, asked, monkeypatch):
    def duplicates():
        execution.execute(asked.proposal.pk)
        outside.work_on(OutsideCall.objects.get().pk)

    meanwhile(monkeypatch, duplicates)
    desk.supervisor.approve(asked.proposal)

    assert (shop.requests.count(WRITE), desk.audited("action.unknown")) == (1, [])
    assert refunds() == [("30.00", "R-1")]


def test_a_frozen_workers_late_answer_is_recorded_once(desk, shop, asked, monkeypatch):
    meanwhile(monkeypatch, desk.sweep)
    desk.supervisor.approve(asked.proposal)

    assert (shop.requests.count(WRITE), len(desk.audited("action.unknown"))) == (1, 1)
    assert (asked.proposal.status, refunds()) == ("executed", [("30.00", "R-1")])


def test_a_late_refusal_contradicts_a_person_who_said_done(desk, shop, asked, monkeypatch):
    def taken_for_done():
        desk.sweep()
        desk.supervisor.completes(asked.proposal)

    meanwhile(monkeypatch, taken_for_done)
    shop.faults[WRITE] = answers(422, status="refused", message="No funds.")
    desk.supervisor.approve(asked.proposal)

    assert "the answer has come since" in desk.supervisor.sees(asked.proposal.get_absolute_url())
    assert asked.inquiry.status == "open"


def test_a_late_answer_corrects_a_person_who_said_not_done(desk, shop, asked, monkeypatch):
    def given_up():
        desk.sweep()
        desk.supervisor.does(settling.give_up, Action.objects.get(), "Not in the till.")

    meanwhile(monkeypatch, given_up)
    desk.supervisor.approve(asked.proposal)

    assert (asked.statuses, refunds()) == (["done"], [("30.00", "R-1")])
    assert "it was done" in asked.proposal.reason
    assert len(desk.audited("action.contradicted")) == 1


def test_a_refund_made_in_the_shop_after_the_preview_makes_the_card_stale(desk, shop, asked):
    card, shop.order["refunded"] = asked.proposal, "30.00"
    desk.supervisor.approve(card)

    card.refresh_from_db()
    assert (card.status, shop.made, asked.replies) == ("stale", [], [])


def test_nothing_is_sent_on_facts_that_could_not_be_checked(desk, shop, asked):
    shop.faults[READ] = drops
    desk.supervisor.approve(asked.proposal)
    assert asked.statuses == ["staged"]
    desk.sweep()
    desk.sweep()

    assert (asked.statuses, shop.made) == (["failed"], [])
    assert asked.proposal.reason.startswith("Nothing was sent. The orders of Kettles could not")


def test_actions_chain_although_the_shop_respells_the_address(desk, shop):
    def respells(handler):
        handler.act_in_silence()
        shop.order["shipping_address"] = shop.order["shipping_address"].upper()
        handler.answer(200, {"status": "done"})

    shop.faults[WRITE], boss = respells, desk.supervisor
    calls = [
        edits.Wanted("change_address", {"order_number": "1001", "address": "9 High St, York"}),
        edits.Wanted("cancel_order", {"order_number": "1001", "reason": "Too late"}),
    ]
    boss.approve(edits.request(boss.user, edits.previews(boss.user, None, calls)))

    assert [each["operation"] for each in shop.made] == ["change_address", "cancel"]
    assert (shop.order["status"], refunds()) == ("cancelled", [("80.00", "")])
