"""Starts and ends evaluations. No actor means the desk's operator, at the command."""

from collections.abc import Mapping
from decimal import Decimal

from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from accounts import audit
from accounts.models import Ability, User
from agent.evaluation import experiments, library
from agent.evaluation.comparison import setup
from agent.evaluation.format import Case
from agent.models import Attempt, Evaluation
from agent.providers import service
from infrastructure.refusals import Conflict, Refusal
from infrastructure.text import one_line

Status = Evaluation.Status

MOST_REPEATS, MOST_CASES = 20, 2000
USUAL_COST, MOST_COST = Decimal(5), Decimal(10_000)
USUAL_TOKENS, MOST_TOKENS = 2_000_000, 10**10
STOPPED_FIRST = gettext_noop("The evaluation ended before this attempt did.")
ENDINGS: dict[str, str] = {
    Status.DONE: "evaluation.done",
    Status.CANCELLED: "evaluation.cancelled",
    Status.CAPPED: "evaluation.capped",
    Status.INTERRUPTED: "evaluation.interrupted",
}


def _give_up_the_rest(pk: int) -> None:
    waiting = Attempt.objects.filter(evaluation=pk, outcome=Attempt.Outcome.WAITING)
    waiting.update(outcome=Attempt.Outcome.NOT_RUN, reasons=[STOPPED_FIRST])


EVALUATIONS = experiments.Kind(Evaluation, "agent.tasks.run_evaluation", ENDINGS, _give_up_the_rest)


def start(
    actor: User | None,
    cases: Mapping[str, Case] | None = None,
    *,
    repeats: int = 1,
    model: str = "",
    most_cost: Decimal = USUAL_COST,
    most_tokens: int = USUAL_TOKENS,
    note: str = "",
    here: bool = False,
) -> Evaluation:
    """By default, every case. With `here`, no worker takes it: the caller runs it."""
    if actor:
        audit.require(actor, Ability.OVERSEE)
    cases = library.load() if cases is None else cases
    _require_sound(len(cases), repeats, model, most_cost, most_tokens)
    EVALUATIONS.notice_deaths()
    current = service.current()
    is_on = current.provider.is_on
    if model and not is_on:
        raise Refusal("model_off", _("An admin has switched the model off."))
    evaluation = Evaluation(
        status=Status.RUNNING if here else Status.QUEUED,
        started_by=actor,
        cases={name: case.model_dump(mode="json") for name, case in cases.items()},
        repeats=repeats,
        model=(model or current.model) if is_on else "",
        small_model=current.small_model if is_on else "",
        setup=setup.current(),
        note=one_line(note)[:200],
        most_cost=most_cost,
        most_tokens=most_tokens,
    )
    try:
        _save(evaluation, cases)
    except IntegrityError:
        cause = _("Another evaluation is under way. Wait for it, or cancel it.")
        raise Conflict("evaluation_under_way", cause) from None
    return evaluation


def cancel(actor: User | None, evaluation: Evaluation) -> None:
    if actor:
        audit.require(actor, Ability.OVERSEE)
    if not EVALUATIONS.end(evaluation.pk, Status.CANCELLED, actor=actor):
        raise Conflict("evaluation_ended", _("This evaluation has already ended."))


@transaction.atomic
def _save(evaluation: Evaluation, cases: Mapping[str, Case]) -> None:
    evaluation.save()
    Attempt.objects.bulk_create(
        Attempt(
            evaluation=evaluation,
            case=name,
            number=number,
            title=case.title,
            kind=case.kind,
            language=case.language,
        )
        for number in range(1, evaluation.repeats + 1)
        for name, case in cases.items()
    )
    facts = {"cases": len(cases), "repeats": evaluation.repeats}
    audit.record(evaluation.started_by, "evaluation.started", evaluation, None, **facts)
    if evaluation.status == Status.QUEUED:
        EVALUATIONS.ring(evaluation.pk)


def _require_sound(cases: int, repeats: int, model: str, cost: Decimal, tokens: int) -> None:
    if not cases:
        raise Refusal("no_cases", _("There are no cases to run."))
    if len(model) > 100 or not model.isprintable():
        raise Refusal("bad_model", _("That cannot be the name of a model."))
    for is_sound, most, cause in (
        (cases <= MOST_CASES, MOST_CASES, _("An evaluation takes at most %(most)s cases.")),
        (1 <= repeats <= MOST_REPEATS, MOST_REPEATS, _("Repeats go from 1 to %(most)s.")),
        (
            cost.is_finite() and 0 <= cost <= MOST_COST,
            MOST_COST,
            _("The spending cap goes from 0 to %(most)s dollars."),
        ),
        (0 <= tokens <= MOST_TOKENS, MOST_TOKENS, _("The token cap goes from 0 to %(most)s.")),
    ):
        if not is_sound:
            raise Refusal("out_of_range", cause % {"most": f"{most:,}"})
