"""A tool is declared once. Its schema, its form and its row of rights all come from that."""

import inspect
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, get_type_hints

from django.utils.functional import cached_property
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from agent.models.tools import Tier as Tier
from agent.scope import Scope
from agent.tools import wording
from agent.tools.registry import Registry
from infrastructure.refusals import Refusal

LONGEST_ARGUMENTS = 100_000

Line = Annotated[str, Field(min_length=1, max_length=200)]
Text = Annotated[str, Field(min_length=1, max_length=10_000)]


class Arguments(BaseModel):
    # Unknown arguments are ignored, so a model that adds `customer_id` gains nothing by it.
    model_config = ConfigDict(str_strip_whitespace=True, coerce_numbers_to_str=True)

    @field_validator("*")
    @classmethod
    def _storable(cls, value: Any) -> Any:
        if isinstance(value, str) and "\0" in value:
            raise ValueError("must not contain a null character")
        return value

    @property
    def target(self) -> object:
        """What the call is about. A later run's call with the same target replaces this one."""
        return None

    @property
    def orders_named(self) -> list[str]:
        return []

    def parts(self, scope: Scope) -> list["Arguments"]:
        """The arguments of each action that the call makes, with references spelt one way."""
        return [self]

    def asks_the_same_as(self, other: "Arguments") -> bool:
        return self.model_dump(exclude={"reason"}) == other.model_dump(exclude={"reason"})


@dataclass(frozen=True)
class Tool:
    name: str
    label: StrOrPromise
    description: str
    tier: Tier
    arguments: type[Arguments]
    function: Callable[[Scope, Any], Any]
    """A read tool's returns its result. Any other's returns a Change, and changes nothing."""
    shows_customers_words: bool = False

    @property
    def is_outside(self) -> bool:
        """Whether another system answers it. What that says is untrusted."""
        return False

    @cached_property
    def schema(self) -> dict[str, Any]:
        schema = self.arguments.model_json_schema()
        parameters = _lean(schema, schema.pop("$defs", {}))
        return {"name": self.name, "description": self.description, "parameters": parameters}

    def require_within(self, scope: Scope) -> None:
        """A built-in tool needs no such check, since it reaches only what its scope holds."""

    def recall(self, stored: Mapping[str, Any]) -> Arguments:
        """The arguments of one of its actions, to compare with another's."""
        return self.parse(stored)

    def parse(self, arguments: str | Mapping[str, Any]) -> Arguments:
        text = arguments if isinstance(arguments, str) else json.dumps(arguments, default=str)
        if len(text) > LONGEST_ARGUMENTS:
            cause = _("The arguments are over the limit of %s characters.") % LONGEST_ARGUMENTS
            raise Refusal("invalid_arguments", cause)
        try:
            return self.arguments.model_validate_json(text.strip() or "{}")
        except ValidationError as error:
            faults = error.errors()
            is_json = faults[0]["type"] != "json_invalid"
            raise Refusal(
                "invalid_arguments" if is_json else "invalid_json",
                "; ".join(map(wording.fault, faults[:5])),
                hint="Call it again with one JSON object that fits its schema.",
            ) from None


TOOLS = Registry()


def tool(
    *, tier: Tier, label: StrOrPromise, shows_customers_words: bool = False
) -> Callable[[Callable[[Scope, Any], Any]], Tool]:
    """Declare `def name(scope, arguments: SomeArguments)`. Its docstring is for the model."""

    def declare(function: Callable[[Scope, Any], Any]) -> Tool:
        TOOLS[function.__name__] = Tool(
            name=function.__name__,
            label=label,
            description=" ".join((inspect.getdoc(function) or "").split()),
            tier=tier,
            arguments=get_type_hints(function)["arguments"],
            function=function,
            shows_customers_words=shows_customers_words,
        )
        return TOOLS[function.__name__]

    return declare


def _lean(schema: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    """Only what guides a model: every keyword costs tokens, and some providers refuse `$ref`."""
    if "anyOf" in schema:
        schema = schema["anyOf"][0] | schema
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]] | {"description": ""} | schema
    lean = {
        key: schema[key] for key in ("type", "description", "enum", "required") if schema.get(key)
    }
    if "items" in schema:
        lean["items"] = _lean(schema["items"], definitions)
    if "properties" in schema:
        lean["properties"] = {k: _lean(v, definitions) for k, v in schema["properties"].items()}
    return lean
