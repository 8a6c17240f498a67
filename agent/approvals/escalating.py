"""Tells approvers of waiting cards, reminds them, and goes over their heads.

The scheduler does this, so that making a card costs nothing more. Each step is taken under the
card's lock, from what the last one recorded, so a second scheduler finds nothing left to do.
"""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F, Q, prefetch_related_objects
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from accounts import audit
from agent.approvals.ladder import Ladder
from agent.autopilot import offering
from agent.models import Proposal
from agent.models.approvals import ApprovalSettings, Escalation, Rung
from agent.proposals import telling
from agent.rights.staff import Staff

MOST_A_ROUND = 50

WAITING = _("Card %(number)s is waiting for approval: %(what)s")
STILL_WAITING = _("Card %(number)s is still waiting for approval: %(what)s")
TOO_LONG = _("Card %(number)s has waited too long, and comes to you: %(what)s")
NOBODY_BELOW = _("Card %(number)s comes to you, as no one else asked can approve it now: %(what)s")
NOBODY = _("Nobody who is here can approve card %(number)s: %(what)s")


def follow_up() -> None:
    waiting = Proposal.objects.pending().exclude(offering.is_in_hand()).order_by("created_at")
    if not waiting.exists():
        return
    staff, times = Staff(), ApprovalSettings.objects.current()
    to_remind = Q(escalation__is_reminded=False, escalation__reached_at__lt=_remind_by(times))
    to_raise = Q(escalation__rung__lt=Rung.ADMINS, escalation__reached_at__lt=_escalate_by(times))
    changed = Q(escalation__version__lt=F("version")) | ~Q(escalation__staff_stamp=staff.stamp)
    # A share for each, so that a backlog of one kind holds up neither of the others.
    for due in (Q(escalation=None), to_remind | to_raise, changed):
        for card in waiting.filter(due).select_related("inquiry")[:MOST_A_ROUND]:
            _follow(card, staff, times)


@transaction.atomic
def _follow(card: Proposal, staff: Staff, times: ApprovalSettings) -> None:
    card.lock()
    if not card.is_pending:
        return
    prefetch_related_objects([card], "actions")
    ladder = Ladder(staff, card)
    state = Escalation.objects.filter(proposal=card).first()
    state = state or Escalation(proposal=card, rung=ladder.foot, reached_at=timezone.now())
    is_late = state.rung < Rung.ADMINS and state.reached_at < _escalate_by(times)
    rung = ladder.first_manned(state.rung + is_late)
    if rung > state.rung:
        state.rung, state.reached_at, state.is_reminded = rung, timezone.now(), False
        audit.record(None, "proposal.escalated", card, card.run_id, to=rung.name.lower())
        _tell(state, ladder, TOO_LONG if is_late else NOBODY_BELOW, again=True)
    elif not state.is_reminded and state.reached_at < _remind_by(times):
        state.is_reminded = True
        _tell(state, ladder, STILL_WAITING, again=True)
    else:
        _tell(state, ladder, WAITING, again=False)
    state.version, state.staff_stamp = card.version, staff.stamp
    state.save()


def _tell(state: Escalation, ladder: Ladder, sentence: StrOrPromise, *, again: bool) -> None:
    people = [each for each in ladder.to_tell(state.rung) if again or each.pk not in state.told]
    state.told = sorted({*state.told, *(person.pk for person in people)})
    card = state.proposal
    telling.tell(people, card, sentence if ladder.has_anyone else NOBODY, card.topic)


def _remind_by(times: ApprovalSettings) -> datetime:
    return timezone.now() - timedelta(minutes=times.remind_minutes)


def _escalate_by(times: ApprovalSettings) -> datetime:
    return timezone.now() - timedelta(minutes=times.escalate_minutes)
