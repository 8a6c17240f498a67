"""An outside assistant's business call becomes a card, once."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import ApiKey
from agent import gateway
from agent.models import Proposal
from agent.proposals import edits
from agent.proposals.drafts import MOST_MESSAGES
from agent.rights import approval
from agent.runs import lifecycle
from infrastructure.refusals import Conflict

Status = Proposal.Status
SAME_CALL_WITHIN = timedelta(hours=1)
"""Of its decision. A retry must not be carried out twice because a person was quick."""


@transaction.atomic
def propose(call: gateway.Call) -> tuple[Proposal, bool]:
    """Says too whether the card is new."""
    actor, inquiry = call.scope.actor, call.scope.inquiry
    if inquiry:
        inquiry.lock()
    if actor.api_key:  # Held, so that repeats wait their turn.
        ApiKey.objects.select_for_update(no_key=True).get(pk=actor.api_key.pk)
    if card := _card_with(call):
        return card, False
    actions = call.preview()
    if inquiry is None:
        return edits.request(actor, actions), True
    if waiting := inquiry.proposals.pending().first():
        cause = _("This inquiry already has a card that awaits a decision.")
        raise Conflict("card_waiting", cause, f"Ask again once proposal {waiting.pk} is decided.")
    lifecycle.interrupt(inquiry)
    words = list(inquiry.requests.order_by("-pk")[:MOST_MESSAGES])
    read = max((message.pk for message in words), default=0)
    card = edits.request(
        actor, actions, inquiry=inquiry, recipient=inquiry.address, drafted_through=read
    )
    card.messages.set(words)
    approval.weigh_again(card)  # Whether the sender is verified depends on those messages.
    return card, True


def _card_with(call: gateway.Call) -> Proposal | None:
    actor, inquiry = call.scope.actor, call.scope.inquiry
    just_decided = Q(
        status__in=[Status.EXECUTED, Status.REJECTED],
        decided_at__gt=timezone.now() - SAME_CALL_WITHIN,
    )
    cards = Proposal.objects.filter(
        Q(status__in=[Status.PENDING, Status.EXECUTING]) | just_decided,
        Q(inquiry=inquiry) if inquiry else Q(api_key=actor.api_key),
        actions__tool=call.tool.name,
    )
    for card in cards.visible_to(actor).order_by("-pk").prefetch_related("actions"):
        if any(map(call.repeats, card.live_actions())):
            return card
    return None
