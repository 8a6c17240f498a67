"""A Shopify order in the desk's terms."""

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator

from infrastructure.money import ZERO, rounded
from tickets.connections.shop import Found
from tickets.connections.shopify import answers, payments
from tickets.models import Order

UNPAID = ("PENDING", "AUTHORIZED", "EXPIRED", "VOIDED")
ARRIVED = ("DELIVERED", "PICKED_UP")
ADDRESS = {
    "name": "name",
    "company": "company",
    "line1": "address1",
    "line2": "address2",
    "city": "city",
    "region": "provinceCode",
    "postal_code": "zip",
    "country": "countryCodeV2",
}


def of(order: answers.Order) -> Found:
    parcels = order.parcels
    status, address = status_of(order), address_of(order)
    arrivals = [each.delivered_at for each in parcels if each.delivered_at]
    paid, total = order.total_received_set, order.total_price_set
    facts = {
        "number": order.name,
        "customer_email": order.email,
        "customer_name": (order.buyer or address.get("name", ""))[:200],
        "status": status,
        "currency": order.presentment_currency_code,
        # Shopify's total still counts items that were edited out before the payment was taken.
        "total": min(total, paid) if paid and order.total_outstanding_set <= 0 else total,
        "discount": order.total_discounts_set,
        "tax": order.total_tax_set,
        "shipping": order.total_shipping_price_set,
        "paid": paid,
        "paid_by_hand": payments.by_hand(order),
        "refunded": order.refunded,
        "chargeback": any(dispute.status != "WON" for dispute in order.disputes),
        "placed_at": order.created_at,
        "shipped_at": min((each.created_at for each in parcels), default=None),
        "delivered_at": max(arrivals) if arrivals and status == Order.Status.DELIVERED else None,
        "shipping_address": address,
        "lines": _lines(order),
        "shipments": [shipment for parcel in parcels for shipment in _shipments(parcel)],
    }
    return {name: value for name, value in facts.items() if value not in (None, "")}


def address_of(order: answers.Order) -> dict[str, str]:
    address = order.shipping_address or {}
    return {ours: address[theirs] for ours, theirs in ADDRESS.items() if address.get(theirs)}


def status_of(order: answers.Order) -> str:
    if order.cancelled_at:
        return Order.Status.CANCELLED.value
    parcels, is_all_sent = order.parcels, order.display_fulfillment_status == "FULFILLED"
    if is_all_sent and parcels and all(each.display_status in ARRIVED for each in parcels):
        return Order.Status.DELIVERED.value
    # Once any of it has left, it can be neither stopped nor sent elsewhere.
    if is_all_sent or parcels:
        return Order.Status.SHIPPED.value
    is_unpaid = order.display_financial_status in UNPAID
    return (Order.Status.PENDING if is_unpaid else Order.Status.PROCESSING).value


def _lines(order: answers.Order) -> list[Found]:
    """The units that are left, so that none is refunded twice. With none left, what was bought."""
    lines = [line for line in order.line_items.nodes if line.quantity]
    left = [(line, line.current_quantity) for line in lines if line.current_quantity]
    return [
        _line(order, line, units)
        for line, units in left or [(line, line.quantity) for line in lines]
    ]


def _line(order: answers.Order, line: answers.Line, units: int) -> Found:
    cost = line.original_unit_price_set * line.quantity
    cost -= sum(each.allocated_amount_set for each in line.discount_allocations)
    if not order.taxes_included:
        cost += sum(each.price_set for each in line.tax_lines)
    return {
        "sku": line.sku[:100],
        "name": line.name[:255],
        "quantity": units,
        "unit_price": line.original_unit_price_set,
        "total": rounded(max(ZERO, cost) * units / line.quantity, order.presentment_currency_code),
    }


def _shipments(parcel: answers.Fulfillment) -> list[Found]:
    state: Found = {"status": parcel.display_status.lower().replace("_", " ")}
    if parcel.estimated_delivery_at:
        state["expected_at"] = parcel.estimated_delivery_at
    tracked = [
        {
            "carrier": each.company[:100],
            "tracking_number": each.number[:100],
            "url": each.url if _is_link(each.url) else "",
        }
        for each in parcel.tracking_info
    ]
    return [state | each for each in tracked] or [state]


def _is_link(url: str) -> bool:
    """Merchants type these, and a bad one must not keep the order out."""
    try:
        URLValidator(["https", "http"])(url)
    except ValidationError:
        return False
    return len(url) <= 1000
