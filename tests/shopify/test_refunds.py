from decimal import Decimal

import pytest

from tests.shopify.steps import approved, card_of, later
from tests.shopify.store import line, payment
from tickets.models import Order

CARD = "shopify_payments"


def refund(desk, theirs, amount="80.00"):
    return approved(desk, "refund_order", theirs, reason="Dented", amount=amount)


def test_a_refund_and_then_a_dropped_connection_is_one_refund_and_one_reply(desk, shopify):
    theirs = shopify.add()
    shopify.faults["Refund"].append("drop")
    shopify.faults["Refunds"].append("lose")
    conversation = desk.asks_for_refund("#1001")
    desk.supervisor.approve(conversation.proposal)
    assert (conversation.statuses, conversation.replies) == (["unknown"], [])
    assert Order.objects.get().refunded == 0

    desk.sweep()
    assert (conversation.statuses, len(conversation.replies)) == (["done"], 1)
    assert (shopify.paid_back(theirs), shopify.times_asked("Refund")) == ([(CARD, 80)], 1)
    payment = Order.objects.get(refunded=80).payments.get(kind="refund")
    assert f"gid://shopify/Refund/{payment.reference}" == theirs["refunds"][0]["id"]


@pytest.mark.parametrize("fault", ["lose", (502, "Bad gateway"), (200, {"data": {}})])
def test_a_refund_that_never_arrived_is_not_mistaken_for_someone_elses(desk, shopify, fault):
    theirs = shopify.add()
    shopify.faults["Refund"].append(fault)
    action = refund(desk, theirs, amount="30.00")
    shopify.pay_back(theirs, [(theirs["transactions"][0], Decimal(30))], "By the owner")

    assert later(desk, action) == "unknown"
    assert later(desk, action, minutes=10) == "failed"
    assert shopify.times_asked("Refund") == 1


def test_a_split_payment_goes_back_to_what_was_really_taken(desk, shopify):
    hold = payment("50.0", kind="AUTHORIZATION")
    declined, gift = payment("80.0", status="FAILURE"), payment("30.0", "gift_card")
    theirs = shopify.add(payments=[declined, hold, payment("50.0", kind="CAPTURE"), gift])

    assert refund(desk, theirs, amount="20.00").status == "done"
    assert refund(desk, theirs, amount="25.00").status == "done"
    assert shopify.paid_back(theirs) == [("gift_card", 20), ("gift_card", 10), (CARD, 15)]


def test_refunded_items_are_named_to_shopify(desk, shopify):
    theirs = shopify.add("5000", [line("Pot", "3000"), line("Cup", "1000", 2)])
    theirs["presentmentCurrencyCode"] = "JPY"
    card = {"order_number": "#1001", "reason": "Chipped", "items": [{"item": "CUP"}]}
    for _ in range(2):
        desk.admin.approve(desk.admin.ask("refund_order", **card))

    assert shopify.paid_back(theirs) == [(CARD, 1000), (CARD, 1000)]
    assert [each["currentQuantity"] for each in theirs["lines"]] == [1, 0]


@pytest.mark.parametrize(
    ("outcome", "status", "refunded"), [("SUCCESS", "done", 80), ("FAILURE", "failed", 0)]
)
def test_a_pending_refund_is_not_done_until_the_money_moves(
    desk, shopify, outcome, status, refunded
):
    theirs = shopify.add()
    shopify.gateways[CARD] = "PENDING"
    action = refund(desk, theirs)
    assert later(desk, action) == "in_flight"

    shopify.settle(theirs, outcome)
    assert (later(desk, action), Order.objects.get().refunded) == (status, refunded)


def test_a_refund_that_half_failed_is_put_to_a_person(desk, shopify):
    theirs = shopify.add(payments=[payment("50.0"), payment("30.0", "gift_card")])
    shopify.gateways[CARD] = "FAILURE"
    action = refund(desk, theirs)

    assert later(desk, action, minutes=10) == "unknown"
    assert "$30.00 of $80.00 went back" in card_of(desk, action)


def test_what_shopify_objects_to_is_on_the_card(desk, shopify):
    shopify.objection = "The charge is too old to refund."
    action = refund(desk, shopify.add())
    assert action.status == "failed"
    assert shopify.objection in card_of(desk, action)


def test_a_scope_that_was_taken_away_fails_the_refund_for_sure(desk, shopify):
    shopify.scopes = {"read_orders"}
    assert refund(desk, shopify.add()).status == "failed"


def test_nothing_is_sent_while_another_refund_is_pending(desk, shopify):
    payments = [payment("80.0"), payment("9.0", kind="REFUND", status="PENDING")]
    action = refund(desk, shopify.add(payments=payments), amount="9.00")
    assert (action.status, shopify.times_asked("Refund")) == ("failed", 0)
    assert "still pending" in card_of(desk, action)


@pytest.mark.parametrize(
    ("tool", "arguments", "status", "paid_back"),
    [
        ("refund_order", {"amount": "50.00"}, "done", [(CARD, 50)]),
        ("refund_order", {"amount": "50.01"}, "awaiting_person", []),
        ("cancel_order", {}, "awaiting_person", []),
    ],
)
def test_what_was_paid_by_hand_is_paid_back_by_a_person(
    desk, shopify, tool, arguments, status, paid_back
):
    payments = [payment("30.0", "Bank Deposit"), payment("50.0")]
    theirs = shopify.add(payments=payments, shipped=False)
    action = approved(desk, tool, theirs, reason="Dented", **arguments)

    assert action.change.needs_a_person == (status == "awaiting_person")
    assert (action.status, shopify.paid_back(theirs)) == (status, paid_back)
