"""Carries out an approved card: once, in order, and the reply only after all has succeeded."""

import logging

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import Exists, Max, OuterRef
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts import audit
from accounts.models import User
from agent import gateway
from agent.models import Action, OutsideCall, Proposal, Run
from agent.models.proposals import ProposalQuerySet
from agent.proposals import second_tickets, telling, upkeep
from agent.rights import approval, staff
from agent.runs import lifecycle
from agent.tools.tickets import create_ticket
from infrastructure import doorbell, logs
from infrastructure.languages import in_english
from infrastructure.refusals import Refusal, cause_of
from tickets.inquiries import conversation
from tickets.models import OutgoingMail
from tickets.orders.changes import OrderChange

logger = logging.getLogger(__name__)

Status = Proposal.Status

FROM_AUTOPILOT = gettext_lazy("Autopilot approved card %(number)s. Its to-do is yours: %(what)s")


def ring(proposal_id: int) -> None:
    doorbell.ring("agent.tasks.execute_proposal", proposal_id)


def ring_outside(call_id: int) -> None:
    doorbell.ring("agent.tasks.call_outside", call_id)


def sweep() -> None:
    for proposal_id in ready().take_due():
        ring(proposal_id)


def ready() -> ProposalQuerySet:
    """The approved cards that wait for neither a person nor another system."""
    is_calling = Exists(OutsideCall.objects.filter(action__proposal=OuterRef("pk")))
    executing = Proposal.objects.filter(~is_calling, status=Status.EXECUTING)
    is_waiting = Exists(Action.objects.to_do().filter(proposal=OuterRef("pk")))
    independent = Action.objects.filter(status=Action.Status.STAGED, grant__isnull=False)
    can_go_on = ~is_waiting | Exists(independent.filter(proposal=OuterRef("pk")))
    return executing.filter(can_go_on)


@in_english()
def execute(proposal_id: int) -> None:
    """Safe to call at any time, any number of times, from any number of workers."""
    cards = Proposal.objects.filter(pk=proposal_id, status=Status.EXECUTING)
    if proposal := cards.select_related("inquiry").first():
        with logs.about(run_id=proposal.run_id, proposal_id=proposal_id):
            approved = proposal.live_actions()
            while _advance(proposal, approved):
                pass
            _recheck_tickets(proposal, approved)


@transaction.atomic
def _advance(proposal: Proposal, approved: list[Action]) -> bool:
    """Take one step under the card's lock. True if there may be another."""
    proposal.lock()
    if proposal.status != Status.EXECUTING:
        return False
    unsettled = proposal.actions.filter(is_dropped=False).exclude(status=Action.Status.DONE)
    # The orders of a bulk card are independent, so a to-do for one does not hold up the next.
    action = unsettled.exclude(status=Action.Status.AWAITING_PERSON, grant__isnull=False).first()
    if action and action.status == Action.Status.STAGED:
        if _waits_on_the_network(action):
            ring_outside(OutsideCall.objects.get_or_create(action=action)[0].pk)
            return False
        start(proposal, action, approved)
        if action != approved[-1]:
            return True
    if not approved and (cause := cause_of(approval.require_decider, proposal.approver())):
        fail(proposal, cause)
    if proposal.status == Status.EXECUTING and not unsettled.exists():
        _finish(proposal)
    return False


def _waits_on_the_network(action: Action) -> bool:
    """A connected order is fetched again first, even for a change that the shop does not make."""
    change = action.change
    return change.is_outside or (isinstance(change, OrderChange) and bool(change.before.shop))


def start(proposal: Proposal, action: Action, approved: list[Action]) -> None:
    approver = proposal.approver()
    try:
        with transaction.atomic():
            approval.require_approver(approver, proposal, approved)
            gateway.record(approver, "action.allowed", proposal, action, role=approver.role.key)
            second_tickets.require_none_since_approval(proposal, action)
            gateway.execute(approver, proposal, action)
            if approver.autopilot_rule and action.status == Action.Status.AWAITING_PERSON:
                _give_to_owner(approver, proposal, action)
    except (OperationalError, InterfaceError):
        raise  # The database is in trouble, not the action. The sweeper will come back to it.
    except Refusal as refusal:
        _refuse(proposal, action, refusal, is_first=action == approved[0])
    except Exception:
        logger.exception("Action %s failed", action.pk)
        broke = Refusal("crashed", _("An error stopped it, and it changed nothing."))
        _refuse(proposal, action, broke, is_first=False)


def _give_to_owner(admin: User, proposal: Proposal, action: Action) -> None:
    """Nobody clicked, so nobody knows of this to-do yet."""
    owner = staff.present_owner(proposal) or admin
    action.move(owner=owner)
    telling.tell([owner], proposal, FROM_AUTOPILOT, action.topic)


def _recheck_tickets(proposal: Proposal, approved: list[Action]) -> None:
    """Another card may be about to open a second ticket for what this one has just opened."""
    if proposal.inquiry and any(action.tool == create_ticket.name for action in approved):
        theirs = Proposal.objects.pending().filter(inquiry__customer=proposal.inquiry.customer_id)
        for other in theirs.filter(actions__tool=create_ticket.name).distinct():
            upkeep.recheck(other)


def _refuse(proposal: Proposal, action: Action, refusal: Refusal, *, is_first: bool) -> None:
    action.refresh_from_db()
    gateway.record(proposal.approver(), "action.refused", proposal, action, code=refusal.code)
    if is_first and isinstance(refusal, gateway.Outdated):
        upkeep.make_stale(proposal, refusal.cause)
    else:
        action.move(status=Action.Status.FAILED, error=refusal.cause)
        fail(proposal, refusal.cause)


def _finish(proposal: Proposal) -> None:
    is_held = proposal.is_reply_held or (bool(proposal.reply) and customer_has_written(proposal))
    upkeep.close(proposal, Status.EXECUTED, is_reply_held=is_held)
    lifecycle.end(proposal.own_run(), Run.Status.DONE)
    if proposal.inquiry and is_held:
        conversation.reopen(proposal.inquiry)
    elif proposal.inquiry and proposal.reply:
        author = User.objects.assistant() if proposal.run_id else proposal.requester
        reply = conversation.send(author, proposal.inquiry, proposal.reply)
        if proposal.autopilot_rule_id:
            OutgoingMail.objects.filter(reply=reply).update(is_unattended=True)
        audit.record(None, "proposal.replied", proposal, proposal.run_id, message=reply.pk)
        if _leaves_something_unanswered(proposal):
            conversation.reopen(proposal.inquiry)


def _leaves_something_unanswered(proposal: Proposal) -> bool:
    """The reply leaves a question to a colleague, or was written before their last words."""
    progress = (proposal.run and proposal.run.progress) or {}
    later = proposal.messages.filter(pk__gt=proposal.drafted_through)
    return bool(progress.get("stays_open")) or later.exists()


def fail(proposal: Proposal, reason: str) -> None:
    upkeep.close(proposal, Status.FAILED, reason=reason, is_reply_held=bool(proposal.reply))
    lifecycle.hand_over(proposal.inquiry, proposal.own_run(), Run.Stop.ACTION_FAILED, reason)
    if not (proposal.inquiry_id or proposal.run_id):
        telling.tell([proposal.requester], proposal, gettext_lazy("Card %(number)s has failed."))


def customer_has_written(proposal: Proposal) -> bool:
    """Since the version that was approved."""
    if proposal.inquiry is None:
        return False
    shown = proposal.messages.aggregate(last=Max("pk"))["last"] or proposal.drafted_through
    return proposal.inquiry.requests.filter(pk__gt=shown).exists()
