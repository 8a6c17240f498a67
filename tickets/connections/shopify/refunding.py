"""A refund is done when its transactions have succeeded. A Refund alone proves nothing."""

from collections import Counter
from typing import Any

from django.utils.translation import gettext as _

from tickets.changes import Accepted, NeverReceived, NotDone, Occasion, Unknown
from tickets.connections.shopify import answers, documents, payments
from tickets.connections.shopify.client import Client
from tickets.orders.changes import OrderChange


def send(client: Client, order: answers.Order, change: OrderChange, occasion: Occasion) -> str:
    transactions = [
        {
            "orderId": order.id,
            "parentId": payment.id,
            "gateway": payment.gateway,
            "kind": "REFUND",
            "amount": f"{share:f}",
        }
        for payment, share in payments.shares(order, change.refund)
    ]
    refund = {
        "orderId": order.id,
        "currency": change.before.currency,
        "transactions": transactions,
        "refundLineItems": _items(order, change),
        "note": note(occasion),
        "notify": False,
    }
    made = client.write(
        documents.REFUND, "refundCreate", occasion.expires_at, input=refund, key=str(occasion.key)
    ).refund
    if not made:
        raise Unknown(_("Shopify's answer could not be read."))
    return _settled(made, change)


def look_up(client: Client, order: answers.Order, change: OrderChange, occasion: Occasion) -> str:
    for refund in client.read(documents.REFUNDS, answers.Refunds, "order", id=order.id).refunds:
        if refund.id == occasion.reference or str(occasion.key) in refund.note:
            return _settled(refund, change)
    raise NeverReceived(_("Shopify has no such refund."))


def note(occasion: Occasion) -> str:
    """For the shop's staff, and to find it by: Shopify cannot be asked for an idempotency key."""
    return f"{occasion.reason[:200]} (Countersign {occasion.key})".strip()


def _settled(refund: answers.Refund, change: OrderChange) -> str:
    if answers.is_pending(refund.transactions):
        raise Accepted(refund.id)
    moved = answers.moved(refund.transactions)
    if moved == change.refund:
        return refund.id
    if not moved:
        raise NotDone(_("The payment provider did not make the refund. No money went back."))
    cause = _("%(moved)s of %(asked)s went back. Settle the rest in Shopify.")
    raise Unknown(cause % {"moved": change.before.money(moved), "asked": change.money})


def _items(order: answers.Order, change: OrderChange) -> list[dict[str, Any]]:
    """Naming them keeps Shopify from shipping them, and puts its tax reports right."""
    taken = Counter[str]()
    for item in change.items:
        ours, wanted = change.before.lines[item.position], item.quantity
        for line in order.line_items.nodes:
            theirs = (line.sku[:100].strip(), line.name[:255].strip(), line.original_unit_price_set)
            if theirs == (ours.sku, ours.name, ours.unit_price):
                units = min(wanted, line.current_quantity - taken[line.id])
                taken[line.id] += units
                wanted -= units
        if wanted:
            cause = _("Shopify no longer has %s to refund. Refund an amount instead.")
            raise NotDone(cause % str(item))
    return [
        {"lineItemId": line, "quantity": units, "restockType": "NO_RESTOCK"}
        for line, units in (+taken).items()
    ]
