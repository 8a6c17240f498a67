"""Filters and cursor pages. A query that is not understood is refused, never ignored."""

from typing import Any

from django.db.models import QuerySet
from rest_framework import exceptions, filters, pagination, serializers
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

from infrastructure.api.bodies import MomentField, Strict, queried

PAGE, LARGEST_PAGE = 50, 200


class Filters(Strict):
    """A list's query. A field's source is its lookup, unless a method `by_<source>` narrows."""

    cursor = serializers.RegexField(
        r"^b?[0-9]{1,18}$",
        help_text="As `next` has it.",
        error_messages={"invalid": "This is not one that a page has given."},
    )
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
        for lookup, value in queried(cls, query).items():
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
        """An id, after a `b` if it leads back. `Filters` has checked it."""
        if not (text := request.query_params.get("cursor", "").strip()):
            return None
        position: Any = text.removeprefix("b")
        return pagination.Cursor(offset=0, reverse=text != position, position=position)

    def encode_cursor(self, cursor: pagination.Cursor) -> str:
        text = f"{'b' if cursor.reverse else ''}{cursor.position}"
        return replace_query_param(str(self.base_url), "cursor", text)

    def get_schema_operation_parameters(self, view: Any) -> list[Any]:
        return []  # `Filters` has them.
