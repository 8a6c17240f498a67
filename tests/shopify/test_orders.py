from decimal import Decimal

import pytest

from tests.shopify.steps import fetched
from tests.shopify.store import CUSTOMER, line, parcel, payment
from tickets.connections import refresh
from tickets.connections.shopify import finding
from tickets.models import Connection, Order


def numbers():
    return set(Order.objects.values_list("number", flat=True))


def test_an_order_comes_in_what_the_customer_paid_with_its_parcels_and_disputes(shopify):
    theirs = shopify.add(
        "99.0",
        [line("Mug", "50.0", 2, discount="10.0", tax="9.0")],
        presentmentCurrencyCode="EUR",
        disputes=[{"status": "NEEDS_RESPONSE"}],
        fulfillments=[parcel(url="see the website"), parcel("CANCELED", "CANCELLED")],
    )
    order = fetched(theirs)

    assert (order.status, order.currency, order.paid) == ("delivered", "EUR", 99)
    assert order.has_chargeback
    assert order.address_text == "Maya Chen, 1 Old Street, Apt 2, Springfield, IL, 62701, US"
    assert [*order.lines.values_list("sku", "quantity", "total")] == [("MUG", 2, 99)]
    assert [*order.shipments.values_list("tracking_number", "url")] == [("1Z9", "")]


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        ({"payments": [payment("80.0", kind="AUTHORIZATION")]}, "pending"),
        ({"email": None, "shippingAddress": None}, "processing"),
        (
            {"displayFulfillmentStatus": "PARTIALLY_FULFILLED", "fulfillments": [parcel()]},
            "shipped",
        ),
        ({"cancelledAt": "2026-03-01T10:00:00Z"}, "cancelled"),
    ],
)
def test_statuses(shopify, fields, status):
    assert fetched(shopify.add(shipped=False, **fields)).status == status


def test_of_refunds_made_elsewhere_only_money_that_moved_counts(shopify):
    theirs = shopify.add(lines=[line("Mug", "20.0", 4) | {"currentQuantity": 3}])
    [sale] = theirs["transactions"]
    for amount, status in (("20.0", "SUCCESS"), ("7.0", "FAILURE"), ("3.0", "PENDING")):
        theirs["transactions"].append(payment(amount, kind="REFUND", status=status, parent=sale))
    order = fetched(theirs)

    assert order.refunded == 20
    assert [*order.lines.values_list("quantity", "total")] == [(3, 60)]


def test_a_search_never_brings_an_order_that_only_looks_alike(shopify):
    shopify.add(email=CUSTOMER.upper())
    for email in (f"anna.{CUSTOMER}", f"{CUSTOMER}.uk", 'o"brien\\@example.org'):
        shopify.add(email=email)
    shopify.add(name="#1002-B", email="lee@example.org")

    refresh.search(CUSTOMER)
    assert numbers() == {"#1001"}
    refresh.search('1003" OR name:"1004\\')
    refresh.search("1002")
    assert numbers() == {"#1001", "#1002"}


def test_a_call_may_name_more_orders_than_one_search_brings(shopify, monkeypatch):
    monkeypatch.setattr(finding, "MOST_PAGES", 2)
    names = [shopify.add()["name"] for _ in range(25)]
    refresh.named(Order.objects.all(), names)

    assert numbers() == set(names)


def test_orders_and_their_lines_are_read_page_by_page(shopify):
    shopify.add("90.0", [line(f"Tea {number}", "1.0") for number in range(90)])
    for _ in range(11):
        shopify.add()
    refresh.search(CUSTOMER)

    assert len(numbers()) == 12
    assert Order.objects.get(number="#1001").lines.count() == 90


@pytest.mark.parametrize("currency", ["USD", "EUR"])
def test_an_order_that_was_imported_earlier_is_not_doubled(desk, shopify, currency):
    imported = desk.order(number="#1001", source="manual", refunded="10.00")
    theirs = shopify.add("70.0", presentmentCurrencyCode=currency)
    shopify.pay_back(theirs, [(theirs["transactions"][0], Decimal(10))])
    refresh.search(CUSTOMER)

    order = Order.objects.get()
    assert (order.pk, order.source_id, order.currency) == (imported.pk, "shopify", currency)


@pytest.mark.parametrize(
    ("flaw", "cause"),
    [
        ({"createdAt": "soon"}, "could not be read"),
        ({"lines": [line(f"Tea {number}", "1.0") for number in range(90)]}, "too many lines"),
    ],
)
def test_an_unusable_order_stops_only_what_could_be_about_it(
    desk, shopify, monkeypatch, flaw, cause
):
    monkeypatch.setattr(finding, "MOST_LINES", 1)
    shopify.add(shipped=False)
    shopify.add(shipped=False, **flaw)

    assert desk.receive("Cancel order 1001.", sender=CUSTOMER).proposal
    assert numbers() == {"#1001"}
    assert cause in Connection.objects.get().fault
    for words in ("Cancel order 1002.", "Cancel my order."):
        assert desk.receive(words, sender=CUSTOMER).run.stop_reason == "shop_unreachable"
