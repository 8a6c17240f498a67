import hashlib
import json
from typing import Any
from urllib.parse import urlsplit

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from agent.models.tools import CustomTool
from infrastructure.encryption import EncryptedField


class McpServer(models.Model):
    name = models.CharField(_("Name"), max_length=60)
    is_command = models.BooleanField(default=False)
    """Then its name is one in the operator's file, and the command is never stored."""
    url = EncryptedField(blank=True)
    """A secret, because some services put the key in it."""
    secret_headers = EncryptedField(blank=True)
    due_at = models.DateTimeField(default=timezone.now)
    checked_at = models.DateTimeField(null=True)
    """Empty while a check that someone asked for is under way."""
    fault = models.TextField(blank=True)

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(fields=["name", "is_command"], name="mcp_server_name_once")
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("mcp_client:server", args=[self.pk])

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc


class McpOffer(models.Model):
    """A tool as its server last listed it. It is no tool of the desk's until it is approved."""

    server = models.ForeignKey(McpServer, models.CASCADE, related_name="offers")
    name = models.CharField(max_length=200)
    definition = models.TextField()
    """JSON as text, which keeps the order of its keys. Empty once it is no longer listed."""
    approved = models.TextField(blank=True)
    """The definition that an admin last approved."""
    tool = models.OneToOneField(CustomTool, models.SET_NULL, null=True, related_name="offer")

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["server", "name"], name="mcp_offer_once")]

    def __str__(self) -> str:
        return self.name

    @property
    def parts(self) -> dict[str, Any]:
        return dict(json.loads(self.definition or "{}"))

    @property
    def version(self) -> str:
        return version_of(self.definition)

    @property
    def has_changed(self) -> bool:
        return bool(self.approved) and version_of(self.approved) != self.version


def version_of(definition: str) -> str:
    """Some servers write an object's keys in another order each time."""
    ordered = json.dumps(json.loads(definition or "{}"), sort_keys=True)
    return hashlib.sha256(ordered.encode()).hexdigest()
