"""Shopify's answers, checked once. Every amount is in the currency that the customer paid in."""

from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from typing import Annotated, Any, Generic, TypeVar

from django.utils.translation import gettext as _
from pydantic import AliasPath, BaseModel, BeforeValidator, Field
from pydantic.alias_generators import to_camel

from infrastructure.money import LIMIT, ZERO

Node = TypeVar("Node")


class Answer(BaseModel, alias_generator=to_camel):
    pass


class _Bag(Answer):
    amount: Decimal = Field(validation_alias=AliasPath("presentmentMoney", "amount"))


def _presented(bag: Any) -> Decimal:
    return ZERO if bag is None else _Bag.model_validate(bag).amount


# Bounded, or working out a line's cost could pass the precision of a Decimal.
Amount = Annotated[Decimal, Field(gt=-LIMIT, lt=LIMIT), BeforeValidator(_presented)]
Units = Annotated[int, Field(ge=0, lt=2**31)]
Text = Annotated[str, BeforeValidator(lambda text: text or "")]


class Page(Answer, Generic[Node]):
    nodes: list[Node]
    has_more: bool = Field(validation_alias=AliasPath("pageInfo", "hasNextPage"))
    cursor: str | None = Field(validation_alias=AliasPath("pageInfo", "endCursor"))


class Discount(Answer):
    allocated_amount_set: Amount


class Tax(Answer):
    price_set: Amount


class Line(Answer):
    id: str
    sku: Text
    name: str
    quantity: Units
    current_quantity: Units
    """Without the units that were refunded, or edited out of the order."""
    original_unit_price_set: Amount
    discount_allocations: list[Discount]
    tax_lines: list[Tax]


class Transaction(Answer):
    id: str
    kind: str
    status: str
    gateway: Text
    manual_payment_gateway: bool
    amount_set: Amount
    parent: str = Field("", validation_alias=AliasPath("parentTransaction", "id"))

    @property
    def has_succeeded(self) -> bool:
        return self.status == "SUCCESS"

    @property
    def has_failed(self) -> bool:
        return self.status in ("FAILURE", "ERROR")


class Refund(Answer):
    id: str
    note: Text
    transactions: list[Transaction] = Field(validation_alias=AliasPath("transactions", "nodes"))


class Tracking(Answer):
    company: Text
    number: Text
    url: Text


class Fulfillment(Answer):
    status: str
    display_status: Text
    created_at: datetime
    delivered_at: datetime | None
    estimated_delivery_at: datetime | None
    tracking_info: list[Tracking]


class Dispute(Answer):
    status: str


class Offer(Answer, extra="allow"):
    """An order, read only far enough to tell whether it is wanted."""

    name: str
    email: Text


class Order(Answer):
    id: str
    name: str
    email: Text
    created_at: datetime
    cancelled_at: datetime | None
    taxes_included: bool
    presentment_currency_code: str
    display_financial_status: Text
    display_fulfillment_status: str
    total_price_set: Amount
    total_received_set: Amount
    total_outstanding_set: Amount
    total_discounts_set: Amount
    total_tax_set: Amount
    total_shipping_price_set: Amount
    buyer: Text = Field("", validation_alias=AliasPath("billingAddress", "name"))
    shipping_address: dict[str, Text] | None
    disputes: list[Dispute]
    transactions: list[Transaction]
    fulfillments: list[Fulfillment]
    line_items: Page[Line]

    @property
    def parcels(self) -> list[Fulfillment]:
        never_left = ("CANCELLED", "ERROR", "FAILURE")
        return [each for each in self.fulfillments if each.status not in never_left]

    @property
    def refunds(self) -> list[Transaction]:
        return [each for each in self.transactions if each.kind == "REFUND"]

    @property
    def refunded(self) -> Decimal:
        return moved(self.refunds)


class Problem(Answer):
    message: str


class Job(Answer):
    status: str
    errors: list[Problem]


class Outcome(Answer):
    """Of a mutation."""

    user_errors: list[Problem]
    refund: Refund | None = None
    job: str = Field("", validation_alias=AliasPath("jobResult", "id"))


class Scope(Answer):
    handle: str


class Installation(Answer):
    access_scopes: list[Scope]


class Refunds(Answer):
    refunds: list[Refund]


def in_words(problems: Sequence[Problem]) -> str:
    return _("Shopify says: %s") % " ".join(problem.message for problem in problems)


def moved(transactions: list[Transaction]) -> Decimal:
    return sum((each.amount_set for each in transactions if each.has_succeeded), ZERO)


def is_pending(transactions: list[Transaction]) -> bool:
    return any(not (each.has_succeeded or each.has_failed) for each in transactions)
