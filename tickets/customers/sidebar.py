"""The customer, beside a conversation."""

from functools import partial
from typing import Any

from django.conf import settings
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import render

from accounts.context import StaffRequest
from accounts.models import User
from infrastructure import pages
from infrastructure.prepared import Argument, listed, prepared
from tickets import signals
from tickets.inquiries.access import visible_inquiry
from tickets.models import Contact, CustomerNote, Inquiry, Order, OrderLine
from tickets.models.teamwork import in_teams_of
from tickets.orders import references
from tickets.orders.views import visible_order
from tickets.portal import links
from tickets.queues import listing

BESIDE, NOTES = 8, 3


def live_sidebar(request: StaffRequest, pk: int) -> HttpResponse:
    beside = partial(context, request.user, visible_inquiry(request.user, pk))
    return pages.live_by_pulse(
        request, "customers/_sidebar.html", beside, listing.pulse(), patience=3
    )


def order_buttons(request: StaffRequest, pk: int) -> HttpResponse:
    """Fetched when an order is unfolded, so that opening an inquiry does not pay for it."""
    order = visible_order(request.user, pk)
    buttons = signals.fill(signals.order_buttons, actor=request.user, order=order)
    return render(request, "customers/_order_buttons.html", {"buttons": buttons})


def context(actor: User, inquiry: Inquiry) -> dict[str, Any]:
    customer = inquiry.customer_id
    contacts, latest = _contacts(customer), _inquiries(customer, reach=in_teams_of(actor))
    # It is nearly always among the latest, which spares a query for its rating.
    this = next((each for each in latest if each == inquiry), inquiry)
    orders = _orders(customer, *references.linked_to(inquiry.pk))
    lines = _lines(*(order.pk for order in orders)) if orders else []
    return {
        "inquiry": inquiry,
        "rating": getattr(this, "rating", None),
        "customer_notes": _notes(customer),
        "contacts": contacts,
        "has_addresses": sum(each.kind == Contact.Kind.EMAIL for each in contacts) > 1,
        "orders": [(order, [name for of, name in lines if of == order.pk]) for order in orders],
        "customer_panel": signals.fill(signals.customer_panel, actor=actor, inquiry=inquiry),
        "quoted_orders": references.quoted_from_others(inquiry),
        "panels": signals.fill(signals.inquiry_panel, actor=actor, inquiry=inquiry),
        "earlier": [each for each in latest if each != inquiry][:BESIDE],
        # The demo sends no mail, so this is its only way to the customer's own page.
        "demo_link": settings.DEMO and inquiry.address and links.path(inquiry.pk, inquiry.address),
    }


@prepared
def _contacts(customer: Argument) -> QuerySet[Contact]:
    return Contact.objects.filter(customer=customer)


@prepared
def _notes(customer: Argument) -> QuerySet[CustomerNote]:
    return CustomerNote.objects.filter(customer=customer).select_related("author")[:NOTES]


@prepared
def _inquiries(customer: Argument, *, reach: Q) -> QuerySet[Any]:
    theirs = Inquiry.objects.within(reach).filter(customer=customer).select_related("rating")
    shown = theirs.only("subject", "status", "last_message_at", "rating")
    return shown.order_by("-last_message_at")[: BESIDE + 1]


@prepared
def _orders(customer: Argument, *linked: Argument) -> QuerySet[Order]:
    return references.orders_in_reach(customer, *linked).order_by("-placed_at")[:BESIDE]


@prepared
def _lines(*orders: Argument) -> QuerySet[Any, tuple[int, str]]:
    return OrderLine.objects.filter(order__in=listed(orders)).values_list("order", "name")
