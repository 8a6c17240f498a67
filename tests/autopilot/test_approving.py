from datetime import timedelta
from decimal import Decimal
from unittest.mock import patch

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from accounts import people
from accounts.models import AuditEntry, Role, User
from agent.approvals import reminders
from agent.autopilot import deciding, health, rules
from agent.autopilot.kinds import STATUS_REPLY, Kind
from agent.models import Case, Proposal
from agent.proposals import execution
from agent.webhooks import payloads
from tests.approvals.steps import unread
from tests.autopilot.steps import proposed, refund, stances, status, turn_on
from tickets.inquiries import conversation
from tickets.models import Rating


def test_a_rule_refunds_and_replies_and_is_named_in_place_of_its_admin(desk):
    rule, admin = turn_on(desk), desk.admin
    chat = refund(desk)
    card = chat.proposal

    assert (card.status, card.decided_by, card.autopilot_rule) == ("executed", None, rule)
    assert desk.refunded(card.actions.get().order) == 80
    assert len(chat.replies) == 1
    entries = AuditEntry.objects.filter(event__in=["proposal.approved", "action.done"])
    assert [(e.actor, e.facts["autopilot_rule"], e.facts["turned_on_by"]) for e in entries] == [
        (None, rule.pk, admin.pk)
    ] * 2
    assert f"autopilot rule #{rule.pk}" in admin.sees(reverse("audit"))
    assert f"Approved by autopilot, under rule #{rule.pk}" in admin.sees(card.get_absolute_url())
    shown = admin.api().get(f"/api/v1/proposals/{card.pk}/").json()
    assert (shown["decided_by"], shown["autopilot_rule"]) == (None, rule.pk)
    sent = payloads.snapshots("proposal", [card.pk])[card.pk]
    assert (sent["decided_by_id"], sent["autopilot_rule_id"]) == (None, rule.pk)
    assert Case.objects.get().outcome == "autopilot"
    register = admin.sees(reverse("refund_register"))
    assert f"<td>Autopilot (rule #{rule.pk})</td>" in register
    sums = admin.browser.get(reverse("export_report", args=["refunded-by-approver"]))
    assert b"Autopilot,USD,1,80.00" in sums.getvalue()
    assert "Approved by autopilot" in admin.sees("/reports/approvals/")


def test_with_no_rule_a_card_waits_and_costs_one_query(desk):
    with CaptureQueriesContext(connection) as queries:
        card = refund(desk).proposal

    assert (card.status, card.autopilot) == ("pending", "")
    assert sum('"agent_autopilotrule"' in query["sql"] for query in queries) <= 1


def test_after_a_crash_nobody_is_told_and_the_sweeper_approves_once(desk):
    turn_on(desk)
    order = desk.order()
    chat = proposed(desk, lambda: desk.asks_for_refund(order, verified=True))

    reminders.send_due()
    assert unread(desk.supervisor) == []
    desk.sweep()
    deciding.consider(chat.proposal.pk)

    assert (desk.refunded(order), len(desk.audited("proposal.approved"))) == (80, 1)


def test_a_crash_in_the_approval_undoes_all_of_it_and_people_get_the_card(desk):
    turn_on(desk)
    chat = proposed(desk, lambda: refund(desk))
    with patch.object(execution, "ring", side_effect=MemoryError), pytest.raises(MemoryError):
        deciding.consider(chat.proposal.pk)
    assert (chat.proposal.status, chat.proposal.reservations.count()) == ("pending", 0)

    Proposal.objects.update(proposed_at=timezone.now() - timedelta(minutes=2))
    reminders.send_due()
    desk.sweep()

    assert len(unread(desk.supervisor)) == 1
    assert (stances(chat), desk.audited("proposal.approved")) == (["late"], [])


@pytest.mark.parametrize("is_approved", [False, True])
def test_turning_off_stops_even_what_was_approved_and_has_not_begun(desk, is_approved):
    both = [turn_on(desk), turn_on(desk, STATUS_REPLY)]
    order, shipped = desk.order(), desk.order(status="shipped")
    asks = [lambda: desk.asks_for_refund(order, verified=True), lambda: status(desk, shipped)]
    chats = [proposed(desk, ask) for ask in asks]
    for chat in chats * is_approved:
        deciding.consider(chat.proposal.pk)

    for rule in both:
        rules.turn_off(desk.admin.user, rule)
    desk.sweep()

    assert [chat.proposal.status for chat in chats] == ["failed" if is_approved else "pending"] * 2
    assert [(chat.replies, chat.inquiry.status) for chat in chats] == [([], "open")] * 2
    assert desk.refunded(order) == 0


def test_a_rule_has_only_the_present_rights_of_its_admin(desk):
    turn_on(desk)
    desk.set_rights("admin", is_unlimited=False, ceilings={"USD": Decimal(50)})

    assert stances(refund(desk, "60.00"), refund(desk, "40.00")) == ["refused", "approved"]
    assert desk.audited("proposal.refused")[0]["code"] == "over_ceiling"


