"""The kinds of change to an order: what each would do, how it is shown, and how it is applied."""

from decimal import Decimal
from typing import ClassVar, NamedTuple, Self

from django.utils.translation import gettext as _

from infrastructure.money import ZERO, Money
from infrastructure.refusals import Refusal
from tickets.changes import Change, Effect, Occasion, Row, Unknown
from tickets.connections.reaching import reach
from tickets.connections.shop import of_kind
from tickets.models import Connection, Order, OrderSource
from tickets.orders import recording
from tickets.orders.state import OrderState


class Units(NamedTuple):
    position: int
    sku: str
    name: str
    quantity: int
    new_sku: str = ""
    new_name: str = ""
    new_price: Decimal | None = None

    def __str__(self) -> str:
        text = self.name if self.quantity == 1 else f"{self.quantity} × {self.name}"
        return f"{text} → {self.new_name}" if self.new_sku else text


class OrderChange(Change, frozen=True):
    operation: ClassVar[OrderSource.Operation | None] = None
    """What to ask of a connected shop, if it is something that one can be asked for."""

    before: OrderState
    after: OrderState
    items: tuple[Units, ...] = ()

    @property
    def refund(self) -> Decimal:
        return self.after.refunded - self.before.refunded

    @property
    def effects(self) -> set[Effect]:
        return {Effect.REFUND} if self.refund else set()

    @property
    def money(self) -> Money | None:
        return self.before.money(self.after.given_back - self.before.given_back) or None

    @property
    def needs_a_person(self) -> bool:
        return self.before.is_manual or (bool(self.before.shop) and not self.is_outside)

    @property
    def is_outside(self) -> bool:
        order = self.before
        if self.refund and self.after.refunded > order.paid - order.paid_by_hand:
            return False
        return self.operation in order.operations and of_kind(order.shop).can_do(self)

    @property
    def warning(self) -> str:
        if not (self.items and self.money and (earlier := self.before.unitemised)):
            return ""
        return _(
            "%s was given back earlier without naming items, perhaps for these."
        ) % self.before.money(earlier)

    @property
    def stock_moves(self) -> list[tuple[str, int]]:
        return []

    @property
    def item_list(self) -> str:
        return ", ".join(map(str, self.items))

    def rows(self) -> list[Row]:
        before, after = self._shown(self.before), self._shown(self.after)
        return [Row(label, was, after[label]) for label, was in before.items()]

    def without_person(self) -> Self:
        states = {"before": self.before.but(address=""), "after": self.after.but(address="")}
        return self.model_copy(update=states)

    def lock(self) -> None:
        order = recording.lock(self.before.id, [sku for sku, _units in self.stock_moves])
        recording.pin(order, with_lines=bool(self.items))

    def send(self, occasion: Occasion) -> str:
        with reach(self._connection()) as shop:
            return shop.connection.masked(shop.send(self, occasion))

    def look_up(self, occasion: Occasion) -> str:
        connection = self._connection()
        if connection.moved_at and occasion.sent_at and connection.moved_at > occasion.sent_at:
            raise Unknown(_("The shop's address has changed since, so it cannot be looked up."))
        with reach(connection) as shop:
            return connection.masked(shop.look_up(self, occasion))

    def apply(self, occasion: Occasion) -> Order:
        order = recording.record(self.before, self.after, occasion)
        recording.move_stock(self.stock_moves)
        return order

    def _connection(self) -> Connection:
        if connection := Connection.objects.filter(source__orders=self.before.id).first():
            return connection
        raise Refusal("disconnected", _("The shop is no longer connected."))

    def _shown(self, order: OrderState) -> dict[str, str]:
        return {
            _("Status"): str(order.status.label),
            _("Paid"): str(order.money(order.paid)),
            _("Refunded"): str(order.money(order.refunded)),
            _("Left to refund"): str(order.money(order.refundable)),
        }

    def _says(self, sentence: str, **values: object) -> str:
        common = {"order": self.before.number, "items": self.item_list, "money": self.money}
        return sentence % (common | values)


class Refund(OrderChange, frozen=True):
    operation = OrderSource.Operation.REFUND

    def summary(self) -> str:
        if self.items:
            return self._says(_("Refund %(money)s on order %(order)s for %(items)s"))
        return self._says(_("Refund %(money)s on order %(order)s"))


