from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers

from infrastructure.api.lists import Filters
from infrastructure.text import one_line
from tickets.search import index, words


class SearchFilters(Filters):
    search = serializers.CharField(
        allow_blank=True,
        help_text=f"Words that must all occur. The first {words.LONGEST_QUERY} characters count.",
    )

    @staticmethod
    def by_search(rows: QuerySet[Any], query: str) -> QuerySet[Any]:
        return index.matching(rows, one_line(query)) if query else rows
