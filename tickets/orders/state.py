"""An order as plain data, which is all that an operation may look at."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from typing import Any, Self

from django.db.models import QuerySet
from pydantic import BaseModel

from infrastructure.money import ZERO, Money, rounded
from infrastructure.prepared import Argument, prepared
from tickets.models import Order, OrderLine, OrderSource


class State(BaseModel, frozen=True):
    def but(self, **fields: Any) -> Self:
        return self.model_copy(update=fields)


class LineState(State, frozen=True):
    position: int
    sku: str
    name: str
    quantity: int
    unit_price: Decimal
    worth: Decimal
    """What the whole line cost, with its share of the discount and the tax."""
    given_back: int = 0
    returning: int = 0
    returned: int = 0
    is_from_exchange: bool = False
    has_namesake: bool = False
    """Another line has its SKU, and is not the same thing at the same price."""

    @property
    def reference(self) -> str:
        """What names this line, and any that are interchangeable with it."""
        name = self.sku or self.name
        return f"{name}#{self.position + 1}" if self.has_namesake else name

    @property
    def left(self) -> int:
        """Units that can still be refunded, replaced or exchanged."""
        return max(0, self.quantity - self.given_back - self.returning)

    @property
    def with_customer(self) -> int:
        return max(0, self.left - self.returned)

    def worth_of(self, units: int, currency: str) -> Decimal:
        """The next `units`. Rounding the running sum makes all units add up to the line."""
        before = rounded(self.worth * self.given_back / self.quantity, currency)
        return rounded(self.worth * (self.given_back + units) / self.quantity, currency) - before


class OrderState(State, frozen=True):
    id: int
    number: str
    is_manual: bool
    status: Order.Status
    currency: str
    paid: Decimal
    refunded: Decimal
    lines: tuple[LineState, ...]
    replaced: Decimal = ZERO
    paid_by_hand: Decimal = ZERO
    address: str = ""
    is_paid_in_full: bool = True
    has_chargeback: bool = False
    received_on: date | None = None
    shop: str = ""
    """The kind of its connection, if it has one."""
    operations: tuple[str, ...] = ()
    """What its connection can do."""

    @classmethod
    def of(cls, order: Order) -> Self:
        lines = _lines_of(order.pk)
        currency = order.currency
        is_with_customer = order.status in (Order.Status.SHIPPED, Order.Status.DELIVERED)
        received_at = order.delivered_at or order.shipped_at or order.placed_at
        shares = _shares(order, [line for line in lines if line.own_worth is None])
        return cls(
            id=order.pk,
            number=order.number,
            is_manual=order.source.kind == OrderSource.Kind.MANUAL,
            shop=order.source.connection.kind if order.source.is_connected else "",
            operations=tuple(order.source.operations),
            status=Order.Status(order.status),
            currency=currency,
            paid=rounded(order.paid, currency),
            refunded=rounded(order.refunded, currency),
            replaced=rounded(order.replaced, currency),
            paid_by_hand=rounded(order.paid_by_hand, currency),
            address=order.address_text,
            is_paid_in_full=order.paid >= order.total,
            has_chargeback=order.has_chargeback,
            received_on=received_at.date() if is_with_customer else None,
            lines=told_apart(
                LineState(
                    position=position,
                    sku=line.sku,
                    name=line.name,
                    quantity=line.quantity,
                    unit_price=rounded(line.unit_price, currency),
                    worth=shares.get(line.id) or rounded(line.own_worth or ZERO, currency),
                    given_back=line.given_back,
                    returning=line.returning,
                    returned=line.returned,
                    is_from_exchange=line.is_from_exchange,
                )
                for position, line in enumerate(lines)
            ),
        )

    @property
    def given_back(self) -> Decimal:
        return self.refunded + self.replaced

    @property
    def refundable(self) -> Decimal:
        return max(ZERO, self.paid - self.given_back)

    @property
    def unitemised(self) -> Decimal:
        """What has been given back without naming the items."""
        named = (line.worth * line.given_back / line.quantity for line in self.lines)
        sent_instead = (line.worth for line in self.lines if line.is_from_exchange)
        itemised = max(ZERO, sum(named, ZERO) - sum(sent_instead, ZERO))
        return max(ZERO, self.given_back - rounded(itemised, self.currency))

    def money(self, amount: Decimal) -> Money:
        return Money(amount, self.currency)


def told_apart(lines: Iterable[LineState]) -> tuple[LineState, ...]:
    every, kinds = list(lines), defaultdict(set)
    for line in every:
        paid_share = line.worth / (line.unit_price * line.quantity or 1)
        kinds[line.sku or line.name].add((line.name, line.unit_price, round(paid_share, 2)))
    shared = {name for name, alike in kinds.items() if len(alike) > 1}
    return tuple(_with_namesake(line, (line.sku or line.name) in shared) for line in every)


def _with_namesake(line: LineState, has_one: bool) -> LineState:
    """Copied only if it differs, since a long order has thousands."""
    return line if line.has_namesake == has_one else line.but(has_namesake=has_one)


def _shares(order: Order, lines: list[Any]) -> dict[int, Decimal]:
    """Share what the goods cost among the lines, so that the shares add up exactly."""
    listed = [line.unit_price * line.quantity for line in lines]
    weights = [
        price if line.total is None else line.total
        for line, price in zip(lines, listed, strict=True)
    ]
    itemised = all(line.total is not None for line in lines)
    stated = sum(weights) if itemised else sum(listed) - order.discount + order.tax
    # The total has the last word: it reveals a discount or a tax-inclusive price left unstated.
    goods = max(ZERO, min(Decimal(stated), order.total - order.shipping))
    whole, so_far, shared, shares = sum(weights), ZERO, ZERO, {}
    for line, weight in zip(lines, weights, strict=True):
        so_far += weight
        shares[line.id] = (
            rounded(goods * so_far / whole if whole else ZERO, order.currency) - shared
        )
        shared += shares[line.id]
    return shares


@prepared
def _lines_of(order: Argument) -> QuerySet[OrderLine, Any]:
    """Rows, because building a model for each line is the largest cost of a long order."""
    return OrderLine.objects.filter(order=order).values_list(named=True)
