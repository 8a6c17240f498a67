from collections.abc import Collection

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts import audit
from accounts.models import User
from infrastructure.refusals import Refusal
from tickets import signals
from tickets.models import Inquiry, Ticket


def require_visible(actor: User, numbers: Collection[int]) -> QuerySet[Inquiry]:
    """Another team's is refused as if it did not exist."""
    inquiries: QuerySet[Inquiry] = Inquiry.objects.visible_to(actor).filter(pk__in=numbers)
    if unknown := sorted(set(numbers) - set(inquiries.values_list("pk", flat=True))):
        listed = ", ".join(f"#{number}" for number in unknown[:20])
        cause = _("Nothing was linked, because these were not found: %(numbers)s")
        raise Refusal("inquiry_not_found", cause % {"numbers": listed})
    return inquiries


@transaction.atomic
def link(actor: User, ticket: Ticket, numbers: Collection[int]) -> None:
    """All of these inquiries, or none."""
    new = list(require_visible(actor, numbers).exclude(tickets=ticket).only("pk"))
    add(ticket, [inquiry.pk for inquiry in new])
    for inquiry in new:
        audit.record(actor, "inquiry.ticket_linked", inquiry, ticket=ticket.pk)


def add(ticket: Ticket, numbers: Collection[int]) -> None:
    linked = ticket.inquiries.filter(pk__in=numbers).values_list("pk", flat=True)
    if new := sorted(set(numbers) - set(linked)):
        ticket.inquiries.add(*new)
        # After the commit: receivers lock inquiries, and the caller may be holding the ticket.
        transaction.on_commit(
            lambda: signals.ticket_linked.send(Ticket, inquiry_ids=new), robust=True
        )


@transaction.atomic
def unlink(actor: User, ticket: Ticket, inquiry: Inquiry) -> None:
    if ticket.inquiries.contains(inquiry):
        ticket.inquiries.remove(inquiry)
        audit.record(actor, "inquiry.ticket_unlinked", inquiry, ticket=ticket.pk)
