"""The right is checked first, so that others cannot learn which rows exist."""

from django.db.models import Prefetch, QuerySet, prefetch_related_objects
from django.shortcuts import get_object_or_404

from accounts import audit
from accounts.models import Ability, User
from agent.models import Attempt, Evaluation


def evaluations(actor: User) -> QuerySet[Evaluation]:
    """Newest first, and without their copies of the cases and the settings, which are large."""
    audit.require(actor, Ability.OVERSEE)
    rows = Evaluation.objects.visible_to(actor).select_related("started_by")
    return rows.defer("cases", "setup").order_by("-pk")


def evaluation(actor: User, pk: int) -> Evaluation:
    return get_object_or_404(evaluations(actor), pk=pk)


def attempt(actor: User, pk: int) -> Attempt:
    audit.require(actor, Ability.OVERSEE)
    return get_object_or_404(Attempt.objects.visible_to(actor).select_related("evaluation"), pk=pk)


def load_results(*evaluations: Evaluation) -> None:
    """In one query, and without what was said in each attempt."""
    prefetch_related_objects(evaluations, Prefetch("attempts", Attempt.objects.defer("turns")))
