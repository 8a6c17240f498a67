from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers

from infrastructure.api.lists import Filters
from infrastructure.text import one_line
from tickets.search import index, words


class Words(serializers.CharField):
    keywords = {"pattern": ""}

    def to_internal_value(self, data: Any) -> str:
        """A control character parts words here, as in the search box, and is no fault."""
        return one_line(super().to_internal_value(data))


class SearchFilters(Filters):
    search = Words(
        allow_blank=True,
        help_text=f"Words that must all occur. The first {words.LONGEST_QUERY} characters count.",
    )

    @staticmethod
    def by_search(rows: QuerySet[Any], query: str) -> QuerySet[Any]:
        return index.matching(rows, query) if query else rows
