from typing import Any, cast

from django.http import HttpResponse
from django.shortcuts import render
from rest_framework.request import Request
from rest_framework.views import APIView

from accounts import audit
from accounts.context import StaffRequest
from accounts.models import Ability, Resource, User
from agent.status import parts
from infrastructure import pages


def status_page(request: StaffRequest) -> HttpResponse:
    return render(request, "status/page.html", _readings_for(request.user))


def live_status(request: StaffRequest) -> HttpResponse:
    return pages.live(request, "status/_parts.html", _readings_for(request.user))


def _readings_for(actor: User) -> dict[str, Any]:
    audit.require(actor, Ability.ADMINISTER)
    readings = parts.read()
    return {"readings": readings, "unwell": sum(reading.is_unwell for reading in readings)}


class MetricsView(APIView):
    resource = Resource.METRICS
    schema = None

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """A scraper asks for text, and the API's renderers are only for refusals here."""
        return super().perform_content_negotiation(request, force=True)

    def get(self, request: Request) -> HttpResponse:
        from agent.status import metrics  # Most desks are never scraped.

        audit.require(cast(User, request.user), Ability.ADMINISTER)
        headers = {"Content-Type": metrics.CONTENT_TYPE, "Cache-Control": "no-store"}
        return HttpResponse(metrics.as_text(), headers=headers)
