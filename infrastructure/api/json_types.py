"""The JSON types that a body's field takes. DRF alone would take 0 for false, and "2" for 2."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from rest_framework import serializers

from infrastructure.money import DECIMALS, WHOLE_DIGITS

AMOUNT = rf"^[0-9]{{1,{WHOLE_DIGITS}}}(\.[0-9]{{1,{DECIMALS}}}0*)?$"
# Text that other systems often keep as a whole number, and that means the same either way.
OFTEN_NUMBERS = {"number", "sku", "code", "reference", "tracking_number", "fingerprint", "options"}


def takes_a_number(text: serializers.Field[Any, Any, Any, Any]) -> bool:
    return (text.field_name or text.parent.field_name) in OFTEN_NUMBERS


def mistyped(field: Any, data: Any, path: str = "") -> Iterator[tuple[str, str]]:
    """The path and cause of each value of a wrong type, in data that is otherwise valid."""
    if data is None or field is None or field.read_only:
        return
    if isinstance(field, serializers.Serializer):
        for name, value in data.items():
            yield from mistyped(field.fields.get(name), value, f"{path}{name}.")
    elif hasattr(field, "child"):
        for key, value in data.items() if isinstance(data, dict) else enumerate(data):
            yield from mistyped(field.child, value, f"{path}{key}.")
    elif cause := _fault(field, data) or too_long(field, data):
        yield path.removesuffix("."), cause


def too_long(field: Any, value: Any) -> str:
    """The document's `maxLength` counts the spaces around a text, which DRF trims first."""
    longest = getattr(field, "max_length", None)
    if longest and isinstance(value, str) and len(value) > longest:
        return str(field.error_messages["max_length"]).format(max_length=longest)
    return ""


def _goes_by_id(field: Any) -> bool:
    return bool(field.queryset.model._meta.pk.auto_created)


def _fault(field: Any, value: Any) -> str:
    is_text = isinstance(value, str)
    match field:
        case serializers.CharField() if not is_text and not takes_a_number(field):
            return "Give a string, in quotes."
        case serializers.BooleanField() if not isinstance(value, bool):
            return "Give true or false, without quotes."
        case serializers.DecimalField() if is_text and not re.fullmatch(AMOUNT, value):
            return "Give digits with an optional point, such as 49.00."
        case serializers.IntegerField() if not isinstance(value, int | Decimal):
            return "Give a number, without quotes."
        case serializers.RelatedField() if is_text and _goes_by_id(field):
            return "Give a number, without quotes."
    return ""
