"""Cards that the desk may have carried out already, in the time that its backup lacked."""

from collections.abc import Iterable
from datetime import datetime

from django.db.models import Q

from accounts.models import Desk, User
from agent.models import Proposal
from infrastructure.refusals import Conflict


def asked_before(restored_at: datetime | None, proposals: Iterable[Proposal]) -> set[int]:
    """Also those for mail that was fetched again afterwards."""
    if restored_at is None:
        return set()
    older = Proposal.objects.filter(
        Q(created_at__lt=restored_at)
        | Q(run__created_at__lt=restored_at)
        | Q(messages__created_at__lt=restored_at)
        | Q(messages__incoming__received_at__lt=restored_at),
        pk__in=[proposal.pk for proposal in proposals],
    )
    return set(older.values_list("pk", flat=True))


def may_be_done(proposal: Proposal) -> bool:
    return bool(asked_before(Desk.objects.get().restored_at, [proposal]))


def would_go_unwarned(proposal: Proposal) -> bool:
    """If it were made again, with no message to date the new card by."""
    return proposal.inquiry_id is None and may_be_done(proposal)


def require_warned(actor: User, proposal: Proposal) -> None:
    """The card's page warns of it, and a program never sees that."""
    if actor.api_key and may_be_done(proposal):
        raise Conflict(
            "predates_restore",
            "This was asked before the desk was restored from a backup, and may have been dealt "
            "with already. A person must check, and approve it on the desk.",
        )
