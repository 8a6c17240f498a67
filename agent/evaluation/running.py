"""Takes an evaluation's attempts through the sandbox, and saves each as it ends."""

import logging
from collections.abc import Callable

from django.utils.translation import gettext as _

from agent.evaluation import attempting, control, sandbox
from agent.evaluation.comparison import setup
from agent.models import Attempt, Evaluation
from infrastructure import leases
from infrastructure.languages import in_english

logger = logging.getLogger(__name__)

Status = Evaluation.Status
Progress = Callable[[Attempt], object]


@in_english()
def work_on(pk: int, progress: Progress = lambda attempt: None) -> None:
    """It is never taken up a second time: half a run on other settings would prove nothing."""
    row = Evaluation.objects.live().filter(pk=pk)
    with leases.claim(row.filter(epoch=0), status=Status.RUNNING) as lease:
        if lease is None or (evaluation := row.first()) is None:
            return
        budget = sandbox.Budget(evaluation.most_cost, evaluation.most_tokens)
        models = sandbox.Overrides(evaluation.model, evaluation.small_model)
        status, reason = Status.INTERRUPTED, control.PROCESS_DIED
        try:
            lease.save(setup=setup.current())  # They may have changed while it was queued.
            with sandbox.opened(models, budget, row.exists) as box:
                # Round by round, so that one which is cut short has tried the most cases.
                for attempt in list(evaluation.attempts.order_by("number", "pk")):
                    _fill_in(attempt, box.run(attempting.attempt, evaluation.cases[attempt.case]))
                    with lease.fenced(cost=budget.cost, tokens=budget.tokens):
                        attempt.save()
                    progress(attempt)
            status, reason = Status.DONE, ""
        except sandbox.Capped as capped:
            status, reason = Status.CAPPED, str(capped)
        except sandbox.Died:
            logger.error("The sandbox of evaluation %s has died", pk)
        except sandbox.Cancelled:
            pass  # Whoever cancelled it has ended it.
        except KeyboardInterrupt:
            status, reason = Status.CANCELLED, ""
        finally:
            Evaluation.objects.filter(pk=pk).update(cost=budget.cost, tokens=budget.tokens)
            control.end(pk, status, reason)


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
