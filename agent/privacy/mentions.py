"""Text of the desk's own that names a customer. It stays, without the words that name them."""

from collections.abc import Callable, Iterable
from typing import Any

from django.db.models import Model, QuerySet

from agent.models import Alert, Evaluation, Provider, Rule, Schedule, Score
from agent.privacy.holdings import Holdings, ids, read
from agent.privacy.marks import Marks
from tickets.changes import ERASED
from tickets.models import (
    Announcement,
    Connection,
    CustomerNote,
    Draft,
    Import,
    Inquiry,
    Mailbox,
    Message,
    OrderLine,
    Payment,
    SavedReply,
    SavedView,
    Tag,
    Ticket,
    TicketComment,
    Translation,
)
from tickets.search import index

FIELDS: dict[type[Model], tuple[str, ...]] = {
    Ticket: ("title", "public_title", "description", "fingerprint"),
    TicketComment: ("body",),
    Announcement: ("texts",),
    Alert: ("fingerprint", "title", "public_title", "description", "keywords"),
    Message: ("body", "whole_body"),
    CustomerNote: ("body",),
    Draft: ("body", "cc"),
    OrderLine: ("name",),
    Payment: ("reference",),
    SavedReply: ("title", "body"),
    SavedView: ("name", "query"),
    Tag: ("name",),
    Schedule: ("name", "instruction"),
    Rule: ("name", "phrases", "senders"),
    Import: ("name", "header", "mapping", "answers", "failure"),
    Evaluation: ("note",),
    Score: ("comment",),
    Connection: ("fault",),
    Mailbox: ("fault_detail",),
    Provider: ("fault",),
}
UNIQUE = {(Alert, "fingerprint"), (SavedView, "name"), (Tag, "name")}
Found = dict[type[Model], set[int]]


def find(own: Holdings) -> Found:
    notes = Message.objects.filter(kind=Message.Kind.NOTE, author__isnull=False)
    narrowed: dict[type[Model], QuerySet[Any]] = {
        Message: notes.filter(
            inquiry__in=naming(own, Inquiry.objects.exclude(customer=own.customer))
        ),
        CustomerNote: CustomerNote.objects.exclude(customer=own.customer),
        Draft: Draft.objects.exclude(body="", cc="").exclude(inquiry__in=own.inquiries),
        OrderLine: OrderLine.objects.filter(order__in=own.orders),
        Payment: Payment.objects.filter(order__in=own.orders),
    }
    return {
        model: scan(narrowed.get(model, model._base_manager.all()), fields, own.marks.are_in)
        for model, fields in FIELDS.items()
    }


def remove(found: Found, marks: Marks) -> None:
    for model, pks in found.items():
        redact(model._base_manager.filter(pk__in=pks), FIELDS[model], marks)
    Translation.objects.filter(message__in=found[Message]).delete()


def naming(own: Holdings, rows: QuerySet[Any]) -> set[int]:
    """Those that search finds by any of the marks."""
    return ids(*(index.matching(rows, words) for words in own.marks.words))


def scan(rows: QuerySet[Any], fields: Iterable[str], fits: Callable[[Any], bool]) -> set[int]:
    return {row["id"] for row in read(rows, fields) if fits(list(row.values()))}


def redact(rows: QuerySet[Any], fields: Iterable[str], marks: Marks) -> None:
    """Row by row, because search follows each save."""
    for row in rows.select_for_update(no_key=True).order_by("pk"):
        changed = [name for name in fields if marks.are_in(getattr(row, name))]
        for name in changed:
            value = marks.removed_from(getattr(row, name))
            if (rows.model, name) in UNIQUE:
                value = f"{ERASED} {row.pk}"
            elif isinstance(value, str):
                value = value[: rows.model._meta.get_field(name).max_length]
            setattr(row, name, value)
        row.save(update_fields=changed)
