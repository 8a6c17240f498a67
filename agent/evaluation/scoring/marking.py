"""People's marks for attempts, and which attempt each person is shown next."""

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from accounts import audit
from accounts.models import Ability, User
from agent.models import Attempt, Evaluation, Score
from infrastructure.refusals import Refusal

JUDGED = (Attempt.Outcome.PASSED, Attempt.Outcome.FAILED)


def scorable(actor: User) -> QuerySet[Attempt]:
    return Attempt.objects.visible_to(actor).filter(outcome__in=JUDGED)


def waiting_for(actor: User, evaluation: Evaluation) -> QuerySet[Attempt]:
    """First what no one has scored, so that colleagues share the work, and each case once."""
    others = Score.objects.given().filter(attempt=OuterRef("pk"))
    attempts = scorable(actor).filter(evaluation=evaluation).exclude(scores__scorer=actor)
    return attempts.order_by(Exists(others), "number", "case")


def score(actor: User, attempt: Attempt, *, result: str, path: str, comment: str = "") -> None:
    _require_scorable(actor, attempt)
    marks = {"result": result, "path": path}
    with transaction.atomic():
        Score.objects.update_or_create(marks | {"comment": comment}, attempt=attempt, scorer=actor)
        _record(actor, "evaluation.scored", attempt, **marks)


def skip(actor: User, attempt: Attempt) -> None:
    _require_scorable(actor, attempt)
    Score.objects.get_or_create(attempt=attempt, scorer=actor)


def undo(actor: User, attempt: Attempt) -> Score | None:
    """Returns what was taken back, so that the form can show it again."""
    audit.require(actor, Ability.OVERSEE)
    with transaction.atomic():
        taken = attempt.scores.filter(scorer=actor).first()
        if taken and attempt.scores.filter(pk=taken.pk).delete()[0] and taken.result:
            _record(actor, "evaluation.score_withdrawn", attempt)
    return taken


def bring_back_skipped(actor: User, evaluation: Evaluation) -> None:
    audit.require(actor, Ability.OVERSEE)
    Score.objects.skipped().filter(scorer=actor, attempt__evaluation=evaluation).delete()


def _require_scorable(actor: User, attempt: Attempt) -> None:
    audit.require(actor, Ability.OVERSEE)
    if attempt.outcome not in JUDGED:
        raise Refusal("not_judged", _("This attempt has no result to score."))


def _record(actor: User, event: str, attempt: Attempt, **marks: str) -> None:
    audit.record(
        actor, event, Evaluation(pk=attempt.evaluation_id), None, attempt=attempt.pk, **marks
    )
