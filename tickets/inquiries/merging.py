"""Makes one conversation of two."""

from operator import attrgetter
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts import audit
from accounts.models import User
from infrastructure.refusals import Conflict, Refusal
from tickets import signals
from tickets.models import Inquiry
from tickets.models.teamwork import Priority
from tickets.search import index

Status = Inquiry.Status
MOST_OFFERED = 100
LIVELIEST_FIRST = (Status.OPEN, Status.SNOOZED, Status.WAITING, Status.CLOSED)


def candidates(actor: User, inquiry: Inquiry) -> QuerySet[Inquiry]:
    theirs = Inquiry.objects.visible_to(actor).filter(customer=inquiry.customer_id)
    others = theirs.exclude(pk=inquiry.pk).exclude(status=Status.SPAM).order_by("-last_message_at")
    return others.filter(pk__in=others[:MOST_OFFERED])


@transaction.atomic
def merge(actor: User, inquiry: Inquiry, into: Inquiry) -> None:
    for each in sorted([inquiry, into], key=attrgetter("pk")):
        each.lock()
    _require_mergeable(inquiry, into)
    into.change(**_combined(inquiry, into))
    signals.inquiry_merged.send(sender=Inquiry, inquiry=inquiry, into=into, actor=actor)
    _move_contents(inquiry, into)
    inquiry.change(status=Status.CLOSED, merged_into=into)
    index.refresh(Inquiry, [inquiry.pk, into.pk])
    audit.record(actor, "inquiry.merged", into, merged=inquiry.pk)


def _require_mergeable(inquiry: Inquiry, into: Inquiry) -> None:
    if inquiry.merged_into_id or into.merged_into_id:
        raise Conflict("already_merged", _("One of them has just been merged. Look again."))
    # Or a run would read one customer's words, and draft a reply to another.
    if inquiry.pk == into.pk or inquiry.customer_id != into.customer_id:
        raise Refusal("not_mergeable", _("Choose another inquiry of the same customer."))
    if inquiry.is_watch_only != into.is_watch_only:
        raise Conflict("watch_only", _("Only one of the two is in a mailbox that is just watched."))
    if Status.SPAM in (inquiry.status, into.status):
        raise Conflict("spam", _("This inquiry is marked as spam. Reopen it first."))


def _combined(inquiry: Inquiry, into: Inquiry) -> dict[str, Any]:
    """Whatever asked for attention in either still does."""
    livelier = min(into, inquiry, key=lambda each: LIVELIEST_FIRST.index(Status(each.status)))
    return {
        **({} if into.address else {"address": inquiry.address}),  # Saving it indexes afresh.
        "status": livelier.status,
        "snoozed_until": livelier.snoozed_until,
        "priority": Priority.URGENT if inquiry.priority == Priority.URGENT else into.priority,
        "owner_id": into.owner_id
        or (inquiry.owner_id if inquiry.team_id == into.team_id else None),
        "is_taken_over": into.is_taken_over or inquiry.is_taken_over,
        "last_message_at": max(into.last_message_at, inquiry.last_message_at),
    }


def _move_contents(inquiry: Inquiry, into: Inquiry) -> None:
    if inquiry.address != into.address:
        inquiry.messages.update(is_verified=False)  # It was another address that was verified.
    inquiry.messages.update(inquiry=into)
    inquiry.returns.update(inquiry=into)
    inquiry.merged.update(merged_into=into)
    into.linked_orders.add(*inquiry.linked_orders.all())
    into.retag([tag.pk for each in (inquiry, into) for tag in each.tags.all()])
