"""Which of the customer's orders a request is about. With several candidates, it asks."""

import re
from collections.abc import Callable
from typing import NoReturn

from django.utils.translation import gettext as _

from agent.tools.orders import find_orders
from agent.workflows import clauses, mentions, phrases
from agent.workflows.case import Case, Declined
from infrastructure.prepared import prefetch
from tickets.models import Order
from tickets.orders import references

MOST_NUMBERS, CONSIDERED, OFFERED = 10, 20, 5

Fits = Callable[[Order], bool]

_AND = re.compile(r"\b(?:and|also|plus)\b|(?=\bnot\b)|另外|还有|[和、]")


def choose(case: Case, fits: Fits) -> list[Order]:
    """`fits` says which orders the request could apply to, for when none is named."""
    return _by_number(case, fits) or _from_the_list(case) or _without_a_number(case, fits)


def _by_number(case: Case, fits: Fits) -> list[Order]:
    """By the newest message that names any. A subject line may be left over from another mail."""
    for text in reversed(case.bodies):
        orders = _orders_in(case, text)
        if len(orders) == 1:
            return [] if _is_set_aside(case, text) else orders
        if orders:
            is_answer = bool(case.answer) and text in case.answer
            meant = _with_this_request(case, text) or (orders if is_answer else [])
            return meant or _one_of(case, _not_left_alone(case, orders, text), fits)
    return []


def _is_set_aside(case: Case, text: str) -> bool:
    """ "1001 has come. Where is my other order?" names an order only to rule it out."""
    settled = phrases.any_of(phrases.HAS_ARRIVED, phrases.CONTENT)
    is_settled = _orders_in(case, " ".join(filter(settled.search, clauses.of(text))))
    return bool(is_settled) and case.says(phrases.OTHER_ORDER)


def _with_this_request(case: Case, text: str) -> list[Order]:
    """ "Cancel 1001 and 1002, but not 1003" is about the first two."""
    meant: list[Order] = []
    is_ours = False
    for piece in (piece for clause in clauses.of(text) for piece in _AND.split(clause)):
        if phrases.NOT_WORDS.sub("", piece):  # A bare number belongs to the piece before it.
            is_asked = phrases.ASKS_FOR[case.intent].search(piece)
            is_ours = bool(is_asked) and not phrases.LEAVE_IT.search(piece)
        if is_ours:
            meant += _orders_in(case, piece)
    return list(dict.fromkeys(meant))


def _not_left_alone(case: Case, orders: list[Order], text: str) -> list[Order]:
    left = _orders_in(case, " ".join(filter(phrases.CONTENT.search, clauses.of(text))))
    return [order for order in orders if order not in left] or orders


def _from_the_list(case: Case) -> list[Order]:
    if not case.has_asked("ask_which_order"):
        return []
    known = case.work.scope.orders.in_bulk(case.earlier.offered)
    listed = [known[pk] for pk in case.earlier.offered if pk in known]
    said = clauses.plain("\n".join(case.progress.words[1:]))
    case.progress.offered = case.earlier.offered
    for order, ordinal in zip(listed, phrases.ORDINALS, strict=False):
        if ordinal.search(said):
            return [order]
    return listed if phrases.ALL_ORDERS.search(said) and not phrases.LEAVE_IT.search(said) else []


def _without_a_number(case: Case, fits: Fits) -> list[Order]:
    """By its goods, or else by a number in the subject or in another request of the message."""
    nearby = _orders_in(case, "\n".join(case.progress.words))
    on_the_card = [action.order for action in case.work.draft.carried if action.order]
    if on_the_card and not nearby:
        return on_the_card[:1]
    recent = _recent(case)
    if case.says(phrases.OTHER_ORDER):
        recent, nearby = [order for order in recent if order not in nearby] or recent, []
    elif len(case.wanted) > 1:
        nearby = list(filter(fits, nearby))
    spoken_of = _by_goods(recent, case.answer) or _by_goods(recent, case.text)
    agreeing = [order for order in spoken_of if order in nearby]
    return _one_of(case, agreeing or spoken_of or nearby or recent, fits)


def _recent(case: Case) -> list[Order]:
    case.call(find_orders)
    newest = case.work.scope.newest_orders(CONSIDERED)
    return prefetch(newest, "lines") or case.ask("ask_order_number")


def _by_goods(orders: list[Order], text: str) -> list[Order]:
    goods = {order: {line.name for line in order.lines.all()} for order in orders}
    every = set().union(*goods.values())
    roles = mentions.roles(every, text)
    names = mentions.meant(roles) or mentions.alluded_to(every - set(roles), text)
    return [order for order in orders if goods[order].intersection(names)]


def _one_of(case: Case, orders: list[Order], fits: Fits) -> list[Order]:
    candidates = list(filter(fits, orders)) or orders
    if case.says(phrases.NEWEST):
        return [max(candidates, key=lambda order: order.placed_at)]
    if len(candidates) > (2 if case.says(phrases.BOTH_ORDERS) else 1):
        _ask(case, candidates[:OFFERED])
    return candidates


def _ask(case: Case, orders: list[Order]) -> NoReturn:
    case.progress.offered = [order.pk for order in orders]
    lines = (f"- {o.number}: {', '.join(line.name for line in o.lines.all()[:3])}" for o in orders)
    case.ask("ask_which_order", orders="\n".join(line.rstrip(": ") for line in lines))


def _orders_in(case: Case, text: str) -> list[Order]:
    found: list[Order] = []
    for number in references.numbers_in(text)[:MOST_NUMBERS]:
        matches = references.matching(case.work.scope.orders, number)
        is_answer = case.has_asked("ask_order_number") and text in case.answer
        if not matches and (is_answer or references.is_meant_as_order(number, text)):
            raise Declined(_("They name an order that is not theirs: %s.") % number.upper())
        if len(matches) > 1:
            raise Declined(_("More than one of their orders has the number %s.") % number.upper())
        found += matches
    return list(dict.fromkeys(found))
