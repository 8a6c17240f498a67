from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar, cast

from rest_framework import mixins, serializers, viewsets
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import idempotency
from accounts.models import ApiKey, Resource, Team, User
from infrastructure.api.lists import Filters


class KeyedViewSet(viewsets.GenericViewSet[Any]):
    """Every call: under a key's scopes, and safe to repeat."""

    resource: ClassVar[Resource]
    filters: ClassVar[type[Filters]] = Filters
    calling_out: ClassVar[tuple[str, ...]] = ()
    """The actions that may reach another system, which no transaction may span."""
    http_method_names = ["get", "head", "post", "patch", "delete"]
    lookup_value_regex = "[0-9]{1,18}"
    post: Callable[..., Response]

    @property
    def actor(self) -> User:
        return cast(User, self.request.user)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if request.method == "POST" and self.action and request.META.get("HTTP_IDEMPOTENCY_KEY"):
            work = partial(self.post, request, *args, **kwargs)
            key, calls_out = cast(ApiKey, self.actor.api_key), self.action in self.calling_out
            self.post = lambda *_, **__: idempotency.once(request, key, work, calls_out=calls_out)


class VisibleViewSet(mixins.RetrieveModelMixin, KeyedViewSet):
    """Reaches only the rows that the key's user may see."""

    def get_queryset(self) -> Any:
        rows: Any = super().get_queryset()
        return rows.visible_to(self.actor)


class ListedViewSet(mixins.ListModelMixin, VisibleViewSet):
    """And lists them."""


class TeamSerializer(serializers.ModelSerializer[Team]):
    class Meta:
        model = Team
        fields = ["id", "name", "is_default"]


class PersonSerializer(serializers.ModelSerializer[User]):
    class Meta:
        model = User
        fields = ["id", "name", "email", "is_away"]


class TeamViewSet(mixins.ListModelMixin, KeyedViewSet):
    resource = Resource.INQUIRIES
    queryset = Team.objects.all()
    serializer_class = TeamSerializer


class PersonViewSet(mixins.ListModelMixin, KeyedViewSet):
    resource = Resource.INQUIRIES
    queryset = User.objects.active()
    serializer_class = PersonSerializer
