"""Fetches orders from their shops. Call these with no transaction held."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from http import HTTPStatus

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from infrastructure.refusals import Refusal
from tickets.connections import taking
from tickets.connections.reaching import reach
from tickets.connections.shop import Shop
from tickets.models import Connection, Contact, Inquiry, Order, OrderSource
from tickets.orders import references

MOST_ADDRESSES, MOST_QUOTED = 5, 10


class Unreachable(Refusal):
    status = HTTPStatus.FAILED_DEPENDENCY

    def __init__(self, connection: Connection, cause: str) -> None:
        sentence = _("The orders of %(shop)s could not be fetched. %(cause)s")
        super().__init__(
            "shop_unreachable",
            sentence % {"shop": connection, "cause": cause},
            hint="Say nothing about these orders. Try again later, or hand over to a person.",
        )


def order(order: Order, *, leaving: Collection[str] = ()) -> None:
    """It costs nothing unless its source is a connection. `leaving` names facts to pass over."""
    if order.source.kind == OrderSource.Kind.CONNECTION:
        _fetch(Connection.objects.get(source=order.source_id), known=[order], leaving=leaving)


def named(orders: QuerySet[Order], names: Iterable[str]) -> None:
    """The orders that a call's arguments name, among these. Shops are asked for unknown ones."""
    if not (connections := list(Connection.objects.all())):
        return
    matches = {name: references.matching(orders, name) for name in names}
    known = [order for found in matches.values() for order in found]
    for connection in connections:
        prefix = f"{connection.source_id}:"
        new = [name.removeprefix(prefix) for name, found in matches.items() if not found]
        _fetch(connection, known=known, numbers=new)


def for_inquiry(inquiry: Inquiry) -> None:
    """Its customer's orders, those that they quote and those that staff have linked."""
    if not (connections := list(Connection.objects.all())):
        return
    addresses = Contact.objects.filter(customer=inquiry.customer_id, kind=Contact.Kind.EMAIL)
    others = addresses.order_by("-pk").values_list("value", flat=True)[:MOST_ADDRESSES]
    emails = list(dict.fromkeys(filter(None, [inquiry.address, *others])))
    quoted = references.quoted_in(inquiry)[:MOST_QUOTED]
    linked = list(inquiry.linked_orders.all())
    for connection in connections:
        _fetch(connection, emails=emails, numbers=quoted, known=linked)


def search(query: str) -> list[str]:
    """Ask every shop for an email address or a number. Returns what went wrong, shop by shop."""
    is_email, faults = re.fullmatch(r"[^@\s]+@[^@\s]+", query), []
    for connection in Connection.objects.all():
        try:
            _fetch(
                connection, emails=[query] if is_email else [], numbers=[] if is_email else [query]
            )
        except Unreachable as fault:
            faults.append(fault.cause)
    return faults


def _fetch(
    connection: Connection,
    *,
    emails: Sequence[str] = (),
    numbers: Sequence[str] = (),
    known: Sequence[Order] = (),
    leaving: Collection[str] = (),
) -> None:
    expected = [order.number for order in known if order.source_id == connection.source_id]
    if not (emails or numbers or expected):
        return
    with _asking(connection) as shop:
        found = [order for email in emails for order in shop.orders_of(email)]
        if wanted := list(dict.fromkeys([*expected, *numbers])):
            found += shop.orders_numbered(wanted)
        taken = taking.take(connection, found, leaving)
        if missing := [number for number in expected if number not in taken]:
            raise Refusal("order_gone", _("The shop does not show order %s.") % missing[0])


@contextmanager
def _asking(connection: Connection) -> Iterator[Shop]:
    try:
        with reach(connection) as shop:
            yield shop
    except Refusal as refusal:
        raise Unreachable(connection, refusal.cause) from None
