import re
from decimal import Decimal
from typing import Any, Self

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from infrastructure.choices import status_label
from infrastructure.money import ZERO, amount_field
from infrastructure.text import fold
from tickets.models.customers import Customer

LONGEST_KEY = 255


def order_key(number: str) -> str:
    """What `#1001`, `1001` and `１００１` have in common."""
    return re.sub(r"[\W_]", "", fold(number))[:LONGEST_KEY]  # Folding can lengthen text.


class OrderSource(models.Model):
    LEDGER, MANUAL = "ledger", "manual"

    class Kind(models.TextChoices):
        LEDGER = "ledger", _("This desk is the record")
        MANUAL = "manual", _("A person makes each change in the shop")
        CONNECTION = "connection", _("Connected to the shop")

    class Operation(models.TextChoices):
        REFUND = "refund", _("Refund")
        CANCEL = "cancel", _("Cancel an order")
        CHANGE_ADDRESS = "change_address", _("Change the address")

    key = models.SlugField(primary_key=True)
    kind = models.CharField(max_length=10, choices=Kind)
    operations = models.JSONField(default=list)
    """What its connection can do. Anything else becomes a to-do."""

    def __str__(self) -> str:
        return self.key

    @property
    def is_connected(self) -> bool:
        return self.kind == self.Kind.CONNECTION


class OrderQuerySet(models.QuerySet["Order"]):
    def visible_to(self, actor: User) -> Self:
        """Orders belong to no team. The assistant reaches them only through a run's scope."""
        return self.none() if actor.is_assistant else self


class Order(models.Model):
    ERASED = "erased"
    """In `done_here`, once its customer has been."""

    class Status(models.TextChoices):
        PENDING = "pending", _("Pending")
        PROCESSING = "processing", _("Processing")
        SHIPPED = "shipped", _("Shipped")
        DELIVERED = "delivered", _("Delivered")
        CANCELLED = "cancelled", _("Cancelled")

    source = models.ForeignKey(OrderSource, models.PROTECT, related_name="orders", db_index=False)
    number = models.CharField(max_length=64)
    key = models.CharField(max_length=LONGEST_KEY, db_index=True)
    customer = models.ForeignKey(Customer, models.PROTECT, null=True, related_name="orders")
    customer_email = models.EmailField(blank=True)
    status = models.CharField(max_length=12, choices=Status)
    currency = models.CharField(max_length=3)
    total = amount_field()
    discount = amount_field(default=ZERO)
    tax = amount_field(default=ZERO)
    shipping = amount_field(default=ZERO)
    paid = amount_field()
    paid_by_hand = amount_field(default=ZERO)
    """The part of that which its shop cannot pay back, such as a bank deposit."""
    refunded = amount_field(default=ZERO)
    """Money that has really gone back, whether here or in the shop."""
    refunded_at = models.DateTimeField(null=True)
    replaced = amount_field(default=ZERO)
    """What the units that were replaced for free had cost."""
    has_chargeback = models.BooleanField(default=False)
    done_here = models.JSONField(default=dict)
    """What this desk has changed, so that older facts from the shop cannot undo it."""
    shop_says = models.JSONField(default=dict)
    """What the shop last sent that was not taken over, for a person to see."""
    shipping_address = models.JSONField(default=dict)
    placed_at = models.DateTimeField(default=timezone.now)
    shipped_at = models.DateTimeField(null=True)
    delivered_at = models.DateTimeField(null=True)
    updated_at = models.DateTimeField(auto_now=True, db_index=True)
    imported_at = models.DateTimeField(null=True)
    """Set while the shop's last word on it came in a file, which does not keep itself fresh."""
    fetched_at = models.DateTimeField(null=True)
    """When its connection last answered for it."""

    objects = OrderQuerySet.as_manager()
    get_status_display = status_label

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["source", "number"], name="one_number_a_source"),
            models.CheckConstraint(
                condition=models.Q(total__gte=0, paid__gte=0, refunded__gte=0),
                name="order_amounts_not_negative",
            ),
        ]
        indexes = [models.Index(fields=["-placed_at"], name="newest_orders")]

    def __str__(self) -> str:
        return self.number

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.key = order_key(self.number)
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return reverse("order", args=[self.pk])

    @property
    def refundable(self) -> Decimal:
        return max(ZERO, self.paid - self.refunded - self.replaced)

    @property
    def address_text(self) -> str:
        return address_text(self.shipping_address)


ADDRESS_PARTS = (
    *("name", "company", "street", "line1", "address1", "line2", "address2", "district", "city"),
    *("region", "state", "province", "postal_code", "postcode", "zip", "country"),
)


def address_text(address: str | dict[str, str]) -> str:
    """An address, kept as the shop gave it, on one line. PostgreSQL forgets the order of keys."""
    if isinstance(address, str):
        return address
    keys = [key for key in ADDRESS_PARTS if key in address] + sorted({*address} - {*ADDRESS_PARTS})
    return ", ".join(address[key] for key in keys if address[key])


class OrderLine(models.Model):
    order = models.ForeignKey(Order, models.CASCADE, related_name="lines")
    sku = models.CharField(max_length=100, blank=True)
    name = models.CharField(max_length=255)
    quantity = models.PositiveIntegerField()
    unit_price = amount_field()
    total = amount_field(null=True)
    """What the line cost after its own discount and tax, where the shop says."""
    given_back = models.PositiveIntegerField(default=0)
    """Units that have been refunded, replaced or exchanged, which cannot be again."""
    returning = models.PositiveIntegerField(default=0)
    returned = models.PositiveIntegerField(default=0)
    """Units that have come back, and have not been made good yet."""
    own_worth = amount_field(null=True)
    """Fixed once units of the order are acted on. Until then it is a share of the total."""
    is_from_exchange = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]


class Payment(models.Model):
    class Kind(models.TextChoices):
        CHARGE = "charge", _("Payment")
        REFUND = "refund", _("Refund")

    order = models.ForeignKey(Order, models.CASCADE, related_name="payments")
    kind = models.CharField(max_length=10, choices=Kind)
    amount = amount_field()
    reference = models.CharField(max_length=200, blank=True)
    key = models.UUIDField(null=True, unique=True)
    """The action that made this refund. Being unique, it cannot make a second."""
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["created_at", "pk"]


class Shipment(models.Model):
    order = models.ForeignKey(Order, models.CASCADE, related_name="shipments")
    carrier = models.CharField(max_length=100, blank=True)
    tracking_number = models.CharField(max_length=100, blank=True)
    url = models.URLField(max_length=1000, blank=True)
    status = models.CharField(max_length=50, blank=True)
    expected_at = models.DateTimeField(null=True, blank=True)
    contents = models.CharField(max_length=1000, blank=True)
    key = models.UUIDField(null=True, unique=True)
    """The action that asked for this parcel, if one did."""

    class Meta:
        ordering = ["pk"]
