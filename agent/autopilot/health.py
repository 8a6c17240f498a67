"""Whether a rule can still be trusted. One that cannot suspends itself, and admins are told."""

from dataclasses import dataclass
from datetime import timedelta
from itertools import takewhile

from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import audit
from accounts.models import Ability
from agent.autopilot import basis, evidence
from agent.autopilot.evidence import Verdict
from agent.models import AutopilotRule, Proposal
from agent.reports import reopening
from tickets.notifications import sending

Ending = AutopilotRule.Ending
AGES = (timedelta(0), timedelta(hours=1), timedelta(hours=6), timedelta(days=1), reopening.WITHIN)
"""On a busy desk the very latest approvals are minutes old, and nobody has read them yet."""


@dataclass(frozen=True)
class Threshold:
    latest: int
    percent: int
    fewest: int
    """One bad card among the first few is no trend."""

    def is_passed_by(self, faults: list[bool]) -> bool:
        return sum(faults) >= self.fewest and sum(faults) * 100 > self.percent * len(faults)


# Kept apart, or the many cards that nobody reopens would hide samples that are all rejected.
SAMPLES = Threshold(latest=20, percent=10, fewest=2)
REOPENINGS = Threshold(latest=50, percent=20, fewest=3)


def sample_faults(rule: AutopilotRule) -> list[bool]:
    """For each of its latest samples that a person judged, whether they rejected or edited it."""
    samples = Proposal.objects.filter(sampled_by__in=_with_forerunners(rule))
    judged = evidence.with_verdicts(samples).exclude(verdict=Verdict.NONE)
    verdicts = judged.order_by("-pk").values_list("verdict", flat=True)[: SAMPLES.latest]
    return [verdict in evidence.AGAINST for verdict in verdicts]


def reopenings(rule: AutopilotRule) -> list[bool]:
    """Whether each of its latest approvals was reopened. Of the latest at each age, the worst."""
    approved = Proposal.objects.filter(autopilot_rule__in=_with_forerunners(rule))
    rows = approved.annotate(is_reopened=reopening.is_reopened()).order_by("-decided_at")
    aged = (rows.filter(decided_at__lte=timezone.now() - age) for age in AGES)
    found = [list(each.values_list("is_reopened", flat=True)[: REOPENINGS.latest]) for each in aged]
    return max(found, key=lambda faults: (REOPENINGS.is_passed_by(faults), sum(faults)))


def _with_forerunners(rule: AutopilotRule) -> list[int]:
    """Its kind's rules since the last suspension, so that new ceilings wipe no record clean."""
    earlier = AutopilotRule.objects.filter(kind=rule.kind, pk__lt=rule.pk).order_by("-pk")
    return [rule.pk, *(each.pk for each in takewhile(lambda old: not old.is_suspended, earlier))]


def review_all() -> None:
    for rule in AutopilotRule.objects.on():
        review(rule)


def review(rule: AutopilotRule) -> bool:
    """True if it may go on."""
    if ending := _fault(rule):
        suspend(rule, ending)
    return ending is None


def _fault(rule: AutopilotRule) -> Ending | None:
    if not rule.actor().can(Ability.ADMINISTER):
        return Ending.RIGHTS
    if rule.basis != basis.of(rule.kind):
        return Ending.CHANGED
    if SAMPLES.is_passed_by(sample_faults(rule)):
        return Ending.SAMPLES
    if REOPENINGS.is_passed_by(reopenings(rule)):
        return Ending.REOPENINGS
    return None


@transaction.atomic
def suspend(rule: AutopilotRule, ending: Ending) -> None:
    def text() -> str:
        values = {"number": rule.pk, "why": ending.label}
        return _("Autopilot rule #%(number)s has suspended itself. %(why)s") % values

    if AutopilotRule.objects.on().filter(pk=rule.pk).update(ended_at=timezone.now(), ending=ending):
        audit.record(None, "autopilot.suspended", rule, ending=ending)
        sending.tell_admins(sending.News(text, reverse("autopilot")))
