"""What was proposed, what people made of it, and how a new result stands to the two."""

import json
from collections.abc import Iterable
from typing import Any, Literal

from pydantic import BaseModel

from agent.models import Action, Proposal, Rerun, Run, Step
from tickets.orders.changes import OrderChange

Verdict = Rerun.Verdict
APPROVED = (Proposal.Status.EXECUTING, Proposal.Status.EXECUTED, Proposal.Status.FAILED)
WORDING = {"reason", "title", "description", "comment"}
"""Arguments in which two ways to say a thing do not make two actions."""


class Deed(BaseModel):
    gist: str
    """Equal for actions that do the same."""
    preview: dict[str, Any]


class Result(BaseModel):
    actions: list[Deed] = []
    reply: str = ""
    path: str = ""
    tools: list[str] = []
    stop_reason: str = ""
    """Set if it was handed over."""
    decision: Literal["", "approved", "edited", "rejected"] = ""
    detail: str = ""
    """Why it was handed over, or rejected."""

    def does_as(self, other: "Result") -> bool:
        mine, theirs = (sorted(deed.gist for deed in each.actions) for each in (self, other))
        return mine == theirs and bool(self.stop_reason) == bool(other.stop_reason)

    def is_as(self, other: "Result") -> bool:
        return self.does_as(other) and self.reply.split() == other.reply.split()


def proposed(run: Run) -> Result:
    """By the assistant, whatever became of it."""
    record = run.record
    tools = run.steps.filter(kind=Step.Kind.TOOL).values_list("name", flat=True)
    result = Result(path=run.path, tools=list(tools), reply=record.reply)
    if record.action_ids is None:
        result.stop_reason, result.detail = run.stop_reason, run.stop_detail
    else:
        actions = Action.objects.in_bulk(record.action_ids)
        result.actions = _deeds(actions[pk] for pk in record.action_ids if pk in actions)
    return result


def decided(run: Run) -> Result | None:
    """None if no person has judged its card, or a later run took the card over first."""
    card = run.proposals.order_by("pk").first()
    if card is None or card.autopilot_rule_id or card.is_decided_by_key:
        return None
    result = Result(actions=_deeds(card.live_actions()), reply=card.reply)
    if card.status == Proposal.Status.REJECTED:
        result.decision, result.detail = "rejected", card.reason
    elif card.status in APPROVED:
        result.decision = "approved" if result.is_as(proposed(run)) else "edited"
    return result if result.decision else None


def verdict(now: Result, then: Result, people: Result | None) -> Verdict:
    if now.stop_reason and not then.stop_reason:
        return Verdict.HANDED_OVER
    if people and people.decision == "rejected":
        is_repeat = now.is_as(then) or (now.actions and now.does_as(then))
        return Verdict.REJECTED if is_repeat else Verdict.DIFFERENT
    if now.is_as(people or then):
        return Verdict.APPROVED if people else Verdict.UNCHANGED
    return Verdict.REWORDED if now.does_as(people or then) else Verdict.DIFFERENT


def _deeds(actions: Iterable[Action]) -> list[Deed]:
    return [Deed(gist=_gist(action), preview=action.preview) for action in actions]


def _gist(action: Action) -> str:
    change, facts = action.change, action.arguments
    if isinstance(change, OrderChange):
        facts = {
            "order": change.before.id,
            "money": change.money,
            "items": sorted((each.sku, each.quantity, each.new_sku) for each in change.items),
            "address": change.after.address != change.before.address and change.after.address,
        }
    kept = {name: value for name, value in facts.items() if name not in WORDING}
    return json.dumps([action.tool, kept], sort_keys=True, default=str)
