from typing import TYPE_CHECKING, Self

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

if TYPE_CHECKING:
    from accounts.models.users import User


class Resource(models.TextChoices):
    """What a key's scopes are about. A scope is one of these with `:read` or `:write`."""

    INQUIRIES = "inquiries", _("Inquiries")
    CUSTOMERS = "customers", _("Customers")
    ORDERS = "orders", _("Orders")
    PRODUCTS = "products", _("Products")
    TICKETS = "tickets", _("Tickets")
    KNOWLEDGE = "knowledge", _("Articles")
    PROPOSALS = "proposals", _("Proposals")
    ALERTS = "alerts", _("Alerts")
    RUNS = "runs", pgettext_lazy("not a count", "Runs")
    AUDIT = "audit", _("Audit log")
    TOOLS = "tools", _("Added tools")
    METRICS = "metrics", _("Metrics")

    @property
    def is_writable(self) -> bool:
        """A run outlives its request with all of its person's rights, grants among them, so only
        the operator's keys, which have every scope, may start one."""
        return self not in (Resource.RUNS, Resource.AUDIT, Resource.TOOLS, Resource.METRICS)

    def scope(self, *, write: bool = False) -> str:
        return f"{self.value}:{'write' if write else 'read'}"


class ApiKeyQuerySet(models.QuerySet["ApiKey"]):
    def known_to(self, user: "User") -> Self:
        """Their own, and those that they were shown when they issued them."""
        return self.filter(models.Q(user=user) | models.Q(issued_by=user))

    def delegated(self) -> Self:
        """Those that an admin issued for someone else."""
        return self.filter(issued_by__isnull=False).exclude(issued_by=models.F("user"))

    def revoke(self) -> int:
        return self.filter(revoked_at=None).update(revoked_at=timezone.now())


class ApiKey(models.Model):
    """Acts as its user. Its scopes only ever take rights away."""

    EVERYTHING = "*"

    user = models.ForeignKey("accounts.User", models.CASCADE, related_name="api_keys")
    issued_by = models.ForeignKey(
        "accounts.User", models.PROTECT, null=True, related_name="+", db_index=False
    )
    """Nobody, if it was the operator."""
    name = models.CharField(max_length=60, blank=True)
    prefix = models.CharField(max_length=12, default="")
    """How the key begins, to tell it by."""
    digest = models.CharField(max_length=64, unique=True)
    scopes = models.JSONField(default=list)
    can_approve = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    last_used_at = models.DateTimeField(null=True)
    expires_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)

    objects = ApiKeyQuerySet.as_manager()

    is_in_a_models_hands = False
    """Set for the length of a call from an outside assistant."""

    def __str__(self) -> str:
        return self.name or f"{self.prefix}…"

    @property
    def is_live(self) -> bool:
        return not self.revoked_at and (not self.expires_at or self.expires_at > timezone.now())

    @property
    def is_delegated(self) -> bool:
        """Whether someone other than its user was handed it, so that it cannot vouch for them."""
        return self.issued_by_id not in (None, self.user_id)

    @property
    def carries_grants(self) -> bool:
        """Not where its issuer could ask as one person and approve as the second, and not for a
        model, which may have read a customer's words."""
        return not (self.is_delegated or self.is_in_a_models_hands)

    @property
    def writes(self) -> list[str]:
        return [str(r.label) for r in Resource if r.is_writable and self.allows(r, write=True)]

    @property
    def only_reads(self) -> list[str]:
        return [str(r.label) for r in Resource if r.scope() in self.scopes]

    def allows(self, resource: Resource, *, write: bool = False) -> bool:
        enough = {self.EVERYTHING, resource.scope(write=True), resource.scope(write=write)}
        return not enough.isdisjoint(self.scopes)
