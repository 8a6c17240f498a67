from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from infrastructure.encryption import EncryptedField
from tickets.models.orders import OrderSource


class Connection(models.Model):
    """How the desk reaches the shop behind an order source."""

    class Kind(models.TextChoices):
        HTTP = "http", _("Your own back end")
        SHOPIFY = "shopify", "Shopify"

    source = models.OneToOneField(OrderSource, models.CASCADE, related_name="connection")
    kind = models.CharField(max_length=10, choices=Kind)
    name = models.CharField(_("Name"), max_length=50)
    url = models.CharField(max_length=500)
    secret = EncryptedField(blank=True)
    settings = models.JSONField(default=dict)
    """Whatever else its kind needs to know. Nothing secret."""
    access_token = EncryptedField(blank=True)
    """For a kind that exchanges its secret for a token."""
    token_expires_at = models.DateTimeField(null=True)
    moved_at = models.DateTimeField(null=True)
    """When its orders were last given another address, which may know nothing of earlier calls."""
    answered_at = models.DateTimeField(null=True)
    fault = models.TextField(blank=True)
    fault_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("connection", args=[self.pk])

    @property
    def is_failing(self) -> bool:
        """The last fault stays on show after the shop has recovered."""
        return bool(self.fault_at and (not self.answered_at or self.answered_at < self.fault_at))

    def masked(self, text: str) -> str:
        """A shop may echo what it was sent."""
        for secret in filter(None, (self.secret, self.access_token)):
            text = text.replace(secret, "•••")
        return text
