"""Shopify's search matches loosely, so each order that it offers is checked."""

import re
from collections.abc import Callable, Sequence

from django.utils.translation import gettext as _

from infrastructure.refusals import Refusal
from tickets.connections.shopify import documents
from tickets.connections.shopify.answers import Line, Order, Page
from tickets.connections.shopify.client import Client
from tickets.models.orders import order_key

MOST_PAGES, MOST_LINES = 5, 2000


def by_email(client: Client, email: str) -> list[Order]:
    return _search(
        client, f"email:{_phrase(email)}", lambda order: order.email.lower() == email.lower()
    )


def by_number(client: Client, numbers: Sequence[str]) -> list[Order]:
    if not (keys := set(filter(None, map(order_key, numbers)))):
        return []
    names = (name for number in numbers for name in (number, f"#{number.removeprefix('#')}"))
    search = " OR ".join(f"name:{_phrase(name)}" for name in dict.fromkeys(names))
    return _search(client, search, lambda order: order_key(order.name) in keys)


def the_order(client: Client, number: str) -> Order:
    match [order for order in by_number(client, [number]) if order.name == number]:
        case [order]:
            return order
        case []:
            raise Refusal("order_gone", _("The shop does not show order %s.") % number)
        case _several:
            raise Refusal("ambiguous_order", _("Shopify has several orders named %s.") % number)


def _phrase(text: str) -> str:
    return '"{}"'.format(re.sub(r'["\\]', r"\\\g<0>", text))


def _search(client: Client, search: str, is_meant: Callable[[Order], bool]) -> list[Order]:
    found, cursor = list[Order](), None
    for _page in range(MOST_PAGES):
        page = client.read(documents.ORDERS, Page[Order], "orders", search=search, after=cursor)
        found += [_with_all_lines(client, order) for order in page.nodes if is_meant(order)]
        if not page.has_more:
            break
        cursor = page.cursor
    return found


def _with_all_lines(client: Client, order: Order) -> Order:
    lines = page = order.line_items
    while page.has_more:
        if len(lines.nodes) >= MOST_LINES or not page.nodes:
            raise Refusal("too_many_lines", _("Order %s has too many lines to read.") % order.name)
        page = client.read(
            documents.MORE_LINES, Page[Line], "order.lineItems", id=order.id, after=page.cursor
        )
        lines.nodes += page.nodes
    return order
