"""The admin's pages for HTTP and script tools. MCP servers' tools have their own."""

from django.conf import settings
from django.contrib import messages
from django.db.models import Exists, OuterRef, Q
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts import audit
from accounts.context import StaffRequest
from accounts.models import Ability, ToolRight, User
from accounts.views.access import administered, done
from agent.custom import editing
from agent.custom.kinds import FORMS
from agent.models import CustomTool
from infrastructure.forms import refusals_on


def tool_list(request: StaffRequest) -> HttpResponse:
    audit.require(request.user, Ability.ADMINISTER)
    rights = ToolRight.objects.filter(Q(can_ask=True) | Q(can_approve=True), tool=OuterRef("name"))
    tools = CustomTool.objects.filter(kind__in=FORMS).annotate(has_rights=Exists(rights))
    context = {"tools": tools, "has_scripts": bool(settings.TOOLS_DIR)}
    return render(request, "tools/list.html", context)


def new_tool(request: StaffRequest, kind: str) -> HttpResponse:
    audit.require(request.user, Ability.ADMINISTER)
    if kind not in FORMS:
        raise Http404
    return _edit(request, CustomTool(kind=kind, is_on=True))


def edit_tool(request: StaffRequest, pk: int) -> HttpResponse:
    return _edit(request, _own_tool(request.user, pk))


@require_POST
def delete_tool(request: StaffRequest, pk: int) -> HttpResponse:
    editing.delete(request.user, _own_tool(request.user, pk))
    return done(request, _("Deleted. Its old cards and traces are kept."), "custom_tools")


def _edit(request: StaffRequest, row: CustomTool) -> HttpResponse:
    title = row.label
    form = FORMS[row.kind](request.POST or None, row)
    if form.is_valid():
        with refusals_on(form):
            editing.save(request.user, form.row())
            messages.success(request, _("Saved."))
            return redirect("custom_tools")
    return render(request, "tools/edit.html", {"form": form, "row": row, "title": title})


def _own_tool(actor: User, pk: int) -> CustomTool:
    return administered(actor, CustomTool.objects.filter(kind__in=FORMS), pk)
