import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from threading import Barrier, BrokenBarrierError
from unittest.mock import patch

import pytest
from django.db import connection
from django.db.models import F
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.autopilot import ceilings, deciding
from agent.autopilot.ceilings import Use
from agent.models import Proposal
from agent.runs import runner
from tests.autopilot.steps import REFUNDS, SMALL_REFUNDS, refund, stances, terms, turn_on
from tickets.models import Order


def test_a_customers_money_counts_across_rules_and_earlier_refunds_count_per_action(desk):
    turn_on(desk, per_action=70, per_customer=70)
    turn_on(desk, SMALL_REFUNDS, per_action=25, per_customer=70)
    split = desk.order("75.00", customer="omar@example.org")
    desk.supervisor.refund(split, "45.00")

    chats = [refund(desk, total) for total in ("50.00", "20.01", "20.00")]
    rest = desk.asks_for_refund(split, sender="omar@example.org", verified=True)

    assert stances(*chats) == ["approved", "per_customer", "approved"]
    assert (rest.proposal.amount, stances(rest)) == (30, ["per_action"])


def test_a_new_rule_does_not_start_the_day_afresh_but_24_hours_do(desk):
    turn_on(desk, per_day=100)
    first = refund(desk)
    turn_on(desk, per_day=100)
    second = refund(desk)
    Proposal.objects.update(decided_at=F("decided_at") - timedelta(hours=24))

    assert stances(first, second, refund(desk)) == ["approved", "per_day", "approved"]


def at_once(chats):
    """Each has a thread for its run and for autopilot. If all can count before any approves, they
    do, so on PostgreSQL this overspends without the lock in `hold_rules`."""
    is_on_postgresql = connection.vendor == "postgresql"
    assert is_on_postgresql == bool(os.environ.get("TEST_DATABASE_URL"))
    start, counted = Barrier(len(chats)), Barrier(len(chats))
    count = ceilings.exceeded_now

    def count_and_linger(*arguments):
        answer = count(*arguments)
        with suppress(BrokenBarrierError):
            counted.wait(timeout=1)
        return answer

    def worker(chat):
        with closing(connection):
            start.wait()
            runner.work_on(chat.run.pk)
            start.wait()  # Or a late run would find its order reserved, and make no card.
            deciding.consider(chat.proposal.pk)

    lingering = patch.object(ceilings, "exceeded_now", count_and_linger)
    with lingering, ThreadPoolExecutor(len(chats)) as threads:
        list(threads.map(worker, chats))


@pytest.mark.parametrize(("ceiling", "names"), [("per_day", "abcd"), ("per_customer", "aaaa")])
def test_the_ceilings_hold_under_simultaneous_runs(desk, ceiling, names):
    turn_on(desk, **{ceiling: 100})
    with desk.paused():
        chats = [refund(desk, "40.00", f"{name}@example.org") for name in names]
        at_once(chats)

    assert sum(order.refunded for order in Order.objects.all()) == 80
    assert sorted(stances(*chats)) == ["approved", "approved", ceiling, ceiling]


def test_simultaneous_parts_of_one_order_stay_within_the_ceiling_per_action(desk):
    turn_on(desk, per_action=60)
    names = ["kettle", "teapot"]
    lines = [{"sku": name, "name": name, "quantity": 1, "unit_price": "40.00"} for name in names]
    order = desk.order(lines=lines)
    with desk.paused():
        words = (f"The {name} in {order} arrived broken. Please refund it." for name in names)
        chats = [desk.receive(text, verified=True) for text in words]
        at_once(chats)

    assert desk.refunded(order) == 40
    assert sorted(stances(*chats)) == ["approved", "per_action"]


MONEY = st.decimals("0.01", "100", places=2)
GAPS = st.sampled_from([0, 0, 1, 12, 23, 24, 25, 24 * 29, 24 * 30])


@settings(max_examples=200)
@given(
    st.tuples(MONEY, MONEY, MONEY), st.lists(st.tuples(GAPS, st.integers(1, 3), MONEY), max_size=25)
)
def test_no_window_ever_holds_more_than_its_ceiling_and_nothing_that_fits_is_held(limits, cards):
    rule = terms(REFUNDS, limits[0], limits[1] * 2, limits[2] * 3)
    now, approved = datetime(2030, 1, 1, tzinfo=UTC), []

    def is_sound(uses):
        def total(start, hours, customer=None):
            inside = (u for u in uses if timedelta(0) <= u.at - start < timedelta(hours=hours))
            return sum((u.amount for u in inside if customer in (None, u.customer)), Decimal(0))

        return all(
            use.amount <= rule.per_action
            and total(use.at, 24) <= rule.per_day
            and total(use.at, 24 * 30, use.customer) <= rule.per_customer
            for use in uses
        )

    for hours, customer, amount in cards:
        now += timedelta(hours=hours)
        use = Use(now, REFUNDS.key, customer, amount)
        theirs = [each for each in approved if each.customer == customer]
        is_taken = not ceilings.exceeded(rule, use, amount, theirs, approved)
        assert is_taken == is_sound([*approved, use])
        approved += [use] * is_taken
