"""What a search for an answer reads of the articles. Every run makes one."""

from typing import Any, NamedTuple

from django.db.models import Count, QuerySet

from infrastructure.prepared import Among, Argument, prepared
from tickets.models import Article
from tickets.models.search import ArticleEntry
from tickets.search.database import HasAny


class Candidate(NamedTuple):
    pk: int
    title: str
    terms: set[str]
    """Those of the wanted ones that it has."""


def with_any(wanted: set[str], *, only_public: bool) -> list[Candidate]:
    found = _matching(HasAny.query_for(wanted), only_public=only_public) if wanted else []
    return [Candidate(pk, title, terms & wanted) for pk, title, terms in found]


def count(*, only_public: bool) -> int:
    return sum(number for _is_public, number in _counts(only_public=only_public))


@prepared
def whole(ids: Argument, *, only_public: bool) -> QuerySet[Article]:
    return _articles(only_public).filter(Among("pk", ids)).order_by("pk")


@prepared
def _matching(query: Argument, *, only_public: bool) -> QuerySet[ArticleEntry, Any]:
    entries = ArticleEntry.objects.filter(terms__has_any=query, of__in=_articles(only_public))
    return entries.order_by("pk").values_list("pk", "of__title", "terms")


@prepared
def _counts(*, only_public: bool) -> QuerySet[Article, Any]:
    return _articles(only_public).values_list("is_public").annotate(Count("pk"))


def _articles(only_public: bool) -> QuerySet[Article]:
    return Article.objects.public() if only_public else Article.objects.all()
