"""Filters and cursor pages. A query that is not understood is refused, never ignored."""

import re
from typing import Any

from django.db.models import QuerySet
from rest_framework import exceptions, filters, pagination, serializers
from rest_framework.request import Request

from infrastructure.api.bodies import MomentField, Strict, checked

PAGE, LARGEST_PAGE = 50, 200


class Filters(Strict):
    """A list's query. A field's source is its lookup, unless a method `by_<source>` narrows."""

    cursor = serializers.CharField(help_text="As `next` has it.")
    limit = serializers.IntegerField(
        min_value=1, help_text=f"{PAGE} unless given. A page never has more than {LARGEST_PAGE}."
    )
    format = serializers.ChoiceField(["json"])

    def get_fields(self) -> dict[str, Any]:
        fields = super().get_fields()
        for field in fields.values():
            field.required = False
        return fields

    @classmethod
    def narrow(cls, rows: QuerySet[Any], query: dict[str, str]) -> QuerySet[Any]:
        for lookup, value in checked(cls, query).items():
            if method := getattr(cls, f"by_{lookup}", None):
                rows = method(rows, value)
            elif lookup not in Filters._declared_fields:
                rows = rows.filter(**{lookup: value})
        return rows


def since(column: str) -> MomentField:
    return MomentField(source=f"{column}__gte", help_text="At or after this time.")


class FilterBackend(filters.BaseFilterBackend):
    def filter_queryset(self, request: Request, queryset: QuerySet[Any], view: Any) -> Any:
        if view.action != "list":
            return queryset
        if repeated := [name for name, values in request.query_params.lists() if values[1:]]:
            raise exceptions.ValidationError({repeated[0][:64]: "Give this only once."})
        return view.filters.narrow(queryset, request.query_params.dict())


class NewestFirst(pagination.CursorPagination):
    """By id, so that every page is one short walk of an index, and none skips or repeats a row."""

    ordering = "-id"
    page_size = PAGE
    page_size_query_param = "limit"
    max_page_size = LARGEST_PAGE

    def decode_cursor(self, request: Request) -> pagination.Cursor | None:
        try:
            cursor = super().decode_cursor(request)
            if not cursor or re.fullmatch("[0-9]{1,18}", str(cursor.position)):
                return cursor
        except exceptions.NotFound:
            pass
        raise exceptions.ValidationError({"cursor": "This is not one that a page has given."})

    def get_schema_operation_parameters(self, view: Any) -> list[Any]:
        return []  # `Filters` has them.
