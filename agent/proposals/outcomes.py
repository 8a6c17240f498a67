"""Records what became of an outside call.

Doubt is recorded only by the holder of the lease. The other side's own answer is a fact, and is
recorded however late it comes.
"""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.models import User
from agent import gateway
from agent.models import Action, OutsideCall, Proposal
from agent.proposals import execution, settling, telling
from infrastructure.leases import Lease
from infrastructure.refusals import Refusal
from infrastructure.text import one_line
from tickets.inquiries import conversation

LONGEST_WAIT = timedelta(minutes=30)
SETTLE_WITHIN = timedelta(hours=1)
LONGEST_REFERENCE = 200

IS_UNKNOWN = gettext_lazy("Nobody knows yet whether card %(number)s was carried out: %(what)s")
WAS_WRONG = gettext_lazy("A late answer contradicts how card %(number)s was settled: %(what)s")

Status = Action.Status


@transaction.atomic
def done(call: OutsideCall, proposal: Proposal, reference: str) -> None:
    action = _hold(call, proposal)
    if action.status == Status.DONE:
        return
    was = action.status
    approver = proposal.approver()
    is_prompt = was == Status.IN_FLIGHT and not call.is_accepted
    settling.settle_done(approver, proposal, action, _short(reference), is_prompt=is_prompt)
    if was == Status.FAILED:
        news = _("It was settled as not done, but the answer has come since: it was done.")
        proposal.move(reason=news)
        _contradict(proposal, action, news)


@transaction.atomic
def not_done(lease: Lease, call: OutsideCall, proposal: Proposal, refusal: Refusal) -> None:
    action = _hold(call, proposal)
    if call.sent_at is None:
        lease.save()  # A failed fetch says nothing of what another worker has sent since.
    if action.status == Status.DONE and action.owner_id and not action.error:
        news = _("It was settled as done, but the answer has come since: %(cause)s")
        _contradict(proposal, action, news % {"cause": refusal.cause})
    elif action.status in (Status.STAGED, Status.IN_FLIGHT, Status.UNKNOWN):
        gateway.record(None, "action.not_done", proposal, action, code=refusal.code)
        settling.settle_failed(proposal, action, refusal.cause)
    else:
        call.delete()


@transaction.atomic
def doubt(lease: Lease, call: OutsideCall, proposal: Proposal, cause: str) -> None:
    """It is looked up at once, and a person is told if that does not settle it."""
    action = _hold(call, proposal)
    if action.status == Status.IN_FLIGHT:
        lease.release(due_at=timezone.now())
        due_at = timezone.now() + SETTLE_WITHIN
        action.move(status=Status.UNKNOWN, error=cause, owner=proposal.approver(), due_at=due_at)
        gateway.record(None, "action.unknown", proposal, action)
        execution.ring_outside(call.pk)
    elif action.status == Status.UNKNOWN:
        put_off(lease, call, is_announced=True)
        action.move(error=cause or action.error)
        if action.owner and not call.is_announced:
            telling.tell([action.owner], proposal, IS_UNKNOWN, action.topic)


def accepted(lease: Lease, call: OutsideCall, reference: str) -> None:
    OutsideCall.objects.filter(pk=call.pk).update(is_accepted=True, reference=_short(reference))
    put_off(lease, call)


def put_off(lease: Lease, call: OutsideCall, **fields: Any) -> None:
    wait = min(timedelta(seconds=2 ** min(call.tries, 20)), LONGEST_WAIT)
    lease.release(tries=call.tries + 1, due_at=timezone.now() + wait, **fields)


def _hold(call: OutsideCall, proposal: Proposal) -> Action:
    proposal.refresh_from_db(fields=["inquiry"])  # It may have been merged during the call.
    proposal.lock()
    call.action.refresh_from_db()
    return call.action


def _contradict(proposal: Proposal, action: Action, news: str) -> None:
    action.move(error=news)
    gateway.record(None, "action.contradicted", proposal, action)
    told = [*filter(None, [action.owner, proposal.decided_by]), *User.objects.admins()]
    telling.tell(dict.fromkeys(told), proposal, WAS_WRONG)
    if proposal.inquiry:
        conversation.reopen(proposal.inquiry)


def _short(reference: str) -> str:
    return one_line(reference)[:LONGEST_REFERENCE]
