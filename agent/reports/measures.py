"""All that reports add up, each defined once: for summaries, and for counting afresh.

Whatever a measure reads must be watched in `summaries.triggers`. After changing what one means,
raise `summaries.keeping.DEFINITIONS`, so that desks count again.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.db.models import BigIntegerField, Case, F, OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.functions import Cast, Round

from agent.models import Action, Proposal, Run
from agent.models.summaries import NONE
from agent.reports import outcomes, refunds
from agent.reports.selection import Scope
from agent.reports.sql import SecondsBetween, ToTheMinute
from infrastructure.money import DECIMALS
from tickets.models import Inquiry, Rating
from tickets.models.targets import Target

UNCLOSED = (Inquiry.Status.OPEN, Inquiry.Status.WAITING, Inquiry.Status.SNOOZED)
AUTOPILOT = 0
"""In place of a person's id."""
COST_DECIMALS = 8


@dataclass(frozen=True, eq=False)
class Measure:
    """Rows, which are counted on the day of their `moment` in groups that are alike in `by`."""

    name: str
    rows: Callable[[Scope], QuerySet[Any]]
    moment: str
    by: tuple[Any, ...] = ()
    sums: tuple[Any, ...] = ()
    """Whole numbers, so that what is added can be taken off again exactly."""
    inquiry: Any = "inquiry"


def _whole(field: str, decimals: int) -> Cast:
    return Cast(Round(F(field) * 10**decimals), BigIntegerField())


def _duration(scope: Scope, seconds: Any) -> Any:
    return seconds if scope.is_to_the_second else ToTheMinute(seconds)


def _of_inquiries(name: str, rows: Callable[[Scope], QuerySet[Any]], *by: Any) -> Measure:
    return Measure(name, rows, "created_at", by, inquiry="pk")


def _times(target: Target) -> Measure:
    def rows(scope: Scope) -> QuerySet[Any]:
        timed: QuerySet[Any] = scope.inquiries.annotate(
            seconds=_duration(scope, F(f"clock__{target}_seconds")),
            missed=F(f"clock__{target}_missed"),
        )
        return timed.filter(Q(seconds__isnull=False) | Q(missed__isnull=False))

    return _of_inquiries(target.value, rows, "seconds", "missed")


def _waits(scope: Scope) -> QuerySet[Any]:
    cards = scope.cards.filter(autopilot_rule=None).exclude(run=None, decided_by=F("requester"))
    wait = _duration(scope, SecondsBetween("decided_at", "created_at"))
    timed: QuerySet[Any] = cards.annotate(seconds=wait)
    return timed


def _of_refunds(name: str, rows: Callable[[Scope], QuerySet[Any]], inquiry: Any = None) -> Measure:
    action = Action.objects.filter(key=OuterRef("key")).order_by()
    who = Case(
        When(proposal__autopilot_rule__isnull=False, then=AUTOPILOT),
        default=F("proposal__decided_by"),
        output_field=BigIntegerField(),
    )
    by = ("in_currency", Subquery(action.values(who=who)))
    inquiry = inquiry or Subquery(action.values("proposal__inquiry"))
    return Measure(name, rows, "at", by, (_whole("money", DECIMALS),), inquiry)


RECEIVED = _of_inquiries("received", lambda scope: scope.inquiries, "intent")
BACKLOG = _of_inquiries(
    "backlog", lambda scope: scope.inquiries.filter(status__in=UNCLOSED), "status"
)
CLOSED = Measure(
    "closed", lambda scope: scope.inquiries.exclude(status__in=UNCLOSED), "closed_at", inquiry="pk"
)
TIMES = {target: _times(target) for target in Target}
OUTCOMES = _of_inquiries("outcomes", outcomes.of_inquiries, "outcome")
RATINGS = Measure(
    "ratings", lambda scope: scope.about_inquiries(Rating.objects.all()), "rated_at", ("score",)
)
DECISIONS = Measure(
    "decisions",
    lambda scope: scope.cards.filter(run__isnull=False),
    "decided_at",
    (Q(autopilot_rule__isnull=False), Q(status=Proposal.Status.REJECTED), "is_edited"),
)
WAITS = Measure("waits", _waits, "decided_at", ("decided_by", "seconds"))
REFUNDS = (
    _of_refunds("refunds", refunds.paid_on_cards),
    _of_refunds("cardless_refunds", refunds.paid_without_cards, Value(NONE)),
    _of_refunds("tool_refunds", refunds.paid_by_tools),
)
SPENDING = Measure(
    "spending",
    lambda scope: scope.runs.exclude(status=Run.Status.RUNNING),
    "created_at",
    sums=(F("prompt_tokens"), F("completion_tokens"), _whole("cost", COST_DECIMALS)),
)
PATHS = Measure(
    "paths",
    outcomes.finished_runs,
    "created_at",
    ("intent", "path", "declined", "tools_called"),
    (F("successes"), _whole("cost", COST_DECIMALS), F("worked_ms")),
)
ALL = (
    *(RECEIVED, BACKLOG, CLOSED, *TIMES.values(), OUTCOMES, RATINGS),
    *(DECISIONS, WAITS, *REFUNDS, SPENDING, PATHS),
)
