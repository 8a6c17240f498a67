from typing import Any

from rest_framework import exceptions, permissions
from rest_framework.authentication import TokenAuthentication
from rest_framework.request import Request

from accounts import audit, keys
from accounts.models import User


class KeyAuthentication(TokenAuthentication):
    keyword = "Bearer"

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
