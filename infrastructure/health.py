"""Whether this web process is alive, and whether it is ready for visitors."""

from collections.abc import Callable
from http import HTTPStatus

from django.db import Error, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.log import log_response


def livez() -> JsonResponse:
    """Asks nothing of the database, whose outage no restart of this process would mend."""
    return JsonResponse({"status": "ok"})


def healthz() -> JsonResponse:
    """Asks nothing of the broker or the workers: without them, inquiries are still taken in."""
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
    except Error:
        response = JsonResponse({"status": "no database"}, status=HTTPStatus.SERVICE_UNAVAILABLE)
        log_response("Not ready: the database does not answer", response=response)
        return response
    return JsonResponse({"status": "ok"})


PROBES = {"/livez": livez, "/healthz": healthz}


class ProbeMiddleware:
    """Comes first, since a load balancer asks over plain HTTP, with an IP address as the host."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if (probe := PROBES.get(request.path_info)) is None:
            return self.get_response(request)
        response = probe()
        response["Cache-Control"] = "no-store"
        return response
