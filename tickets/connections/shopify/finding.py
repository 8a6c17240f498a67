"""Shopify's search matches loosely, so each order that it offers is checked."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _
from pydantic import ValidationError

from infrastructure.refusals import Refusal
from tickets.connections.shopify import documents
from tickets.connections.shopify.answers import Line, Offer, Order, Page
from tickets.connections.shopify.client import Client
from tickets.models.orders import order_key

MOST_PAGES, MOST_LINES = 5, 2000
NUMBERS_A_SEARCH = 20
"""Well below what its pages hold, since look-alikes take up room too."""


class Unusable(NamedTuple):
    name: str
    fault: Refusal


def by_email(client: Client, email: str) -> list[Order | Unusable]:
    return _search(
        client, f"email:{_phrase(email)}", lambda order: order.email.lower() == email.lower()
    )


def by_number(client: Client, numbers: Sequence[str]) -> list[Order | Unusable]:
    return [
        order
        for start in range(0, len(numbers), NUMBERS_A_SEARCH)
        for order in _named(client, numbers[start : start + NUMBERS_A_SEARCH])
    ]


def the_order(client: Client, number: str) -> Order:
    match [order for order in by_number(client, [number]) if order.name == number]:
        case [Unusable(fault=fault)]:
            raise fault
        case [Order() as order]:
            return order
        case []:
            raise Refusal("order_gone", _("The shop does not show order %s.") % number)
        case _several:
            raise Refusal("ambiguous_order", _("Shopify has several orders named %s.") % number)


def _named(client: Client, numbers: Sequence[str]) -> list[Order | Unusable]:
    if not (keys := set(filter(None, map(order_key, numbers)))):
        return []
    names = (name for number in numbers for name in (number, f"#{number.removeprefix('#')}"))
    search = " OR ".join(f"name:{_phrase(name)}" for name in dict.fromkeys(names))
    return _search(client, search, lambda order: order_key(order.name) in keys)


def _phrase(text: str) -> str:
    return '"{}"'.format(re.sub(r'["\\]', r"\\\g<0>", text))


def _search(
    client: Client, search: str, is_meant: Callable[[Offer], bool]
) -> list[Order | Unusable]:
    found, cursor = list[Order | Unusable](), None
    for _page in range(MOST_PAGES):
        page = client.read(documents.ORDERS, Page[Offer], "orders", search=search, after=cursor)
        found += [_whole(client, offer) for offer in page.nodes if is_meant(offer)]
        if not page.has_more:
            break
        cursor = page.cursor
    return found


def _whole(client: Client, offer: Offer) -> Order | Unusable:
    try:
        order = Order.model_validate(offer.model_dump())
    except ValidationError:
        return Unusable(offer.name, Refusal("no_answer", _("Shopify's answer could not be read.")))
    lines = page = order.line_items
    while page.has_more:
        if len(lines.nodes) >= MOST_LINES or not page.nodes:
            cause = _("Order %s has too many lines to read.") % order.name
            return Unusable(order.name, Refusal("too_many_lines", cause))
        page = client.read(
            documents.MORE_LINES, Page[Line], "order.lineItems", id=order.id, after=page.cursor
        )
        lines.nodes += page.nodes
    return order
