"""Only a customer's latest orders are read, and those that are named."""

import pytest
from django.db.models.signals import post_init

from agent.truth import rules
from agent.truth.record import Record
from tests.support.queries import queries_of
from tickets.models import Order


@pytest.fixture
def oldest(desk, monkeypatch):
    monkeypatch.setattr("agent.truth.record.LATEST_ORDERS", 2)
    oldest = desk.order("61.00", status="shipped", refunded="23.00")
    for _ in range(3):
        desk.order(status="pending")
    return oldest


@pytest.mark.parametrize(
    ("asked", "reply", "is_true"),
    [
        ("Hello", "Order ORD1001 has shipped.", True),
        ("Hello", "Order 1001 has shipped.", True),
        ("Hello", "Order ORD1001 came to $61.00, and $23.00 was refunded last month.", True),
        ("Where is ORD1001?", "Your order has shipped.", True),
        ("Hello", "Order ORD1002 has shipped.", False),
        ("Hello", "Order ORD1001 came to $62.00.", False),
    ],
)
def test_a_reply_about_an_old_order_is_judged_by_that_order(desk, oldest, asked, reply, is_true):
    record = Record.of(desk.receive(asked, route="none").inquiry, [])

    assert (rules.fault_in(reply, record) == "") == is_true


def test_a_card_costs_no_more_when_its_customer_has_more_orders(desk, oldest):
    url, loaded = desk.asks_for_refund(desk.order()).proposal.get_absolute_url(), []

    def note(instance, **kwargs):
        loaded.append(instance)

    def cost():
        loaded.clear()
        post_init.connect(note, sender=Order)
        queries = queries_of(desk.supervisor, url)
        post_init.disconnect(note, sender=Order)
        return queries, len(loaded)

    desk.order(), desk.order()
    few = cost()
    for _ in range(5):
        desk.order()

    assert cost() == few


def test_an_order_that_staff_linked_is_read_beside_the_latest(desk, oldest):
    inquiry = desk.receive("Hello", route="none").inquiry
    inquiry.linked_orders.add(gift := desk.order(customer="omar@example.org"))
    desk.order(customer="omar@example.org")

    numbers = {order.number for order in Record.of(inquiry, []).orders}

    assert numbers == {"ORD1003", "ORD1004", gift.number}
