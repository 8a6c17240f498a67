"""The rows that stand in the sandbox for the desk as one run found it."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from typing import Any

from django.core.files.storage import default_storage
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext as _

from agent.models import Action, CustomTool, Proposal, Provider, Reservation, Run
from agent.whatif import answers, earlier, noting
from agent.whatif.past import Past, Table
from tickets.models import (
    Attachment,
    Connection,
    Customer,
    Inquiry,
    Order,
    OrderLine,
    OrderSource,
    Payment,
    Product,
    Return,
    ReturnItem,
    Shipment,
    Ticket,
    Variant,
)
from tickets.orders import references

Values = dict[str, Any]

AS_RECORDED: dict[str, type[models.Model]] = {
    "customer": Customer,
    "orders": Order,
    "lines": OrderLine,
    "shipments": Shipment,
    "payments": Payment,
    "returns": Return,
    "return_items": ReturnItem,
    "reservations": Reservation,
    "products": Product,
    "variants": Variant,
    "ticket_links": Inquiry.tickets.through,
    "shown": Proposal.messages.through,
}
MOST_FILE_BYTES = 50 * 2**20


class Unknowable(Exception):
    """The record is not enough to begin from."""


def of(past: Past) -> dict[str, Any]:
    run, facts = past.record.run, past.record.facts
    _require_whole(past)
    inquiry = facts["inquiry"][0]["id"]
    tables: list[Table] = [
        *((model, past.values(kind, model)) for kind, model in AS_RECORDED.items()),
        *_conversation(past, inquiry),
        *_around_orders(past, inquiry),
        *earlier.work(past, inquiry),
        (Ticket, _tickets(past)),
        (CustomTool, _tools()),
    ]
    fields = {"trigger": run.trigger, "instruction": run.instruction, "path": facts["path"]}
    return {
        "at": past.began_at.timestamp(),
        "run": {"id": run.pk, "inquiry_id": inquiry, **fields},
        "asker_role": None if run.actor.is_assistant else run.actor.role_id,
        "blind": facts["blind"],
        "tables": [(model._meta.label, list(rows)) for model, rows in tables],
        "files": _files(past),
        "answers": answers.on_record(past),
    }


def _require_whole(past: Past) -> None:
    if Run.objects.filter(pk__in=past.ids("runs")).exclude(trace_gone="").exists():
        raise Unknowable(_("The trace of an earlier run on this inquiry has expired."))
    if past.is_cut_short:
        cause = _("The run began from more than %(most)s rows of one kind, and no more are kept.")
        raise Unknowable(cause % {"most": noting.MOST_ROWS})
    if past.has_every_order:
        return
    said = "\n".join(message.words for message in past.messages.reverse())
    named = Q(*(Q(key__endswith=key) for key in references.numbers_in(said)), _connector=Q.OR)
    waiting = Action.objects.filter(pk__in=past.ids("actions"), proposal__in=past.ids("waiting"))
    theirs = Order.objects.filter(customer__in=past.ids("customer"), placed_at__lte=past.began_at)
    missed = theirs.filter(named | Q(pk__in=waiting.values("order")))
    if order := missed.exclude(pk__in=past.ids("orders")).first():
        raise Unknowable(_("The record does not hold order %(number)s.") % {"number": order})


def _conversation(past: Past, inquiry: int) -> Iterator[Table]:
    """Of the customer's other inquiries, only that they have tickets."""
    customer = {"customer_id": past.ids("customer")[0]}
    others = {link["inquiry_id"] for link in past.record.facts.get("ticket_links", [])} - {inquiry}
    rows = [*past.values("inquiry", Inquiry), *({"id": pk} for pk in others)]
    yield Inquiry, (row | customer for row in rows)
    said = past.messages.values(
        "id", "kind", "subject", "body", "is_verified", "is_thanks", "created_at"
    )
    yield past.messages.model, (row | {"inquiry_id": inquiry} for row in said)
    yield Attachment, Attachment.objects.filter(message__in=past.messages).values()


def _around_orders(past: Past, inquiry: int) -> Iterator[Table]:
    """A shop is known by its kind alone, and another customer's order by its key."""
    yield OrderSource, OrderSource.objects.values()
    yield Connection, Connection.objects.values("source_id", "kind", "name")
    blank = {"source_id": OrderSource.MANUAL, "total": 0, "paid": 0}
    quoted = (row for row in past.values("quoted", Order) if row["id"] not in past.ids("orders"))
    yield Order, (row | blank | {"number": f"?{row['id']}"} for row in quoted)
    linked = (o for o in past.rows("orders", Order) if o.customer_id not in past.ids("customer"))
    links = [{"inquiry_id": inquiry, "order_id": order.pk} for order in linked]
    yield Inquiry.linked_orders.through, links
    owners = {order.customer_id for order in past.rows("orders", Order)}
    yield Customer, ({"id": pk} for pk in owners - {None, *past.ids("customer")})


def _tickets(past: Past) -> Iterable[Values]:
    """The customer's own, and the known problems that the run was shown."""
    own = {row["id"]: row for row in past.values("tickets", Ticket)}
    for row in own.values():
        if row["reporter_id"] not in past.ids("customer"):
            row["reporter_id"] = None
    shown = {
        each["ticket_id"]: {
            "id": each["ticket_id"],
            "public_title": each["title"],
            "status": each["status"],
            "updated_at": past.began_at,
        }
        for listing in answers.ticket_listings(past)
        for each in listing
    }
    return (shown | own).values()


def _tools() -> Iterable[Values]:
    """Without their addresses, commands and secrets."""
    names = [name for name in CustomTool.DEFINITION if name not in ("pk", "kind", "target")]
    rows = CustomTool.objects.filter(is_on=True).values(*names, "is_on")
    return (row | {"kind": answers.TOOL_KIND} for row in rows)


def _files(past: Past) -> dict[int, str]:
    """Those that a model may be sent."""
    provider = Provider.current()
    files = [
        file
        for file in Attachment.objects.filter(message__in=past.messages)
        if file.is_image and provider.sees_images and default_storage.exists(file.stored_name)
    ]
    if sum(file.size for file in files) > MOST_FILE_BYTES:
        raise Unknowable(_("The conversation's images are too large to send again."))
    return {file.pk: b64encode(file.read()).decode() for file in files}
