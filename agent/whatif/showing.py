"""A what-if's changes, totals and results, in words."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Count, F, Sum
from django.utils.translation import gettext as _

from agent.evaluation.comparison.wording import Wording
from agent.models import Rerun, Run, WhatIf
from agent.models.what_ifs import RerunQuerySet
from agent.providers import client
from agent.tools import TOOLS
from agent.whatif.changes import Changes
from agent.whatif.comparing import Result
from tickets.changes import Change

Verdict = Rerun.Verdict
ALWAYS_COUNTED = (Verdict.APPROVED, Verdict.DIFFERENT, Verdict.HANDED_OVER, Verdict.CANNOT_TELL)


def changes(what_if: WhatIf, wording: Wording) -> Iterator[tuple[Any, Any]]:
    """Each as a label and a value."""
    made, intents = Changes.model_validate(what_if.changes), wording.intents
    for label, model in ((_("Main model"), made.model), (_("Small model"), made.small_model)):
        if model is not None:
            yield label, model or "—"
    if made.prices:
        yield _("Prices"), _("Changed")
    if made.policy is not None:
        yield _("Policy"), _("Changed")
    for name, value in made.order_policy.items():
        yield wording.label(name), wording.value(name, value)
    for key, path in made.paths.items():
        yield intents.get(key, key), Run.Path(path).label
    for name in made.rules_off.values():
        yield _("Rule left out"), name
    if rule := made.new_rule:
        looked_for = ", ".join([*rule.phrases.splitlines(), *rule.senders.splitlines()])
        yield _("New rule"), f"{looked_for} → {intents.get(rule.intent, rule.intent)}"


def totals(reruns: RerunQuerySet) -> dict[str, Any]:
    counts = dict(reruns.values_list("verdict").annotate(Count("pk")))
    spent = reruns.exclude(verdict=None).aggregate(
        tokens_then=Sum(F("run__prompt_tokens") + F("run__completion_tokens"), default=0),
        cost_then=Sum("run__cost", default=0),
    )
    return {
        "all": sum(counts.values()),
        "done": sum(counts.values()) - counts.get(None, 0),
        "verdicts": [
            (verdict, counts.get(verdict, 0))
            for verdict in Verdict
            if verdict in counts or verdict in ALWAYS_COUNTED
        ],
        "tokens_then": spent["tokens_then"],
        "cost_then": client.format_cost(spent["cost_then"]),
    }


def side_by_side(reruns: list[Rerun]) -> list[dict[str, Any]]:
    sides = [{name: getattr(r, name) for name in ("now", "then", "decided")} for r in reruns]
    called = {tool for each in sides for s in each.values() if s for tool in s["tools"]}
    labels = TOOLS.labels(called)
    return [
        {"rerun": rerun, "cost": client.format_cost(rerun.cost)}
        | {name: side and _side(Result(**side), labels) for name, side in each.items()}
        for rerun, each in zip(reruns, sides, strict=True)
    ]


def _side(result: Result, labels: dict[str, Any]) -> dict[str, Any]:
    decisions = {
        "approved": _("Approved unchanged"),
        "edited": _("Edited, then approved"),
        "rejected": _("Rejected"),
    }
    return {
        "heading": decisions.get(result.decision) or Run.Path(result.path).label,
        "decision": result.decision,
        "tools": [labels[name] for name in result.tools],
        "actions": [Change.load(deed.preview) for deed in result.actions],
        "reply": result.reply,
        "stop": result.stop_reason and Run.Stop(result.stop_reason).label,
        "detail": result.detail,
    }
