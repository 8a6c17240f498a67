from http import HTTPStatus
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api import ListedViewSet
from accounts.models import Resource
from infrastructure.api.bodies import Strict, parsed, queried, shown
from infrastructure.api.lists import since
from tickets.knowledge import editing
from tickets.models import Article
from tickets.search.api import SearchFilters


class ArticleSerializer(serializers.ModelSerializer[Article]):
    class Meta:
        model = Article
        fields = ["id", "title", "body", "language", "is_public", "version", "updated_at"]
        read_only_fields = ["version", "updated_at"]


class ArticleVersionSerializer(Strict):
    version = serializers.IntegerField(help_text="The one that you have read. 409 if it is old.")


class ArticleChangeSerializer(ArticleVersionSerializer, serializers.ModelSerializer[Any]):
    class Meta:
        model = Article
        fields = ["version", "title", "body", "language", "is_public"]
        extra_kwargs = {"title": {"required": False}, "body": {"required": False}}


class ArticleFilters(SearchFilters):
    language = serializers.ChoiceField(Article.Language.choices)
    is_public = serializers.BooleanField()
    updated_since = since("updated_at")


class ArticleViewSet(ListedViewSet):
    resource = Resource.KNOWLEDGE
    queryset = Article.objects.all()
    serializer_class = ArticleSerializer
    filters = ArticleFilters

    def create(self, request: Request) -> Response:
        """The body is Markdown. The assistant may quote a public article to customers."""
        article = editing.create(self.actor, **parsed(ArticleSerializer, request))
        return Response(shown(ArticleSerializer, article), status=HTTPStatus.CREATED)

    @extend_schema(request=ArticleChangeSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        editing.edit(self.actor, self.get_object(), **parsed(ArticleChangeSerializer, request))
        return self.retrieve(request)

    @extend_schema(parameters=[ArticleVersionSerializer])
    def destroy(self, request: Request, pk: str) -> Response:
        article, query = self.get_object(), request.query_params.dict()
        editing.delete(self.actor, article, **queried(ArticleVersionSerializer, query))
        return Response(status=HTTPStatus.NO_CONTENT)
