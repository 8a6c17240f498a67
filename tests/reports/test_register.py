import random
from collections import Counter
from decimal import Decimal

import pytest

from agent import tasks
from agent.models import Action, Proposal
from agent.proposals import settling
from infrastructure import exports
from tests.high_risk.test_grants import bulk, grant_to
from tests.operations.test_any_sequence import random_card, random_order
from tests.operations.test_returns_and_exchanges import record
from tests.reports.reading import MARCH, at, exported, figures, team_lead
from tests.support.shop import APRON, KETTLE, MUGS, add_aprons, do, items
from tickets.models import Order, Payment

ADMIN, SUPERVISOR = "admin@shop.example", "supervisor@shop.example"


def register(desk, **query):
    """The amount and state of each row, oldest first."""
    return [(row[3], row[5]) for row in exported(desk.supervisor, "refunds", **query)][::-1]


def test_every_way_that_money_goes_back_has_a_row_and_nothing_else_has(desk):
    add_aprons(desk)
    desk.supervisor.refund(desk.order(), "12.50")
    do(desk, "cancel_order", desk.order("40.00", status="pending"))
    swapped = desk.order("30.00", status="pending", lines=[APRON])
    do(desk, "exchange_items", swapped, items=items("APR-S", new_item="APR-XS"))
    grant_to(desk, desk.supervisor)
    desk.admin.approve(bulk(desk.supervisor, [desk.order("7.00"), desk.order("8.00")]))
    desk.admin.refund(desk.order("5000", currency="JPY"), "1200")
    do(desk, "replace_items", desk.order(), items=items("KET"))
    desk.supervisor.reject(desk.asks_for_refund(desk.order()).proposal)

    assert [row[3:9] for row in exported(desk.supervisor, "refunds")][::-1] == [
        ["12.50", "USD", "Refunded", "Refund", "Goodwill", SUPERVISOR],
        ["40.00", "USD", "Refunded", "Cancel an order", "As asked", ADMIN],
        ["6.00", "USD", "Refunded", "Exchange", "As asked", ADMIN],
        ["7.00", "USD", "Refunded", "Refund in bulk", "A recall", ADMIN],
        ["8.00", "USD", "Refunded", "Refund in bulk", "A recall", ADMIN],
        ["1200", "JPY", "Refunded", "Refund", "Goodwill", ADMIN],
    ]
    assert exported(desk.supervisor, "refunded-by-approver") == [
        [ADMIN, "JPY", "1", "1200"],
        [ADMIN, "USD", "4", "61.00"],
        [SUPERVISOR, "USD", "1", "12.50"],
    ]
    assert figures(desk.supervisor)["Refunded"] == "¥1,200\n$73.50"


def test_a_return_is_one_row_from_its_acceptance_until_the_shop_has_paid_it(desk):
    order = desk.order("80.00", lines=[KETTLE, MUGS], source="manual")
    do(desk, "return_items", order, items=items("MUG", quantity=3))
    assert register(desk) == [("30.00", "Awaiting a parcel")]
    card = record(desk, order, units=2)
    assert register(desk) == [("20.00", "Awaiting approval")]
    desk.supervisor.approve(card)
    assert register(desk) == [("20.00", "Still to do")]
    assert exported(desk.supervisor, "refunded-by-approver") == []

    desk.agent.completes(card, "=RE-77")

    [row] = exported(desk.supervisor, "refunds")
    assert (row[1], row[5], *row[8:10]) == (order.number, "Refunded", SUPERVISOR, "'=RE-77")
    assert "=RE-77" in desk.supervisor.sees("/reports/refunds/")


def test_a_refund_that_the_shop_also_reports_counts_once_and_the_rest_is_the_shops(desk):
    order = desk.order(source="manual")
    desk.supervisor.refund(order, "30.10")
    desk.order(number=order.number, source="manual", refunded="30.10")
    desk.agent.completes(Proposal.objects.get())
    assert register(desk) == [("30.10", "Refunded")]

    desk.order(number=order.number, source="manual", refunded="50.30")
    assert register(desk) == [("30.10", "Refunded"), ("20.20", "Reported by the shop")]


def test_a_month_holds_its_payments_and_failures_and_all_that_is_still_open(desk):
    desk.supervisor.refund(desk.order(source="manual"), "1.00")
    desk.supervisor.does(settling.give_up, Action.objects.to_do().get(), "The card has expired.")
    desk.supervisor.refund(desk.order(source="manual"), "2.00")
    desk.supervisor.refund(desk.order(), "4.00")
    Proposal.objects.update(decided_at=at("02-28 12:00"))
    Payment.objects.filter(kind="refund").update(created_at=at("03-01 00:00"))

    february = exported(desk.supervisor, "refund-totals", first="2026-02-01", last="2026-02-28")
    march = exported(desk.supervisor, "refund-totals", **MARCH)
    assert february == [["USD", "0.00", "0.00", "2.00", "0.00", "0.00", "1.00"]]
    assert march == [["USD", "4.00", "0.00", "2.00", "0.00", "0.00", "0.00"]]
    assert register(desk, first="2026-01-01", last="2026-01-31") == []


@pytest.mark.parametrize("seed", range(2))
def test_after_any_sequence_the_totals_are_those_of_the_payments(desk, seed, monkeypatch):
    monkeypatch.setattr(exports, "ROWS_A_CHUNK", 3)
    rng = random.Random(seed)
    for order in (random_order(desk, rng) for _ in range(4)):
        for card in filter(None, (random_card(desk, rng, order) for _ in range(9))):
            desk.admin.approve(card)
            while to_do := Action.objects.to_do().first():
                settle = rng.choice([settling.complete, settling.complete, settling.give_up])
                desk.admin.does(settle, to_do, "R-1")
    desk.order(refunded="0.10")

    paid_back, gone, listed = Counter(), Counter(), Counter()
    for payment in Payment.objects.filter(kind="refund"):
        paid_back[payment.order.currency] += payment.amount
    for order in Order.objects.all():
        gone[order.currency] += order.refunded
    for row in exported(desk.supervisor, "refunds"):
        listed[row[4], row[5]] += Decimal(row[3])
    by_approver = {row[1]: Decimal(row[3]) for row in exported(desk.admin, "refunded-by-approver")}
    totals = {row[0]: [*map(Decimal, row[1:])] for row in exported(desk.admin, "refund-totals")}

    assert len(paid_back) > 1
    assert by_approver == paid_back
    for currency in gone:
        here, in_shop, *_not_gone = sums = totals.get(currency, [0, 0])
        assert here == paid_back[currency] == listed[currency, "Refunded"]
        assert here + in_shop == gone[currency]
        assert sum(sums) == sum(n for (code, _state), n in listed.items() if code == currency)

    tasks.update_summaries()
    for reader in (desk.admin, team_lead(desk)[0]):
        shown = reader.browser.get("/reports/refunds/").context
        assert shown["page"].paginator.count == len(exported(reader, "refunds")) > 0
        assert [[*map(str, row)] for row in shown["reports"]["refund-totals"].rows] == exported(
            reader, "refund-totals"
        )
