"""Finds the order, or the line, that a person or a model means."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from infrastructure.amounts import without_amounts
from infrastructure.prepared import Argument, prepared
from infrastructure.refusals import Refusal
from infrastructure.text import fold
from tickets.models import Inquiry, Message, Order
from tickets.models.orders import order_key
from tickets.orders.state import LineState, OrderState

_WORD = re.compile(r"[a-z0-9]+(?:[-_/][a-z0-9]+)*")
_LABELLED = re.compile(
    rf"(?:order(?: number| no\.?| id)?(?: is)?|订单号?[是为]?|#)[ :#]{{0,3}}({_WORD.pattern})"
)
FEWEST_DIGITS = 3
LONGEST_NUMBER = 64
MOST_QUOTED = 200
SHORTEST_TAIL = 4


def orders_of(inquiry: Inquiry) -> QuerySet[Order]:
    return orders_in_reach(*reach_of(inquiry))


def reach_of(inquiry: Inquiry) -> list[int]:
    """The arguments of `orders_in_reach`."""
    return [inquiry.customer_id, *linked_to(inquiry.pk)]


def orders_in_reach(customer: int | Argument, *linked: int | Argument) -> QuerySet[Order]:
    return Order.objects.filter(Q(customer=customer) | Q(pk__in=linked))


@prepared
def linked_to(inquiry: Argument) -> QuerySet[Any, int]:
    links = Inquiry.linked_orders.through.objects.filter(inquiry=inquiry)
    return links.values_list("order", flat=True)


def numbers_in(text: str) -> list[str]:
    """The key of everything in `text` that could be an order number."""
    words = _WORD.findall(without_amounts(fold(text)))
    numbers = (word for word in words if sum(map(str.isdigit, word)) >= FEWEST_DIGITS)
    return list(dict.fromkeys(map(order_key, numbers)))[:MOST_QUOTED]


def is_meant_as_order(key: str, text: str) -> bool:
    """As opposed to a year, a phone number or a model's name."""
    labelled = (order_key(word) for word in _LABELLED.findall(fold(text)))
    return key in labelled or key.startswith("ord") or Order.objects.filter(key=key).exists()


def matching(orders: QuerySet[Order], reference: str) -> list[Order]:
    """The best matches: the number itself, `source:number`, the same key, or just its digits."""
    source, _colon, number = reference.partition(":")
    key = order_key(reference)
    found = list(orders.filter(key__in=[key, order_key(number)])[:20])
    if not found and key.isdecimal() and len(key) >= SHORTEST_TAIL:
        tails = orders.filter(key__endswith=key)[:20]
        return [order for order in tails if re.fullmatch(rf"\D*{key}", order.key)]
    return (
        [order for order in found if order.number == reference]
        or [order for order in found if (order.source_id, order.number) == (source, number)]
        or [order for order in found if order.key == key]
    )


def find(orders: QuerySet[Order], reference: str) -> Order:
    match matching(orders, reference):
        case [order]:
            return order
        case []:
            # The same answer whether or not the number is someone else's.
            raise Refusal(
                "order_not_found",
                _("No order %s was found.") % reference,
                hint="find_orders lists the orders in reach. If none fits, ask or hand over.",
            )
        case several:
            raise Refusal(
                "ambiguous_order",
                _("%(reference)s could mean any of: %(orders)s.")
                % {"reference": reference, "orders": ", ".join(map(qualified, several))},
                hint="Give one of those, exactly as written.",
            )


def qualified(order: Order) -> str:
    return f"{order.source_id}:{order.number}"


def shortest(orders: QuerySet[Order], order: Order) -> str:
    """The reference that means this order alone."""
    return order.number if matching(orders, order.number) == [order] else qualified(order)


def quoted_in(inquiry: Inquiry) -> list[str]:
    """What could be order numbers, as they were typed: the newest and the likeliest first."""
    text = without_amounts(" ".join([*_latest_words(inquiry.pk), inquiry.subject]))
    typed = re.findall(_WORD.pattern, unicodedata.normalize("NFKC", text), re.IGNORECASE)
    labelled = set(_LABELLED.findall(fold(text)))
    numbers = (
        word
        for word in dict.fromkeys(typed)
        if len(word) <= LONGEST_NUMBER and sum(map(str.isdigit, word)) >= FEWEST_DIGITS
    )
    return sorted(numbers, key=lambda number: number.lower() not in labelled)


def quoted_from_others(inquiry: Inquiry) -> list[Order]:
    """Orders that the customer has named but that are not theirs, for staff to see and link."""
    text = " ".join([inquiry.subject, *_latest_words(inquiry.pk)])
    if not (keys := numbers_in(text)):
        return []
    others = Order.objects.filter(key__in=keys).exclude(pk__in=orders_of(inquiry))
    return list(others.select_related("customer")[:5])


def pick(order: OrderState, items: Iterable[tuple[str, int]]) -> dict[int, int]:
    """Turn (SKU or name, units) into units for each line's position."""
    total = Counter[int]()
    for picked in pick_each(order, items):
        total.update(picked)
    return dict(total)


def pick_each(order: OrderState, items: Iterable[tuple[str, int]]) -> list[Counter[int]]:
    """One SKU may span several lines. Units that have come back are taken first."""
    taken, each, exactly = Counter[int](), [], defaultdict(list)
    for line in order.lines:
        exactly[line.reference].append(line)
    for reference, units in items:
        meant = exactly[reference] or _loosely(order, reference)
        lines = sorted(meant, key=lambda line: -line.returned)
        picked = Counter[int]()
        for line in lines:
            picked[line.position] = min(units, max(0, line.left - taken[line.position]))
            units -= picked[line.position]
        picked[lines[-1].position] += units  # Too many, which the operation will say.
        taken.update(picked)
        each.append(+picked)
    return each


def _loosely(order: OrderState, reference: str) -> list[LineState]:
    wanted = fold(reference)
    lines = (
        [line for line in order.lines if fold(line.reference) == wanted]
        or [line for line in order.lines if fold(line.sku) == wanted]
        or [line for line in order.lines if fold(line.name) == wanted]
        or [line for line in order.lines if wanted in fold(line.name)]
        # A whole row of get_order, which starts with the line's reference.
        or [line for line in order.lines if wanted.startswith(f"{fold(line.reference)} | ")]
    )
    if len({line.reference for line in lines}) != 1:
        cause = _("“%(item)s” does not name one item of order %(order)s, which has: %(items)s.")
        items = ", ".join(f"{line.name} ({line.reference})" for line in order.lines[:30])
        raise Refusal(
            "ambiguous_item" if lines else "item_not_found",
            cause % {"item": reference, "order": order.number, "items": items},
        )
    return lines


@prepared
def _latest_words(inquiry: Argument) -> QuerySet[Any, str]:
    theirs = Message.objects.filter(inquiry=inquiry, kind=Message.Kind.CUSTOMER)
    return theirs.order_by("-pk").values_list("body", flat=True)[:10]
