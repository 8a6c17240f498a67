from decimal import Decimal
from typing import Any

from django.db import models
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _

from infrastructure.money import amount_field
from infrastructure.prepared import Argument, prepared


class Ability(models.TextChoices):
    """What a role may do apart from tools."""

    ALL_TEAMS = "all_teams", _("Work in every team")
    APPROVE_REPLIES = "approve_replies", _("Approve the assistant's replies")
    APPROVE_EXCEPTIONS = "approve_exceptions", _("Approve late returns and unverified addresses")
    WRITE_ORDERS = "write_orders", _("Create and update orders and products")
    MERGE_CUSTOMERS = "merge_customers", _("Merge customers and change their email addresses")
    WRITE_ARTICLES = "write_articles", _("Write articles")
    TEACH = "teach", _("Confirm and delete what the assistant remembers")
    OVERSEE = "oversee", _("Read the reports and the audit log")
    ADMINISTER = "administer", _("Manage people, roles and settings")


class Role(models.Model):
    AGENT, SUPERVISOR, ADMIN, ASSISTANT = "agent", "supervisor", "admin", "assistant"
    BUILT_IN = {
        AGENT: _("Agent"),
        SUPERVISOR: _("Supervisor"),
        ADMIN: _("Admin"),
        ASSISTANT: _("Assistant"),
    }

    key = models.SlugField(unique=True)
    name = models.CharField(max_length=50)
    abilities = models.JSONField(default=list)
    is_unlimited = models.BooleanField(default=False)
    requires_two_factor = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return str(self.BUILT_IN.get(self.key, self.name))

    @property
    def is_custom(self) -> bool:
        return self.key not in self.BUILT_IN

    @property
    def is_assistant(self) -> bool:
        return self.key == self.ASSISTANT

    def may_ask(self, tool: str) -> bool:
        return tool in self._rights and self._rights[tool].can_ask

    def may_approve(self, tool: str) -> bool:
        return not self.is_assistant and tool in self._rights and self._rights[tool].can_approve

    @property
    def askable(self) -> list[str]:
        return sorted(filter(self.may_ask, self._rights))

    @property
    def approvable(self) -> list[str]:
        return sorted(filter(self.may_approve, self._rights))

    @cached_property
    def limits(self) -> dict[str, Decimal]:
        return {ceiling.currency: ceiling.amount for ceiling in self.ceilings.all()}

    @cached_property
    def _rights(self) -> dict[str, Any]:
        return {right.tool: right for right in _rights_of(self.pk)}


class ToolRight(models.Model):
    role = models.ForeignKey(Role, models.CASCADE, related_name="rights")
    tool = models.CharField(max_length=64)
    can_ask = models.BooleanField(default=False)
    can_approve = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["role", "tool"], name="one_right_a_tool")]


@prepared
def _rights_of(role: Argument) -> models.QuerySet[ToolRight, Any]:
    rights = ToolRight.objects.filter(role=role)
    return rights.values_list("tool", "can_ask", "can_approve", named=True)


class Ceiling(models.Model):
    role = models.ForeignKey(Role, models.CASCADE, related_name="ceilings")
    currency = models.CharField(max_length=3)
    amount = amount_field()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["role", "currency"], name="one_ceiling_a_currency")
        ]
