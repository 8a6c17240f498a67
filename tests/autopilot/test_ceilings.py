from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from threading import Barrier, BrokenBarrierError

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


@pytest.mark.parametrize(
    ("asked", "limits", "refunded", "held_by"),
    [
        ([(n, "40.00") for n in "abcd"], {"per_day": 100}, 80, ["per_day"] * 2),
        ([("a", "40.00")] * 4, {"per_customer": 100}, 80, ["per_customer"] * 2),
        ([("a", "60.00"), ("b", "60.01")], {"per_action": 60}, 60, ["per_action"]),
    ],
)
def test_the_ceilings_hold_under_simultaneous_runs(
    desk, monkeypatch, asked, limits, refunded, held_by
):
    """On PostgreSQL this fails without the lock in `hold_rules`. SQLite has one writer anyway."""
    turn_on(desk, **limits)
    start, counted = Barrier(len(asked)), Barrier(len(asked))
    count = ceilings.exceeded_now

    def count_and_linger(*arguments):
        """If they can all count before any approves, they do."""
        answer = count(*arguments)
        with suppress(BrokenBarrierError):
            counted.wait(timeout=1)
        return answer

    def worker(chat):
        with closing(connection):
            start.wait()
            runner.work_on(chat.run.pk)
            deciding.consider(chat.proposal.pk)

    monkeypatch.setattr(ceilings, "exceeded_now", count_and_linger)
    with desk.paused():
        chats = [refund(desk, total, f"{name}@example.org") for name, total in asked]
        with ThreadPoolExecutor(len(chats)) as threads:
            list(threads.map(worker, chats))

    assert sum(order.refunded for order in Order.objects.all()) == refunded
    assert [stance for stance in stances(*chats) if stance != "approved"] == held_by


MONEY = st.decimals("0.01", "100", places=2)
GAPS = st.sampled_from([0, 0, 1, 12, 23, 24, 25, 24 * 29, 24 * 30])


@settings(max_examples=200, derandomize=True, database=None, deadline=None)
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
