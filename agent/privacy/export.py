"""One customer's data as a zip file. Fields are listed, so that a new column never leaks."""

from collections.abc import Generator, Iterator
from typing import Any

from django.db.models import Q, QuerySet
from django.template.loader import render_to_string
from django.utils import timezone

from accounts import audit
from accounts.models import Desk, User
from agent.models import Action, Proposal
from agent.privacy import rights
from agent.privacy.holdings import Holdings, ids, read
from tickets.exporting import zipping
from tickets.exporting.paging import each
from tickets.models import (
    Attachment,
    Customer,
    IncomingMail,
    Message,
    OrderLine,
    Original,
    Payment,
    Rating,
    Return,
    ReturnItem,
    Shipment,
)


def export(actor: User | None, customer: Customer, *, notes: bool) -> Generator[bytes, None, None]:
    """It is on record before its first byte is given."""
    rights.require_to_export(actor)
    audit.record(actor, "customer.exported", customer, with_notes=notes)
    return zipping.zipped(_members(Holdings(customer), notes))


def file_name(customer: Customer) -> str:
    return f"customer-{customer.pk}-{timezone.localdate()}.zip"


def _members(own: Holdings, notes: bool) -> Generator[zipping.Member, None, None]:
    began, lost = timezone.now(), list[int]()
    messages = own.messages
    if not notes:
        messages = messages.filter(~Q(kind=Message.Kind.NOTE) | Q(pk__in=own.asides))
    attachments = Attachment.objects.filter(
        pk__in=ids(own.attachments.filter(message__in=messages))
    )
    mail = _mail(own, notes)
    for name, (rows, fields) in _tables(own, messages, attachments, mail, notes).items():
        yield f"data/{name}.jsonl", zipping.json_lines(read(rows, fields.split()))
    yield "data/action.jsonl", zipping.json_lines(_actions(own))
    yield from zipping.attached(attachments, lost)
    yield from zipping.originals(Original.objects.filter(pk__in=ids(mail)))
    context = {"at": began, "desk": Desk.objects.get(), "notes": notes, "lost": lost}
    yield "README.md", [render_to_string("privacy/readme.md", context).encode()]


def _mail(own: Holdings, notes: bool) -> QuerySet[IncomingMail]:
    """What they sent themselves. A colleague's forward holds that colleague's remarks as well."""
    addresses = own.customer.addresses
    filed = IncomingMail.objects.filter(message__inquiry__in=own.inquiries)
    if not notes:
        filed = filed.filter(from_address__in=addresses, message__kind=Message.Kind.CUSTOMER)
    set_aside = IncomingMail.objects.set_aside().filter(sender__in=addresses)
    return IncomingMail.objects.filter(pk__in=ids(filed, set_aside))


def _tables(
    own: Holdings,
    messages: QuerySet[Message],
    attachments: QuerySet[Attachment],
    mail: QuerySet[IncomingMail],
    notes: bool,
) -> dict[str, tuple[QuerySet[Any], str]]:
    customer, on_orders = own.customer, Q(order__in=own.orders)
    tables: dict[str, tuple[QuerySet[Any], str]] = {
        "customer": (Customer.objects.filter(pk=customer.pk), "name account_status created_at"),
        "contact": (customer.contacts.all(), "kind value"),
        "inquiry": (
            own.inquiries,
            "subject address channel status intent language merged_into_id created_at closed_at",
        ),
        "message": (messages, "inquiry_id kind subject body created_at"),
        "attachment": (attachments, "message_id name media_type size transcript"),
        "incomingmail": (mail, "message_id sender subject stored_at"),
        "rating": (
            Rating.objects.filter(inquiry__in=own.inquiries),
            "inquiry_id score comment rated_at",
        ),
        "order": (
            own.orders,
            "number source_id status customer_email shipping_address currency total discount tax "
            "shipping paid refunded has_chargeback placed_at shipped_at delivered_at",
        ),
        "orderline": (OrderLine.objects.filter(on_orders), "order_id sku name quantity unit_price"),
        "payment": (Payment.objects.filter(on_orders), "order_id kind amount reference created_at"),
        "shipment": (
            Shipment.objects.filter(on_orders),
            "order_id carrier tracking_number url status",
        ),
        "return": (Return.objects.filter(on_orders), "order_id status created_at"),
        "returnitem": (
            ReturnItem.objects.filter(parcel__order__in=own.orders),
            "parcel_id line_id quantity new_sku new_name",
        ),
        "ticket": (
            own.tickets if notes else customer.tickets.all(),  # What staff typed is like a note.
            "title kind status created_at" + " description" * notes,
        ),
    }
    return tables | ({"customernote": (customer.notes.all(), "body created_at")} if notes else {})


def _actions(own: Holdings) -> Iterator[dict[str, Any]]:
    """Not those on an order of someone else's that staff had linked."""
    decided = Action.objects.filter(
        Q(order=None) | Q(order__in=own.orders),
        pk__in=own.actions,
        is_dropped=False,
        proposal__decided_at__isnull=False,
    )
    for action in each(decided.select_related("proposal")):
        card: Proposal = action.proposal  # type: ignore[assignment]
        yield {
            "id": action.pk,
            "order_id": action.order_id,
            "summary": action.summary,
            "status": action.status,
            "decided_at": card.decided_at,
            "is_decided_automatically": card.autopilot_rule_id is not None,
        }
