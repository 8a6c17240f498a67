from typing import cast

from asgiref.sync import async_to_sync
from django.conf import settings
from django.http import HttpResponse
from django.utils.translation import gettext as _
from rest_framework import permissions, serializers
from rest_framework.request import Request
from rest_framework.views import APIView

from accounts.models import User
from agent.mcp_server import calls
from infrastructure.refusals import Forbidden


class Place(serializers.Serializer[None]):
    inquiry = serializers.IntegerField(min_value=1, required=False)


class McpView(APIView):
    """Streamable HTTP with no sessions and no streams. Keys and throttling are the API's."""

    permission_classes = [permissions.IsAuthenticated]  # Each tool asks for its own scope.
    http_method_names = ["post"]
    schema = None

    def post(self, request: Request) -> HttpResponse:
        from agent.mcp_server import server  # Slow to import.

        _require_own_origin(request)
        place = Place(data=request.query_params.dict())
        place.is_valid(raise_exception=True)
        scope = calls.scope_of(cast(User, request.user), place.validated_data.get("inquiry"))
        # One byte too many is enough for the SDK to refuse it.
        body = request.read(settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1)
        answer = async_to_sync(server.exchange)(server.build(lambda: scope), request.headers, body)
        return HttpResponse(answer.content, status=answer.status_code, headers=answer.headers)


def _require_own_origin(request: Request) -> None:
    """Programs send none. `get_host` refuses a name that has been rebound to this address."""
    ours = (f"{request.scheme}://{request.get_host()}", *settings.CSRF_TRUSTED_ORIGINS)
    if request.headers.get("Origin") not in (None, *ours):
        raise Forbidden("wrong_origin", _("Pages of other sites may not call this address."))
