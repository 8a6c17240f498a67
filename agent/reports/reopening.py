"""What it means that a card was reopened, for reports and for autopilot alike."""

from datetime import timedelta
from typing import Any

from django.db.models import CharField, Exists, OuterRef, Q, QuerySet, Value
from django.db.models.functions import Cast, Concat

from accounts.models import AuditEntry
from agent.models import Run
from agent.reports.sql import SecondsBetween
from tickets.models import Inquiry, Message, Rating

WITHIN = timedelta(days=7)
SATISFIED = 4
"""The lowest rating that is no complaint."""


def is_reopened() -> Q:
    """For approved cards. An answer to a workflow's own question is no complaint."""
    wrote = Message.objects.filter(
        inquiry=OuterRef("inquiry"), kind=Message.Kind.CUSTOMER, is_thanks=False
    )
    asked = Run.objects.filter(pk=OuterRef("run"), progress__asking__0__isnull=False)
    unhappy = Rating.objects.filter(inquiry=OuterRef("inquiry"), score__lt=SATISFIED)
    by_staff = AuditEntry.objects.filter(
        subject=Concat(Value("inquiry:"), Cast(OuterRef("inquiry"), CharField())),
        event="inquiry.status_set",
        facts__status=Inquiry.Status.OPEN.value,
    )
    came_back = _soon(wrote, "created_at") & ~Exists(asked)
    return came_back | _soon(unhappy, "rated_at") | _soon(by_staff, "at")


def _soon(rows: QuerySet[Any], moment: str) -> Q:
    later = rows.filter(**{f"{moment}__gt": OuterRef("decided_at")})
    timed = later.alias(seconds=SecondsBetween(moment, OuterRef("decided_at")))
    return Q(Exists(timed.filter(seconds__lte=WITHIN.total_seconds())))
