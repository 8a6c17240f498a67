import logging
import re
import secrets
from collections.abc import Callable
from http import HTTPMethod, HTTPStatus
from time import monotonic

from django.http import HttpRequest, HttpResponse

from infrastructure import logs

logger = logging.getLogger(__name__)

HEADER = "X-Request-ID"
_WELL_FORMED = re.compile(r"[A-Za-z0-9_-]{8,64}")


class RequestLogMiddleware:
    """Gives each request an id, or takes the proxy's, and logs how it was answered."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        given, began = request.META.get("HTTP_X_REQUEST_ID", ""), monotonic()
        request_id = given if _WELL_FORMED.fullmatch(given) else secrets.token_hex(8)
        with logs.about(request_id=request_id):
            response = self.get_response(request)
            is_idle_poll = request.method == "GET" and response.status_code == HTTPStatus.NO_CONTENT
            if logger.isEnabledFor(logging.INFO) and not is_idle_poll:
                facts = {
                    "method": request.method if request.method in HTTPMethod.__members__ else "?",
                    "route": logs.route_of(request),
                    "status": response.status_code,
                    "duration_ms": round((monotonic() - began) * 1000, 1),
                }
                logger.info("request", extra={"facts": facts})
        response[HEADER] = request_id
        return response
