"""The part of an execution that waits on another system. It has threads of its own.

An action is sent only by the worker that moved it to `in_flight`. Whoever finds it there later
knows that that worker is gone, and may only look it up.
"""

import logging
from dataclasses import replace
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from agent.models import Action, OutsideCall, Proposal
from agent.proposals import execution, outcomes
from infrastructure import leases, logs, outbound, shutdown
from infrastructure.languages import in_english
from infrastructure.refusals import Refusal
from tickets.changes import Accepted, NeverReceived, NotDone, Occasion, Unknown
from tickets.connections import refresh
from tickets.orders.changes import AddressChange

logger = logging.getLogger(__name__)

MOST_FETCHES = 3
CANNOT_STILL_ARRIVE = 2 * OutsideCall.VALID_FOR
PATIENCE = timedelta(minutes=15)
"""How long the other side may work on what it has accepted, before a person is asked."""

Status = Action.Status


def sweep() -> None:
    for call_id in OutsideCall.objects.unheld().take_due():
        execution.ring_outside(call_id)


@in_english()
def work_on(call_id: int) -> None:
    """Safe to call at any time, any number of times, from any number of workers."""
    row = OutsideCall.objects.filter(pk=call_id)
    with leases.claim(row) as lease:
        call = row.select_related("action__order__source", "action__proposal__inquiry").first()
        if not (lease and call and (proposal := call.action.proposal)):
            return
        with logs.about(run_id=proposal.run_id, proposal_id=proposal.pk):
            _go_on(lease, call, proposal)


def _go_on(lease: leases.Lease, call: OutsideCall, proposal: Proposal) -> None:
    if call.action.status == Status.STAGED:
        # A process that is stopping might not live to hear the answer.
        is_ready = _fetch(lease, call, proposal) and not shutdown.begun.is_set()
        if is_ready and _begin(lease, call, proposal):
            _send(lease, call, proposal)
    elif call.action.status == Status.IN_FLIGHT and not call.is_accepted:
        outcomes.doubt(lease, call, proposal, _("The desk stopped while it was under way."))
    elif call.action.status in (Status.IN_FLIGHT, Status.UNKNOWN):
        _look_up(lease, call, proposal)
    else:
        call.delete()


def _fetch(lease: leases.Lease, call: OutsideCall, proposal: Proposal) -> bool:
    action = call.action
    if action.order is None:
        return True
    # A shop respells the address that this very card has just given it, and that is no news.
    earlier = proposal.actions.filter(order=action.order, status=Status.DONE)
    has_moved = any(isinstance(each.change, AddressChange) for each in earlier)
    try:
        refresh.order(action.order, leaving=["shipping_address"] if has_moved else [])
    except Refusal as refusal:
        if call.tries + 1 < MOST_FETCHES:
            outcomes.put_off(lease, call)
        else:
            cause = _("Nothing was sent. %(cause)s") % {"cause": refusal.cause}
            outcomes.not_done(lease, call, proposal, Refusal(refusal.code, cause))
        return False
    return True


@transaction.atomic
def _begin(lease: leases.Lease, call: OutsideCall, proposal: Proposal) -> bool:
    """Check rights and facts again. True if it is now on record as sent."""
    proposal.lock()
    call.sent_at, call.tries = timezone.now(), 0
    lease.save(sent_at=call.sent_at, tries=0)
    call.action.refresh_from_db()
    if proposal.status == Proposal.Status.EXECUTING and call.action.status == Status.STAGED:
        execution.start(proposal, call.action, proposal.live_actions())
    if call.action.status == Status.IN_FLIGHT:
        return True
    call.delete()
    execution.ring(proposal.pk)
    return False


def _send(lease: leases.Lease, call: OutsideCall, proposal: Proposal) -> None:
    call.sent_at = timezone.now()
    occasion = _occasion(call, proposal)
    lease.save(sent_at=call.sent_at)  # A worker whose lease has passed on stops here.
    try:
        reference = call.action.change.send(occasion)
    except Accepted as accepted:
        outcomes.accepted(lease, call, accepted.reference)
    except (Unknown, outbound.NoAnswer) as doubt:
        outcomes.doubt(lease, call, proposal, doubt.cause)
    except Refusal as refusal:
        outcomes.not_done(lease, call, proposal, refusal)
    except Exception:
        logger.exception("Action %s broke in flight", call.action.pk)
        outcomes.doubt(lease, call, proposal, _("An error stopped it while it was under way."))
    else:
        outcomes.done(call, proposal, reference)


def _look_up(lease: leases.Lease, call: OutsideCall, proposal: Proposal) -> None:
    age = timezone.now() - (call.sent_at or timezone.now())
    try:
        occasion = replace(_occasion(call, proposal), reference=call.reference)
        reference = call.action.change.look_up(occasion)
    except NeverReceived as refusal:
        if age > CANNOT_STILL_ARRIVE and not call.is_accepted:
            outcomes.not_done(lease, call, proposal, refusal)
        else:
            _wait(lease, call, proposal, age, "")
    except NotDone as refusal:
        outcomes.not_done(lease, call, proposal, refusal)
    except Accepted as accepted:
        _wait(lease, call, proposal, age, accepted.cause)
    except Unknown as doubt:
        outcomes.doubt(lease, call, proposal, doubt.cause)
    except Refusal:
        _wait(lease, call, proposal, age, "")
    except Exception:
        logger.exception("Action %s could not be looked up", call.action.pk)
        _wait(lease, call, proposal, age, "")
    else:
        outcomes.done(call, proposal, reference)


def _wait(
    lease: leases.Lease, call: OutsideCall, proposal: Proposal, age: timedelta, news: str
) -> None:
    if call.action.status == Status.UNKNOWN:
        outcomes.doubt(lease, call, proposal, news)
    elif age > PATIENCE:
        outcomes.doubt(lease, call, proposal, Accepted().cause)
    else:
        outcomes.put_off(lease, call)


def _occasion(call: OutsideCall, proposal: Proposal) -> Occasion:
    return Occasion(
        proposal.approver(),
        proposal.inquiry,
        call.action.key,
        reason=str(call.action.arguments.get("reason", "")),
        sent_at=call.sent_at,
        expires_at=call.expires_at,
    )
