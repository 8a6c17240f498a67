"""How an inquiry turned out for the assistant, and whether a run succeeded."""

from typing import Any

from django.db.models import (
    Case,
    Exists,
    F,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    TextChoices,
    Value,
    When,
)
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from agent.models import Proposal, Run
from agent.reports.reopening import SATISFIED, is_reopened
from agent.reports.selection import Scope
from tickets.models import Inquiry, Message, Rating

OVERTAKEN = (Run.Stop.NEW_MESSAGE, Run.Stop.STALE)
"""Another run took the work on, and is counted instead."""


class Outcome(TextChoices):
    RESOLVED = "resolved", _("Resolved: the customer said so")
    SILENT = "silent", _("The customer went silent")
    UNHAPPY = "unhappy", _("Rated 3 or lower")
    UNFINISHED = "unfinished", _("Not finished")
    PERSON = "person", _("A person replied or took over")
    UNANSWERED = "unanswered", _("No reply yet")


def of_inquiries(scope: Scope) -> QuerySet[Any]:
    """Each with the first `outcome` that fits."""
    messages = Message.objects.filter(inquiry=OuterRef("pk"))
    replies = messages.filter(kind=Message.Kind.REPLY)
    last_reply = Subquery(replies.order_by("-created_at").values("created_at")[:1])
    since = messages.filter(kind=Message.Kind.CUSTOMER, created_at__gt=OuterRef("replied_at"))
    is_active = Q(status__in=[Inquiry.Status.OPEN, Inquiry.Status.SNOOZED])
    is_rated = Q(rating__isnull=False, rating__rated_at__gt=F("replied_at"))
    by_people = replies.exclude(author=User.objects.assistant())
    tests = {
        Outcome.PERSON: Q(is_taken_over=True) | Exists(by_people),
        Outcome.UNANSWERED: ~Exists(replies),
        Outcome.UNHAPPY: is_rated & Q(rating__score__lt=SATISFIED),
        Outcome.UNFINISHED: is_active | Exists(since.filter(is_thanks=False)),
        Outcome.RESOLVED: is_rated | Exists(since.filter(is_thanks=True)),
    }
    whens = (When(test, Value(outcome.value)) for outcome, test in tests.items())
    outcome = Case(*whens, default=Value(Outcome.SILENT.value))
    found: QuerySet[Any] = scope.inquiries.alias(replied_at=last_reply).annotate(outcome=outcome)
    return found


def finished_runs(scope: Scope) -> QuerySet[Any]:
    """Those that “Workflow or loop?” counts, each with `successes` of 1 or 0."""
    finished = scope.runs.filter(inquiry__isnull=False, ended_at__isnull=False)
    counted = finished.exclude(stop_reason__in=OVERTAKEN).exclude(intent="")
    has_succeeded = Exists(_successes().filter(run=OuterRef("pk"), inquiry=OuterRef("inquiry")))
    rows = counted.exclude(path=Run.Path.PERSON, declined="")
    found: QuerySet[Any] = rows.alias(successes=Case(When(has_succeeded, 1), default=0))
    return found


def _successes() -> QuerySet[Proposal]:
    theirs = Message.objects.filter(
        inquiry=OuterRef("inquiry"),
        kind=Message.Kind.CUSTOMER,
        created_at__gt=OuterRef("decided_at"),
    )
    ratings = Rating.objects.filter(
        inquiry=OuterRef("inquiry"), rated_at__gt=OuterRef("decided_at")
    )
    is_vouched_for = (
        Q(decided_by__isnull=False, is_decided_by_key=False)
        | Exists(theirs.filter(is_thanks=True))
        | Exists(ratings.filter(score__gte=SATISFIED))
    )
    unchanged = Proposal.objects.filter(status=Proposal.Status.EXECUTED, is_edited=False)
    # A card that has lost its reply was set aside for a person's own.
    return unchanged.exclude(reply="").filter(is_vouched_for, ~is_reopened())
