"""A small catalogue, and orders from it."""

from datetime import timedelta

from django.utils import timezone

from accounts.models import Ceiling, Role
from tickets.models import Policy


def line(sku, name, unit_price, quantity=1, **fields):
    return {"sku": sku, "name": name, "unit_price": unit_price, "quantity": quantity, **fields}


KETTLE, MUGS = line("KET", "Kettle", "50.00"), line("MUG", "Mug", "10.00", 3)
APRON = line("APR-S", "Apron (S)", "30.00")
PARCEL = {"carrier": "UPS", "tracking_number": "1Z999", "status": "in transit"}


def add_aprons(desk):
    sizes = {
        "S": ("30.00", 5),
        "M": ("30.00", 2),
        "L": ("36.00", 1),
        "XS": ("24.00", 1),
        "XL": ("36.00", 0),
    }
    variants = [
        {"sku": f"APR-{size}", "options": {"size": size}, "price": price, "stock": stock}
        for size, (price, stock) in sizes.items()
    ]
    return desk.product(code="apron", name="Apron", variants=variants)


def days_ago(days):
    return timezone.now() - timedelta(days)


def set_policy(**fields):
    Policy.objects.update(**fields)


def give_agents_a_ceiling(amount):
    Ceiling.objects.create(role=Role.objects.get(key="agent"), currency="USD", amount=amount)


def items(*skus, **fields):
    return [{"item": sku, **fields} for sku in skus]


def do(desk, tool, order, **arguments):
    """An admin asks for it and approves it. Returns the card."""
    card = desk.admin.ask(tool, order_number=order.number, reason="As asked", **arguments)
    desk.admin.approve(card)
    card.refresh_from_db()
    order.refresh_from_db()
    return card
