"""What happens to a card while it waits. A waiting action never just vanishes."""

from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts import audit
from accounts.models import User
from agent import gateway
from agent.memory import cases
from agent.models import Proposal, Run
from agent.proposals import restores, telling
from agent.rights import approval
from agent.runs import lifecycle
from infrastructure.languages import in_english
from tickets.models import Inquiry, Message
from tickets.notifications import sending

Status = Proposal.Status


def show_message(message: Message) -> None:
    """A new version, so that nobody approves without having been shown the new words."""
    if card := message.inquiry.proposals.pending().first():
        card.messages.add(message)
        approval.weigh_again(card)
        new_version(None, card, "proposal.message_added")


@in_english()
def drop_draft(actor: User, inquiry: Inquiry) -> None:
    for card in inquiry.proposals.filter(status__in=[Status.PENDING, Status.EXECUTING]):
        if card.is_pending and not card.live_actions():
            close(card, Status.STALE, reply="", reason=_("%s took over the inquiry.") % actor)
            lifecycle.supersede(card.own_run(), Run.Stop.PERSON)
        elif not card.is_pending:
            # It was approved, so it still goes out after a mere closing, and is kept in any case.
            card.move(is_reply_held=bool(card.reply) and not lifecycle.is_welcome(inquiry))
        elif card.reply:
            new_version(actor, card, "proposal.draft_dropped", reply="")


@in_english()
@transaction.atomic
def recheck(proposal: Proposal) -> None:
    proposal.lock()
    if proposal.is_pending:
        proposal.move(checked_at=timezone.now())
        try:
            gateway.require_unchanged(proposal, proposal.live_actions())
        except gateway.Outdated as outdated:
            if not (proposal.is_edited and _renew(proposal, outdated.cause)):
                make_stale(proposal, outdated.cause)


def make_stale(proposal: Proposal, cause: str) -> None:
    close(proposal, Status.STALE, reason=cause)
    inquiry, run = proposal.inquiry, proposal.run
    if inquiry:
        is_wanted = lifecycle.is_welcome(inquiry) and inquiry.status != Inquiry.Status.CLOSED
    else:
        is_wanted = not restores.would_go_unwarned(proposal)
    if run and is_wanted:
        run.inquiry = inquiry
        lifecycle.start_again(run)
    else:
        lifecycle.interrupt(inquiry)
        lifecycle.hand_over(inquiry, proposal.own_run(), Run.Stop.STALE, cause)


def close(proposal: Proposal, status: str, **fields: Any) -> None:
    if proposal.is_pending:
        sending.settle(proposal.topic)
    proposal.move(status=status, **fields)
    proposal.actions.skip()
    release_orders(proposal)
    cases.remember(proposal)
    audit.record(None, f"proposal.{status}", proposal, proposal.run_id)


def new_version(actor: User | None, card: Proposal, event: str, **fields: Any) -> None:
    card.move(version=card.version + 1, **fields)
    audit.record(actor, event, card, card.run_id, version=card.version)


def release_orders(proposal: Proposal) -> None:
    proposal.reservations.exclude(
        order__in=proposal.actions.open().exclude(order=None).values("order")
    ).delete()


def tidy() -> None:
    pending = Proposal.objects.pending()
    for proposal in pending.filter(created_at__lt=timezone.now() - Proposal.LIFETIME)[:200]:
        _expire(proposal)
    # Orders announce their changes, but a crash can come between the commit and the announcement.
    missed = pending.filter(actions__order__updated_at__gt=F("checked_at")).distinct()
    for proposal in missed[:200]:
        recheck(proposal)


@transaction.atomic
def _expire(proposal: Proposal) -> None:
    proposal.lock()
    if not proposal.is_pending:
        return
    close(proposal, Status.EXPIRED, reason=str(Run.Stop.EXPIRED.label))
    lifecycle.interrupt(proposal.inquiry)
    lifecycle.hand_over(proposal.inquiry, proposal.own_run(), Run.Stop.EXPIRED)
    if not (proposal.inquiry and proposal.inquiry.owner_id):  # An owner hears of the hand-over.
        text = gettext_lazy("Nobody decided card %(number)s in seven days. You can raise it again.")
        telling.tell([proposal.requester], proposal, text)


def _renew(old: Proposal, cause: str) -> bool:
    """Propose an edited card again as it was edited, if that is still possible on today's facts."""
    actions = old.live_actions()
    try:
        changes = gateway.recompute(gateway.scope_of(old), actions)
    except gateway.Outdated:
        return False
    close(old, Status.STALE, reason=cause, is_raised_again=True)
    kept = ("inquiry", "run", "requester", "reply", "recipient", "drafted_through", "created_at")
    card = Proposal.objects.create(is_edited=True, **{name: getattr(old, name) for name in kept})
    card.messages.set(old.messages.all())
    for action, change in zip(actions, changes, strict=True):
        same = {
            name: getattr(action, name) for name in ("position", "tool", "arguments", "order_id")
        }
        card.actions.create(preview=change.dump(), **same)
    approval.weigh_again(card)
    lifecycle.interrupt(old.inquiry)
    audit.record(None, "proposal.made", card, card.run_id, renews=old.pk)
    return True
