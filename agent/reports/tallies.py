"""One pass over a period's finished runs, from which all of “Workflow or loop?” is added up."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, TypeVar

from django.db.models import Count, Exists, Max, Min, OuterRef, Q, QuerySet, Sum

from agent.models import Proposal, Run
from agent.providers.spending import SMALLEST
from agent.reports.ratings import SATISFIED
from agent.reports.reopening import is_reopened
from agent.reports.selection import Selection
from tickets.models import Message, Rating

Key = TypeVar("Key", bound=Hashable)

OVERTAKEN = (Run.Stop.NEW_MESSAGE, Run.Stop.STALE)
"""Another run took the work on, and is counted instead."""


@dataclass(frozen=True)
class Tally:
    """Runs that are alike in the first four fields."""

    intent: str
    path: str
    declined: str
    tools_called: str
    runs: int
    successes: int
    paid: Decimal
    ms: int
    earliest: int
    latest: int


class Total:
    def __init__(self, tallies: list[Tally]) -> None:
        self.runs = sum(tally.runs for tally in tallies)
        self.successes = sum(tally.successes for tally in tallies)
        self.cost = sum((tally.paid for tally in tallies), Decimal(0)).quantize(SMALLEST)
        self.ms = sum(tally.ms for tally in tallies)
        self._tallies = tallies

    @property
    def cost_each(self) -> Decimal:
        return (self.cost / self.runs).quantize(SMALLEST)

    @property
    def ms_each(self) -> int:
        return round(self.ms / self.runs) if self.runs else 0

    @property
    def examples(self) -> str:
        """The ids of the newest runs that the tallies name."""
        ids = {pk for tally in self._tallies for pk in (tally.earliest, tally.latest)}
        return " ".join(map(str, sorted(ids, reverse=True)[:3]))


def of(selection: Selection) -> list[Tally]:
    if __name__ not in selection.counted:
        runs = selection.runs.filter(selection.period.holds("created_at"))
        selection.counted[__name__] = _count(runs)
    return list(selection.counted[__name__])


def _count(runs: QuerySet[Any]) -> list[Tally]:
    finished = runs.filter(inquiry__isnull=False, ended_at__isnull=False)
    counted = finished.exclude(stop_reason__in=OVERTAKEN).exclude(intent="")
    rows = counted.exclude(path=Run.Path.PERSON, declined="")
    groups = rows.values("intent", "path", "declined", "tools_called").annotate(
        runs=Count("*"),
        successes=Count("pk", filter=Exists(_successes().filter(run=OuterRef("pk")))),
        paid=Sum("cost"),
        ms=Sum("worked_ms"),
        earliest=Min("pk"),
        latest=Max("pk"),
    )
    return [Tally(**group) for group in groups]


def totals(tallies: Iterable[Tally], key: Callable[[Tally], Key]) -> dict[Key, Total]:
    groups: dict[Key, list[Tally]] = {}
    for tally in tallies:
        groups.setdefault(key(tally), []).append(tally)
    return {name: Total(group) for name, group in groups.items()}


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
