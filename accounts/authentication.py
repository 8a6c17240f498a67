from typing import Any

from rest_framework import exceptions, permissions
from rest_framework.authentication import TokenAuthentication
from rest_framework.request import Request

from accounts import audit, keys, throttling
from accounts.models import User


class KeyAuthentication(TokenAuthentication):
    """It throttles too: DRF's throttles see neither a bad key nor a call that a scope refuses."""

    keyword = "Bearer"

    def authenticate(self, request: Request) -> Any:
        try:
            found = super().authenticate(request)
        except exceptions.AuthenticationFailed:
            # Counted afterwards, so that a neighbour's bad key never locks a good one out.
            throttling.BAD_KEYS.count(request.META.get("REMOTE_ADDR"))
            raise
        if found:
            throttling.CALLS.count(found[0].api_key.pk)
        return found

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        user = keys.holder(key)
        if user is None:
            raise exceptions.AuthenticationFailed("This API key is not valid.")
        return user, None


class HasScope(permissions.BasePermission):
    """The view's `resource` and the request's method pick the scope that the key needs."""

    def has_permission(self, request: Request, view: Any) -> bool:
        if not isinstance(request.user, User):
            return False
        write = request.method not in permissions.SAFE_METHODS
        with audit.refusals(request.user, "access.refused"):
            keys.require_scope(request.user, view.resource, write=write)
        return True
