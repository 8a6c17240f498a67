"""What a run has staged so far, and how that becomes a card."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.functional import cached_property

from accounts import audit
from agent import gateway
from agent.autopilot import offering
from agent.high_risk import review
from agent.models import Action, Proposal, Run
from agent.proposals import upkeep
from agent.rights import approval
from agent.runs import lifecycle
from agent.scope import Scope
from infrastructure.leases import Lease
from infrastructure.prepared import Argument, prepared, related
from infrastructure.refusals import Refusal
from tickets.models import Message

MOST_ACTIONS, MOST_MESSAGES = 50, 20
APPROVED = (Proposal.Status.EXECUTING, Proposal.Status.EXECUTED)


class Reply(NamedTuple):
    text: str
    reasoning: str = ""
    progress: dict[str, Any] | None = None


class Draft:
    """Starts from the card that is already waiting, which stays as it is until `propose`."""

    def __init__(self, scope: Scope, run: Run) -> None:
        self.scope, self.run = scope, run
        if run.inquiry_id:
            self.card = _waiting_on.first(run.inquiry_id)
        else:
            self.card = Proposal.objects.pending().filter(run__in=run.siblings()).first()
        self.carried = self.card.live_actions() if self.card else []
        self.actions = [a for a in self.carried if a.pk not in run.withdrawn] + _staged_by(run.pk)

    @cached_property
    def unanswered(self) -> list[Message]:
        """The customer's messages that no reply or approved card has dealt with."""
        if (inquiry := self.scope.inquiry) is None:
            return []
        waiting = _unanswered(inquiry.pk, is_news=self.run.trigger == Run.Trigger.MESSAGE)
        return waiting[::-1] or list(inquiry.requests.order_by("-pk")[:1])

    @cached_property
    def _under_way(self) -> list[Action]:
        origin, pk = next(iter(self.run.origin.items()), ("pk", self.run.pk))
        return _being_carried_out(pk, origin=origin)

    def new_words(self) -> list[str]:
        """What the customer has said that no waiting action has taken in, oldest first."""
        read = self.card.drafted_through if self.card and self.carried else 0
        new = [message for message in self.unanswered if message.pk > read]
        return [message.words for message in new or self.unanswered]

    def stage(self, call: gateway.Call) -> list[Action]:
        """The call's actions. Those that are staged already are not staged again."""
        repeated = list(filter(call.repeats, self.actions))
        call = call.without(repeated)
        if not call.parts:
            return repeated
        if under_way := next(filter(call.repeats, self._under_way), None):
            cause = f"This is approved already, and is being carried out: {under_way.summary}."
            raise Refusal("already_approved", cause, "Tell them that it is in hand.")
        if len(self.actions) >= MOST_ACTIONS:
            raise Refusal("too_many_actions", f"This card already has {len(self.actions)} actions.")
        replaced = [each for each in self.actions if each.proposal_id and call.replaces(each)]
        self.scope.start_from(action for action in self.actions if action not in replaced)
        staged = Action.objects.bulk_create(call.preview())
        self.withdraw(replaced)
        self.actions += staged
        return repeated + staged

    def withdraw(self, actions: Iterable[Action]) -> None:
        if ids := [action.pk for action in actions]:
            self.actions = [action for action in self.actions if action.pk not in ids]
            self.run.withdrawn += ids
            self.run.save(update_fields=["withdrawn"])
            Action.objects.filter(pk__in=ids, proposal=None).skip()

    @transaction.atomic
    def propose(self, lease: Lease, reply: Reply) -> None:
        inquiry = self.scope.inquiry
        if inquiry:
            inquiry.lock()
        card = self.card or Proposal(inquiry=inquiry, version=0)
        seen = card.version
        if card.pk:
            card.lock()
        answer = "" if inquiry else reply.text
        lease.release(status=Run.Status.WAITING, answer=answer, progress=reply.progress)
        try:
            if not card.is_pending or card.version != seen:
                raise gateway.Outdated("Its card was decided or edited meanwhile.")
            self._bring_up_to_date()
        except gateway.Outdated as outdated:
            self._start_again(outdated.cause)
            return
        if inquiry or self.actions:
            self._save(card, reply)
        else:
            self._end_with_nothing_to_approve()

    def _end_with_nothing_to_approve(self) -> None:
        if self.card:
            upkeep.close(self.card, Proposal.Status.STALE, reason=str(Run.Stop.NEWER_EVENT.label))
        lifecycle.end(self.run.siblings(), Run.Status.DONE)

    def _save(self, card: Proposal, reply: Reply) -> None:
        inquiry = self.scope.inquiry
        card.run, card.requester, card.version = self.run, self.run.actor, card.version + 1
        if card.is_edited and card.reply != reply.text:
            card.replaced_reply = card.replaced_reply or card.reply
        card.reply, card.reasoning = reply.text if inquiry else "", reply.reasoning
        card.recipient = inquiry.address if inquiry else ""
        card.drafted_through = max((message.pk for message in self.unanswered), default=0)
        card.checked_at = timezone.now()
        offering.describe(card, self.actions, reply.progress)
        card.save()
        card.messages.add(*self.unanswered)
        set_actions(card, self.actions)
        ids = [action.pk for action in self.actions]
        audit.record(
            card.requester, "proposal.made", card, self.run.pk, version=card.version, action_ids=ids
        )
        offering.offer(card)

    def _bring_up_to_date(self) -> None:
        """An order may have moved on while the reply was written. Only its sums must hold."""
        changes = gateway.recompute(self.scope, self.actions)
        for action, change in zip(self.actions, changes, strict=True):
            if change.money != action.change.money:
                raise gateway.Outdated("An amount changed while the reply was being written.")
            action.show(change)

    def _start_again(self, cause: str) -> None:
        if self.run.trigger == Run.Trigger.STALE:
            lifecycle.hand_over(self.scope.inquiry, self.run.siblings(), Run.Stop.STALE, cause)
        else:
            lifecycle.start_again(self.run)


