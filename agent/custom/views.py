"""The admin's pages for HTTP and script tools. MCP servers' tools have their own."""

import json
from copy import copy
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.db.models import Exists, OuterRef, Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts import audit
from accounts.context import StaffRequest
from accounts.models import Ability, ToolRight, User
from agent.custom import editing
from agent.custom.asking import ArgumentsForm
from agent.custom.kinds import FORMS
from agent.custom.tools import RowTool
from agent.models import CustomTool
from agent.tools import Tier
from infrastructure.forms import refusals_on
from infrastructure.refusals import Refusal
from tickets.changes import Unknown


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
    messages.success(request, _("Deleted. Its old cards and traces are kept."))
    return HttpResponse(headers={"HX-Redirect": reverse("custom_tools")})


def try_tool(request: StaffRequest, pk: int) -> HttpResponse:
    row = _own_tool(request.user, pk)
    unbound = copy(row)
    unbound.bound_argument = ""  # There is no customer here, so the admin names one.
    tool = RowTool.of(unbound)
    form = ArgumentsForm(tool, {}, request.POST or None, "call")
    # What is tested is what the dialog showed, even if a colleague has since made it a write.
    form.fields["version"] = forms.CharField(widget=forms.HiddenInput, initial=row.version)
    if row.tier != Tier.READ:
        form.fields["is_meant"] = forms.BooleanField(label=_("I mean this to really happen"))
    context: dict[str, Any] = {"form": form, "row": row}
    if form.is_valid():
        with refusals_on(form):
            if form.cleaned_data["version"] != row.version:
                raise Refusal("tool_changed", _("The tool has changed. Open its test again."))
            try:
                answer = editing.try_out(
                    request.user, row, tool.parse(form.arguments()).model_dump()
                )
                context["answer"] = json.dumps(answer, indent=2, ensure_ascii=False)
            except Unknown as doubt:
                context["doubt"] = doubt.cause
            # Unticked, so that a stray second click does not make the change twice.
            form.data = request.POST.dict() | {"call-is_meant": ""}
    return render(request, "tools/_test.html", context)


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
    audit.require(actor, Ability.ADMINISTER)
    return get_object_or_404(CustomTool, pk=pk, kind__in=FORMS)
