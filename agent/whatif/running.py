"""Takes a what-if's runs through the sandbox, and saves each result as it ends."""

import logging
from typing import Any

from django.utils.translation import gettext as _

from agent.evaluation import sandbox
from agent.evaluation.control import PROCESS_DIED
from agent.models import Rerun, Run, WhatIf
from agent.whatif import comparing, control, playing, scene
from agent.whatif.changes import Changes
from agent.whatif.past import Past
from infrastructure import leases
from infrastructure.languages import in_english

logger = logging.getLogger(__name__)

Status = WhatIf.Status


@in_english()
def work_on(pk: int) -> None:
    """It is never taken up a second time, since the desk's settings may have moved on."""
    row = WhatIf.objects.live().filter(pk=pk)
    with leases.claim(row.filter(epoch=0), status=Status.RUNNING) as lease:
        if lease is None or (what_if := row.first()) is None:
            return
        budget = sandbox.Budget(what_if.most_cost, what_if.most_tokens)
        overrides = Changes.model_validate(what_if.changes).overrides
        status, reason = Status.INTERRUPTED, PROCESS_DIED
        try:
            with sandbox.opened(overrides, budget, row.exists) as box:
                for rerun_id in list(what_if.reruns.order_by("pk").values_list("pk", flat=True)):
                    found = _make_again(box, what_if, rerun_id)
                    with lease.fenced(cost=budget.cost, tokens=budget.tokens):
                        # An update, which cannot bring back what was erased meanwhile.
                        Rerun.objects.filter(pk=rerun_id).update(**found)
            status, reason = Status.DONE, ""
        except sandbox.Capped as capped:
            status, reason = Status.CAPPED, str(capped)
        except sandbox.Died:
            logger.error("The sandbox of what-if %s has died", pk)
        except sandbox.Cancelled:
            pass  # Whoever cancelled it has ended it.
        finally:
            WhatIf.objects.filter(pk=pk).update(cost=budget.cost, tokens=budget.tokens)
            control.end(pk, status, reason)


def _make_again(box: sandbox.Sandbox, what_if: WhatIf, rerun_id: int) -> dict[str, Any]:
    run = Run.objects.filter(reruns=rerun_id).select_related("record", "actor").first()
    if run is None:
        return {}
    then, people = comparing.proposed(run), comparing.decided(run)
    found: dict[str, Any] = {
        "then": then.model_dump(),
        "decided": people and people.model_dump(),
        "verdict": Rerun.Verdict.CANNOT_TELL,
    }
    try:
        given = {"scene": scene.of(Past(run.record)), "changes": what_if.changes}
    except scene.Unknowable as unknowable:
        return found | {"reason": str(unknowable)}
    outcome = box.run(playing.play, given)
    found |= {"tokens": outcome.tokens, "cost": outcome.cost}
    if outcome.error:
        return found | {"reason": _("It could not be run: %(why)s") % {"why": outcome.error}}
    if call := outcome.result["unanswered"]:
        return found | {"unanswered": call}
    now = comparing.Result.model_validate(outcome.result["now"])
    if outcome.outages or now.stop_reason == Run.Stop.MODEL_FAILED:
        why = next(iter(outcome.outages), now.detail)
        return found | {"reason": _("The model failed: %(why)s") % {"why": why}}
    return found | {
        "now": now.model_dump(),
        "verdict": comparing.verdict(now, then, people),
        "is_as_then": now.is_as(then) and now.path == then.path,
    }
