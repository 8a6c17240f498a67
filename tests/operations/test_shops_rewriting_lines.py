"""After a refund or a swap, shops send an order's lines again in all manner of ways."""

import pytest

from agent.models import Action
from agent.proposals import settling
from infrastructure.refusals import Refusal
from tests.operations.test_buttons import press
from tests.operations.test_returns_and_exchanges import record
from tests.support.shop import APRON, KETTLE, add_aprons, do, items, line
from tickets.models import Variant

ENGRAVED, PLAIN = line("MUG", "Mug, engraved", "50.00"), line("MUG", "Mug, plain", "10.00")


def test_lines_that_share_a_sku_are_told_apart(desk):
    order = desk.order("60.00", lines=[ENGRAVED, PLAIN])
    with pytest.raises(Refusal, match=r"MUG#1\), Mug, plain \(MUG#2"):
        do(desk, "refund_order", order, items=items("MUG"))
    press(desk.supervisor, f"/orders/{order.pk}/ask/return_items/", units1=1, reason="x")
    desk.supervisor.approve(record(desk, order))
    assert desk.refunded(order) == 10


@pytest.mark.parametrize(
    "again",
    [
        {"total": "100.00", "lines": [line("B", "Bowl", "60.00"), line("NEW", "Kettle", "40.00")]},
        {"total": "60.00", "paid": "100.00", "refunded": "40", "lines": [line("B", "Bowl", "60")]},
    ],
    ids=["reordered, with a SKU added", "net of the refund"],
)
def test_a_refunded_unit_stays_refunded_and_the_others_keep_their_worth(desk, again):
    order = desk.order("100.00", lines=[line("", "Kettle", "40.00"), line("B", "Bowl", "60.00")])
    do(desk, "refund_order", order, items=items("Kettle"))
    desk.order(number=order.number, **again)
    with pytest.raises(Refusal, match="Only 0"):
        do(desk, "refund_order", order, items=items("Kettle"))
    do(desk, "refund_order", order, items=items("B"))
    assert order.refunded == 100


def test_a_swap_that_the_shop_reports_before_its_to_do_is_done_makes_one_line(desk):
    add_aprons(desk)
    facts = {"number": "A100", "source": "manual", "status": "processing"}
    order = desk.order(lines=[APRON, KETTLE], **facts)
    do(desk, "exchange_items", order, items=items("APR-S", new_item="APR-M"))
    desk.order(lines=[line("APR-M", "Apron (M)", "30.00"), KETTLE], **facts)
    desk.agent.does(settling.complete, Action.objects.get(), "")
    assert [each.sku for each in order.lines.filter(given_back=0)] == ["KET", "APR-M"]


def test_what_was_not_taken_over_is_shown_on_the_order(desk):
    old = {"line1": "1 Old Road", "city": "York"}
    order = desk.order(number="A100", status="pending", shipping_address=old)
    do(desk, "change_address", order, address="2 New Road, Leeds")
    do(desk, "cancel_order", order)
    order = desk.order(number="A100", status="shipped", shipping_address=old | {"country": "UK"})
    page = desk.agent.sees(order.get_absolute_url())
    assert (order.address_text, order.status) == ("2 New Road, Leeds", "cancelled")
    assert "Its status: shipped" in page
    assert "Its address: 1 Old Road, York, UK" in page


def test_an_item_refund_warns_of_an_earlier_one_that_named_no_items(desk):
    order = desk.order(lines=[KETTLE, APRON])
    do(desk, "refund_order", order, amount="20")
    card = do(desk, "refund_order", order, items=items("KET"))
    assert card.live_actions()[0].change.warning.startswith("$20.00 was given back earlier")


def test_an_exchange_keeps_the_price_that_the_customer_was_told(desk):
    add_aprons(desk)
    order = desk.order("30.00", lines=[APRON])
    do(desk, "exchange_items", order, items=items("APR-S", new_item="APR-L"))
    Variant.objects.update(price=99)
    assert record(desk, order).live_actions()[0].summary.startswith("Collect $6.00")


def test_a_parcel_that_cannot_be_made_good_stays_in_the_queue(desk):
    add_aprons(desk)
    order = desk.order("30.00", lines=[APRON])
    do(desk, "exchange_items", order, items=items("APR-S", new_item="APR-L"))
    Variant.objects.update(stock=0)
    assert record(desk, order).code == "out_of_stock"
    assert "not yet made good" in desk.agent.sees("/returns/")
    do(desk, "refund_order", order, items=items("APR-S"))
    assert "not yet made good" not in desk.agent.sees("/returns/")


def test_an_open_to_do_warns_of_a_chargeback_that_has_come_since(desk):
    order = desk.order(source="manual")
    do(desk, "refund_order", order, amount="50")
    desk.order(number=order.number, source="manual", chargeback=True)
    assert "Do not give anything back" in desk.admin.sees("/to-dos/?all")
