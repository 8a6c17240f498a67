import hashlib
import json

from django.db import models
from django.utils.translation import gettext_lazy as _

from infrastructure.encryption import EncryptedField
from tickets.changes import Effect


class Tier(models.TextChoices):
    READ = "read", _("Read")
    BUSINESS = "business", _("Business")
    HIGH_RISK = "high_risk", _("High-risk")


class Audience(models.TextChoices):
    STAFF = "staff", _("Staff only")
    CUSTOMER = "customer", _("Bound to the customer")
    PUBLIC = "public", _("Public")


EFFECTS = {
    Effect.REFUND: _("Money has gone back"),
    Effect.CANCELLATION: _("Something is cancelled"),
    Effect.REPLACEMENT: _("A replacement is sent"),
    Effect.RETURN: _("A return is accepted"),
    Effect.EXCHANGE: _("An exchange is made"),
    Effect.ADDRESS: _("An address is changed"),
    Effect.ACCOUNT: _("An account is changed"),
}


class CustomTool(models.Model):
    """A tool held in a row. Change it with `save`, which also tends rights and waiting cards."""

    class Kind(models.TextChoices):
        HTTP = "http", _("HTTP")
        SCRIPT = "script", _("Script")
        MCP = "mcp", _("MCP")

    DEFINITION = (
        *("pk", "name", "label", "description", "schema", "tier", "scope", "bound_argument"),
        *("amount_argument", "currency", "payee_argument", "effect", "preview", "kind", "target"),
    )

    name = models.CharField(_("Name"), max_length=64, unique=True)
    label = models.CharField(_("Label"), max_length=80)
    description = models.TextField(_("Description"), max_length=2000)
    schema = models.JSONField(_("Arguments"), default=dict)
    """As `agent.custom.schemas.usable` returns it."""
    tier = models.CharField(_("Tier"), max_length=10, choices=Tier, default=Tier.BUSINESS)
    scope = models.CharField(_("Scope"), max_length=10, choices=Audience, default=Audience.STAFF)
    bound_argument = models.CharField(_("Customer's argument"), max_length=64, blank=True)
    """The desk fills it with the address that the inquiry's replies go to."""
    amount_argument = models.CharField(_("Amount's argument"), max_length=64, blank=True)
    currency = models.CharField(_("Currency"), max_length=64, blank=True)
    """A code such as USD, or the name of the argument that holds one."""
    payee_argument = models.CharField(_("Payee's argument"), max_length=64, blank=True)
    """It says whom the money goes to. Only a bound tool that pays its customer can do without."""
    effect = models.CharField(
        _("What a reply may claim"),
        max_length=20,
        blank=True,
        choices=[(effect.value, label) for effect, label in EFFECTS.items()],
    )
    preview = models.CharField(_("Preview sentence"), max_length=200, blank=True)
    is_on = models.BooleanField(_("On"), default=False)
    kind = models.CharField(max_length=10, choices=Kind)
    target = models.JSONField(default=dict)
    """What the kind's runner needs to find the other side. It holds no secret."""
    secret_headers = EncryptedField(blank=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.label

    @property
    def version(self) -> str:
        """It changes with the definition, though not when a secret is replaced."""
        definition = json.dumps([getattr(self, name) for name in self.DEFINITION], sort_keys=True)
        return hashlib.sha256(definition.encode()).hexdigest()[:16]
