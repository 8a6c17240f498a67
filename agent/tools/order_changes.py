"""The order operations as tools. Each finds what its arguments mean, and calls a pure function."""

from decimal import Decimal
from typing import Annotated, Self

from django.utils.translation import gettext_lazy as _
from pydantic import ConfigDict, Field, model_validator

from agent.scope import Scope
from agent.tools.declaration import Arguments, Line, Text, Tier, tool
from agent.tools.orders import OrderArguments
from infrastructure.money import rounded
from infrastructure.refusals import all_of
from infrastructure.text import one_line
from tickets.orders import catalogue, changes, operations, references, returns
from tickets.orders.state import OrderState

MOST_IN_BULK = 500

MakeException = Annotated[bool, Field(description="Accept it although the return window is over")]


class Item(Arguments):
    item: Line = Field(description="SKU or name")
    quantity: int = Field(default=1, gt=0)


class ItemsOfOrder(OrderArguments):
    items: list[Item] = Field(min_length=1, max_length=200)
    reason: Text


class RefundOrder(OrderArguments):
    # Items alone will do, but a model that is told so too often gives neither.
    model_config = ConfigDict(json_schema_extra={"required": ["order_number", "amount", "reason"]})

    amount: Decimal | None = Field(
        default=None, gt=0, description="In the order's currency, for example 12.50"
    )
    items: list[Item] | None = Field(default=None, description="If it is for certain items")
    reason: Text

    @model_validator(mode="after")
    def _says_how_much(self) -> Self:
        if self.amount is None and not self.items:
            raise ValueError("give an amount, or the items to refund")
        return self


@tool(tier=Tier.BUSINESS, label=_("Refund"))
def refund_order(scope: Scope, arguments: RefundOrder) -> changes.Refund:
    """Return money for one order. To stop an order that has not shipped, use cancel_order."""
    order = scope.order(arguments.order_number)
    picked = _picked(order, arguments.items or [])
    return operations.refund(order, scope.policy, arguments.amount, picked)


class CancelOrder(OrderArguments):
    reason: Text


@tool(tier=Tier.BUSINESS, label=_("Cancel an order"))
def cancel_order(scope: Scope, arguments: CancelOrder) -> changes.Cancellation:
    """Cancel a whole order that has not shipped, and refund it."""
    return operations.cancel(scope.order(arguments.order_number), scope.policy)


class ReturnItems(ItemsOfOrder):
    make_exception: MakeException = False


@tool(tier=Tier.BUSINESS, label=_("Accept a return"))
def return_items(scope: Scope, arguments: ReturnItems) -> changes.ReturnRequest:
    """Take delivered items back. They are refunded only once their parcel has arrived."""
    order = scope.order(arguments.order_number)
    picked, as_exception = _picked(order, arguments.items), arguments.make_exception
    return operations.start_return(
        order, scope.policy, picked, scope.day, as_exception=as_exception
    )


class Swap(Item):
    new_item: Line = Field(description="SKU of another variant of the same product")


class ExchangeItems(OrderArguments):
    items: list[Swap] = Field(min_length=1, max_length=200)
    reason: Text
    make_exception: MakeException = False


@tool(tier=Tier.BUSINESS, label=_("Exchange"))
def exchange_items(scope: Scope, arguments: ExchangeItems) -> changes.OrderChange:
    """Swap items for other variants and settle the difference: at once if the order has not
    shipped, otherwise when the old items have come back."""
    order = scope.order(arguments.order_number)
    taken = references.pick_each(order, [(item.item, item.quantity) for item in arguments.items])
    agreed, swaps = returns.agreed_prices(order.id), []
    for item, picked in zip(arguments.items, taken, strict=True):
        for at, units in picked.items():
            offer = catalogue.offer_for(order.lines[at], item.new_item, order.currency)
            if order.lines[at].returned and offer.sku in agreed:
                offer = offer._replace(price=rounded(agreed[offer.sku], order.currency))
            swaps.append(operations.Swap(at, units, offer))
    as_exception = arguments.make_exception
    return operations.exchange(order, scope.policy, swaps, scope.day, as_exception=as_exception)


@tool(tier=Tier.BUSINESS, label=_("Send a replacement"))
def replace_items(scope: Scope, arguments: ItemsOfOrder) -> changes.Replacement:
    """Send the same items again for free, in place of damaged or missing ones."""
    order = scope.order(arguments.order_number)
    stock = catalogue.stock_of([line.sku for line in order.lines])
    return operations.replace(order, scope.policy, _picked(order, arguments.items), stock)


class ChangeAddress(OrderArguments):
    address: str = Field(min_length=5, max_length=1000, description="The whole new address")


@tool(tier=Tier.BUSINESS, label=_("Change the address"))
def change_address(scope: Scope, arguments: ChangeAddress) -> changes.AddressChange:
    """Send an order that has not shipped to another address."""
    address = ", ".join(
        filter(None, (one_line(part).strip(" ,") for part in arguments.address.splitlines()))
    )
    return operations.change_address(scope.order(arguments.order_number), scope.policy, address)


class BulkRefund(Arguments):
    order_numbers: list[Line] = Field(min_length=1, max_length=MOST_IN_BULK)
    reason: Text

    @property
    def target(self) -> object:
        return self.order_numbers

    @property
    def orders_named(self) -> list[str]:
        return self.order_numbers

    def parts(self, scope: Scope) -> list[Arguments]:
        """An action for each order, so that one that is done is never repeated."""
        numbers = dict.fromkeys(all_of(scope.spelling, self.order_numbers))
        return [self.model_copy(update={"order_numbers": [number]}) for number in numbers]


@tool(tier=Tier.HIGH_RISK, label=_("Refund in bulk"))
def bulk_refund(scope: Scope, arguments: BulkRefund) -> changes.Refund:
    """Refund all that is left on each of many orders."""
    [number] = arguments.order_numbers
    return operations.refund(scope.order(number), scope.policy, None)


def _picked(order: OrderState, items: list[Item]) -> dict[int, int]:
    return references.pick(order, [(item.item, item.quantity) for item in items])
