"""What the document says of input, beyond what drf-spectacular finds by itself.

A field or serializer with a rule of its own states it in JSON Schema, as its `keywords`.
"""

from typing import Any

from rest_framework import serializers

from infrastructure import money
from infrastructure.api.json_types import AMOUNT, takes_a_number

# What `str.strip` removes, which is not quite a schema's `\s`.
SPACE = r"\t-\r\x1c-\x20\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"
TEXT = r"^[^\x00]*$"
FILLED = rf"^[{SPACE}]*[^\x00{SPACE}][^\x00]*$"
# The format `email` also allows a domain that has no dot, or that ends in a single letter.
DOMAIN = r"@.+\.[^.]+[^.-]$"


def constrained(field: Any, schema: dict[str, Any]) -> dict[str, Any]:
    if isinstance(field, serializers.DecimalField):
        limits = {"minimum": 0, "maximum": int(money.LIMIT), "exclusiveMaximum": True}
        either = [{"type": "string", "pattern": AMOUNT}, {"type": "number", **limits}]
        return _without(schema, "type", "format") | {"anyOf": either}
    if isinstance(field, serializers.EmailField):
        schema = schema | {"pattern": DOMAIN}
    elif isinstance(field, serializers.URLField):
        schema = schema | {"pattern": "^[Hh][Tt]{2}[Pp][Ss]?://"}
    elif isinstance(field, serializers.CharField) and not isinstance(field, serializers.RegexField):
        schema = schema | {"pattern": TEXT if field.allow_blank else FILLED}
    elif isinstance(field, serializers.ListSerializer):
        sizes = {"minItems": field.min_length, "maxItems": field.max_length}  # type: ignore[attr-defined]
        schema = schema | {name: size for name, size in sizes.items() if size}
    return schema | getattr(field, "keywords", {})


def one_filled(*names: str) -> dict[str, Any]:
    """The `keywords` of a body that needs at least one of these."""
    text = {"type": "string", "pattern": FILLED}
    return {"anyOf": [{"required": [name], "properties": {name: text}} for name in names]}


def or_a_number(field: Any, schema: dict[str, Any]) -> dict[str, Any]:
    if isinstance(field, serializers.DictField) and takes_a_number(field):
        return schema | {
            "additionalProperties": or_a_number(field.child, schema["additionalProperties"])
        }
    if not (isinstance(field, serializers.CharField) and takes_a_number(field)):
        return schema
    about = {name: schema[name] for name in ("description", "default") if name in schema}
    return about | {"anyOf": [_without(schema, *about), {"type": "integer"}]}


def _without(schema: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: value for name, value in schema.items() if name not in names}
