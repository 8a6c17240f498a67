"""What the sender's orders say about their message: nobody returns what has yet to come."""

from collections.abc import Container
from dataclasses import dataclass, field

from django.db.models import QuerySet

from agent.router import cues, intents
from infrastructure.prepared import Argument, prepared
from infrastructure.text import fold, terms
from tickets.models import Inquiry, Order
from tickets.orders import references

MOST_LINES = 60
_UNDER_WAY = (Order.Status.PENDING, Order.Status.PROCESSING, Order.Status.SHIPPED)
_BEFORE_SHIPPING = {
    intents.ORDER_STATUS: 6.0,
    intents.CANCEL_ORDER: 4.0,
    intents.CHANGE_ADDRESS: 4.0,
    intents.RETURN_OR_EXCHANGE: 0.3,
    intents.TECHNICAL_FAULT: 0.5,
}
_IN_TRANSIT = _BEFORE_SHIPPING | {intents.CANCEL_ORDER: 1.0, intents.CHANGE_ADDRESS: 2.0}
_AFTER_DELIVERY = {
    intents.ORDER_STATUS: 0.15,
    intents.CANCEL_ORDER: 0.3,
    intents.CHANGE_ADDRESS: 0.1,
    intents.REFUND: 3.0,
    intents.RETURN_OR_EXCHANGE: 4.0,
    intents.TECHNICAL_FAULT: 2.0,
    intents.COMPLAINT: 2.0,
}
_WITHOUT_ORDERS = dict.fromkeys(intents.WITH_WORKFLOW, 0.12) | {
    intents.ORDER_STATUS: 0.2,
    intents.QUESTION: 0.7,
    intents.COMPLAINT: 0.6,
}
"""Someone who has bought nothing is mostly shopping, pitching or chatting."""
_ON_THE_SITE = _WITHOUT_ORDERS | {intents.TECHNICAL_FAULT: 0.6}
_NOT_A_NAME = set(terms("the and for with of in a set pack"))


@dataclass(frozen=True)
class Leaning:
    odds: dict[str, float] = field(default_factory=dict)
    """How many times likelier each intent is than the words alone make it."""
    names_awaited_order: bool = False

    def applied_to(self, shares: dict[str, float], asked: Container[str] = ()) -> dict[str, float]:
        """What is `asked` for in plain words is never made less likely."""
        leant = {
            intent: share * max(self.odds.get(intent, 1), intent in asked)
            for intent, share in shares.items()
        }
        total = 1 - sum(shares.values()) + sum(leant.values())
        return {intent: share / total for intent, share in leant.items()}


def leaning(inquiry: Inquiry | None, text: str) -> Leaning:
    """By the orders that the text names by number, or else by item, or else by all recent ones."""
    words = fold(text)
    visitor = Leaning(_ON_THE_SITE if cues.speaks_of(words, "software") else _WITHOUT_ORDERS)
    if inquiry is None:
        return visitor
    lines = _newest_lines(*references.reach_of(inquiry))
    numbers, said = references.numbers_in(text), set(terms(text)) - _NOT_A_NAME
    named = [status for key, _item, status in lines if key.endswith(tuple(numbers))]
    named = named or [status for _key, item, status in lines if said & set(terms(item or ""))]
    statuses = named or [status for _key, _item, status in lines]
    if not statuses:
        return visitor
    if all(status in _UNDER_WAY for status in statuses):
        odds = _IN_TRANSIT if set(statuses) == {Order.Status.SHIPPED} else _BEFORE_SHIPPING
        return Leaning(odds, names_awaited_order=bool(named))
    is_missed = cues.speaks_of(words, "whereabouts", "not_here")
    is_in_hand = set(statuses) == {Order.Status.DELIVERED} and not is_missed
    return Leaning(_AFTER_DELIVERY if is_in_hand else {})


@prepared
def _newest_lines(*reach: Argument) -> QuerySet[Order, tuple[str, str | None, str]]:
    orders = references.orders_in_reach(*reach).order_by("-placed_at")
    return orders.values_list("key", "lines__name", "status")[:MOST_LINES]
