"""How often people approved each kind of card unchanged. Autopilot is never its own witness."""

from dataclasses import dataclass
from datetime import timedelta
from math import sqrt
from statistics import NormalDist
from typing import Any

from django.db.models import Case, Count, Q, QuerySet, TextChoices, Value, When
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from agent.autopilot import basis
from agent.models import Proposal

PERIOD = timedelta(days=90)
BAR = 0.9
Z = NormalDist().inv_cdf(0.975)


class Verdict(TextChoices):
    AUTOPILOT = "autopilot", _("Approved by autopilot")
    REJECTED = "rejected", _("Rejected")
    EDITED = "edited", _("Edited")
    UNCHANGED = "unchanged", _("Approved unchanged")
    NONE = "none", _("Not decided by a person")


AGAINST = (Verdict.REJECTED, Verdict.EDITED)


@dataclass
class Evidence:
    unchanged: int = 0
    edited: int = 0
    rejected: int = 0
    autopilot: int = 0
    outdated: int = 0
    """Judged under another model, prompt or policy."""

    @property
    def judged(self) -> int:
        return self.unchanged + self.edited + self.rejected

    @property
    def bound(self) -> float:
        return lower_bound(self.unchanged, self.judged)

    @property
    def is_earned(self) -> bool:
        return self.bound >= BAR

    @property
    def shortfall(self) -> int:
        """How many more approvals in a row would earn it.

        The bound reaches the bar when n(1 - BAR) - against = Z sqrt(n BAR (1 - BAR)), which is a
        quadratic in the root of n.
        """
        spread, slack = Z * sqrt(BAR * (1 - BAR)), 1 - BAR
        against = self.judged - self.unchanged
        root = (spread + sqrt(spread**2 + 4 * slack * against)) / (2 * slack)
        return max(0, int(root**2) + 1 - self.judged)


def lower_bound(successes: int, trials: int) -> float:
    """The lower end of Wilson's 95% score interval."""
    if not successes:
        return 0.0
    margin = Z * sqrt(successes * (trials - successes) / trials + Z**2 / 4)
    return (successes + Z**2 / 2 - margin) / (trials + Z**2)


def with_verdicts(cards: QuerySet[Any]) -> QuerySet[Any]:
    """The first that fits. A card that has lost its reply was set aside for a person's own."""
    tests = {
        Verdict.AUTOPILOT: Q(autopilot_rule__isnull=False),
        Verdict.REJECTED: Q(status=Proposal.Status.REJECTED),
        Verdict.EDITED: Q(is_edited=True) | Q(reply=""),
        Verdict.UNCHANGED: Q(decided_by__isnull=False, is_decided_by_key=False),
    }
    whens = (When(test, Value(verdict.value)) for verdict, test in tests.items())
    found: QuerySet[Any] = cards.annotate(verdict=Case(*whens, default=Value(Verdict.NONE.value)))
    return found


def by_kind(cards: QuerySet[Any]) -> dict[str, Evidence]:
    recent = cards.filter(created_at__gt=timezone.now() - PERIOD).exclude(kind="")
    rows = with_verdicts(recent).values_list("kind", "basis", "verdict").annotate(Count("pk"))
    found = {kind: Evidence() for kind, *_rest in rows}
    present = basis.of_each(found)
    for kind, made_on, verdict, n in rows:
        if verdict == Verdict.NONE:
            continue
        is_outdated = made_on != present[kind] and verdict != Verdict.AUTOPILOT
        field = "outdated" if is_outdated else verdict
        setattr(found[kind], field, getattr(found[kind], field) + n)
    return found


def of(kind: str) -> Evidence:
    return by_kind(Proposal.objects.filter(kind=kind)).get(kind, Evidence())
