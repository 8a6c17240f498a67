"""Staged actions: whether they still hold, and carrying them out."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import audit
from accounts.models import User
from agent.custom.changes import CustomCall
from agent.custom.tools import RowTool
from agent.high_risk import grants
from agent.models import Action, Proposal
from agent.scope import Scope
from agent.tools import TOOLS
from infrastructure.refusals import Conflict, Refusal
from tickets.changes import Change, Occasion
from tickets.inquiries import conversation

TO_DO_WITHIN = timedelta(days=1)


class Outdated(Conflict):
    """What a preview showed is no longer so."""

    def __init__(self, cause: str) -> None:
        super().__init__("stale", cause)


def recompute(scope: Scope, actions: Sequence[Action]) -> list[Change]:
    """What these actions would do now, each from the state that the last one leaves."""
    scope.start_from([])
    changes = []
    for action in actions:
        try:
            changes.append(_afresh(scope, action))
        except Refusal as refusal:
            raise Outdated(refusal.cause) from refusal
        scope.follow(changes[-1])
    return changes


def scope_of(proposal: Proposal) -> Scope:
    return Scope(proposal.requester, proposal.inquiry, day=proposal.created_at.date())


def require_unchanged(proposal: Proposal, actions: Sequence[Action]) -> None:
    if recompute(scope_of(proposal), actions) != [action.change for action in actions]:
        raise Outdated(_("What this card showed has changed since it was made."))


def execute(approver: User, proposal: Proposal, action: Action) -> None:
    """Carry out one approved action, or make it a to-do. Runs inside the card's transaction."""
    conversation.require_live(proposal.inquiry)
    grants.require_in_force(action)
    action.change.lock()
    require_unchanged(proposal, [action])
    if action.change.needs_a_person:
        due_at = timezone.now() + TO_DO_WITHIN
        action.move(status=Action.Status.AWAITING_PERSON, owner=approver, due_at=due_at)
        record(approver, "action.to_do", proposal, action)
    elif action.change.is_outside:
        action.move(status=Action.Status.IN_FLIGHT)
        record(approver, "action.sent", proposal, action)
    else:
        record_done(approver, proposal, action)


def record_done(actor: User, proposal: Proposal, action: Action, reference: str = "") -> None:
    action.move(status=Action.Status.DONE, reference=reference)
    made = action.change.apply(Occasion(actor, proposal.inquiry, action.key, reference))
    record(actor, "action.done", proposal, action, changed=audit.name_of(made))


def record(
    actor: User | None, event: str, proposal: Proposal, action: Action, **facts: Any
) -> None:
    if money := action.change.money:
        facts |= {"amount": money.amount, "currency": money.currency}
    facts |= {"action": action.pk, "tool": action.tool, "order": action.order_id}
    audit.record(actor, event, proposal, proposal.run_id, **facts)


def _afresh(scope: Scope, action: Action) -> Change:
    tool, shown = TOOLS.get(action.tool), action.change
    version = shown.version if isinstance(shown, CustomCall) else None
    if tool is None or version != (tool.row.version if isinstance(tool, RowTool) else None):
        raise Outdated(_("Its tool has been changed, turned off or deleted."))
    tool.require_within(scope)
    change: Change = tool.function(scope, tool.parse(action.arguments))
    return change
