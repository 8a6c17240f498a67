"""A card that would open a ticket for an inquiry that has one. Nobody approves that unawares.

It stays, with a warning, rather than going stale: its other actions must keep their place.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.dispatch import receiver
from django.utils.translation import gettext as _

from accounts.models import User
from agent import gateway
from agent.models import Action, Proposal
from agent.proposals import upkeep
from agent.tools.tickets import create_ticket
from infrastructure.refusals import Conflict
from tickets import signals
from tickets.models import Inquiry


def already_linked(proposals: Iterable[Proposal]) -> dict[int | None, list[int]]:
    """The tickets' numbers by inquiry, for those of these cards that would open another."""
    inquiries = [card.inquiry_id for card in proposals if _opens_a_ticket(card)]
    numbers: dict[int | None, list[int]] = defaultdict(list)
    if inquiries:
        links = Inquiry.tickets.through.objects.filter(inquiry__in=inquiries).order_by("ticket")
        for inquiry_id, number in links.values_list("inquiry", "ticket"):
            numbers[inquiry_id].append(number)
    return numbers


@receiver(signals.ticket_linked)
def show_link(inquiry_ids: list[int], **kwargs: Any) -> None:
    """A new version, so that a click on the card as it was before is refused."""
    for card in Proposal.objects.pending().filter(inquiry__in=inquiry_ids):
        with transaction.atomic():
            card.lock()
            if card.is_pending and _opens_a_ticket(card):
                upkeep.new_version(None, card, "proposal.ticket_linked")


def require_warned(actor: User, proposal: Proposal) -> None:
    """The card's page warns of it, and a program never sees that."""
    if actor.api_key and already_linked([proposal]):
        raise Conflict(
            "ticket_exists",
            "This card would open a ticket for an inquiry that has one. A person must check, and "
            "approve it on the desk.",
        )


def require_none_since_approval(proposal: Proposal, action: Action) -> None:
    """An approved ticket can wait for days behind a to-do."""
    if proposal.inquiry and action.tool == create_ticket.name:
        since = proposal.inquiry.tickets.filter(created_at__gt=proposal.decided_at)
        if ticket := since.exclude(key__in=proposal.actions.values("key")).first():
            cause = _("Ticket #%s was opened for this inquiry after the card was approved.")
            raise gateway.Outdated(cause % ticket.pk)


def _opens_a_ticket(card: Proposal) -> bool:
    return bool(card.inquiry_id) and any(a.tool == create_ticket.name for a in card.live_actions())
