from collections.abc import Iterator
from decimal import Decimal
from typing import Any, Self

from django.db import models
from django.utils.translation import gettext as _

from agent.custom import running
from agent.custom.arguments import as_text
from agent.models import Action, CustomTool
from agent.tools import wording
from infrastructure.money import ZERO, Money
from infrastructure.refusals import Refusal
from tickets.changes import ERASED, Change, Effect, Occasion, Row


class CustomCall(Change, frozen=True):
    """A call of a tool held in a row. It holds all that its card shows, so it outlives the tool."""

    tool: str
    version: str
    sentence: str
    arguments: tuple[tuple[str, Any], ...]
    """As they will be sent, the bound one included. Pairs, since PostgreSQL reorders an object."""
    effect: Effect | None = None
    amount: Decimal = ZERO
    currency: str = ""
    recipient: str = ""
    """A digest of whom the money is for."""
    given_before: Decimal = ZERO
    """What such tools have lately given the same recipient."""
    asker: str = ""
    """A digest of the inquiry's customer, if there is one."""
    given_to_others: Decimal = ZERO
    """What that customer's inquiries have lately sent to anyone else."""
    stranger: str = ""
    """The payee as given, if that is not known to be the inquiry's customer."""

    @property
    def effects(self) -> set[Effect]:
        return {self.effect} if self.effect else set()

    @property
    def money(self) -> Money | None:
        return Money(self.amount, self.currency) if self.amount else None

    @property
    def is_outside(self) -> bool:
        return True

    @property
    def warning(self) -> str:
        return " ".join(self._warnings())

    def _warnings(self) -> Iterator[str]:
        if self.stranger:
            yield _("This pays “%s”, who is not known to be this customer.") % self.stranger
        if self.given_before:
            before = Money(self.given_before, self.currency)
            yield _("The same recipient has been given %s in the last 30 days.") % before
        if self.given_to_others:
            before = Money(self.given_to_others, self.currency)
            yield (
                _("This customer's inquiries have paid %s to other recipients in the last 30 days.")
                % before
            )

    def lock(self) -> None:
        """A recipient has no row, so sums that could count towards one ceiling start in turn."""
        if self.amount:
            list(CustomTool.objects.exclude(amount_argument="").select_for_update().values("pk"))

    def summary(self) -> str:
        return self.sentence

    def rows(self) -> list[Row]:
        return [Row(wording.label(name), None, as_text(value)) for name, value in self.arguments]

    def without_person(self) -> Self:
        words = {
            "sentence": wording.label(self.tool),
            "arguments": (),
            "stranger": self.stranger and ERASED,
        }
        return self.model_copy(update=words)

    def send(self, occasion: Occasion) -> str:
        row = CustomTool.objects.filter(name=self.tool, is_on=True).first()
        if row is None or row.version != self.version:
            raise Refusal("tool_changed", _("Its tool has been changed, turned off or deleted."))
        return running.reference_in(running.write(row, dict(self.arguments), occasion.key))

    def apply(self, occasion: Occasion) -> models.Model:
        """The action is the desk's only record of it."""
        return Action.objects.get(key=occasion.key)
