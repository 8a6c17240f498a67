"""Erases a customer from orders, tickets and mail."""

import re

from django.db.models import Q, QuerySet
from django.utils import timezone

from agent.models import Action
from agent.privacy.holdings import Holdings, ids
from infrastructure import bulk
from tickets.changes import ERASED
from tickets.models import IncomingMail, Order, Original, OutgoingMail, Shipment, TicketComment
from tickets.models.search import OrderEntry
from tickets.search import index
from tickets.ticketing.changes import TicketUpdate

Cause = IncomingMail.Cause


def loose_mail(own: Holdings) -> set[int]:
    """What is in no conversation, and is from them or from our own side about them."""
    if not own.marks.emails:
        return set()
    unfiled = IncomingMail.objects.filter(message=None)
    nobodys = unfiled.filter(
        Q(sender="")
        | Q(outcome=IncomingMail.Outcome.BOUNCE)
        | Q(cause__in=[Cause.OWN, Cause.UNPROVEN])
    )
    spelled = (re.escape(address.encode()) for address in own.marks.emails)
    has_address = re.compile(rb"(?<![\w.+-])(?:%b)(?![\w-]|\.\w)" % b"|".join(spelled)).search
    found = ids(unfiled.filter(sender__in=own.marks.emails))
    for pk in ids(nobodys) - found:  # One at a time, since each may be large.
        raw = b"".join(Original.objects.filter(pk=pk).values_list("raw", flat=True)).lower()
        if any(address.encode() in raw for address in own.marks.emails) and has_address(raw):
            found.add(pk)
    return found


def erase_mail(own: Holdings, loose: set[int]) -> None:
    unfiled = IncomingMail.objects.filter(message=None)
    unfiled.filter(pk__in=loose | ids(unfiled.filter(sender__in=own.marks.emails))).delete()
    OutgoingMail.objects.filter(reply=None, receipt_for=None, to__in=own.marks.emails).delete()


def erase_orders(own: Holdings) -> None:
    """A tracking number leads to an address. The flag keeps the shop from bringing it back."""
    Shipment.objects.filter(order__in=own.orders).update(tracking_number="", url="")
    marked = [
        {"id": pk, "done_here": _without_addresses(done_here) | {Order.ERASED: True}}
        for pk, done_here in own.orders.values_list("pk", "done_here")
    ]
    bulk.update(Order, marked, ["done_here"])
    blank = {"customer_email": "", "shipping_address": {}, "shop_says": {}}
    own.orders.update(updated_at=timezone.now(), **blank)
    OrderEntry.objects.filter(of__in=own.orders).delete()
    bare = own.orders.only("number", "key", "customer", "customer_email")
    index.create_all(Order, {order.pk: index.order_texts(order, "") for order in bare})
    own.orders.update(customer=None)


def erase_tickets(own: Holdings) -> None:
    """A ticket is the desk's own work, and may be shared, so only their words go."""
    on_their_cards = Action.objects.filter(proposal__in=own.cards, order=None)
    for change in (action.change for action in on_their_cards):
        if isinstance(change, TicketUpdate):
            _blank(TicketComment.objects.filter(ticket=change.ticket_id, body=change.comment))
    for ticket in own.tickets.select_for_update(no_key=True).order_by("pk"):
        ticket.title, ticket.description = ticket.public_title or ERASED, ERASED
        ticket.save(update_fields=["title", "description"])
        if not ticket.inquiries.exclude(customer=own.customer).exists():
            _blank(ticket.comments.all())


def _blank(comments: QuerySet[TicketComment]) -> None:
    """One by one, because search follows each save."""
    for comment in comments.exclude(body=""):
        comment.body = ERASED
        comment.save(update_fields=["body"])


def _without_addresses(done_here: dict[str, object]) -> dict[str, object]:
    return {name: value for name, value in done_here.items() if name != "old_addresses"}
