"""Which of an order's payments a refund goes back to."""

from decimal import Decimal

from django.utils.translation import gettext as _

from infrastructure.money import ZERO, Money
from tickets.changes import NotDone
from tickets.connections.shopify.answers import Order, Transaction, is_pending

SPENT_IN_THE_SHOP = ("gift_card", "shopify_store_credit")


def shares(order: Order, amount: Decimal) -> list[tuple[Transaction, Decimal]]:
    """Gift cards and store credit come first, so that a refund does not turn them into cash."""
    if is_pending(order.refunds):
        raise NotDone(_("Another refund on this order is still pending in Shopify."))
    taken, owed = [], amount
    for payment, left in sorted(_left_on_each(order), key=lambda each: _rank(each[0])):
        if share := min(left, owed):
            taken.append((payment, share))
            owed -= share
    if owed:
        available = Money(amount - owed, order.presentment_currency_code)
        raise NotDone(_("Shopify has only %s left to refund on this order.") % available)
    # Shopify would record it as refunded, though it has no way to move that money.
    if manual := [payment.gateway for payment, _share in taken if payment.manual_payment_gateway]:
        cause = _("Shopify cannot pay back “%s”. Pay it back yourself, then record it in Shopify.")
        raise NotDone(cause % manual[0])
    return taken


def left(order: Order) -> Decimal:
    return sum((amount for _payment, amount in _left_on_each(order)), ZERO)


def by_hand(order: Order) -> Decimal:
    return sum((each.amount_set for each in _taken(order) if each.manual_payment_gateway), ZERO)


def _taken(order: Order) -> list[Transaction]:
    """An authorisation is no payment: what is refunded is its capture."""
    paying = (each for each in order.transactions if each.kind in ("SALE", "CAPTURE"))
    return [each for each in paying if each.has_succeeded]


def _left_on_each(order: Order) -> list[tuple[Transaction, Decimal]]:
    back = [each for each in order.refunds if not each.has_failed]
    return [
        (payment, max(ZERO, payment.amount_set - gone))
        for payment in _taken(order)
        for gone in [sum(each.amount_set for each in back if each.parent == payment.id)]
    ]


def _rank(payment: Transaction) -> tuple[bool, bool]:
    return payment.manual_payment_gateway, payment.gateway not in SPENT_IN_THE_SHOP
