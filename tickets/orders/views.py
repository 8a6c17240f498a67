from typing import Any

from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from accounts.context import StaffRequest
from accounts.models import User
from infrastructure import pages
from infrastructure.text import one_line
from tickets import signals
from tickets.models import Connection, Order, Payment
from tickets.models.orders import order_key
from tickets.orders import catalogue


def visible_order(actor: User, pk: int) -> Order:
    orders = Order.objects.visible_to(actor).select_related("customer", "source__connection")
    return get_object_or_404(orders, pk=pk)


def order_list(request: StaffRequest) -> HttpResponse:
    orders = Order.objects.visible_to(request.user).order_by("-placed_at")
    if query := one_line(request.GET.get("q", "")):
        orders = orders.filter(
            Q(key__contains=order_key(query) or query)
            | Q(customer_email__icontains=query)
            | Q(customer__name__icontains=query)
        )
    page = pages.page_of(request, orders.select_related("customer"))
    panel = signals.fill(signals.orders_panel, actor=request.user)
    shops = Connection.objects.only("name")
    context = {"page": page, "query": query, "panel": panel, "shops": shops}
    return render(request, "orders/list.html", context)


def product_list(request: StaffRequest) -> HttpResponse:
    query = one_line(request.GET.get("q", ""))
    page = pages.page_of(request, catalogue.find(query), 25)
    return render(request, "orders/products.html", {"page": page, "query": query})


def order_page(request: StaffRequest, pk: int) -> HttpResponse:
    return render(request, "orders/order.html", _order(request.user, pk))


def live_order(request: StaffRequest, pk: int) -> HttpResponse:
    return pages.live(request, "orders/_order.html", _order(request.user, pk))


def _order(actor: User, pk: int) -> dict[str, Any]:
    order = visible_order(actor, pk)
    payments = list(order.payments.all())
    here = sum(payment.amount for payment in payments if payment.kind == Payment.Kind.REFUND)
    return {
        "order": order,
        "payments": payments,
        "refunded_elsewhere": order.refunded - here,
        "notices": signals.fill(signals.order_notices, actor=actor, order=order),
        "panel": signals.fill(signals.order_panel, actor=actor, order=order),
    }