@pytest.mark.parametrize("is_demoted", [True, False])
def test_a_rule_is_suspended_when_its_admin_is_one_no_more(desk, is_demoted):
    leaver = desk.hire("admin", "leaver")
    rule = turn_on(desk, by=leaver)
    if is_demoted:
        people.update(desk.admin.user, leaver.user, role=Role.objects.get(key="supervisor"))
    else:
        people.deactivate(desk.admin.user, leaver.user)

    assert stances(refund(desk)) == ["stopped"]
    assert unread(desk.admin) == [
        f"Autopilot rule #{rule.pk} has suspended itself. "
        "Whoever turned it on is no longer an active admin."
    ]


def test_a_deputy_who_is_no_admin_is_not_told_of_a_suspension(desk):
    rule = turn_on(desk)
    User.objects.filter(pk=desk.admin.user.pk).update(is_away=True, deputy=desk.agent.user)

    health.suspend(rule, rule.Ending.SAMPLES)

    assert (len(unread(desk.admin)), unread(desk.agent)) == (1, [])


def test_a_sample_says_why_and_the_customer_cannot_draw_again(desk, draws):
    turn_on(desk)
    draws.append(9)
    chat = refund(desk)
    assert "random sample" in desk.supervisor.sees(chat.proposal.get_absolute_url())

    chat.writes("It arrived broken, I want my money back!", verified=True)
    afresh = refund(desk)
    draws.append(10)
    other = refund(desk, customer="omar@example.org")

    assert stances(chat, afresh, other) == ["sampled", "sampled", "approved"]
    desk.supervisor.approve(afresh.proposal)
    assert stances(refund(desk)) == ["approved"]


def test_rejected_and_edited_samples_suspend_the_rule(desk, draws):
    rule = turn_on(desk)
    draws += [0, 0]
    first, second = (refund(desk, customer=f"{name}@example.org") for name in ("ana", "bo"))
    desk.supervisor.reject(first.proposal)
    assert stances(refund(desk)) == ["approved"]

    desk.supervisor.edit(second.proposal, reply=f"{second.proposal.reply} Sorry.")

    assert stances(refund(desk)) == ["stopped"]
    assert desk.audited("autopilot.suspended") == [{"ending": "samples"}]
    assert f"rule #{rule.pk} has suspended itself" in unread(desk.admin)[0]


def test_reopenings_suspend_the_rule_and_thanks_do_not(desk):
    turn_on(desk, STATUS_REPLY)
    order = desk.order(status="shipped")
    chats = [status(desk, order) for _ in range(4)]
    chats[0].writes("Thanks!")
    chats[1].writes("That is wrong.", route="none")
    Rating.objects.create(inquiry=chats[2].inquiry, score=3)
    health.review_all()
    assert desk.audited("autopilot.suspended") == []

    conversation.set_status(desk.agent.user, chats[3].inquiry, "open")
    health.review_all()
    health.review_all()

    assert desk.audited("autopilot.suspended") == [{"ending": "reopenings"}]


def test_a_busy_rule_is_suspended_by_complaints_that_come_after_newer_approvals(desk):
    rule = turn_on(desk, STATUS_REPLY)
    order = desk.order(status="shipped")
    chats = [status(desk, order) for _ in range(3)]
    Proposal.objects.update(decided_at=timezone.now() - timedelta(hours=2))
    since = {"autopilot_rule": rule, "decided_at": timezone.now(), "requester": desk.admin.user}
    Proposal.objects.bulk_create(Proposal(status="executed", **since) for _ in range(50))

    for chat in chats:
        chat.writes("That is wrong.", route="none")
    health.review_all()

    assert desk.audited("autopilot.suspended") == [{"ending": "reopenings"}]


def test_only_a_suspension_wipes_a_rules_record_clean(desk, draws):
    for name in ("ana", "bo"):
        rules.turn_off(desk.admin.user, turn_on(desk))
        turn_on(desk)
        draws.append(0)
        desk.supervisor.reject(refund(desk, customer=f"{name}@example.org").proposal)
    turn_on(desk, per_day=500)

    assert stances(refund(desk)) == ["stopped"]
    turn_on(desk)
    assert stances(refund(desk)) == ["approved"]


def test_having_some_other_card_approved_gives_no_new_draw(desk, draws):
    turn_on(desk)
    draws.append(0)
    sample = refund(desk)
    desk.supervisor.approve(status(desk, desk.order(status="shipped")).proposal)

    assert stances(sample, refund(desk)) == ["sampled", "sampled"]


def test_a_ticket_that_autopilot_opens_has_an_owner_who_is_told(desk):
    turn_on(desk, Kind("workflow", ("technical_fault",), ("create_ticket",)))

    chat = desk.receive("Your app crashes whenever I open my recipes.", verified=True)

    ticket = chat.inquiry.tickets.get()
    assert ticket.owner == desk.admin.user
    assert unread(desk.admin) == [f"Assistant gave you ticket #{ticket.pk}"]
