"""Whether a rule can still be trusted. One that cannot suspends itself, and admins are told."""

from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import CharField, Exists, OuterRef, Value
from django.db.models.functions import Cast, Concat
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import audit
from accounts.models import Ability, AuditEntry, User
from agent.autopilot import evidence
from agent.autopilot.evidence import Verdict
from agent.models import AutopilotRule
from agent.reports.ratings import SATISFIED
from tickets.models import Inquiry, Message, Rating
from tickets.notifications import sending

Ending = AutopilotRule.Ending
REOPENED_WITHIN = timedelta(days=7)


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
    judged = evidence.with_verdicts(rule.samples.all()).exclude(verdict=Verdict.NONE)
    verdicts = judged.order_by("-pk").values_list("verdict", flat=True)[: SAMPLES.latest]
    return [verdict in evidence.AGAINST for verdict in verdicts]


def reopenings(rule: AutopilotRule) -> list[bool]:
    """For each of its latest approvals, whether it was reopened or rated badly."""
    start, end = OuterRef("decided_at"), OuterRef("decided_at") + REOPENED_WITHIN
    wrote = Message.objects.filter(
        inquiry=OuterRef("inquiry"),
        kind=Message.Kind.CUSTOMER,
        is_thanks=False,
        created_at__range=(start, end),
    )
    reopened = AuditEntry.objects.filter(
        subject=Concat(Value("inquiry:"), Cast(OuterRef("inquiry"), CharField())),
        event="inquiry.status_set",
        facts__status=Inquiry.Status.OPEN.value,
        at__range=(start, end),
    )
    unhappy = Rating.objects.filter(
        inquiry=OuterRef("inquiry"), score__lt=SATISFIED, rated_at__range=(start, end)
    )
    latest = rule.approved.order_by("-decided_at")[: REOPENINGS.latest]
    rows = latest.values_list(
        Exists(wrote), "run__progress__asking", Exists(reopened), Exists(unhappy)
    )
    # An answer to the reply's own question is no complaint.
    return [any(others) or (has_written and not asked) for has_written, asked, *others in rows]


def review_all() -> None:
    for rule in AutopilotRule.objects.on():
        review(rule)


def review(rule: AutopilotRule) -> bool:
    """True if it may go on."""
    if ending := _fault(rule):
        _suspend(rule, ending)
    return ending is None


def _fault(rule: AutopilotRule) -> Ending | None:
    if not rule.actor().can(Ability.ADMINISTER):
        return Ending.RIGHTS
    if SAMPLES.is_passed_by(sample_faults(rule)):
        return Ending.SAMPLES
    if REOPENINGS.is_passed_by(reopenings(rule)):
        return Ending.REOPENINGS
    return None


@transaction.atomic
def _suspend(rule: AutopilotRule, ending: Ending) -> None:
    def text() -> str:
        values = {"number": rule.pk, "why": ending.label}
        return _("Autopilot rule #%(number)s has suspended itself. %(why)s") % values

    if AutopilotRule.objects.on().filter(pk=rule.pk).update(ended_at=timezone.now(), ending=ending):
        audit.record(None, "autopilot.suspended", rule, ending=ending)
        news = sending.News(text, reverse("autopilot"))
        sending.tell(User.objects.admins(), news, may_hear=lambda person: True)
