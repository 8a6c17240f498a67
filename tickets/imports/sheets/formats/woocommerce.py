"""The export of WebToffee's plugin for WooCommerce, with lines packed in cells or in rows."""

import re
from decimal import Decimal

from django.utils.translation import gettext as _

from infrastructure import money
from tickets.imports.sheets.cells import gist, shown
from tickets.imports.sheets.formats import orders
from tickets.imports.sheets.layouts import Facts, Field, Holds, Layout, Misfit, words
from tickets.imports.sheets.limits import MOST_COLUMNS

AMOUNT, MOMENT = Holds.AMOUNT, Holds.MOMENT
ADDRESS = {"company": "company", "line1": "address_1", "line2": "address_2", "city": "city"}
ADDRESS |= {"region": "state", "postal_code": "postcode", "country": "country"}
STATUSES = words(
    pending="pending|pending payment|on-hold|checkout-draft|failed",
    processing="processing",
    shipped="completed|shipped",
    delivered="delivered",
    cancelled="cancelled",
    refunded="refunded",
)
_REFUND = re.compile(r"(?:^|;)amount:([^|;]*)")


def _finish(order: Facts) -> None:
    _names(order)
    _payment(order)
    order["lines"] += [_unpacked(f"item.{at}", cell) for at, cell in order.pop("item.", {}).items()]
    for line in order["lines"]:
        _price(line, order["currency"])
    orders.finish(order)


def _names(order: Facts) -> None:
    billing, address = order.pop("billing.", {}), order.get(orders.ADDRESS, {})
    if name := f"{billing.get('first', '')} {billing.get('last', '')}".strip():
        order["customer_name"] = name
    if name := f"{address.pop('first', '')} {address.pop('last', '')}".strip():
        address["name"] = name
    # A guest has no account, and so only the address that was given at the checkout.
    if "email" in billing:
        order.setdefault("customer_email", billing["email"])


def _payment(order: Facts) -> None:
    status, total, refunds = order.get("status"), order["total"], order.pop("refunds", "")
    amounts = _REFUND.findall(refunds)
    if refunds and not amounts:
        raise _unreadable("refunds", refunds)
    order["refunded"] = sum((abs(_number("refunds", each)) for each in amounts), money.ZERO)
    if status == "refunded":
        order["status"], order["refunded"] = "cancelled", order["refunded"] or total
    on_delivery = gist(order.pop("method", "")) == "cod"
    is_due = status in ("shipped", "delivered") or (status == "processing" and not on_delivery)
    is_paid = order.pop("paid_at", None) or is_due or order["refunded"]
    order["paid"] = total if is_paid else money.ZERO


def _unpacked(name: str, packed: str) -> Facts:
    pairs = (pair.partition(":") for pair in reversed(re.split(r"\|(?=[^\s|:][^|:]*:)", packed)))
    item = {key.strip(): value.strip() for key, _colon, value in pairs}
    if not item.get("name") or not re.fullmatch(r"[1-9]\d{0,8}", item.get("quantity", "")):
        raise _unreadable(name, packed)
    line = {"sku": item.get("sku", ""), "name": item["name"], "quantity": int(item["quantity"])}
    figures = ["total", *(each for each in ("sub_total", "tax") if item.get(each))]
    return line | {each: _number(name, item.get(each, "")) for each in figures}


def _price(line: Facts, currency: str) -> None:
    """The plugin gives no unit price, and a line's total before tax."""
    listed, tax = line.pop("sub_total", line.get("total")), line.pop("tax", money.ZERO)
    if "total" in line and line.get("quantity") and max(abs(listed), abs(tax)) < money.LIMIT:
        line["unit_price"] = money.rounded(listed / line["quantity"], currency)
        line["total"] += money.rounded(tax, currency)


def _number(name: str, written: str) -> Decimal:
    if not re.fullmatch(r"-?\d{1,12}(\.\d{1,12})?", written.strip()):
        raise _unreadable(name, written)
    return Decimal(written)


def _unreadable(name: str, packed: str) -> Misfit:
    return Misfit(name, _("“%(value)s” is not as the plugin writes it.") % {"value": shown(packed)})


ORDERS = Layout(
    "WooCommerce",
    [
        Field("number", "order_number|order_id", Holds.ORDER_NUMBER, is_required=True),
        Field("status", "status", Holds.STATUS),
        Field("currency", "order_currency", Holds.CURRENCY),
        Field("total", "order_total", AMOUNT, is_required=True),
        Field("shipping", "shipping_total", AMOUNT),
        Field("tax", "tax_total", AMOUNT),
        Field("discount", "discount_total|order_discount|cart_discount", AMOUNT),
        Field("refunds", "refund_items"),
        Field("method", "payment_method"),
        Field("placed_at", "order_date", MOMENT),
        Field("paid_at", "paid_date"),
        Field("shipped_at", "completed_date", MOMENT),
        Field("customer_email", "customer_email", Holds.CODE),
        Field("customer_phone", "billing_phone"),
        Field("billing.email", "billing_email", Holds.CODE),
        Field("billing.first", "billing_first_name"),
        Field("billing.last", "billing_last_name"),
        Field("shipping_address.first", "shipping_first_name"),
        Field("shipping_address.last", "shipping_last_name"),
        *(Field(orders.ADDRESS + part, f"shipping_{name}") for part, name in ADDRESS.items()),
        Field("lines.name", "item_name"),
        Field("lines.sku", "item_sku", Holds.CODE),
        Field("lines.quantity", "item_quantity", Holds.COUNT),
        Field("lines.total", "item_total", AMOUNT),
        Field("lines.sub_total", "item_subtotal", AMOUNT),
        Field("lines.tax", "item_total_tax", AMOUNT),
        *(Field(f"item.{at}", f"line_item_{at}") for at in range(1, MOST_COLUMNS)),
    ],
    "order_total|order_currency|order_date",
    orders.by_number,
    _finish,
    ("lines",),
    STATUSES | {f"wc{word}": status for word, status in STATUSES.items()},
)