def set_actions(card: Proposal, actions: list[Action]) -> None:
    """Make these the card's actions, in this order. Any others stay on it, marked as dropped."""
    kept = {action.pk for action in actions}
    if dropped := [action.pk for action in related(card.actions) if action.pk not in kept]:
        Action.objects.filter(pk__in=dropped).skip(is_dropped=True)
    approval.weigh(card, actions)
    for position, action in enumerate(actions):
        action.proposal, action.position = card, position
        action.save()
    review.request(card, actions)


@prepared
def _waiting_on(inquiry: Argument) -> QuerySet[Proposal]:
    return Proposal.objects.pending().filter(inquiry=inquiry).order_by("pk")


@prepared
def _staged_by(run: Argument) -> QuerySet[Action]:
    return Action.objects.filter(run=run, proposal=None, status=Action.Status.STAGED)


@prepared
def _being_carried_out(pk: Argument, *, origin: str) -> QuerySet[Action]:
    cards = {f"proposal__run__{origin}": pk, "proposal__status": Proposal.Status.EXECUTING}
    return Action.objects.filter(is_dropped=False, **cards)


@prepared
def _unanswered(inquiry: Argument, *, is_news: bool) -> QuerySet[Message]:
    messages = Message.objects.filter(inquiry=inquiry).order_by("-pk")
    last_reply = Subquery(messages.filter(kind=Message.Kind.REPLY).values("pk")[:1])
    since = messages.filter(Message.IS_REQUEST, pk__gt=Coalesce(last_reply, 0))
    # A rejected request does not come back just because the customer writes again.
    decided = [*APPROVED, *[Proposal.Status.REJECTED] * is_news]
    return since.exclude(proposals__status__in=decided)[:MOST_MESSAGES]
