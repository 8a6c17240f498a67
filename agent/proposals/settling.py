"""Ends an action that has waited on a person or a shop, and lets its card go on or fail."""

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from accounts.models import User
from agent import gateway
from agent.models import Action, OutsideCall, Proposal
from agent.proposals import execution, upkeep
from agent.rights import approval
from infrastructure.refusals import Conflict
from tickets.notifications import sending

Status = Proposal.Status


@transaction.atomic
def complete(actor: User, action: Action, reference: str) -> None:
    """A person has done it, or seen that it was. That is a fact, so no right or limit applies."""
    proposal = hold_to_do(action)
    if action.status == Action.Status.UNKNOWN:
        approval.require_decider(actor)
        gateway.record(actor, "action.settled", proposal, action)
    settle_done(actor, proposal, action, reference)


def settle_done(
    actor: User, proposal: Proposal, action: Action, reference: str, *, is_prompt: bool = False
) -> None:
    """Under the card's lock. After a wait, the rest of the card may no longer be wanted."""
    _stop_asking(action)
    action.move(error="")
    gateway.record_done(actor, proposal, action, reference)
    if proposal.status != Status.EXECUTING:
        upkeep.release_orders(proposal)
        return
    has_more = proposal.actions.filter(status=Action.Status.STAGED)
    if not is_prompt and has_more and execution.customer_has_written(proposal):
        execution.fail(
            proposal, gettext_noop("The customer wrote again, so the rest was not carried out.")
        )
    else:
        execution.ring(proposal.pk)


@transaction.atomic
def complete_all(actor: User, proposal: Proposal, reference: str) -> None:
    proposal.lock()
    for action in proposal.actions.filter(status=Action.Status.AWAITING_PERSON):
        complete(actor, action, reference)


@transaction.atomic
def give_up(actor: User, action: Action, reason: str) -> None:
    approval.require_decider(actor)  # It undoes an approval.
    proposal = hold_to_do(action)
    if action.status == Action.Status.UNKNOWN:
        gateway.record(actor, "action.settled", proposal, action)
        gateway.record(actor, "action.not_done", proposal, action)
    else:
        gateway.record(actor, "action.failed", proposal, action, code="impossible")
    settle_failed(proposal, action, reason)


def settle_failed(proposal: Proposal, action: Action, reason: str) -> None:
    """Under the card's lock."""
    _stop_asking(action)
    action.move(status=Action.Status.FAILED, error=reason)
    if proposal.status == Status.EXECUTING:
        execution.fail(proposal, reason)
    else:
        upkeep.release_orders(proposal)


def _stop_asking(action: Action) -> None:
    sending.settle(action.topic)
    OutsideCall.objects.filter(action=action).delete()


def hold_to_do(action: Action) -> Proposal:
    proposal: Proposal = Proposal.objects.get(actions=action)
    proposal.lock()
    action.refresh_from_db()
    if action.status not in Action.FOR_A_PERSON:
        cause = _("This is not an open to-do. Its state is “%s”.") % action.get_status_display()
        raise Conflict("not_a_to_do", cause)
    return proposal
