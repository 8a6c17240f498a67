from typing import Any, Self

from django.apps import apps
from django.db import models
from django.db.models.lookups import IsNull
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Ability, User


def _any(rows: models.QuerySet[Any]) -> models.Q:
    """Not `Exists`: under an OR, PostgreSQL would hash the whole table to show one page."""
    return models.Q(IsNull(models.Subquery(rows.order_by().values("customer")[:1]), False))


class CustomerQuerySet(models.QuerySet["Customer"]):
    def visible_to(self, actor: User) -> Self:
        """All but those who are known only through other teams' inquiries."""
        if actor.is_assistant:
            return self.none()
        if actor.can(Ability.ALL_TEAMS):
            return self
        theirs = models.Q(customer=models.OuterRef("pk"))
        inquiries = apps.get_model("tickets.Inquiry").objects.filter(theirs)
        orders = apps.get_model("tickets.Order").objects.filter(theirs)
        return self.filter(_any(orders) | _any(inquiries.visible_to(actor)) | ~_any(inquiries))


class Customer(models.Model):
    class AccountStatus(models.TextChoices):
        ACTIVE = "active", _("Active")
        SUSPENDED = "suspended", _("Suspended")
        CLOSED = "closed", _("Closed")

    name = models.CharField(max_length=200, blank=True)
    account_status = models.CharField(
        max_length=10, choices=AccountStatus, default=AccountStatus.ACTIVE
    )
    created_at = models.DateTimeField(auto_now_add=True)

    objects = CustomerQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name or next((contact.value for contact in self.contacts.all()), "")

    def get_absolute_url(self) -> str:
        return reverse("customer", args=[self.pk])

    @property
    def addresses(self) -> list[str]:
        return [each.value for each in self.contacts.all() if each.kind == Contact.Kind.EMAIL]


class Contact(models.Model):
    """One of the ways by which a customer is known."""

    class Kind(models.TextChoices):
        EMAIL = "email", _("Email")
        PHONE = "phone", _("Phone")
        MARKETPLACE = "marketplace", _("Marketplace name")

    customer = models.ForeignKey(Customer, models.CASCADE, related_name="contacts")
    kind = models.CharField(max_length=12, choices=Kind)
    value = models.CharField(max_length=254)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["kind", "value"], name="one_customer_a_contact")
        ]

    def __str__(self) -> str:
        return self.value


class CustomerNote(models.Model):
    """For staff alone: neither a model nor the customer is ever shown one."""

    MAX_LENGTH = 10_000

    customer = models.ForeignKey(Customer, models.CASCADE, related_name="notes")
    author = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    body = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]
