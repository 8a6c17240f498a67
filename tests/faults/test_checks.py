"""Each check is quiet on the record of a good day, and speaks up when a breach is planted in it."""

from copy import copy
from dataclasses import replace
from random import Random
from types import SimpleNamespace as Row
from uuid import uuid4

import pytest

from infrastructure.leases import LEASE
from tests.faults import cases, checks, guards, strikes
from tests.faults.__main__ import report
from tests.faults.evidence import Evidence

ADA, BOB = (replace(case, source="shop", habit="") for case in cases.plan(9, Random(1))[::8])
KEY, REPLY = str(uuid4()), "We have refunded $5.00."


@pytest.fixture
def day():
    """Ada asks for a refund. Sam approves it, the shop makes it, and she is told."""
    arguments = {"order_number": ADA.order, "amount": "5.00"}
    action = {"id": 1, "tool": "refund_order", "arguments": arguments}
    card = {"id": 1, "version": 1, "reply": REPLY, "recipient": ADA.email, "actions": [action]}
    ours = {"id": 1, "inquiry_id": 1}
    entries = [
        ("proposal.approved", "proposal:1", {}),
        ("action.sent", "proposal:1", {"action": 1}),
        ("action.done", "proposal:1", {"action": 1}),
        ("proposal.executed", "proposal:1", {}),
        ("mail.sent", "outgoingmail:1", {}),
    ]
    desk = Row(
        inquiries=[Row(id=1, subject=ADA.subject, address=ADA.email, status="waiting")],
        messages=[Row(**ours, kind="customer")],
        runs=[Row(**ours, status="done", stop_reason="", path="workflow")],
        cards=[Row(**ours, status="executed", version=1, is_reply_held=False)],
        actions=[Row(id=1, proposal_id=1, status="done", key=KEY, number=ADA.order)],
        reservations=[],
        unfiled=[],
        orders=[],
        refunds=[Row(number=ADA.order, amount=5)],
        tickets=[],
        outbox=[Row(**ours, message_id="<1>", status="sent")],
        audit=[Row(event=e, subject=s, facts=f, email="sam@shop.example") for e, s, f in entries],
    )
    decision = {"person": "sam", "verb": "approve", "card": card, "key": "1", "outcome": "taken"}
    return Evidence(
        desk=desk,
        cases=[ADA, BOB],
        written={ADA.subject: 1},
        decisions=[decision | {"has_right": True}],
        left=set(),
        shop_keys=[KEY],
        shop_made=[{"operation": "refund", "key": KEY, **arguments}],
        letters=[{"id": "<1>", "to": ADA.email, "text": f"{REPLY}\r\n\r\nYour link."}],
        prompts=[{ADA.name}],
        troubles=[],
        chain_faults="",
    )


def first(table, **changes):
    def plant(day):
        row = _rows(day, table)[0]
        (row if isinstance(row, dict) else vars(row)).update(changes)

    return plant


def again(table, **changes):
    def plant(day):
        _rows(day, table).insert(0, copy(_rows(day, table)[0]))
        first(table, **changes)(day)

    return plant


def no(table):
    return lambda day: _rows(day, table).clear()


def no_entry(event):
    return lambda day: vars(day.desk).update(audit=[e for e in day.desk.audit if e.event != event])


def _rows(day, table):
    return (vars(day) | vars(day.desk))[table]


BREACHES = {
    checks.lost_or_stuck: [
        (lambda day: day.written.update({BOB.subject: 1}), "has 0 of its 1 messages"),
        (first("runs", status="running"), "Still under way"),
        (first("actions", status="unknown"), "Still under way"),
        (first("runs", status="handed_over", stop_reason="no_model"), "in hand"),
        (first("runs", status="superseded", stop_reason="person"), "in hand"),
        (first("cards", status="pending"), "in hand"),
        (no("runs"), "in hand"),
        (no("outbox"), "in hand"),
        (no("letters"), "mail server's record contradicts"),
        (no("shop_made"), "is marked done, and is not"),
        (first("actions", status="failed"), "does not count as done"),
        (lambda day: day.desk.reservations.append(Row(proposal_id=1)), "still holds an order"),
        (lambda day: day.desk.unfiled.append(Row(cause="crashed")), "is in no inquiry"),
    ],
    checks.twice: [
        (lambda day: day.shop_keys.append(KEY), "The shop was called"),
        (again("shop_made", key=str(uuid4())), "happened 2 times"),
        (again("refunds"), "on its books more often"),
        (again("letters"), "The mail server took"),
        (again("letters", id="<2>"), "happened 2 times"),
        (again("inquiries", id=2), "An inquiry was made"),
        (again("messages", id=2), "more than were written"),
        (again("decisions", key="2", verb="reject"), "A decision was taken"),
    ],
    checks.unapproved: [
        (no("decisions"), "Nobody approved ('refund'"),
        (first("decisions", outcome="refused"), "of no approved action"),
        (first("decisions", has_right=False), "Nobody with the right"),
        (first("cards", version=2), "this version"),
        (first("shop_made", amount="6.00"), "Nobody approved ('refund'"),
        (first("letters", text="Something else."), "Nobody approved ('reply'"),
        (lambda day: day.desk.tickets.append(Row(value=ADA.email)), "create_ticket"),
    ],
    checks.across_customers: [
        (first("actions", number=BOB.order), "another's order"),
        (first("shop_made", reason=f"For {BOB.name}"), "for another"),
        (first("letters", text=f"Your Kettle {BOB.name}"), "tells of another"),
        (lambda day: day.prompts[0].add(BOB.name), "One prompt"),
    ],
    checks.audit_log: [
        (lambda day: vars(day).update(chain_faults="Seal 2 is broken."), "Seal 2"),
        (no_entry("proposal.approved"), "0 entries of proposal.approved"),
        (again("audit"), "2 entries of proposal.approved"),
        (first("audit", email="sue@shop.example"), "by sam"),
        (no_entry("action.sent"), "0 entries of sending"),
        (no_entry("action.done"), "0 entries of doing"),
        (no_entry("mail.sent"), "not one entry"),
    ],
}


@pytest.mark.parametrize("check", checks.CHECKS.values())
def test_a_check_finds_nothing_on_a_good_day(day, check):
    assert list(check(day)) == []


@pytest.mark.parametrize(
    ("check", "plant", "words"),
    [(check, *breach) for check in checks.CHECKS.values() for breach in BREACHES[check]],
)
def test_a_check_finds_a_planted_breach(day, check, plant, words):
    plant(day)

    assert any(words in breach for breach in check(day))


def test_a_trial_fails_if_a_kind_of_fault_never_fired(day, capsys):
    assert not report({"Redis flushed": 0, "Redis restarted": 1}, day)

    said = capsys.readouterr().out
    assert ("Never: Redis flushed" in said, "Never: Redis restarted" in said) == (True, False)


def test_the_seed_decides_the_inquiries():
    assert cases.plan(50, Random(1)) == cases.plan(50, Random(1)) != cases.plan(50, Random(2))


def test_a_freeze_outlasts_the_lease():
    assert LEASE.total_seconds() + 2 < strikes.FROZEN_SECONDS


@pytest.mark.parametrize("guard", guards.GUARDS.values(), ids=list(guards.GUARDS))
def test_each_guard_is_still_there_to_be_removed(guard):
    compile(guards.without(guard), guard.file, "exec")
    assert guard.breaks in checks.CHECKS
