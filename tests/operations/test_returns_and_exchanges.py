from decimal import Decimal

import pytest

from agent.models import Action, Proposal
from agent.proposals import returns, settling
from infrastructure.refusals import Conflict, Forbidden, Refusal
from tests.support.desk import refused
from tests.support.shop import APRON, KETTLE, MUGS, add_aprons, days_ago, do, items
from tickets.models import Variant

pytestmark = pytest.mark.usefixtures("midday")


def record(desk, order, units=None):
    parcel = order.returns.last()
    came = {item.pk: item.quantity if units is None else units for item in parcel.items.all()}
    return desk.agent.does(returns.record_parcel, parcel, came)


def stock(sku):
    return Variant.objects.get(sku=sku).stock


@pytest.mark.parametrize("source", ["ledger", "manual"])
def test_a_return_moves_no_money_until_its_parcel_is_recorded(desk, source):
    order = desk.order("80.00", lines=[KETTLE, MUGS], source=source)
    chat = desk.receive(f"I would like to return the kettle from order {order}.", verified=True)
    desk.agent.approve(chat.proposal)
    assert (chat.proposal.status, desk.refunded(order)) == ("executed", 0)

    card = record(desk, order)

    assert chat.summaries == [f"Refund $50.00 on order {order} for Kettle"]
    desk.supervisor.approve(card)
    for to_do in Action.objects.to_do():
        desk.agent.does(settling.complete, to_do, "R-1")
    assert desk.refunded(order) == 50
    assert "Your parcel has reached us" in chat.replies[1]


def test_only_what_arrives_is_refunded_and_a_parcel_is_recorded_once(desk):
    order = desk.order("80.00", lines=[KETTLE, MUGS])
    do(desk, "return_items", order, items=items("MUG", quantity=3))
    desk.supervisor.approve(record(desk, order, units=2))
    with pytest.raises(Conflict):
        record(desk, order)
    assert desk.refunded(order) == 20
    assert do(desk, "return_items", order, items=items("MUG")).status == "executed"


def test_a_parcel_is_recorded_even_if_a_chargeback_has_come_since(desk):
    order = desk.order()
    do(desk, "return_items", order, items=items("KET"))
    desk.order(number=order.number, chargeback=True)
    assert record(desk, order).code == "chargeback"
    assert order.returns.get().status == "received"
    assert not Proposal.objects.pending().exists()


def test_a_late_return_is_an_exception_that_agents_cannot_approve(desk):
    order = desk.order(placed_at=days_ago(50), delivered_at=days_ago(31))
    asked = {"order_number": order.number, "items": items("KET"), "reason": "x"}
    with pytest.raises(Refusal, match="31 days old, past the return window of 30"):
        desk.agent.ask("return_items", **asked)
    card = desk.agent.ask("return_items", make_exception=True, **asked)
    with pytest.raises(Forbidden, match="outside the return window"):
        desk.agent.approve(card)
    desk.supervisor.approve(card)
    assert order.returns.count() == 1


def test_the_window_does_not_close_while_a_card_waits(desk):
    order = desk.order(delivered_at=days_ago(29))
    card = desk.agent.ask("return_items", order_number=order.number, items=items("KET"), reason="x")
    waited = card.live_actions()[0]
    waited.preview["before"]["received_on"] = waited.preview["after"]["received_on"] = str(
        days_ago(32).date()
    )
    waited.save()
    Proposal.objects.update(created_at=days_ago(3))
    desk.order(number=order.number, delivered_at=days_ago(32))
    desk.agent.approve(card)
    assert order.returns.count() == 1


def test_a_cheaper_variant_is_swapped_at_once_before_shipping(desk):
    add_aprons(desk)
    order = desk.order("27.00", discount="3.00", lines=[APRON], status="pending")
    do(desk, "exchange_items", order, items=items("APR-S", new_item="xs"))
    assert order.refunded == Decimal("5.40")
    assert (stock("APR-S"), stock("APR-XS")) == (6, 0)
    do(desk, "refund_order", order, items=items("APR-XS"))
    assert order.refunded == 27


def test_a_difference_that_the_customer_owes_is_a_to_do_even_on_the_ledger(desk):
    add_aprons(desk)
    order = desk.order("30.00", lines=[APRON], status="pending")
    [action] = do(
        desk, "exchange_items", order, items=items("APR-S", new_item="APR-L")
    ).live_actions()
    assert (action.status, order.paid, stock("APR-L")) == ("awaiting_person", 30, 1)

    desk.agent.does(settling.complete, action, "PAY-9")
    order = desk.order("30.00", number=order.number, lines=[APRON], status="pending")

    assert (order.paid, stock("APR-L")) == (36, 0)
    assert sum(payment.amount for payment in order.payments.all()) == 36
    assert [(each.sku, each.given_back) for each in order.lines.all()] == [
        ("APR-S", 1),
        ("APR-L", 0),
    ]


def test_a_delivered_item_is_exchanged_once_it_has_come_back(desk):
    add_aprons(desk)
    order = desk.order("30.00", lines=[APRON])
    do(desk, "exchange_items", order, items=items("APR-S", new_item="APR-XS"))
    assert (order.refunded, stock("APR-XS")) == (0, 1)
    desk.supervisor.approve(record(desk, order))
    assert (desk.refunded(order), stock("APR-XS"), stock("APR-S")) == (6, 0, 5)
    assert order.shipments.get().contents == "Apron (XS)"


@pytest.mark.parametrize(
    ("wanted", "code"),
    [
        ("APR-XL", "out_of_stock"),
        ("APR-S", "same_item"),
        ("KET", "variant_not_found"),
        ("apron", "ambiguous_variant"),
    ],
)
def test_an_impossible_exchange_names_its_cause(desk, wanted, code):
    add_aprons(desk)
    with refused(code):
        do(
            desk,
            "exchange_items",
            desk.order("30.00", lines=[APRON]),
            items=items("APR-S", new_item=wanted),
        )


def test_old_facts_from_the_shop_undo_neither_a_cancellation_nor_a_new_address(desk):
    facts = {"number": "A100", "status": "pending", "shipping_address": "1 Old Road"}
    order = desk.order(**facts)
    do(desk, "change_address", order, address="2 New Road\nLeeds")
    assert desk.order(**facts).address_text == "2 New Road, Leeds"
    assert desk.order(**facts | {"shipping_address": "3 Third Road"}).address_text == "3 Third Road"
    do(desk, "cancel_order", order)
    assert desk.order(**facts).status == "cancelled"
