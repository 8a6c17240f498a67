from django.db import models

from infrastructure.money import amount_field
from infrastructure.prepared import OnlyRow


def every_status() -> list[str]:
    return ["pending", "processing", "shipped", "delivered", "cancelled"]


def not_yet_shipped() -> list[str]:
    return ["pending", "processing"]


def shipped_or_delivered() -> list[str]:
    return ["shipped", "delivered"]


def delivered() -> list[str]:
    return ["delivered"]


class Policy(models.Model):
    """The shop's rules for orders. There is one row, and admins edit it."""

    return_days = models.PositiveSmallIntegerField(default=30)
    refund_statuses = models.JSONField(default=every_status)
    cancel_statuses = models.JSONField(default=not_yet_shipped)
    address_statuses = models.JSONField(default=not_yet_shipped)
    swap_statuses = models.JSONField(default=not_yet_shipped)
    return_statuses = models.JSONField(default=delivered)
    replace_statuses = models.JSONField(default=shipped_or_delivered)
    photo_above = amount_field(null=True, blank=True)
    offers_replacement_first = models.BooleanField(default=False)
    unshipped_days = models.PositiveSmallIntegerField(default=5)
    transit_days = models.PositiveSmallIntegerField(default=10)

    objects = OnlyRow["Policy"]()

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(pk=1), name="one_policy")]
