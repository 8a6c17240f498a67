"""Puts a new card before autopilot. With no rule, that costs one prepared query."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone

from agent.autopilot import basis
from agent.autopilot.kinds import Kind
from agent.models import Action, AutopilotRule, Proposal
from agent.models.autopilot import LONGEST_KIND, Stance
from agent.rights import approval
from infrastructure import doorbell
from infrastructure.leases import after_grace
from infrastructure.money import LIMIT, ZERO
from infrastructure.prepared import Argument, prepared

PATIENCE = timedelta(minutes=1)
"""After this, a card that autopilot has not dealt with is people's."""


def describe(card: Proposal, actions: Sequence[Action], progress: Mapping[str, Any] | None) -> None:
    """Note what kind of card a run is proposing. The caller saves it."""
    card.kind, card.amount, card.stake = "", ZERO, ZERO
    card.proposed_at = timezone.now()
    card.autopilot = Stance.SAMPLED if card.sampled_by_id else ""  # Writing again is no new draw.
    stakes = approval.at_stake(actions)
    if not (card.inquiry_id and card.run) or len(stakes) > 1:
        return
    stake = next(iter(stakes), None)
    intents = [card.run.intent, *(progress or {}).get("said", ())]
    key = Kind.of(card.run.path, intents, (action.tool for action in actions), stake).key
    if len(key) > LONGEST_KIND or (stake and stake.amount >= LIMIT):
        return
    card.kind, card.basis = key, basis.of(key)
    if stake:
        card.amount, card.stake = approval.given_back(actions)[0].amount, stake.amount


def offer(card: Proposal) -> None:
    """Call in the transaction that saves the card, so that the sweeper knows of it too."""
    if card.kind and not card.sampled_by_id and _rule_for(card.kind):
        card.move(autopilot=Stance.WAITING, due_at=after_grace())
        _ring(card.pk)


def sweep() -> None:
    for card_id in Proposal.objects.pending().filter(autopilot=Stance.WAITING).take_due():
        _ring(card_id)


def is_in_hand() -> Q:
    """Cards that nobody need hear of yet."""
    return Q(autopilot=Stance.WAITING, proposed_at__gt=timezone.now() - PATIENCE)


def _ring(card_id: int) -> None:
    doorbell.ring("agent.tasks.consider_card", card_id)


@prepared
def _rule_for(kind: Argument) -> QuerySet[Any, int]:
    return AutopilotRule.objects.on().filter(kind=kind).values_list("pk", flat=True)
