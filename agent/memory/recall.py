"""What earlier cases and confirmed lessons have to tell a run."""

from typing import Any, NamedTuple

from django.db.models import F, QuerySet

from agent.memory import cases
from agent.models import Lesson
from agent.router.intents import OTHER
from infrastructure.prepared import prepared
from tickets.knowledge import questions

MOST_LESSONS, LESSONS_READ = 3, 2000
INTENT, TOOL, TERM, MOST_TERMS = 4, 1, 2, 4
ENOUGH = 4
"""A shared intent, or two shared terms. Tools are in view too often to count for much."""


class Recalled(NamedTuple):
    lessons: list[str]
    cases: list[str]


def for_run(intents: list[str], tools: list[str], text: str) -> Recalled:
    """`text` only chooses among the lessons. None of it is kept."""
    return Recalled(_lessons(set(intents) - {OTHER}, set(tools), text), cases.summary(intents))


def _lessons(intents: set[str], tools: set[str], text: str) -> list[str]:
    said, scored = questions.subject_of(text[: questions.LONGEST]), []
    for row in _confirmed():
        score = (
            INTENT * (not intents.isdisjoint(row.intents))
            + TOOL * (not tools.isdisjoint(row.tools))
            + TERM * min(MOST_TERMS, len(said.intersection(row.terms)))
        )
        if score >= ENOUGH:
            scored.append((score, row.pk, row.text))
    best = {pk: lesson for _score, pk, lesson in sorted(scored, reverse=True)[:MOST_LESSONS]}
    if best:
        Lesson.objects.filter(pk__in=best).update(times_recalled=F("times_recalled") + 1)
    return list(best.values())


@prepared
def _confirmed() -> QuerySet[Lesson, Any]:
    newest = Lesson.objects.confirmed().order_by("-pk")[:LESSONS_READ]
    return newest.values_list("pk", "text", "intents", "tools", "terms", named=True)
