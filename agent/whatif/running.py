"""Takes a what-if's runs through the sandbox, and saves each result as it ends."""

from typing import Any

from django.utils.translation import gettext as _

from agent.evaluation import sandbox
from agent.evaluation.experiments import Bench
from agent.models import Rerun, Run, WhatIf
from agent.whatif import comparing, control, playing, scene
from agent.whatif.changes import Changes
from agent.whatif.past import Past


def work_on(pk: int) -> None:
    control.WHAT_IFS.conduct(pk, _make_all_again)


def _make_all_again(what_if: WhatIf, bench: Bench) -> None:
    with bench.opened(Changes.model_validate(what_if.changes).overrides) as box:
        for rerun_id in list(what_if.reruns.order_by("pk").values_list("pk", flat=True)):
            found = _make_again(box, what_if, rerun_id)
            with bench.saving():
                # An update, which cannot bring back what was erased meanwhile.
                Rerun.objects.filter(pk=rerun_id).update(**found)


def _make_again(box: sandbox.Sandbox, what_if: WhatIf, rerun_id: int) -> dict[str, Any]:
    run = Run.objects.filter(reruns=rerun_id).select_related("record", "actor").first()
    if run is None:
        return {}
    if run.trace_gone:
        return {"verdict": Rerun.Verdict.CANNOT_TELL, "reason": run.get_trace_gone_display()}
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
