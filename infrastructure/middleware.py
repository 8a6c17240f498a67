import zoneinfo
from collections.abc import Callable
from functools import cache

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin

from infrastructure import pages
from infrastructure.refusals import Refusal

_known_zones = cache(zoneinfo.available_timezones)


class TimeZoneMiddleware:
    """Shows times in the zone that the browser reports in a cookie."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        zone = request.COOKIES.get("zone")
        with timezone.override(zone if zone and zone in _known_zones() else None):
            return self.get_response(request)


class NoStoreMiddleware:
    """Nothing stays in a browser or a proxy after signing out, unless its view says that it may."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        response.headers.setdefault("Cache-Control", "no-store")
        return response


class RefusalMiddleware(MiddlewareMixin):
    """Lets views leave refusals alone: each is shown with its cause and its status."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, Refusal):
            return None
        if pages.is_htmx(request):
            return pages.notice(error.cause, status=error.status)
        return render(request, "refused.html", {"cause": error.cause}, status=error.status)