class Cancellation(OrderChange, frozen=True):
    operation = OrderSource.Operation.CANCEL

    @property
    def warning(self) -> str:
        return ""  # It refunds only what is left.

    @property
    def effects(self) -> set[Effect]:
        return super().effects | {Effect.CANCELLATION}

    @property
    def stock_moves(self) -> list[tuple[str, int]]:
        has_left = self.before.received_on is not None
        return [] if has_left else [(item.sku, item.quantity) for item in self.items]

    def summary(self) -> str:
        if self.money:
            return self._says(_("Cancel order %(order)s and refund %(money)s"))
        return self._says(_("Cancel order %(order)s"))


class AddressChange(OrderChange, frozen=True):
    operation = OrderSource.Operation.CHANGE_ADDRESS

    @property
    def effects(self) -> set[Effect]:
        return {Effect.ADDRESS}

    def summary(self) -> str:
        return self._says(_("Send order %(order)s to a new address"))

    def _shown(self, order: OrderState) -> dict[str, str]:
        return {_("Status"): str(order.status.label), _("Address"): order.address or "—"}


class Replacement(OrderChange, frozen=True):
    @property
    def effects(self) -> set[Effect]:
        return {Effect.REPLACEMENT}

    @property
    def stock_moves(self) -> list[tuple[str, int]]:
        return [(item.sku, -item.quantity) for item in self.items]

    def summary(self) -> str:
        return self._says(_("Send a free replacement on order %(order)s: %(items)s"))

    def rows(self) -> list[Row]:
        return [*super().rows(), Row(_("Send to"), None, self.before.address or "—")]

    def apply(self, occasion: Occasion) -> Order:
        order = super().apply(occasion)
        recording.add_parcel(order, self.item_list, occasion)
        return order


class Exchange(OrderChange, frozen=True):
    @property
    def owed(self) -> Decimal:
        return self.after.paid - self.before.paid

    @property
    def difference(self) -> Decimal:
        return self.owed - self.refund

    @property
    def effects(self) -> set[Effect]:
        return super().effects | {Effect.EXCHANGE}

    @property
    def needs_a_person(self) -> bool:
        return super().needs_a_person or self.owed > ZERO  # No source can take a payment.

    @property
    def stock_moves(self) -> list[tuple[str, int]]:
        # What comes back from a customer is for the warehouse to judge.
        unsent = [] if self.before.received_on else [(i.sku, i.quantity) for i in self.items]
        return [*unsent, *((item.new_sku, -item.quantity) for item in self.items)]

    def summary(self) -> str:
        if self.owed:
            sentence = _("Collect %(owed)s, then exchange on order %(order)s: %(items)s")
            return self._says(sentence, owed=self.before.money(self.owed))
        if self.refund:
            return self._says(_("Exchange on order %(order)s and refund %(money)s: %(items)s"))
        return self._says(_("Exchange on order %(order)s: %(items)s"))

    def apply(self, occasion: Occasion) -> Order:
        order = super().apply(occasion)
        if self.before.received_on:
            recording.add_parcel(order, ", ".join(i.new_name for i in self.items), occasion)
        return order


class ReturnRequest(OrderChange, frozen=True):
    due_back: Decimal
    """What the customer can expect once the parcel is here. Below zero, they will owe it."""
    is_late: bool

    @property
    def is_exchange(self) -> bool:
        return any(item.new_sku for item in self.items)

    @property
    def effects(self) -> set[Effect]:
        return {Effect.RETURN}

    @property
    def needs_a_person(self) -> bool:
        return False  # Returns are kept here, whatever the order's source.

    @property
    def exception(self) -> str:
        return _("This is outside the return window.") if self.is_late else ""

    def summary(self) -> str:
        if self.is_exchange:
            return self._says(_("Accept a return for exchange on order %(order)s: %(items)s"))
        return self._says(_("Accept a return on order %(order)s: %(items)s"))

    def rows(self) -> list[Row]:
        label = _("They will then owe") if self.due_back < ZERO else _("To refund on arrival")
        return [
            Row(_("Money now"), None, _("None. The return waits for its parcel.")),
            Row(label, None, str(self.before.money(abs(self.due_back)))),
        ]

    def apply(self, occasion: Occasion) -> Order:
        order = super().apply(occasion)
        lines = list(order.lines.all())
        parcel = order.returns.create(inquiry=occasion.inquiry, key=occasion.key)
        for item in self.items:
            parcel.items.create(
                line=lines[item.position],
                quantity=item.quantity,
                new_sku=item.new_sku,
                new_name=item.new_name[:255],
                new_price=item.new_price,
            )
        return order
