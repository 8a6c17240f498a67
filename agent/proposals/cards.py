"""Everything that a card shows, gathered for many cards in a fixed number of queries."""

from collections import defaultdict
from datetime import timedelta
from typing import Any

from django.db.models import Prefetch, QuerySet, Subquery, prefetch_related_objects
from django.utils import timezone

from accounts.models import Desk, User
from agent.models import Action, AutopilotRule, Proposal
from agent.proposals import restores, second_tickets
from agent.proposals.presenting import Card, customer_of
from agent.rights.staff import Staff
from agent.truth.record import Records
from infrastructure.money import Money
from infrastructure.prepared import Argument, fill, listed, prepared
from tickets.models import Order


def for_viewer(viewer: User, rows: QuerySet[Proposal]) -> list[Card]:
    return in_order(viewer, list(rows.values_list("pk", flat=True)))


def in_order(viewer: User, ids: list[int]) -> list[Card]:
    if not ids:
        return []
    proposals = sorted(_proposals(*ids), key=lambda proposal: ids.index(proposal.pk))
    waiting = [proposal for proposal in proposals if proposal.is_pending]
    nameless = [p.inquiry.customer for p in proposals if p.inquiry and not p.inquiry.customer.name]
    _give_actions(proposals)
    prefetch_related_objects(waiting, "messages__attachments", "inquiry__mailbox")
    prefetch_related_objects(nameless, "contacts")
    by_autopilot = [proposal for proposal in proposals if proposal.autopilot_rule_id]
    if by_autopilot:
        rules = AutopilotRule.objects.select_related("turned_on_by")
        prefetch_related_objects(by_autopilot, Prefetch("autopilot_rule", rules))
    staff = Staff()
    refunds = _refunds_this_year(waiting) if waiting else {}
    rejections = _rejections(waiting) if waiting else {}
    tickets = second_tickets.already_linked(waiting)
    older = restores.asked_before(waiting[0].restored_at, waiting) if waiting else set()
    records = Records(proposal.inquiry for proposal in waiting if proposal.inquiry)
    return [
        Card(
            proposal,
            viewer,
            staff,
            refunds.get(customer_of(proposal), []),
            records,
            rejections.get(proposal.inquiry_id, []),
            proposal.pk in older,
            tickets.get(proposal.inquiry_id, []),
        )
        for proposal in proposals
    ]


def _give_actions(proposals: list[Proposal]) -> None:
    found = _actions(*(proposal.pk for proposal in proposals))
    for proposal in proposals:
        fill(proposal.actions, [action for action in found if action.proposal_id == proposal.pk])


@prepared
def _actions(*proposals: Argument) -> QuerySet[Action]:
    actions = Action.objects.filter(proposal__in=listed(proposals))
    return actions.select_related("order__reservation", "owner")


@prepared
def _proposals(*ids: Argument) -> QuerySet[Any]:
    related = ("inquiry__customer", "requester", "decided_by", "review", "reply_check", "api_key")
    cards = Proposal.objects.filter(pk__in=listed(ids)).select_related(*related)
    return cards.annotate(restored_at=Subquery(Desk.objects.values("restored_at")))


def _refunds_this_year(proposals: list[Proposal]) -> dict[int | None, list[Money]]:
    orders = Order.objects.filter(
        customer__in={customer_of(proposal) for proposal in proposals} - {None},
        refunded_at__gt=timezone.now() - timedelta(days=365),
    )
    refunds: dict[int | None, list[Money]] = defaultdict(list)
    for customer, amount, currency in orders.values_list("customer", "refunded", "currency"):
        refunds[customer].append(Money(amount, currency))
    return refunds


def _rejections(proposals: list[Proposal]) -> dict[int | None, list[str]]:
    inquiries = [proposal.inquiry_id for proposal in proposals if proposal.inquiry_id]
    rejected = Proposal.objects.filter(inquiry__in=inquiries, status=Proposal.Status.REJECTED)
    reasons: dict[int | None, list[str]] = defaultdict(list)
    for inquiry_id, reason in rejected.values_list("inquiry", "reason"):
        reasons[inquiry_id].append(reason)
    return reasons
