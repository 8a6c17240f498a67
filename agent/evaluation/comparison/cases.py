"""Two evaluations side by side. Only a case that is the same, and was judged in both, can count."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django.db.models import TextChoices
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from agent.evaluation.comparison import measures, setup
from agent.models import Attempt, Evaluation
from agent.models.evaluations import CaseResult

PASSED, FAILED = Attempt.Outcome.PASSED, Attempt.Outcome.FAILED
LABELS = ("title", "kind", "language")
"""What may change in a case without making it another test."""


class Verdict(TextChoices):
    REGRESSION = "regressions", gettext_lazy("Regressions")
    FIX = "fixes", gettext_lazy("Fixes")
    STILL_FAILING = "still_failing", gettext_lazy("Still failing")
    CHANGED = "changed", gettext_lazy("Cases that were changed")
    NEW = "new", gettext_lazy("New cases")
    REMOVED = "removed", gettext_lazy("Cases that were left out")
    NOT_RUN = "not_run", gettext_lazy("Not run or not judged on one side or both")
    STILL_PASSING = "still_passing", gettext_lazy("Still passing")


JUDGED = {
    (PASSED, FAILED): Verdict.REGRESSION,
    (FAILED, PASSED): Verdict.FIX,
    (FAILED, FAILED): Verdict.STILL_FAILING,
    (PASSED, PASSED): Verdict.STILL_PASSING,
}


@dataclass(frozen=True)
class Pair:
    name: str
    title: str
    before: CaseResult | None
    after: CaseResult | None


@dataclass(frozen=True)
class Comparison:
    earlier: Evaluation
    later: Evaluation
    groups: dict[Verdict, list[Pair]]
    """In the order of `Verdict`, and none that is empty."""
    differences: list[setup.Difference]

    @property
    def regressions(self) -> list[Pair]:
        return self.groups.get(Verdict.REGRESSION, [])

    @property
    def fixes(self) -> list[Pair]:
        return self.groups.get(Verdict.FIX, [])

    @property
    def compared(self) -> list[Pair]:
        return [pair for verdict in JUDGED.values() for pair in self.groups.get(verdict, [])]

    @property
    def changes(self) -> list[measures.Change]:
        """Over the compared cases alone, or running fewer would pass for a saving."""
        before = [pair.before for pair in self.compared if pair.before]
        after = [pair.after for pair in self.compared if pair.after]
        return measures.changes(before, after) if after else []

    def lines(self) -> Iterator[str]:
        yield _("Compared with evaluation %(number)s:") % {"number": self.earlier.pk}
        if not self.regressions:
            yield "  " + (_("No regressions.") if self.compared else _("No case can be compared."))
        for verdict, pairs in self.groups.items():
            names = "" if verdict == Verdict.STILL_PASSING else ", ".join(p.name for p in pairs)
            yield f"  {verdict.label} ({len(pairs)}){': ' if names else ''}{names}"
        if self.differences:
            parts = ", ".join(difference.label for difference in self.differences)
            yield "  " + _("Settings that differ: %(parts)s") % {"parts": parts}
        yield from (f"  {change.measure.label}: {change}" for change in self.changes)

    def as_json(self) -> dict[str, Any]:
        return {
            "evaluation": self.earlier.pk,
            **{each.value: [pair.name for pair in self.groups.get(each, [])] for each in Verdict},
            "settings": [difference.key for difference in self.differences],
            **{
                each.measure.field: {"before": _plain(each.before), "after": _plain(each.after)}
                for each in self.changes
            },
        }


def compare(earlier: Evaluation, later: Evaluation) -> Comparison:
    before = {result.name: result for result in earlier.results}
    after = {result.name: result for result in later.results}
    found = defaultdict(list)
    for name, result in sorted((before | after).items()):
        pair = Pair(name, result.attempts[0].title, before.get(name), after.get(name))
        found[_verdict(pair, _test(earlier, name) == _test(later, name))].append(pair)
    groups = {verdict: found[verdict] for verdict in Verdict if verdict in found}
    return Comparison(earlier, later, groups, setup.differences(earlier, later))


def _verdict(pair: Pair, is_the_same: bool) -> Verdict:
    if pair.before is None:
        return Verdict.NEW
    if pair.after is None:
        return Verdict.REMOVED
    if not is_the_same:
        return Verdict.CHANGED
    return JUDGED.get((pair.before.outcome, pair.after.outcome), Verdict.NOT_RUN)


def _test(evaluation: Evaluation, name: str) -> dict[str, Any]:
    return {key: part for key, part in evaluation.cases.get(name, {}).items() if key not in LABELS}


def _plain(number: Decimal) -> str:
    return f"{round(number, 8).normalize():f}"
