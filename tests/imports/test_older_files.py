"""A file never takes an order back, and an answer is only for orders that are new."""

from itertools import combinations

import pytest
from django.core.management import CommandError

from tests.imports.files import KETTLE, orders
from tests.imports.test_pages import page, start, upload
from tickets.models import Order

LIFE = [
    {"status": "unpaid", "total": "90.00", "customer_email": "typo@example.org"},
    {"status": "processing", "shipping_address": "1 Elm St"},
    {"status": "shipped", "shipments.tracking_number": "T1"},
    {"status": "shipped", "shipments.tracking_number": "T2", "refunded": "10.00", "paid": "70.00"},
    {"status": "delivered", "refunded": "10.00", "chargeback": "yes"},
    {"status": "cancelled", "refunded": "80.00"},
]
USUAL = {"refunded": "0", "chargeback": "no", "shipping_address": "2 Oak St", **KETTLE}


def known():
    facts = Order.objects.values("customer", "lines__name", "shipments__tracking_number").get()
    row = Order.objects.values().get()
    return facts | {name: row[name] for name in row.keys() - {"shop_says", "updated_at"}}


@pytest.mark.parametrize(("older", "newer"), list(combinations(LIFE[:4] + LIFE[5:], 2)))
def test_an_older_file_changes_no_fact(desk, imports, older, newer):
    imports("orders", orders(newer, **USUAL))
    before = known()

    assert "0 changed, 0 same, 1 older" in imports("orders", orders(older, **USUAL))

    assert known() == before


def test_each_newer_file_is_taken(desk, imports):
    imports("orders", orders(LIFE[0], **USUAL))

    for facts in LIFE[1:]:
        assert "1 changed" in imports("orders", orders(facts, **USUAL))
        assert Order.objects.get().status == facts["status"]


def test_a_file_lifts_no_chargeback_and_loses_no_refund(desk, imports):
    imports("orders", orders(chargeback="yes"))

    imports("orders", orders(chargeback="no"))
    imports("orders", orders(status="processing", refunded="5.00"))

    order = Order.objects.get()
    assert (order.status, order.has_chargeback, order.refunded) == ("delivered", True, 5)


def test_a_refund_made_here_does_not_make_the_shops_file_older(desk, imports):
    desk.supervisor.refund(desk.order(number="A1"), "30.00")

    imports("orders", orders(refunded="0", shipping_address="2 Oak St"))

    assert Order.objects.get().address_text == "2 Oak St"


def test_the_preview_and_the_order_say_so_and_the_api_can_correct_it(desk):
    order = desk.order(number="A1", status="shipped")

    job = upload(desk.supervisor, orders(status="processing", refunded="0"))
    assert "1 order is further on" in page(desk.supervisor, job)
    start(desk.supervisor, job)

    assert (job.older, job.applied) == (1, 1)
    shown = desk.supervisor.sees(order.get_absolute_url())
    assert "Its status: processing" in shown
    assert "Its refunds: 0.00 USD" in shown
    assert "what was done here" not in shown

    order = desk.order(number="A1", status="processing")
    assert (order.status, order.shop_says) == ("processing", {})


def test_answers_are_only_for_new_orders(desk, imports):
    imports("orders", orders(status="processing"))
    sheet = orders({"total": "90"}, {"number": "A2"}, status=None, currency=None)

    said = imports("orders", sheet, "--status", "=cancelled", "--currency", "EUR")

    assert "Total in EUR: 80.00\nTotal in USD: 90.00" in said
    facts = Order.objects.order_by("number").values_list("status", "currency", "total")
    assert list(facts) == [("processing", "USD", 90), ("cancelled", "EUR", 80)]


@pytest.mark.parametrize(("total", "cause"), [("$80", "not that of JPY"), ("80.50", "decimals")])
def test_amounts_must_fit_the_currency_that_is_known(desk, imports, capsys, total, cause):
    imports("orders", orders(currency="JPY"))

    with pytest.raises(CommandError, match="Nothing was imported"):
        imports("orders", orders(currency=None, total=total), "--currency", "USD")

    assert cause in capsys.readouterr().err
