"""What each kind of connection implements."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from django.utils.module_loading import import_string

from infrastructure.refusals import Refusal
from tickets.changes import Occasion
from tickets.models import Connection, OrderSource

if TYPE_CHECKING:
    from tickets.connections.forms import ConnectionForm
    from tickets.orders.changes import OrderChange

Operation = OrderSource.Operation
Found = dict[str, Any]
"""An order in the shape of `POST orders/`, less `source`. The caller validates it."""

KINDS = {
    Connection.Kind.HTTP.value: "tickets.connections.http.HttpShop",
    Connection.Kind.SHOPIFY.value: "tickets.connections.shopify.shop.Shopify",
}


def unusable(number: object, fault: Refusal) -> Found:
    """In place of an order that a shop has but cannot give. It is left out as invalid."""
    return {"number": number, "fault": fault}


class Shop(ABC):
    """No transaction is held during a call. Each says what went wrong by raising a Refusal."""

    form: ClassVar[type["ConnectionForm"]]

    def __init__(self, connection: Connection) -> None:
        self.connection = connection

    @classmethod
    def can_do(cls, change: "OrderChange") -> bool:
        """Whether this one case of an operation can be sent. If not, it becomes a to-do."""
        return True

    @abstractmethod
    def test(self) -> set[Operation]:
        """Prove the address and the secret, and say what the shop can do. It changes nothing."""

    @abstractmethod
    def orders_of(self, email: str) -> list[Found]:
        """This customer's newest orders."""

    @abstractmethod
    def orders_numbered(self, numbers: Sequence[str]) -> list[Found]:
        """Those that exist. A number is the shop's own, or as someone typed it: 1001 for #1001."""

    @abstractmethod
    def send(self, change: "OrderChange", occasion: Occasion) -> str:
        """As `Change.send`, for a change whose `operation` the shop can do."""

    @abstractmethod
    def look_up(self, change: "OrderChange", occasion: Occasion) -> str:
        """As `Change.look_up`."""


def of_kind(kind: str) -> type[Shop]:
    shop: type[Shop] = import_string(KINDS[kind])
    return shop
