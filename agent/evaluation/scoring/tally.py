from collections import Counter
from dataclasses import dataclass

from django.db.models import TextChoices

from accounts.models import User
from agent.models import Evaluation, Score


@dataclass(frozen=True)
class Tally:
    """What people made of one evaluation."""

    scores: list[Score]

    @classmethod
    def of(cls, actor: User, evaluation: Evaluation) -> "Tally":
        scores = Score.objects.visible_to(actor).given().filter(attempt__evaluation=evaluation)
        scores = scores.select_related("scorer", "attempt").defer("attempt__turns")
        return cls(list(scores.order_by("attempt__case", "attempt__number", "pk")))

    @property
    def attempts(self) -> int:
        return len({score.attempt_id for score in self.scores})

    @property
    def people(self) -> int:
        return len({score.scorer_id for score in self.scores})

    @property
    def results(self) -> list[tuple[str, int]]:
        return _counted(Score.Result, [score.result for score in self.scores])

    @property
    def paths(self) -> list[tuple[str, int]]:
        return _counted(Score.Path, [score.path for score in self.scores])

    @property
    def disagreements(self) -> list[Score]:
        return [score for score in self.scores if score.disagrees]

    @property
    def agreements(self) -> list[Score]:
        return [score for score in self.scores if not score.disagrees]


def _counted(marks: type[TextChoices], given: list[str]) -> list[tuple[str, int]]:
    counts = Counter(given)
    return [(str(mark.label), counts[mark]) for mark in marks]
