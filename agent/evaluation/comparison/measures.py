"""What attempts took in time, steps, tokens and money."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from decimal import Decimal

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise

from agent.models import Attempt
from agent.models.evaluations import CaseResult
from agent.reports import units


@dataclass(frozen=True)
class Measure:
    field: str
    label: StrOrPromise
    write: Callable[[Decimal], str]

    def total(self, attempts: Iterable[Attempt]) -> Decimal:
        return sum((Decimal(getattr(attempt, self.field)) for attempt in attempts), Decimal(0))

    def of_one_round(self, results: Iterable[CaseResult]) -> Decimal:
        """Each case's mean, added up, so that the number of repeats makes no difference."""
        tried = ([each for each in result.attempts if each.was_tried] for result in results)
        return sum((self.total(attempts) / len(attempts) for attempts in tried), Decimal(0))


@dataclass(frozen=True)
class Change:
    measure: Measure
    before: Decimal
    after: Decimal

    def __str__(self) -> str:
        return f"{self.span} ({self.percent})" if self.before else self.span

    @property
    def span(self) -> str:
        return f"{self.measure.write(self.before)} → {self.measure.write(self.after)}"

    @property
    def percent(self) -> str:
        if not self.before:
            return ""
        percent = round(100 * (self.after / self.before - 1))
        return f"{percent:+}%" if percent else "0%"


def duration(milliseconds: Decimal | float) -> str:
    if milliseconds < 1000:
        return _("%(count)s ms") % {"count": round(milliseconds)}
    seconds = milliseconds / 1000
    return units.DURATION(round(seconds, 1) if seconds < 10 else round(seconds))


def _whole(number: Decimal) -> str:
    return units.NUMBER(round(number))


MEASURES = (
    Measure("duration_ms", gettext_lazy("Time"), duration),
    Measure("steps", gettext_lazy("Steps"), _whole),
    Measure("tokens", gettext_lazy("Tokens"), _whole),
    Measure("cost", gettext_lazy("Cost"), units.DOLLARS.write),
)


def totals(attempts: Collection[Attempt]) -> list[tuple[StrOrPromise, str]]:
    return [(measure.label, measure.write(measure.total(attempts))) for measure in MEASURES]


def changes(before: Collection[CaseResult], after: Collection[CaseResult]) -> list[Change]:
    return [Change(each, each.of_one_round(before), each.of_one_round(after)) for each in MEASURES]
