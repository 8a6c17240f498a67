"""Starts and ends what-ifs."""

from decimal import Decimal

from django.db import transaction
from django.utils.translation import gettext as _

from accounts import audit
from accounts.models import Ability, User
from agent.evaluation import experiments
from agent.evaluation.control import USUAL_COST, USUAL_TOKENS
from agent.models import Provider, Rerun, Run, WhatIf
from agent.whatif.changes import Changes
from infrastructure.refusals import Conflict, Refusal

Status = WhatIf.Status

MOST_INQUIRIES, MOST_RUNS, MOST_WAITING = 500, 2000, 10
ENDINGS: dict[str, str] = {
    Status.DONE: "what_if.done",
    Status.CANCELLED: "what_if.cancelled",
    Status.CAPPED: "what_if.capped",
    Status.INTERRUPTED: "what_if.interrupted",
}
WHAT_IFS = experiments.Kind(WhatIf, "agent.tasks.run_what_if", ENDINGS)


def latest_runs(actor: User, inquiries: int, intent: str = "") -> list[int]:
    """Every recorded run of the inquiries that the assistant last worked on, newest first."""
    runs = Run.objects.visible_to(actor).filter(record__isnull=False).order_by("-pk")
    if intent:
        runs = runs.filter(intent=intent)
    rows = list(runs.values_list("pk", "inquiry")[:MOST_RUNS])
    chosen = set(list(dict.fromkeys(inquiry for _pk, inquiry in rows))[:inquiries])
    return [pk for pk, inquiry in rows if inquiry in chosen]


def start(
    actor: User,
    run_ids: list[int],
    changes: Changes,
    most_cost: Decimal = USUAL_COST,
    most_tokens: int = USUAL_TOKENS,
) -> WhatIf:
    audit.require(actor, Ability.OVERSEE)
    if (changes.model or changes.small_model) and not Provider.current().is_on:
        raise Refusal("model_off", _("An admin has switched the model off."))
    with transaction.atomic():
        runs = Run.objects.visible_to(actor).filter(pk__in=run_ids, record__isnull=False)
        if not (found := list(runs.order_by("-pk").values_list("pk", flat=True))):
            raise Refusal("nothing_recorded", _("There is no recorded run to make again."))
        if WhatIf.objects.live().count() >= MOST_WAITING:
            cause = _("%(most)s what-ifs are waiting already. Wait for one, or cancel it.")
            raise Conflict("too_many_what_ifs", cause % {"most": MOST_WAITING})
        what_if: WhatIf = WhatIf.objects.create(
            started_by=actor,
            changes=changes.model_dump(mode="json", exclude_defaults=True),
            most_cost=most_cost,
            most_tokens=most_tokens,
        )
        Rerun.objects.bulk_create(Rerun(what_if=what_if, run_id=pk) for pk in found)
        audit.record(actor, "what_if.started", what_if, count=len(found))
        WHAT_IFS.ring(what_if.pk)
    return what_if


def cancel(actor: User, what_if: WhatIf) -> None:
    audit.require(actor, Ability.OVERSEE)
    if not WHAT_IFS.end(what_if.pk, Status.CANCELLED, actor=actor):
        raise Conflict("what_if_ended", _("This what-if has already ended."))
