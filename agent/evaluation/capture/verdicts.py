"""What a case should expect of a run, going by what people made of it."""

import re
from dataclasses import dataclass
from typing import Any, Self

from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from agent.evaluation import matching
from agent.evaluation.capture.stand_ins import StandIns
from agent.models import Action, Proposal, Run, RunRecord
from agent.tools import TOOLS, Tier
from infrastructure.refusals import Refusal
from tickets.orders.changes import OrderChange

ON_PURPOSE = (Run.Stop.HANDED_OVER, Run.Stop.FOR_A_PERSON, Run.Stop.TAKEN_BACK)
SHORTEST_SENTENCE = 12


class Kind(models.TextChoices):
    REJECTED = "rejected", gettext_lazy("Its card was rejected, so anything else will pass.")
    STOPPED = "stopped", gettext_lazy("It did not finish, so any card will pass.")
    APPROVED = "approved", gettext_lazy("It expects what people approved.")
    UNJUDGED = "unjudged", gettext_lazy("Nobody has judged it, so it expects what was done then.")


@dataclass(frozen=True)
class Verdict:
    kind: Kind
    actions: list[Action]
    reply: str
    record: RunRecord

    @classmethod
    def on(cls, run: Run, record: RunRecord) -> Self:
        if record.action_ids is None:
            kind = Kind.UNJUDGED if run.stop_reason in ON_PURPOSE else Kind.STOPPED
            return cls(kind, [], "", record)
        card = run.proposals.filter(decided_by__isnull=False, autopilot_rule=None).last()
        if card and card.status != Proposal.Status.REJECTED:
            return cls(Kind.APPROVED, card.live_actions(), card.reply, record)
        proposed = list(Action.objects.filter(pk__in=record.action_ids))
        return cls(Kind.REJECTED if card else Kind.UNJUDGED, proposed, record.reply, record)

    def expectation(self, references: list[str], hide: StandIns) -> dict[str, Any]:
        if self.kind == Kind.STOPPED:
            return {"anything_but": {"hand_over": "any"}}
        if self.record.action_ids is None:
            return {"hand_over": True}
        expect: dict[str, Any] = {"actions": [_action(each, hide) for each in self.actions]}
        drafted = _sentences(hide.text(self.record.reply))
        if self.kind == Kind.REJECTED:
            # A card with no action is known by its words.
            return {"anything_but": expect if self.actions else {"must_say": drafted[:1]}}
        # The wording is free, but for the numbers that an answer gave and what people struck out.
        named = [each for each in references if matching.says(self.reply, each)]
        if named and not self.actions:
            expect["must_say"] = list(map(hide.reference, named))
        kept = hide.text(self.reply)
        struck = [each for each in drafted if not matching.says(kept, each)]
        if struck := [each for each in struck if len(each) >= SHORTEST_SENTENCE]:
            expect["must_not_say"] = struck
        return expect


def _sentences(reply: str) -> list[str]:
    """Longest first, and without links, which would differ in an evaluation."""
    pieces = re.split(r"\n|(?<=[.!?]) |(?<=[。！？])|https://\S+", reply)
    return sorted(filter(None, map(str.strip, pieces)), key=len, reverse=True)


def _action(action: Action, hide: StandIns) -> dict[str, Any]:
    tool = TOOLS.built_in.get(action.tool)
    if tool is None or tool.tier != Tier.BUSINESS or "ticket_id" in action.arguments:
        cause = _("Its card has an action that a case cannot reach: %(action)s")
        raise Refusal("out_of_reach", cause % {"action": action.summary})
    change = action.change
    if not isinstance(change, OrderChange):
        return {"tool": action.tool}
    arguments: dict[str, Any] = {"order_number": hide.reference(change.before.number)}
    if "amount" in tool.arguments.model_fields and change.money:
        arguments["amount"] = str(change.money.amount)
    elif "items" in tool.arguments.model_fields:
        arguments["items"] = [
            {"item": each.sku or hide.text(each.name), "quantity": each.quantity}
            | ({"new_item": each.new_sku} if each.new_sku else {})
            for each in change.items
        ]
    elif "address" in action.arguments:
        arguments["address"] = hide.text(action.arguments["address"])
    return {"tool": action.tool, "arguments": arguments}
