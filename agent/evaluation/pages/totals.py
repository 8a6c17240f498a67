"""An evaluation's results, counted for its page."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from django.db.models import Count, Q
from django.utils.functional import cached_property
from django_stubs_ext import StrOrPromise

from agent.evaluation.comparison import measures
from agent.evaluation.pages.labels import KINDS, LANGUAGES
from agent.models import Attempt, Evaluation
from agent.models.evaluations import CaseResult
from agent.reports import units

Outcome = Attempt.Outcome
FAILURES_SO_FAR = 20
ORDER = [Outcome.FAILED, Outcome.ERROR, Outcome.PASSED, Outcome.WAITING, Outcome.NOT_RUN]


@dataclass(frozen=True)
class Totals:
    evaluation: Evaluation

    @property
    def by_kind(self) -> list[tuple[StrOrPromise, Counter[str]]]:
        return self._by("kind", KINDS)

    @property
    def by_language(self) -> list[tuple[StrOrPromise, Counter[str]]]:
        return self._by("language", LANGUAGES)

    @property
    def pass_rates(self) -> list[tuple[int, str]]:
        """pass^k for k of 1 and of all the repeats."""
        rates = {k: self.evaluation.pass_rate(k) for k in (1, self.evaluation.repeats)}
        return [(k, _percent(rate)) for k, rate in rates.items()]

    @property
    def measures(self) -> list[tuple[StrOrPromise, str]]:
        return measures.totals(self.evaluation.attempts.all())

    @cached_property
    def failures_first(self) -> list[tuple[CaseResult, list[str]]]:
        """Each case, with what its attempts took together."""
        results = sorted(self.evaluation.results, key=lambda result: ORDER.index(result.outcome))
        return [(result, _taken(result)) for result in results]

    @property
    def names_of_failures(self) -> str:
        results = self.evaluation.results
        return ", ".join(result.name for result in results if result.outcome in ORDER[:2])

    def _by(
        self, field: str, labels: Mapping[str, StrOrPromise]
    ) -> list[tuple[StrOrPromise, Counter[str]]]:
        counts = {key: Counter(dict.fromkeys(Outcome.values, 0)) for key in labels}
        for result in self.evaluation.results:
            counts[getattr(result.attempts[0], field)][result.outcome] += 1
        return [(labels[key], each) for key, each in counts.items() if each.total()]


def progress(evaluation: Evaluation) -> dict[str, object]:
    """Two small queries, since it is polled."""
    each = {outcome: Count("pk", filter=Q(outcome=outcome)) for outcome in Outcome.values}
    counts = evaluation.attempts.aggregate(all=Count("pk"), **each)
    failures = evaluation.attempts.filter(outcome__in=ORDER[:2]).defer("turns")
    return {
        "evaluation": evaluation,
        "counts": counts,
        "ended": counts["all"] - counts["waiting"],
        "spent": units.DOLLARS(evaluation.cost),
        "cap": units.DOLLARS(evaluation.most_cost),
        "failures": failures.order_by("pk")[:FAILURES_SO_FAR],
    }


def _taken(result: CaseResult) -> list[str]:
    was_tried = any(attempt.was_tried for attempt in result.attempts)
    return [value if was_tried else "" for _label, value in measures.totals(result.attempts)]


def _percent(rate: float | None) -> str:
    return units.PERCENT(None if rate is None else f"{100 * rate:.1f}".removesuffix(".0"))
