"""The three ceilings. A real card and a rehearsal of last month are judged by the same lines."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any, NamedTuple

from django.db.models import QuerySet

from agent.autopilot.kinds import Kind
from agent.models import AutopilotRule, Proposal
from agent.models.autopilot import Stance

DAY, MONTH = timedelta(hours=24), timedelta(days=30)
"""Both roll, so that there is no midnight at which twice the ceiling can go."""


class Use(NamedTuple):
    """A card, as the ceilings count it."""

    at: datetime
    kind: str
    customer: int
    amount: Decimal

    @property
    def weight(self) -> Decimal:
        return self.amount or Decimal(1)


def exceeded(
    rule: AutopilotRule, card: Use, stake: Decimal, theirs: Iterable[Use], ours: Iterable[Use]
) -> Stance | None:
    """`theirs` holds earlier approvals for its customer, and `ours` those of its kind."""
    if stake > rule.per_action:
        return Stance.PER_ACTION
    alike = (use for use in theirs if _shares_allowance(use.kind, card.kind))
    if _total(card, alike, MONTH) > rule.per_customer:
        return Stance.PER_CUSTOMER
    if _total(card, ours, DAY) > rule.per_day:
        return Stance.PER_DAY
    return None


def exceeded_now(rule: AutopilotRule, card: Use, stake: Decimal) -> Stance | None:
    """Hold the rules' lock. An approval counts even if it then failed, or its rule was replaced."""
    theirs = Proposal.objects.filter(inquiry__customer=card.customer)
    ours = Proposal.objects.filter(autopilot_rule__kind=card.kind)
    return exceeded(rule, card, stake, uses(theirs, card.at - MONTH), uses(ours, card.at - DAY))


def uses(cards: QuerySet[Any], since: datetime) -> list[Use]:
    approved = cards.filter(autopilot_rule__isnull=False, decided_at__gt=since)
    rows = approved.values_list("decided_at", "kind", "inquiry__customer", "amount")
    return [Use(*row) for row in rows]


def _shares_allowance(one: str, other: str) -> bool:
    """A customer's money counts whichever rule gave it, so asking in another way gains nothing."""
    currency = Kind.read(one).currency
    return currency == Kind.read(other).currency if currency else one == other


def _total(card: Use, earlier: Iterable[Use], span: timedelta) -> Decimal:
    since = card.at - span
    return sum((use.weight for use in earlier if use.at > since), card.weight)
