"""What a run is told without asking, and an outside assistant has to ask for."""

from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field

from agent.models import Proposal
from agent.providers.privacy import masked
from agent.scope import Scope
from agent.tools import Arguments, Tier, Tool
from infrastructure.refusals import Refusal
from tickets.models import Message

MOST_MESSAGES, MOST_LETTERS = 20, 10_000


class ProposalId(Arguments):
    proposal_id: int = Field(ge=1)


def outcome_of(proposal: Proposal) -> dict[str, Any]:
    actions = [
        {
            name: getattr(action, name)
            for name in ("tool", "summary", "status", "reference", "error")
        }
        for action in proposal.live_actions()
    ]
    return {
        "proposal_id": proposal.pk,
        "status": proposal.status,
        "reason": proposal.reason,
        "actions": actions,
    }


def _get_proposal(scope: Scope, arguments: ProposalId) -> dict[str, Any]:
    cards = Proposal.objects.visible_to(scope.actor).filter(pk=arguments.proposal_id)
    card = (cards.filter(inquiry=scope.inquiry) if scope.inquiry else cards).first()
    if card is None:
        raise Refusal("not_found", _("There is no proposal %s.") % arguments.proposal_id)
    return outcome_of(card)


def _get_inquiry(scope: Scope, arguments: Arguments) -> dict[str, Any]:
    """As for the desk's own model: no notes, and no card numbers."""
    inquiry = scope.inquiry
    assert inquiry  # noqa: S101 - it is offered only within one.
    latest = inquiry.messages.exclude(kind=Message.Kind.NOTE).order_by("-pk")[:MOST_MESSAGES]
    return {
        "subject": masked(inquiry.subject),
        "status": inquiry.status,
        "customer_email": inquiry.address,
        "messages": [
            {"kind": each.kind, "body": masked(each.words)[:MOST_LETTERS]}
            for each in reversed(latest)
        ],
    }


get_proposal = Tool(
    name="get_proposal",
    label=gettext_lazy("Read a proposal"),
    description="What became of a proposal, and of each of its actions.",
    tier=Tier.READ,
    arguments=ProposalId,
    function=_get_proposal,
)
get_inquiry = Tool(
    name="get_inquiry",
    label=gettext_lazy("Read the inquiry"),
    description="The inquiry that you are working in, with its latest messages.",
    tier=Tier.READ,
    arguments=Arguments,
    function=_get_inquiry,
)
