"""What each thing is found by, and the one way in which it is written to the index and found."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, TypeVar

from django.db import connection, connections, models, transaction

from infrastructure import bulk
from tickets.models import Article, Customer, Inquiry, Order, Ticket
from tickets.models.search import ArticleEntry, CustomerEntry, InquiryEntry, OrderEntry, TicketEntry
from tickets.search import database, words

M = TypeVar("M", bound=models.Model)

MOST_BYTES = 900_000
"""Of one thing's distinct terms. PostgreSQL refuses a tsvector of a megabyte."""
BATCH, FEW = 500, 1000
COMMON = 10
"""More of `FEW` inquiries than this have a common word."""


@dataclass(frozen=True)
class Kind:
    entry: Any
    texts: Callable[[Any], list[str]]
    related: tuple[str, ...] = ()


def heading_of(inquiry: Inquiry) -> list[str]:
    return [inquiry.subject, inquiry.address, inquiry.customer.name]


def _inquiry(inquiry: Inquiry) -> list[str]:
    numbers = [text for order in inquiry.linked_orders.all() for text in (order.number, order.key)]
    return [*heading_of(inquiry), *numbers, *(m.all_words for m in inquiry.messages.all())]


def _ticket(ticket: Ticket) -> list[str]:
    return [str(ticket), ticket.description, *(comment.body for comment in ticket.comments.all())]


def customer_texts(name: str, contacts: Iterable[str]) -> list[str]:
    return [name, *map(words.with_endings, contacts)]


def _customer(customer: Customer) -> list[str]:
    texts = customer_texts(customer.name, (contact.value for contact in customer.contacts.all()))
    return [*texts, *(note.body for note in customer.notes.all())]


def order_texts(order: Order, customer_name: str) -> list[str]:
    return [order.number, order.key, order.customer_email, customer_name]


def _order(order: Order) -> list[str]:
    return order_texts(order, order.customer.name if order.customer else "")


KINDS: dict[type[models.Model], Kind] = {
    Inquiry: Kind(InquiryEntry, _inquiry, ("customer", "linked_orders", "messages")),
    Ticket: Kind(TicketEntry, _ticket, ("comments",)),
    Customer: Kind(CustomerEntry, _customer, ("contacts", "notes")),
    Order: Kind(OrderEntry, _order, ("customer",)),
    Article: Kind(ArticleEntry, lambda article: [article.title, article.body]),
}


def matching(rows: models.QuerySet[M], query: str) -> models.QuerySet[M]:
    """Those of the rows that have every word of the query."""
    wanted = words.of_query(query)
    if not wanted:
        return rows.none()
    is_found = models.Q(terms__has_all=wanted)
    if rows.model is Customer and (phone := words.as_phone(query)):
        is_found |= models.Q(terms__has_all=words.of_query(phone))
    entries = KINDS[rows.model].entry.objects.filter(is_found)
    # Asked for the newest few, PostgreSQL reads back from the newest until it has them. That is
    # quick for a common word but reads every row for a rare one, so those are looked up first.
    some = list(_to_count(entries)[:FEW])
    return rows.filter(pk__in=some if len(some) < FEW else entries.values("pk"))


def _to_count(entries: models.QuerySet[Any]) -> models.QuerySet[Any, int]:
    """Their ids. For a common word, noughts come first, so that its index is never reached.

    PostgreSQL's reads all of a word's rows before it gives one.
    """
    ids = entries.values_list("pk", flat=True)
    if entries.model is not InquiryEntry or connection.vendor != "postgresql":
        return ids
    every = InquiryEntry.objects.all()
    # At both ends, since a word of this week alone is rare, and reading back would not find more.
    ends = (every.order_by(order).values("pk")[:FEW] for order in ("-pk", "pk"))
    is_common = (models.Exists(ids.filter(pk__in=end)[COMMON:]) for end in ends)
    return every.filter(*is_common).values_list(models.Value(0), flat=True).union(ids, all=True)


def create(thing: models.Model, texts: list[str] | None = None) -> None:
    """Index a row that has just been made."""
    kind = KINDS[type(thing)]
    kind.entry.objects.create(pk=thing.pk, terms=_terms(texts or kind.texts(thing)))


def create_all(model: type[models.Model], texts: Mapping[int, list[str]]) -> None:
    """Index rows that have just been made in bulk, from a few short texts each."""
    entries = [{"of_id": pk, "terms": words.of_text("\n".join(own))} for pk, own in texts.items()]
    bulk.insert(KINDS[model].entry, entries)


@transaction.atomic(savepoint=False)
def extend(model: type[models.Model], pk: int, text: str) -> None:
    """Add a message, a comment or a contact, without reading those before it."""
    entry = KINDS[model].entry.objects.filter(pk=pk)
    known = entry.select_for_update().values_list("terms", flat=True).first()
    if known is None:
        refresh(model, [pk])
    elif new := words.of_text(text) - known:
        entry.update(terms=_fitted([*known, *sorted(new)]))


@transaction.atomic(savepoint=False)
def refresh(model: type[models.Model], pks: Iterable[int]) -> None:
    """Index these rows afresh, from what the database holds."""
    kind, pks = KINDS[model], list(pks)
    # Locked before the text is read, so that a message saved meanwhile is not lost.
    list(kind.entry.objects.filter(pk__in=pks).order_by("pk").select_for_update().values("pk"))
    things = model._default_manager.filter(pk__in=pks).prefetch_related(*kind.related)
    kind.entry.objects.bulk_create(
        [kind.entry(pk=thing.pk, terms=_terms(kind.texts(thing))) for thing in things],
        update_conflicts=True,
        unique_fields=["of"],
        update_fields=["terms"],
    )


def rebuild(rows: models.QuerySet[Any]) -> int:
    """Index any number of rows, a batch at a time, and count them. For after a bulk write."""
    pks = list(rows.order_by("pk").values_list("pk", flat=True))
    for start in range(0, len(pks), BATCH):
        refresh(rows.model, pks[start : start + BATCH])
    return len(pks)


def follow_names(customers: list[int]) -> None:
    """These have been renamed. Their inquiries and orders are found by that name too."""

    def follow() -> None:
        rebuild(Inquiry.objects.filter(customer__in=customers))
        rebuild(Order.objects.filter(customer__in=customers))

    refresh(Customer, customers)
    # After the commit: a rename comes with an order, and holding both could deadlock.
    transaction.on_commit(follow, robust=True)


def install(using: str, **kwargs: Any) -> None:
    """After every migration, because SQLite drops a table's triggers when the table is altered."""
    migrated = connections[using]
    tables = migrated.introspection.table_names()
    for kind in KINDS.values():
        if kind.entry._meta.db_table in tables:
            database.install(migrated, kind.entry)


def _terms(texts: list[str]) -> set[str]:
    return _fitted(dict.fromkeys(term for text in texts for term in sorted(words.of_text(text))))


def _fitted(terms: Iterable[str]) -> set[str]:
    terms = list(terms)
    sizes = accumulate(len(term.encode()) + 1 for term in terms)
    return {term for term, size in zip(terms, sizes, strict=True) if size <= MOST_BYTES}
