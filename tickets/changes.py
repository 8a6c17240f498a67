from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum, auto
from typing import Any, ClassVar, NamedTuple, Self
from uuid import UUID

from django.db import models
from django.utils.translation import gettext as _
from pydantic import BaseModel

from accounts.models import User
from infrastructure.money import Money
from infrastructure.refusals import Refusal
from tickets.models import Inquiry

ERASED = "[erased]"
"""Stands where an erased customer's words were."""


class Effect(StrEnum):
    """What a reply may claim on the strength of a change."""

    REFUND = auto()
    CANCELLATION = auto()
    REPLACEMENT = auto()
    RETURN = auto()
    EXCHANGE = auto()
    ADDRESS = auto()
    TICKET = auto()
    ACCOUNT = auto()


class Row(NamedTuple):
    """A line of a preview. `before` is None for something new."""

    label: str
    before: str | None
    after: str


@dataclass(frozen=True)
class Occasion:
    """Who approved a change, and for what."""

    approver: User
    inquiry: Inquiry | None
    key: UUID
    reference: str = ""
    reason: str = ""
    sent_at: datetime | None = None
    expires_at: datetime | None = None
    """The other side should not begin on an outside change after this."""

    @property
    def author(self) -> User:
        """Whose doing it is. Under autopilot, the approver only lends their rights."""
        return User.objects.assistant() if self.approver.autopilot_rule else self.approver


class Unknown(Refusal):
    """An outside change may or may not have been made."""

    def __init__(self, cause: str) -> None:
        super().__init__("unknown_outcome", cause)


class Accepted(Unknown):
    """The other side is still working on it. Lookups get `reference` back in their occasion."""

    def __init__(self, reference: str = "") -> None:
        super().__init__(_("It was accepted, and is not finished yet."))
        self.reference = reference


class NotDone(Refusal):
    """The other side's own word that it did not make the change, and will not."""

    def __init__(self, cause: str) -> None:
        super().__init__("not_done", cause)


class NeverReceived(NotDone):
    """It has no trace of the change. That is believed once the request can no longer arrive."""


class Change(BaseModel, frozen=True):
    """Something that would change the business, as data.

    It is computed once for the preview and again for the execution, and is applied only if the
    two are equal. So it holds what the preview shows, and nothing that merely varies with time.
    """

    _kinds: ClassVar[dict[str, type["Change"]]] = {}

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        Change._kinds[cls.__name__] = cls

    def dump(self) -> dict[str, Any]:
        return {"type": type(self).__name__, **self.model_dump(mode="json")}

    @classmethod
    def load(cls, data: dict[str, Any]) -> "Change":
        return cls._kinds[data["type"]].model_validate(data)

    @property
    def effects(self) -> set[Effect]:
        return set()

    @property
    def money(self) -> Money | None:
        """The value that this gives back to the customer."""
        return None

    @property
    def needs_a_person(self) -> bool:
        """Whether the desk cannot do this itself, so that it becomes a to-do."""
        return False

    @property
    def is_outside(self) -> bool:
        """Whether another system makes it, so that it is sent before it is applied."""
        return False

    @property
    def exception(self) -> str:
        """How it departs from policy, if it does. That takes a further right to approve."""
        return ""

    @property
    def warning(self) -> str:
        """What its approver should know that the preview does not show."""
        return ""

    def lock(self) -> None:
        """Hold what it was computed from, until the transaction ends."""

    def summary(self) -> str:
        raise NotImplementedError

    def rows(self) -> list[Row]:
        raise NotImplementedError

    def without_person(self) -> Self:
        """What stays on record once its customer is erased: the money, and no words."""
        raise NotImplementedError

    def send(self, occasion: Occasion) -> str:
        """Have it made, and return the other side's reference. No transaction is held.

        It is called at most once, and `occasion.key` is its idempotency key. Unknown, NoAnswer or
        a crash mean that it may have been made. Any other Refusal means that it surely was not.
        """
        raise NotImplementedError

    def look_up(self, occasion: Occasion) -> str:
        """Return the reference if it was made, or raise NotDone. Other refusals settle nothing."""
        raise Unknown("")

    def apply(self, occasion: Occasion) -> models.Model:
        """Record the change, and return what it made or changed. It never refuses."""
        raise NotImplementedError
