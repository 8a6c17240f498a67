"""Takes an evaluation's attempts through the sandbox, and saves each as it ends."""

from collections.abc import Callable
from functools import partial

from django.utils.translation import gettext as _

from agent.evaluation import attempting, control, sandbox
from agent.evaluation.comparison import setup
from agent.evaluation.experiments import Bench
from agent.models import Attempt, Evaluation

Progress = Callable[[Attempt], object]


def work_on(pk: int, progress: Progress = lambda attempt: None) -> None:
    control.EVALUATIONS.conduct(pk, partial(_attempt_all, progress))


def _attempt_all(progress: Progress, evaluation: Evaluation, bench: Bench) -> None:
    bench.lease.save(setup=setup.current())  # They may have changed while it was queued.
    with bench.opened(sandbox.Overrides(evaluation.model, evaluation.small_model)) as box:
        # Round by round, so that one which is cut short has tried the most cases.
        for attempt in list(evaluation.attempts.order_by("number", "pk")):
            _fill_in(attempt, box.run(attempting.attempt, evaluation.cases[attempt.case]))
            with bench.saving():
                attempt.save()
            progress(attempt)


def _fill_in(attempt: Attempt, outcome: sandbox.Outcome) -> None:
    for name, value in (outcome.result or {}).items():
        setattr(attempt, name, value)
    if outcome.error:
        attempt.outcome = Attempt.Outcome.ERROR
        attempt.reasons = [_("The case could not be played: %(why)s") % {"why": outcome.error}]
    # Rules stand in for a small model that is down, and the result then says nothing of it.
    if outcome.outages and attempt.outcome == Attempt.Outcome.PASSED:
        attempt.outcome = Attempt.Outcome.ERROR
        attempt.reasons = [_("The model failed: %(why)s") % {"why": outcome.outages[0]}]
    attempt.steps = sum(len(turn["steps"]) for turn in attempt.turns)
    for name in ("model_calls", "duration_ms", "tokens", "cost"):
        setattr(attempt, name, getattr(outcome, name))
