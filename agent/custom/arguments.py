"""The arguments of a tool held in a row: read loosely, then checked against its schema."""

import json
import re
from contextlib import suppress
from typing import Any

from django.utils.translation import gettext as _
from pydantic import model_serializer
from pydantic_core import from_json

from agent.custom import schemas
from agent.models import CustomTool
from agent.tools.declaration import Arguments
from infrastructure.refusals import Refusal

LONGEST, DEEPEST, MOST_ITEMS = 20_000, 10, 200
PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
HINT = "Call it again with one JSON object that fits its schema."


class Given(Arguments):
    values: dict[str, Any]
    amount_argument: str = ""

    @model_serializer
    def _plain(self) -> dict[str, Any]:
        return self.values

    @property
    def target(self) -> dict[str, Any]:
        return self._without("reason", self.amount_argument)

    def asks_the_same_as(self, other: Arguments) -> bool:
        return isinstance(other, Given) and self._without("reason") == other._without("reason")

    def _without(self, *names: str) -> dict[str, Any]:
        return {name: value for name, value in self.values.items() if name not in names}


def open_schema(row: CustomTool) -> dict[str, Any]:
    """What a caller may give: all but the argument that the desk fills in."""
    bound = row.bound_argument
    properties = {k: v for k, v in row.schema.get("properties", {}).items() if k != bound}
    about_money = (row.amount_argument, row.currency, row.payee_argument)
    wanted = [*row.schema.get("required", []), *about_money]
    required = [name for name in dict.fromkeys(wanted) if name in properties]
    return {**row.schema, "type": "object", "properties": properties, "required": required}


def read(row: CustomTool, text: str) -> dict[str, Any]:
    """Unknown arguments are dropped, as a built-in tool drops them."""
    if len(text) > LONGEST:
        raise invalid(_("The arguments are over the limit of %s characters.") % LONGEST)
    try:
        given = from_json(text.strip().encode() or b"{}", allow_inf_nan=False)
    except ValueError as error:
        raise Refusal("invalid_json", _("This is not JSON: %s") % error, HINT) from None
    if not isinstance(given, dict):
        raise invalid(_("The arguments must be one JSON object."))
    schema = open_schema(row)
    values = {
        name: _as_type(given[name], schemas.type_of(part))
        for name, part in schema["properties"].items()
        if name in given and (given[name] is not None or name in schema["required"])
    }
    _require_plain(values, 0)
    if faults := schemas.faults(schema, values):
        raise invalid("; ".join(faults))
    return values


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    return json.dumps(value, ensure_ascii=False, sort_keys=True)


def invalid(cause: str) -> Refusal:
    return Refusal("invalid_arguments", cause, HINT)


def _as_type(value: Any, wanted: str) -> Any:
    """Models quote numbers and forget to, and a form sends nothing but text."""
    if wanted == "string" and type(value) in (int, float):
        return str(value)
    if wanted not in ("string", "") and isinstance(value, str):
        with suppress(ValueError):
            return from_json(value, allow_inf_nan=False)
    return value


def _require_plain(value: Any, depth: int) -> None:
    if isinstance(value, dict | list):
        if depth >= DEEPEST or len(value) > MOST_ITEMS:
            cause = _("Arguments may nest %(depth)s deep, with %(items)s items in a list.")
            raise invalid(cause % {"depth": DEEPEST, "items": MOST_ITEMS})
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            _require_plain(item, depth + 1)
    elif isinstance(value, str) and "\0" in value:
        raise invalid(_("An argument must not contain a null character."))
    elif isinstance(value, int | float) and not abs(value) < 2**63:
        raise invalid(_("A number among the arguments is too large."))
