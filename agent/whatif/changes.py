"""What a what-if does differently. Whatever it leaves out is as the desk has it today."""

from decimal import Decimal
from typing import Any

from pydantic import BaseModel

from agent.evaluation import sandbox
from agent.models import Intent, Provider, Rule
from tickets.models import Policy


class NewRule(BaseModel):
    phrases: str
    senders: str
    intent: str


class Changes(BaseModel):
    model: str | None = None
    small_model: str | None = None
    prices: dict[str, Decimal | None] = {}
    """Fields of the provider, since another model seldom costs the same."""
    policy: str | None = None
    order_policy: dict[str, Any] = {}
    paths: dict[str, str] = {}
    rules_off: dict[int, str] = {}
    """Each one's name by its id."""
    new_rule: NewRule | None = None

    @property
    def overrides(self) -> sandbox.Overrides:
        return sandbox.Overrides(self.model, self.small_model, self.policy, self.paths)

    def apply(self) -> None:
        """Inside the sandbox: those that are not among its overrides."""
        Provider.objects.update(**self.prices)
        Policy.objects.update(**self.order_policy)
        Rule.objects.filter(pk__in=self.rules_off).delete()
        if rule := self.new_rule:
            intent = Intent.objects.get(key=rule.intent)
            Rule.objects.create(name="?", phrases=rule.phrases, senders=rule.senders, intent=intent)
