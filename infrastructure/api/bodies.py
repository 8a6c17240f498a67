"""Reads a call's body and writes its answer."""

import json
from datetime import datetime
from decimal import Decimal
from functools import cache
from http import HTTPStatus
from typing import IO, Any

from django.conf import settings
from django.db.models import BigIntegerField
from rest_framework import exceptions, parsers, serializers
from rest_framework.request import Request

from infrastructure.api.json_types import mistyped, too_long

Shape = type[serializers.Serializer[Any]]


class TooLarge(exceptions.APIException):
    status_code = HTTPStatus.REQUEST_ENTITY_TOO_LARGE
    default_code = "too_large"


class BoundedJSONParser(parsers.BaseParser):
    # Not a JSONParser, whose body Django would refuse first, with a page of HTML.
    media_type = "application/json"
    extra_bytes = 0

    def parse(self, stream: IO[Any], media_type: Any = None, parser_context: Any = None) -> Any:
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE + self.extra_bytes
        body = stream.read(limit + 1)
        if len(body) > limit:
            raise TooLarge(f"The body is over the limit of {limit // 2**20} MB.")
        try:
            # Decimal, so that money sent as a number is never read through a float.
            return json.loads(body, parse_float=Decimal, parse_constant=str)
        except (ValueError, ArithmeticError, RecursionError) as error:
            raise exceptions.ParseError(f"The body is not valid JSON: {error}") from error


class IdField(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=1, max_value=BigIntegerField.MAX_BIGINT, **options)


class RowField(serializers.PrimaryKeyRelatedField[Any]):
    def to_internal_value(self, data: Any) -> Any:
        """Checked first, because the database would take 1.5 for 1."""
        return super().to_internal_value(IdField().run_validation(data))


class MomentField(serializers.DateTimeField):
    keywords = {
        "pattern": "^(190[1-9]|19[1-9][0-9]|2[0-9]{3})-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])"
        r"T([01][0-9]|2[0-3])(:[0-5][0-9]){2}(\.[0-9]+)?(Z|[+-]([01][0-9]|2[0-3]):[0-5][0-9])$"
    }

    def enforce_timezone(self, value: datetime) -> datetime:
        if not 1900 < value.year < 3000:
            raise serializers.ValidationError(f"The year {value.year} cannot be right.")
        return super().enforce_timezone(value)


class Strict(serializers.Serializer[Any]):
    """For filters and changes, where a misspelt name would otherwise pass for success."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict) and (unknown := sorted(data.keys() - self.fields.keys())):
            cause = f"This is not one of: {', '.join(self.fields)}."
            raise serializers.ValidationError({name[:64]: cause for name in unknown[:20]})
        return super().to_internal_value(data)


def parsed(shape: Shape, request: Request) -> dict[str, Any]:
    return checked(shape, request.data)


def checked(shape: Shape, data: Any) -> dict[str, Any]:
    fields = dict(_built(shape).run_validation(_without_nulls(_built(shape), data)))
    if causes := dict(mistyped(_built(shape), data)):
        raise serializers.ValidationError(causes)
    return fields


def queried(shape: Shape, query: dict[str, str]) -> dict[str, Any]:
    """A query has no types: all of it is text."""
    fields, known = dict(_built(shape).run_validation(query)), _built(shape).fields
    if causes := {name: why for name in query if (why := too_long(known.get(name), query[name]))}:
        raise serializers.ValidationError(causes)
    return fields


def shown(shape: Shape, row: Any) -> dict[str, Any]:
    return _built(shape).to_representation(row)


@cache
def _built(shape: Shape) -> serializers.Serializer[Any]:
    """Building the fields costs more than using them, and neither use leaves state behind."""
    return shape()


def _without_nulls(field: Any, data: Any) -> Any:
    """Many clients write null for a field that they do not give. In a change, null clears."""
    if isinstance(field, Strict):
        return data
    if isinstance(field, serializers.Serializer) and isinstance(data, dict):
        given = ((name, value) for name, value in data.items() if value is not None)
        return {name: _without_nulls(field.fields.get(name), value) for name, value in given}
    if hasattr(field, "child") and isinstance(data, list):
        return [_without_nulls(field.child, item) for item in data]
    return data
