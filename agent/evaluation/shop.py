"""A case's orders and products: the API's shapes, with dates that are counted from today."""

import re
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from django.utils import timezone
from rest_framework.serializers import ListSerializer, Serializer

from tickets.models import OrderSource
from tickets.orders.api import OrderSerializer
from tickets.orders.catalogue_api import ProductSerializer

Fields = dict[str, Any]

_DAY = re.compile(r"today|(?P<ago>\d{1,4}) days? ago|in (?P<ahead>\d{1,4}) days?")


class BadField(ValueError):
    def __init__(self, path: str, cause: str) -> None:
        super().__init__(cause)
        self.path = path


def order(fields: Fields) -> Fields:
    """As `facts.record` takes it, but for its source."""
    return _valid(OrderSerializer, {k: v for k, v in fields.items() if k != "source"})


def source_of(fields: Fields) -> Any:
    return fields.get("source", OrderSource.LEDGER)


def product(fields: Fields) -> Fields:
    return _valid(ProductSerializer, fields)


def checked_order(fields: Fields) -> Fields:
    if source_of(fields) not in (OrderSource.LEDGER, OrderSource.MANUAL):
        raise BadField("source", "an evaluation reaches no shop, so this is ledger or manual")
    order(fields)
    return fields


def checked_product(fields: Fields) -> Fields:
    product(fields)
    return fields


def _valid(shape: type[Serializer[Any]], fields: Fields) -> Fields:
    serializer = shape(data=_dated(shape(), fields, ""))
    if not serializer.is_valid():
        raise next(_faults(serializer.errors, ""))
    return dict(serializer.validated_data)


def _dated(shape: Any, fields: Any, path: str) -> Any:
    """Also refuses unknown fields, which the API would ignore."""
    if isinstance(shape, ListSerializer) and isinstance(fields, list):
        return [_dated(shape.child, each, f"{path}{at}.") for at, each in enumerate(fields, 1)]
    if not (isinstance(shape, Serializer) and isinstance(fields, dict)):
        return fields
    dated = {}
    for name, value in fields.items():
        if name not in shape.fields or shape.fields[name].read_only:
            raise BadField(path + name, "there is no such field")
        if name.endswith("_at"):
            dated[name] = _moment(value, path + name)
        else:
            dated[name] = _dated(shape.fields[name], value, f"{path}{name}.")
    return dated


def _moment(words: Any, path: str) -> str:
    if not (day := _DAY.fullmatch(str(words))):
        raise BadField(path, 'write a date as "today", "3 days ago" or "in 2 days"')
    days = int(day["ahead"] or 0) - int(day["ago"] or 0)
    return (timezone.now() + timedelta(days=days)).isoformat()


def _faults(errors: Any, path: str) -> Iterator[BadField]:
    if isinstance(errors, str):
        yield BadField(path.removesuffix(".non_field_errors").strip("."), errors)
        return
    for key, error in errors.items() if isinstance(errors, dict) else enumerate(errors):
        step = key + 1 if isinstance(key, int) else key
        yield from _faults(error, path if isinstance(error, str) else f"{path}.{step}")
