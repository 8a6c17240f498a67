"""Reading orders and products."""

import re
from collections import defaultdict
from datetime import timedelta
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _
from pydantic import Field

from agent.scope import Scope
from agent.tools.declaration import Arguments, Line, Tier, tool
from infrastructure.money import rounded
from infrastructure.prepared import Among, Argument, prepared, related
from tickets.models import Order, OrderLine, Product, Shipment
from tickets.orders import catalogue, references
from tickets.orders.state import LineState, OrderState

LISTED_FOR_A_CUSTOMER, LISTED_FOR_STAFF, PRODUCTS_LISTED = 20, 100, 5


class OrderArguments(Arguments):
    order_number: Line

    @property
    def target(self) -> object:
        return self.order_number

    @property
    def orders_named(self) -> list[str]:
        return [self.order_number]

    def parts(self, scope: Scope) -> list[Arguments]:
        return [self.model_copy(update={"order_number": scope.spelling(self.order_number)})]


class FindOrders(Arguments):
    query: str | None = Field(default=None, max_length=200, description="Part of an item's name")
    status: Order.Status | None = None
    older_than_days: int | None = Field(default=None, ge=0, le=36500)

    @property
    def orders_named(self) -> list[str]:
        """A shop can be asked for an email address or a number, but not for an item's name."""
        return [self.query] if self.query and re.search(r"[@\d]", self.query) else []


@tool(tier=Tier.READ, label=_("Find orders"))
def find_orders(scope: Scope, arguments: FindOrders) -> dict[str, Any]:
    """List orders, newest first."""
    most = LISTED_FOR_A_CUSTOMER if scope.inquiry else LISTED_FOR_STAFF
    if arguments == FindOrders():
        newest = scope.newest_orders(most + 1)
    else:
        newest = list(_fitting(scope.orders, arguments).order_by("-placed_at")[: most + 1])
    items = defaultdict(list)
    for pk, name, quantity in _items([order.pk for order in newest[:most]]) if newest else ():
        items[pk].append(name if quantity == 1 else f"{quantity}x {name}")
    lines = [one_line(o, items[o.pk], with_customer=not scope.inquiry) for o in newest[:most]]
    if not lines and scope.inquiry and arguments != FindOrders() and scope.orders.exists():
        return {"orders": [], "more": "They have orders, but none fits. Leave the filters out."}
    more = {"more": "There are older orders. Narrow the search to see them."}
    return {"orders": lines} | (more if len(newest) > most else {})


@prepared
def _items(orders: Argument) -> QuerySet[OrderLine, tuple[int, str, int]]:
    """Rows, since twenty long orders have thousands."""
    return OrderLine.objects.filter(Among("order", orders)).values_list("order", "name", "quantity")


def _fitting(orders: QuerySet[Order], arguments: FindOrders) -> QuerySet[Order]:
    if arguments.status:
        orders = orders.filter(status=arguments.status)
    if arguments.older_than_days:
        orders = orders.filter(placed_at__lt=timezone.now() - timedelta(arguments.older_than_days))
    if query := arguments.query:
        numbered = [order.pk for order in references.matching(orders, query)]
        named = Q(lines__name__icontains=query) | Q(customer_email__iexact=query)
        orders = orders.filter(pk__in=numbered) if numbered else orders.filter(named).distinct()
    return orders


@tool(tier=Tier.READ, label=_("Read an order"), shows_customers_words=True)
def get_order(scope: Scope, arguments: OrderArguments) -> dict[str, Any]:
    """One order in full: money, address, parcels, and items as SKU | name | cost."""
    order = scope.find(arguments.order_number)
    state = OrderState.of(order)
    options = catalogue.labels_in(order)
    return _dense(
        number=arguments.order_number,
        status=order.status,
        placed=order.placed_at.date().isoformat(),
        shipped=order.shipped_at and order.shipped_at.date().isoformat(),
        delivered=order.delivered_at and order.delivered_at.date().isoformat(),
        currency=order.currency,
        total=order.total != order.paid and str(rounded(order.total, order.currency)),
        paid=str(state.paid),
        refunded=state.refunded and str(state.refunded),
        chargeback=order.has_chargeback,
        items=[_item(line, options.get(line.sku, "")) for line in state.lines],
        address=state.address,
        parcels=[_parcel(parcel) for parcel in related(order.shipments)],
    )


class FindProducts(Arguments):
    query: Line = Field(description="A name or a SKU")


@tool(tier=Tier.READ, label=_("Find products"))
def find_products(scope: Scope, arguments: FindProducts) -> dict[str, Any]:
    """Products with their variants, as SKU | options | price."""
    found = list(catalogue.find(arguments.query)[:PRODUCTS_LISTED])
    best = [product for product in found if _hits(product) == _hits(found[0])]
    return {"products": [_product(product) for product in best]}


def one_line(order: Order, items: list[str], *, with_customer: bool) -> str:
    parts = [
        order.number,
        order.customer_email if with_customer else "",
        order.status,
        order.placed_at.date().isoformat(),
        f"paid {rounded(order.paid, order.currency)} {order.currency}",
        f"refunded {rounded(order.refunded, order.currency)}" if order.refunded else "",
        Truncator(", ".join(items[:30])).chars(160),
    ]
    return " | ".join(filter(None, parts))


def _parcel(parcel: Shipment) -> dict[str, Any]:
    fields = ("carrier", "tracking_number", "url", "status", "contents")
    expected = parcel.expected_at and timezone.localdate(parcel.expected_at).isoformat()
    return _dense(**{name: getattr(parcel, name) for name in fields}, expected=expected)


def _hits(product: Product) -> int:
    return getattr(product, "hits", 0)


def _item(line: LineState, options: str) -> str:
    name = f"{line.name} ({options})" if options and options not in line.name else line.name
    notes = {"given back": line.given_back, "in a return": line.returning + line.returned}
    sku = line.reference if line.has_namesake else line.sku
    parts = [sku, name if line.quantity == 1 else f"{line.quantity}x {name}", str(line.worth)]
    return " | ".join([*filter(None, parts), *(f"{n} {note}" for note, n in notes.items() if n)])


def _product(product: Product) -> dict[str, Any]:
    variants = product.variants.all()
    return _dense(
        name=product.name,
        currency=product.currency,
        in_stock=[
            f"{each.sku} | {each.label} | {rounded(each.price, product.currency)}"
            for each in variants
            if each.stock != 0
        ],
        out_of_stock=[each.label or each.sku for each in variants if each.stock == 0],
    )


def _dense(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}
