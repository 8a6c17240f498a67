"""A period's finished runs, from which all of “Workflow or loop?” is added up."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import TypeVar

from django.db.models import Max, Min, Q

from agent.models import Run
from agent.providers.spending import SMALLEST
from agent.reports import counting
from agent.reports.measures import PATHS
from agent.reports.selection import Selection

Key = TypeVar("Key", bound=Hashable)

EXAMPLES_AMONG = 1000


@dataclass(frozen=True)
class Tally:
    """Runs that are alike in the first four fields."""

    intent: str
    path: str
    declined: str
    tools_called: str
    runs: int
    successes: int
    paid: int
    """In the smallest unit of cost."""
    ms: int
    examples: tuple[int, ...] = ()


class Total:
    def __init__(self, tallies: list[Tally]) -> None:
        self.runs = sum(tally.runs for tally in tallies)
        self.successes = sum(tally.successes for tally in tallies)
        self.cost = sum(tally.paid for tally in tallies) * SMALLEST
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
        ids = {pk for tally in self._tallies for pk in tally.examples}
        return " ".join(map(str, sorted(ids, reverse=True)[:3]))


def of(selection: Selection) -> list[Tally]:
    if __name__ not in selection.counted:
        examples, groups = _examples(selection), counting.in_period(selection, PATHS)
        selection.counted[__name__] = [
            replace(Tally(*group), examples=examples.get(group[: len(PATHS.by)], ()))
            for group in groups
        ]
    return list(selection.counted[__name__])


def _examples(selection: Selection) -> dict[tuple[str, ...], tuple[int, int]]:
    """Of each tally, the first and last among the newest runs that are no plain workflow's."""
    runs = PATHS.rows(selection).filter(selection.period.holds(PATHS.moment))
    newest = runs.filter(Q(path=Run.Path.AGENT) | ~Q(declined="")).order_by("-pk")
    some = Run.objects.filter(pk__in=newest.values("pk")[:EXAMPLES_AMONG])
    groups = some.values_list(*PATHS.by).annotate(Min("pk"), Max("pk"))
    return {group[:-2]: group[-2:] for group in groups}


def totals(tallies: Iterable[Tally], key: Callable[[Tally], Key]) -> dict[Key, Total]:
    groups: dict[Key, list[Tally]] = {}
    for tally in tallies:
        groups.setdefault(key(tally), []).append(tally)
    return {name: Total(group) for name, group in groups.items()}
