import uuid
from urllib.parse import urlsplit

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from infrastructure.encryption import EncryptedField
from infrastructure.leases import Leased, LeasedQuerySet


class WebhookEndpoint(Leased):
    """The lease is on the endpoint, so that however slow it is, it takes up one thread."""

    class State(models.TextChoices):
        ON = "on", _("On")
        PAUSED = "paused", _("Paused")
        GONE = "gone", _("Stopped: it answered 410 Gone")
        DEAD = "dead", _("Stopped: it failed for three days")

    name = models.CharField(_("Name"), max_length=100)
    url = EncryptedField()
    """A secret, because many receivers put a token in the path."""
    events = models.JSONField(default=list)
    secret = EncryptedField()
    old_secret = EncryptedField()
    old_secret_until = models.DateTimeField(null=True)
    state = models.CharField(max_length=10, choices=State, default=State.ON)
    read_through = models.PositiveBigIntegerField(default=0)
    """The last seal of the audit log whose events are in the outbox."""
    quiet_until = models.DateTimeField(default=timezone.now)
    failing_since = models.DateTimeField(null=True)
    is_warned_of = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    objects = LeasedQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("webhook", args=[self.pk])

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc

    @property
    def is_rotating(self) -> bool:
        return self.old_secret_until is not None and self.old_secret_until > timezone.now()


class WebhookDelivery(models.Model):
    """One event for one endpoint: a row of the outbox, and afterwards of the log."""

    class Status(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        DELIVERED = "delivered", _("Delivered")
        FAILED = "failed", _("Failed")

    endpoint = models.ForeignKey(
        WebhookEndpoint, models.CASCADE, related_name="deliveries", db_index=False
    )
    uuid = models.UUIDField(default=uuid.uuid4)
    event = models.CharField(max_length=50)
    body = models.TextField()
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    tries = models.PositiveSmallIntegerField(default=0)
    """Since it was made or last resent."""
    attempts = models.JSONField(default=list)
    """Times and outcomes. Never the answer's body, which may echo a secret."""
    due_at = models.DateTimeField(default=timezone.now)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        indexes = [
            models.Index(fields=["endpoint", "id"], name="webhook_log"),
            models.Index(fields=["endpoint", "status", "due_at", "id"], name="webhook_outbox"),
        ]

    @property
    def message_id(self) -> str:
        return f"msg_{self.uuid.hex}"
