"""Cards that people make or change. Their calls pass the gateway like the assistant's."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _

from accounts import audit
from accounts.models import User
from agent import gateway
from agent.high_risk import clearance
from agent.memory import suggestions
from agent.models import Action, Proposal
from agent.proposals import decisions, restores
from agent.proposals.drafts import set_actions
from agent.rights import approval
from agent.runs import lifecycle
from agent.scope import Scope
from agent.truth import rechecks
from infrastructure.refusals import Conflict, Refusal
from tickets.models import Inquiry

Status = Proposal.Status
UNDONE = (Action.Status.SKIPPED, Action.Status.FAILED)
RAISABLE = (Status.EXPIRED, Status.FAILED, Status.STALE)


class Wanted(NamedTuple):
    tool: str
    arguments: Mapping[str, Any]


def previews(
    actor: User, inquiry: Inquiry | None, calls: Sequence[Wanted], resuming: Proposal | None = None
) -> list[Action]:
    """Call outside any transaction, so that a refusal stays on record."""
    scope = Scope(actor, inquiry, resuming=resuming)
    return [action for call in calls for action in gateway.preview(scope, *call)]


@transaction.atomic
def request(actor: User, actions: list[Action], **fields: Any) -> Proposal:
    proposal: Proposal = Proposal.objects.create(requester=actor, api_key=actor.api_key, **fields)
    set_actions(proposal, actions)
    audit.record(actor, "proposal.made", proposal, action_ids=[action.pk for action in actions])
    return proposal


def edit(
    actor: User,
    proposal: Proposal,
    version: int,
    *,
    reply: str | None = None,
    calls: Sequence[Wanted] | None = None,
) -> None:
    decisions.require_version(proposal, version)
    if clearance.is_high_risk(proposal.live_actions()):
        raise _not_editable()
    wanted = None if calls is None else previews(actor, proposal.inquiry, calls)
    with decisions.deciding(actor, proposal, version, "edit"):
        before, old_reply = proposal.live_actions(), proposal.reply
        actions = before if wanted is None else _keeping_unchanged(before, wanted)
        if clearance.is_high_risk(actions):
            raise _not_editable()
        reply = proposal.reply if reply is None else reply.replace("\r\n", "\n").strip()
        if reply and not proposal.inquiry_id:
            raise Refusal("no_recipient", _("This card belongs to no inquiry, so it has no reply."))
        if not (reply or actions):
            raise Refusal("empty_card", _("That would leave nothing. Reject the card instead."))
        changed = {"reply": reply != proposal.reply, "actions": actions != before}
        if not any(changed.values()):
            return
        set_actions(proposal, actions)
        proposal.move(version=version + 1, reply=reply, is_edited=True)
        audit.record(
            actor, "proposal.edited", proposal, proposal.run_id, version=version + 1, **changed
        )
        rechecks.request(proposal)
        suggestions.from_edit(proposal, before, old_reply)


def raise_again(actor: User, old: Proposal) -> Proposal:
    """A new card for what an expired, failed or stale one left undone, on today's facts."""
    undone = [action for action in old.live_actions() if action.status in UNDONE]
    if old.status not in RAISABLE or not (undone or old.reply):
        raise Conflict("not_raisable", _("This card has nothing to raise again."))
    if restores.would_go_unwarned(old):
        cause = _(
            "This was asked before the desk was restored from a backup, and may have been done "
            "since. Check that, and then ask afresh."
        )
        raise Conflict("predates_restore", cause)
    has_spent_a_use = old.status == Status.FAILED or old.resumes_id
    is_resumed = has_spent_a_use and clearance.is_high_risk(undone) and actor == old.requester
    resumes = old if is_resumed else None
    actions = previews(actor, old.inquiry, _still_possible(actor, old, undone), resumes)
    with transaction.atomic():
        old.lock()
        if old.is_raised_again or (old.inquiry and old.inquiry.proposals.pending().exists()):
            raise Conflict("card_waiting", _("There is already a newer card for this."))
        lifecycle.interrupt(old.inquiry)
        old.move(is_raised_again=True)
        kept = {name: getattr(old, name) for name in ("reply", "drafted_through", "is_edited")}
        kept["recipient"] = old.inquiry.address if old.inquiry else ""
        proposal = request(actor, actions, inquiry=old.inquiry, resumes=resumes, **kept)
        proposal.messages.set(old.messages.all())
        rechecks.request(proposal)
        if old.inquiry:
            proposal.messages.add(*old.inquiry.requests.filter(pk__gt=old.drafted_through))
        approval.weigh_again(proposal)
    return proposal


def _not_editable() -> Refusal:
    """Its review and its second person are for what the holder of the grant asked for."""
    cause = _("A high-risk request cannot be edited or added. Reject the card, and ask afresh.")
    return Refusal("high_risk", cause)


def _still_possible(actor: User, old: Proposal, undone: list[Action]) -> list[Wanted]:
    """In a bulk card, an order that can no longer be refunded must not hold up the rest."""
    calls = [Wanted(action.tool, action.arguments) for action in undone]
    if not clearance.is_high_risk(undone):
        return calls
    scope, possible = Scope(actor, old.inquiry), []
    for action, call in zip(undone, calls, strict=True):
        with suppress(gateway.Outdated):
            gateway.recompute(scope, [action])
            possible.append(call)
    return possible or calls


def _keeping_unchanged(before: list[Action], wanted: list[Action]) -> list[Action]:
    """An action that an edit leaves as it was keeps its id."""
    unused, actions = list(before), []
    for new in wanted:
        same = (
            a
            for a in unused
            if (a.tool, a.arguments, a.change) == (new.tool, new.arguments, new.change)
        )
        actions.append(next(same, new))
        unused = [action for action in unused if action is not actions[-1]]
    return actions
