"""Fetches orders from their shops. Call these with no transaction held."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from http import HTTPStatus

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from infrastructure.refusals import Refusal, all_of
from tickets.connections import taking
from tickets.connections.reaching import note_fault, reach
from tickets.connections.shop import Shop
from tickets.models import Connection, Contact, Inquiry, Order
from tickets.models.orders import order_key
from tickets.orders import references

MOST_ADDRESSES, MOST_QUOTED, LONGEST_QUERY = 5, 10, 254


class Unreachable(Refusal):
    status = HTTPStatus.FAILED_DEPENDENCY


def order(order: Order, *, leaving: Collection[str] = ()) -> None:
    """It costs nothing unless its source is a connection. `leaving` names facts to pass over."""
    if order.source.is_connected:
        _fetch(Connection.objects.get(source=order.source_id), known=[order], leaving=leaving)


def named(orders: QuerySet[Order], names: Sequence[str]) -> None:
    """The orders that a call names by number or email address, whether known here or not."""
    if not (connections := list(Connection.objects.all())):
        return
    matches = {name: references.matching(orders, name) for name in names}
    known = [order for found in matches.values() for order in found]
    new = [name for name, found in matches.items() if not found]
    emails = [name for name in names if "@" in name]
    for connection in connections:
        prefix = f"{connection.source_id}:"
        numbers = [name.removeprefix(prefix) for name in new if "@" not in name]
        _fetch(connection, emails=emails, numbers=numbers, known=known)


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


def search(query: str) -> None:
    """Ask every shop for an email address or a number. One that fails does not stop the others."""
    if 0 < len(query) <= LONGEST_QUERY:
        emails, numbers = ([query], []) if "@" in query else ([], [query])
        all_of(partial(_fetch, emails=emails, numbers=numbers), Connection.objects.all())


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
        theirs = [order for email in emails for order in shop.orders_of(email)]
        wanted = list(dict.fromkeys([*expected, *numbers]))
        found = [*theirs, *(shop.orders_numbered(wanted) if wanted else [])]
        taken = taking.take(connection, found, leaving)
        if taken.faults:
            _require_enough(connection, taken, set(map(taking.number_of, theirs)), wanted)
        if missing := [number for number in expected if number not in taken.numbers]:
            raise Refusal("order_gone", _("The shop does not show order %s.") % missing[0])


def _require_enough(
    connection: Connection, taken: taking.Taken, theirs: set[str], wanted: Sequence[str]
) -> None:
    """An invalid order can be done without only if another of theirs is plainly the one meant,
    and no older copy of it is here to pass for fresh."""
    keys = set(map(order_key, wanted))
    is_another_meant = any(order_key(number) in keys for number in theirs & taken.numbers)
    copies = Order.objects.filter(source=connection.source_id)
    for number, cause in taken.faults.items():
        if order_key(number) in keys or not is_another_meant or copies.filter(number=number):
            raise Refusal("invalid_order", cause)
    note_fault(connection, next(iter(taken.faults.values())))


@contextmanager
def _asking(connection: Connection) -> Iterator[Shop]:
    try:
        with reach(connection) as shop:
            yield shop
    except Refusal as refusal:
        cause = _("The orders of %(shop)s could not be fetched. %(cause)s")
        raise Unreachable(
            "shop_unreachable",
            cause % {"shop": connection, "cause": refusal.cause},
            hint="Say nothing about these orders. Try again later, or hand over to a person.",
        ) from None
