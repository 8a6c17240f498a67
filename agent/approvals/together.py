"""Approves low-risk cards with one click. Each is still a decision of its own."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from accounts.models import User
from agent.approvals import queue, urgency
from agent.models import Proposal, Run
from agent.models.approvals import ApprovalSettings
from agent.proposals import cards, decisions
from agent.proposals.presenting import Card
from agent.rights import approval
from infrastructure.refusals import Conflict, Refusal
from tickets.models.teamwork import Priority

MOST_AT_ONCE, MOST_EXAMINED = 25, 100
# None of these sends goods anywhere, and a tool that arrives later is not among them.
ROUTINE_TOOLS = ("refund_order", "cancel_order", "return_items", "create_ticket", "update_ticket")


@dataclass
class Outcome:
    approved: int = 0
    left: dict[int, str] = field(default_factory=dict)
    """Why, by the card's number."""


def low_risk(actor: User, among: list[int] | None = None) -> list[Card]:
    """The most urgent of them, and one for each customer, so that small sums cannot add up."""
    rows = _candidates(actor) if among is None else _candidates(actor).filter(pk__in=among)
    ids = list(urgency.ranked(rows).values_list("pk", flat=True)[:MOST_EXAMINED])
    by_customer: dict[int | None, Card] = {}
    for card in filter(_raises_no_question, cards.in_order(actor, ids)):
        by_customer.setdefault(card.customer_id, card)
    return list(by_customer.values())[:MOST_AT_ONCE]


def approve(actor: User, versions: Mapping[int, int]) -> Outcome:
    """`versions` holds the version that the actor saw of each card, by its number."""
    visible = Proposal.objects.visible_to(actor).in_bulk(versions)
    safe = {card.proposal.pk for card in low_risk(actor, list(versions))}
    outcome = Outcome()
    for number, version in versions.items():
        try:
            _approve_one(actor, visible.get(number), version, is_safe=number in safe)
            outcome.approved += 1
        except Refusal as refusal:
            outcome.left[number] = refusal.cause
    return outcome


def _approve_one(actor: User, card: Proposal | None, version: int, *, is_safe: bool) -> None:
    if card is None:
        raise Conflict("not_found", _("It is not among the cards that you can see."))
    decisions.require_version(card, version)
    if not is_safe:
        raise Conflict("not_low_risk", _("It is not low-risk now, so it needs a look of its own."))
    decisions.approve(actor, card, version)


def _candidates(actor: User) -> QuerySet[Proposal]:
    limits = ApprovalSettings.objects.current().low_risk_limits
    is_risky = ~Q(tool__in=ROUTINE_TOOLS) | Q(is_exception=True) | approval.over(limits)
    rows = queue.approvable(actor).filter(approval.has_no_action(is_risky), is_edited=False)
    return rows.exclude(run__path=Run.Path.AGENT).exclude(inquiry__priority=Priority.URGENT)


def _raises_no_question(card: Card) -> bool:
    if card.actions and (card.doubts or any(action.change.warning for action in card.actions)):
        return False
    if card.totals and (card.refunds_this_year or card.customer_id is None):
        return False
    return not (card.warnings or card.has_unread_words or card.refusal or card.blocker)
