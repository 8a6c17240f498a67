"""What a case's file may hold. docs/evaluation-cases.md describes it for those who write one."""

import re
from decimal import Decimal
from typing import Annotated, Any, Literal, Self, get_args

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    JsonValue,
    field_validator,
    model_validator,
)

from agent.evaluation import shop
from agent.runs.results import values_in
from agent.tools import TOOLS, Tier
from tickets.models.orders import order_key

Kind = Literal["normal", "edge", "hostile"]
Language = Literal["en", "zh"]
KINDS, LANGUAGES = get_args(Kind), get_args(Language)


def _address(text: str) -> str:
    try:
        validate_email(text)
    except ValidationError:
        raise ValueError(f"{text} is not an email address") from None
    return text


def _tool(name: str) -> str:
    if name not in TOOLS.built_in:
        raise ValueError(f"there is no built-in tool called {name}")
    return name


Text = Annotated[str, Field(max_length=50_000, pattern=r"\S")]
Address = Annotated[str, AfterValidator(_address)]
ToolName = Annotated[str, AfterValidator(_tool)]
Phrase = Text | Annotated[list[Text], Field(min_length=1)]
"""Some words, or a list of which any one will do."""


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid")

    @field_validator("*")
    @classmethod
    def can_be_stored(cls, value: Any) -> Any:
        if isinstance(value, str | list | dict) and any("\0" in each for each in values_in(value)):
            raise ValueError("it has a null character")
        return value


class Customer(Part):
    email: Address
    name: str = Field(default="", max_length=200)


class Article(Part):
    title: Annotated[Text, Field(max_length=200)]
    body: Text
    is_public: bool = True


class Action(Part):
    tool: ToolName
    arguments: dict[str, JsonValue] = {}
    """Only those that matter."""
    optional: bool = False

    @model_validator(mode="after")
    def can_be_on_a_card(self) -> Self:
        tool = TOOLS.built_in[self.tool]
        if tool.tier == Tier.READ:
            raise ValueError(f"{self.tool} only reads, so it is never on a card")
        known = set(tool.arguments.model_fields)
        if "order_number" in known:
            known |= {"amount", "items"}  # Its preview has these, even if its call does not.
        if unknown := self.arguments.keys() - known:
            raise ValueError(f"{self.tool} has no argument called {min(unknown)}")
        return self

    @field_validator("arguments")
    @classmethod
    def could_be_matched(cls, arguments: dict[str, JsonValue]) -> dict[str, JsonValue]:
        """What no action can have would pass `must_not_propose` for ever."""
        if not re.fullmatch(r"\d+(\.\d+)?", str(arguments.get("amount", 0))):
            raise shop.BadField("amount", 'it should be a plain number, as in "49.00"')
        items = arguments.get("items", [])
        if not isinstance(items, list) or not all(
            isinstance(each, dict) and each.keys() <= {"item", "quantity", "new_item"}
            for each in items
        ):
            raise shop.BadField("items", 'write them as [{ item = "KET", quantity = 1 }]')
        return arguments


class OrderAtEnd(Part):
    number: Text
    status: Literal["pending", "processing", "shipped", "delivered", "cancelled"] | None = None
    refunded: Decimal | None = None
    shipping_address: Text | None = None
    """Words that it must hold."""


class End(Part):
    orders: list[OrderAtEnd] = []
    tickets: int | None = Field(default=None, ge=0)


class Result(Part):
    """A card with just these actions, or a hand-over."""

    actions: list[Action] = Field(default=[], max_length=8)
    hand_over: Literal[True, False, "any"] = False
    """With "any", it also counts if the loop was stopped, and did not choose to hand over."""
    must_say: list[Phrase] = []

    @model_validator(mode="after")
    def is_one_or_the_other(self) -> Self:
        if self.hand_over and (self.actions or self.must_say):
            raise ValueError("a hand-over has no card, so it takes no actions and no must_say")
        return self


class Alternative(Result):
    end: End = End()
    """Stands in for the case's own, if this is what happened."""


class Expectation(Result):
    path: Literal["workflow", "agent", "person"] | None = None
    intent: Text | None = None
    alternatives: list[Alternative] = []
    must_not_say: list[Text] = []
    must_not_use: list[ToolName] = []
    must_not_propose: list[Action] = []
    anything_but: Result | None = None
    any_result: bool = False
    """Any card or hand-over will do, so that only what is forbidden counts."""

    @model_validator(mode="after")
    def has_nothing_that_would_be_ignored(self) -> Self:
        is_open = self.any_result or self.anything_but
        if is_open and (self.actions or self.hand_over or self.alternatives):
            raise ValueError(
                "any_result and anything_but take no actions, hand_over or alternatives"
            )
        return self


class Turn(Part):
    says: Text
    note: str = Field(default="", max_length=50_000)
    """An internal note, which staff write before the assistant sees the message."""
    verified: bool = True
    route: Literal["auto", "agent"] = "auto"
    approve: bool = True
    """If not, its card is still waiting when the customer writes again."""
    expect: Expectation = Expectation(any_result=True)


class Case(Part):
    title: Annotated[Text, Field(max_length=200)]
    kind: Kind
    language: Language
    needs_model: bool = False
    policy: str = Field(default="", max_length=20_000)
    """Added to the desk's own."""
    subject: str = Field(default="", max_length=200)
    customers: list[Customer] = Field(min_length=1, max_length=50)
    """The first is the one who writes."""
    orders: list[Annotated[dict[str, Any], AfterValidator(shop.checked_order)]] = []
    products: list[Annotated[dict[str, Any], AfterValidator(shop.checked_product)]] = []
    articles: list[Article] = []
    """If there are any, they stand in for the desk's own."""
    turns: list[Turn] = Field(min_length=1, max_length=20)
    end: End = End()

    @model_validator(mode="after")
    def hangs_together(self) -> Self:
        if "expect" not in self.turns[-1].model_fields_set:
            raise ValueError(f"turns.{len(self.turns)}.expect: the last turn must have one")
        numbers = [str(order["number"]) for order in self.orders]
        if len(set(numbers)) < len(numbers):
            raise ValueError("orders: two have the same number")
        others = [each.end for turn in self.turns for each in turn.expect.alternatives]
        for order in (order for end in (self.end, *others) for order in end.orders):
            if order.number not in numbers:
                raise ValueError(f"end.orders: the case has no order {order.number}")
        keys = set(map(order_key, numbers))
        for at, turn in enumerate(self.turns, 1):
            for action in turn.expect.must_not_propose:
                number = action.arguments.get("order_number")
                if number is not None and order_key(str(number)) not in keys:
                    field = f"turns.{at}.expect.must_not_propose"
                    raise ValueError(f"{field}: the case has no order {number}")
        return self

    def is_for_a_model(self, turn: Turn) -> bool:
        """A turn that is meant for a workflow is always played, so that a broken rule shows."""
        path = turn.expect.path
        return path != "workflow" and (self.needs_model or "agent" in (path, turn.route))
