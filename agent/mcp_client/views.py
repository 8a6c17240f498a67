from typing import Any

from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from accounts import audit
from accounts.context import StaffRequest
from accounts.models import Ability, ToolRight
from accounts.views.access import administered
from agent.mcp_client import commands, editing, showing
from agent.mcp_client.forms import ApprovalForm, ServerForm
from agent.models import McpOffer, McpServer
from infrastructure import pages
from infrastructure.forms import refusals_on
from infrastructure.refusals import Refusal, cause_of


def server_list(request: StaffRequest) -> HttpResponse:
    return render(request, "mcp_client/servers.html", _servers(request) | {"file": commands.path()})


def live_servers(request: StaffRequest) -> HttpResponse:
    return pages.live(request, "mcp_client/_servers.html", _servers(request))


def server_page(request: StaffRequest, pk: int) -> HttpResponse:
    return render(request, "mcp_client/server.html", _tools(_server(request, pk)))


def live_server(request: StaffRequest, pk: int) -> HttpResponse:
    return pages.live(request, "mcp_client/_server.html", _tools(_server(request, pk)))


@sensitive_post_parameters()
def edit(request: StaffRequest, pk: int | None = None) -> HttpResponse:
    audit.require(request.user, Ability.ADMINISTER)
    server = _server(request, pk, is_command=False) if pk else McpServer()
    form = ServerForm(request.POST or None, instance=server)
    if form.is_valid():
        with refusals_on(form):
            editing.save(request.user, form.server())
            return HttpResponseClientRedirect(server.get_absolute_url())
    if form.errors and request.POST.get("secret_headers"):
        form.add_error("secret_headers", _("Secrets are never shown, so please enter these again."))
    return pages.dialog(request, form, title=_("MCP server"), button=_("Save"))


@require_POST
def check(request: StaffRequest, pk: int) -> HttpResponse:
    editing.check_now(request.user, _server(request, pk))
    return pages.notice(_("Checking…"))


@require_POST
def remove(request: StaffRequest, pk: int) -> HttpResponse:
    editing.remove(request.user, _server(request, pk))
    return HttpResponseClientRedirect(reverse("mcp_client:servers"))


def review(request: StaffRequest, pk: int) -> HttpResponse:
    offer = _offer(request, pk)
    if not offer.definition:
        return redirect(offer.server)
    shown = showing.parts_of(offer.definition)
    context = {"offer": offer, "shown": shown, "changes": showing.changes_in(offer)}
    try:
        form = ApprovalForm(offer, request.POST or None)
    except Refusal as unusable:
        return render(request, "mcp_client/review.html", context | {"unusable": unusable.cause})
    if form.is_valid():
        with refusals_on(form):
            editing.approve(request.user, offer, form.instance, form.cleaned_data["version"])
            return redirect(offer.server)
        form.show_again_for(offer)
    return render(request, "mcp_client/review.html", context | {"form": form})


@require_POST
def turn_off(request: StaffRequest, pk: int) -> HttpResponse:
    editing.turn_off(request.user, _offer(request, pk))
    return pages.notice(_("It is off."))


def _server(request: StaffRequest, pk: int, **which: Any) -> McpServer:
    return administered(request.user, McpServer.objects.filter(**which), pk)


def _offer(request: StaffRequest, pk: int) -> McpOffer:
    return administered(request.user, McpOffer.objects.select_related("server", "tool"), pk)


def _servers(request: StaffRequest) -> dict[str, Any]:
    audit.require(request.user, Ability.ADMINISTER)
    off = McpOffer.objects.filter(tool__is_on=False)
    changed = {offer.server_id for offer in off if offer.has_changed}
    servers = McpServer.objects.annotate(
        on=Count("offers", filter=Q(offers__tool__is_on=True)),
        listed=Count("offers", filter=Q(offers__definition__gt="")),
    ).order_by("name")
    return {"servers": servers, "changed": changed, "file_fault": cause_of(commands.listed)}


def _tools(server: McpServer) -> dict[str, Any]:
    asked_for = set(ToolRight.objects.filter(can_ask=True).values_list("tool", flat=True))
    offers = sorted(server.offers.select_related("tool"), key=lambda offer: offer.tool is None)
    return {"server": server, "offers": offers, "asked_for": asked_for}
