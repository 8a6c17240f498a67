"""What autopilot never approves, whatever a rule says."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, Value
from django.db.models.functions import Coalesce
from django.utils import timezone

from agent.autopilot.ceilings import MONTH
from agent.autopilot.kinds import STATUS_REPLY
from agent.high_risk import clearance
from agent.models import Action, Proposal, Run
from agent.models.autopilot import Stance
from agent.proposals.presenting import Card
from agent.rights import approval, staff
from agent.router.intents import ORDER_STATUS
from agent.truth import cards as truth
from agent.workflows.case import Progress
from tickets.models import Inquiry, Order

UNPROMPTED = (Run.Trigger.MESSAGE, Run.Trigger.STALE)


def with_facts(cards: QuerySet[Any], as_of: datetime | None = None) -> QuerySet[Any]:
    """What `as_proposed` reads, in a fixed number of queries. By default, as each was proposed."""
    moment = Value(as_of) if as_of else OuterRef("proposed_at")
    is_changed = Q(is_edited=True, actions__isnull=False)
    overruled = Proposal.objects.alias(at=Coalesce("decided_at", "proposed_at")).filter(
        Q(status=Proposal.Status.REJECTED) | is_changed,
        ~Q(pk=OuterRef("pk")),
        inquiry__customer=OuterRef("inquiry__customer"),
        at__range=(moment - MONTH, moment),
    )
    prompted = Run.objects.filter(
        inquiry=OuterRef("inquiry"), pk__lte=OuterRef("run"), trigger=Run.Trigger.REQUEST
    )
    found: QuerySet[Any] = (
        cards.annotate(was_overruled=Exists(overruled), was_prompted=Exists(prompted))
        .select_related("run", "inquiry", "requester__role")
        .prefetch_related("actions__order", "messages")
    )
    return found


def as_proposed(cards: Sequence[Any]) -> dict[int, Stance | None]:
    """The bars that a card had when it was made. They need no hindsight, so they suit past ones."""
    customers = {card.inquiry.customer_id for card in cards if card.kind == STATUS_REPLY.key}
    orders = Order.objects.filter(customer__in=customers)
    addresses: dict[tuple[Any, str], set[str]] = defaultdict(set)
    for customer, number, address in orders.values_list("customer", "number", "customer_email"):
        addresses[customer, number].add(address.lower())
    return {card.pk: next(_as_proposed(card, addresses), None) for card in cards}


def now(card: Card, inquiry: Inquiry) -> Stance | None:
    """All the bars on a waiting card. Hold its lock."""
    proposal = card.proposal
    if proposal.is_edited or inquiry.is_taken_over or not proposal.reply:
        return Stance.EDITED
    if inquiry.is_watch_only:
        return Stance.WATCH_ONLY
    if inquiry.linked_orders.exists():
        return Stance.LINKED
    row = with_facts(Proposal.objects.filter(pk=proposal.pk), timezone.now()).get()
    if bar := as_proposed([row])[row.pk]:
        return bar
    check = truth.check_of(proposal)
    is_doubted = check is not None and check.status != check.Status.PASSED
    if card.warnings or card.has_unread_words or is_doubted or inquiry.runs.working().exists():
        return Stance.WARNING
    has_to_do = any(action.change.needs_a_person for action in card.actions)
    if has_to_do and not staff.present_owner(proposal):
        return Stance.NO_OWNER
    return None


def _as_proposed(card: Any, addresses: dict[tuple[Any, str], set[str]]) -> Iterator[Stance]:
    actions, run, customer = _proposed_actions(card), card.run, card.inquiry.customer_id
    if clearance.is_high_risk(actions):
        yield Stance.HIGH_RISK
    is_unprompted = run and run.trigger in UNPROMPTED and not (run.instruction or card.was_prompted)
    is_assistants = card.requester.is_assistant and all(action.run_id for action in actions)
    if card.api_key_id or not (is_unprompted and is_assistants):
        yield Stance.STAFF
    if any(action.order and action.order.customer_id != customer for action in actions):
        yield Stance.LINKED
    messages = card.messages.all()
    if card.kind == STATUS_REPLY.key:
        told = [addresses[customer, number] for number in _reported_orders(run)]
        if not told or any(each != {card.recipient.lower()} for each in told):
            yield Stance.ADDRESS
    elif not (messages and all(message.is_verified for message in messages)):
        yield Stance.UNVERIFIED
    if any(approval.exceptions(card, actions)):
        yield Stance.EXCEPTION
    if any(action.change.warning for action in actions):
        yield Stance.WARNING
    if card.was_overruled:
        yield Stance.OVERRULED  # Or asking again in a new mail would undo a person's no.
    if not card.recipient:
        yield Stance.NO_OWNER  # Its reply would have to be passed on by hand.


def _proposed_actions(card: Proposal) -> list[Action]:
    if card.is_edited:
        return [action for action in card.actions.all() if action.run_id]
    return card.live_actions()


def _reported_orders(run: Run) -> list[str]:
    """Empty if the reply asks something instead."""
    progress = Progress.model_validate(run.progress or {})
    parts = [] if progress.asking else progress.said.get(ORDER_STATUS, [])
    return [value for part in parts for name, value in part.values if name == "order"]
