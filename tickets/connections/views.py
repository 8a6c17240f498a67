from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from accounts import audit
from accounts.context import StaffRequest
from accounts.models import Ability
from accounts.views.access import administered, done
from infrastructure import pages
from infrastructure.forms import refusals_on
from infrastructure.refusals import cause_of
from infrastructure.text import one_line
from tickets.connections import managing, refresh, shop
from tickets.models import Connection, OrderSource
from tickets.orders.views import visible_order


def connection_list(request: StaffRequest) -> HttpResponse:
    return render(request, "connections/list.html", _listed(request))


def live_list(request: StaffRequest) -> HttpResponse:
    return pages.live(request, "connections/_list.html", _listed(request))


@sensitive_post_parameters()
def add(request: StaffRequest, kind: str) -> HttpResponse:
    audit.require(request.user, Ability.ADMINISTER)
    if kind not in Connection.Kind.values:
        raise Http404
    return _edit(request, Connection(kind=kind))


@sensitive_post_parameters()
def edit(request: StaffRequest, pk: int) -> HttpResponse:
    return _edit(request, _find(request, pk))


@require_POST
def test(request: StaffRequest, pk: int) -> HttpResponse:
    managing.test(request.user, _find(request, pk))
    return pages.notice(_("The shop answers."))


def remove(request: StaffRequest, pk: int) -> HttpResponse:
    connection = _find(request, pk)
    if request.method != "POST":
        return render(request, "connections/_remove.html", {"connection": connection})
    managing.remove(request.user, connection)
    return done(request, _("Removed."), "connections")


@require_POST
def refresh_order(request: StaffRequest, pk: int) -> HttpResponse:
    refresh.order(visible_order(request.user, pk))
    return pages.notice(_("This is what the shop has now."))


@require_POST
def find_orders(request: StaffRequest) -> HttpResponse:
    query = one_line(request.POST.get("q", ""))
    if fault := cause_of(refresh.search, query):
        messages.error(request, fault)
    query_string = {"q": query} if fault else {"q": query, "asked": "1"}
    return redirect(reverse("orders", query=query_string))


def _edit(request: StaffRequest, connection: Connection) -> HttpResponse:
    form = shop.of_kind(connection.kind).form(request.POST or None, instance=connection)
    if form.is_valid():
        with refusals_on(form):
            managing.save(request.user, form)
            messages.success(request, _("Saved. The shop answers."))
            return redirect("connections")
    return render(request, "connections/edit.html", {"form": form, "connection": connection})


def _find(request: StaffRequest, pk: int) -> Connection:
    return administered(request.user, Connection.objects.all(), pk)


def _listed(request: StaffRequest) -> dict[str, Any]:
    audit.require(request.user, Ability.ADMINISTER)
    connections = Connection.objects.select_related("source")
    return {"connections": connections, "operations": OrderSource.Operation.choices}
