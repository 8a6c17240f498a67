"""Approving and rejecting. A decision names the version of the card that was seen."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import audit
from accounts.models import User
from agent import gateway
from agent.high_risk import clearance
from agent.memory import cases, suggestions
from agent.models import Action, Proposal, ReplyCheck, Reservation, Run
from agent.models.autopilot import Stance
from agent.proposals import execution, restores, second_tickets, upkeep
from agent.rights import approval
from agent.runs import lifecycle
from agent.truth import cards as truth
from infrastructure.leases import after_grace
from infrastructure.refusals import Conflict
from tickets.inquiries import conversation
from tickets.notifications import sending

Status = Proposal.Status


def approve(
    actor: User,
    proposal: Proposal,
    version: int,
    *,
    signed_in_again: bool = False,
    overrule: bool = False,
) -> None:
    """`overrule` says that the actor has read the objection to the reply, and disagrees."""
    try:
        with deciding(actor, proposal, version, "approve"):
            conversation.require_live(proposal.inquiry)
            actions = proposal.live_actions()
            approval.require_approver(actor, proposal, actions)
            restores.require_warned(actor, proposal)
            second_tickets.require_warned(actor, proposal)
            if clearance.is_high_risk(actions):
                clearance.require(actor, proposal, actions, signed_in_again=signed_in_again)
                if actor == proposal.requester:
                    audit.record(actor, "proposal.signed_in_again", proposal, proposal.run_id)
            _reserve(proposal, actions)
            gateway.require_unchanged(proposal, actions)
            if overrule:
                _overrule(actor, proposal)
            truth.require_truthful(proposal, overruled=overrule)
            _decide(actor, proposal, "proposal.approved", Status.EXECUTING, due_at=after_grace())
            execution.ring(proposal.pk)
    except gateway.Outdated:
        upkeep.recheck(proposal)
        raise


def reject(actor: User, proposal: Proposal, version: int, reason: str) -> None:
    with deciding(actor, proposal, version, "reject"):
        approval.require_decider(actor)
        _decide(actor, proposal, "proposal.rejected", Status.REJECTED, reason=reason)
        proposal.actions.skip()
        cases.remember(proposal)
        suggestions.from_rejection(proposal, reason)
        inquiry, run = proposal.inquiry, proposal.run
        if inquiry and reason and _gets_another_try(run) and lifecycle.is_welcome(inquiry):
            lifecycle.supersede(inquiry.runs.all(), Run.Stop.REJECTED)
            lifecycle.start(
                inquiry, Run.Trigger.REJECTION, actor, path=Run.Path.AGENT, instruction=reason
            )
        else:
            lifecycle.hand_over(inquiry, proposal.own_run(), Run.Stop.REJECTED, reason)


@contextmanager
def deciding(actor: User, proposal: Proposal, version: int, wanted: str) -> Iterator[None]:
    """Hold the card, if it is still waiting and still the version that the actor saw."""
    refusals = audit.refusals(actor, "proposal.refused", proposal, proposal.run_id, to=wanted)
    with refusals, transaction.atomic():
        proposal.lock()
        require_version(proposal, version)
        lifecycle.interrupt(proposal.inquiry)
        yield


def require_version(proposal: Proposal, version: int) -> None:
    if proposal.decider:
        if proposal.status == Status.REJECTED:
            cause = _("%(person)s has already rejected this card.")
        else:
            cause = _("%(person)s has already approved this card.")
        raise Conflict("already_decided", cause % {"person": proposal.decider})
    if not proposal.is_pending:
        cause = _("This card can no longer be decided.")
        raise Conflict(proposal.status, f"{cause} {proposal.reason}".strip())
    if proposal.version != version:
        cause = _("This card has changed since you saw it. Please look at it again.")
        raise Conflict("wrong_version", cause)


def _decide(actor: User, proposal: Proposal, event: str, status: str, **fields: object) -> None:
    if actor.autopilot_rule:
        fields |= {"autopilot_rule_id": actor.autopilot_rule, "autopilot": Stance.APPROVED}
    else:
        fields |= {"decided_by": actor, "is_decided_by_key": actor.api_key is not None}
    proposal.move(status=status, decided_at=timezone.now(), **fields)
    sending.settle(proposal.topic)
    facts = {"version": proposal.version, "role": actor.role.key}
    audit.record(actor, event, proposal, proposal.run_id, **facts)


def _overrule(actor: User, proposal: Proposal) -> None:
    if truth.objection_to(proposal):
        if check := truth.check_of(proposal):
            check.status = ReplyCheck.Status.OVERRULED
            check.save(update_fields=["status"])
        audit.record(actor, "proposal.objection_overruled", proposal, proposal.run_id)


def _reserve(proposal: Proposal, actions: list[Action]) -> None:
    orders = sorted({action.order_id for action in actions if action.order_id})
    try:
        Reservation.objects.bulk_create(
            Reservation(order_id=pk, proposal=proposal) for pk in orders
        )
    except IntegrityError:
        cause = _("Another approved card is still being carried out on this order.")
        raise Conflict("order_reserved", cause) from None


def _gets_another_try(run: Run | None) -> bool:
    return run is not None and run.path == Run.Path.AGENT and run.trigger != Run.Trigger.REJECTION
