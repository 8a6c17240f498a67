"""Tools in rows, used by staff with no model: beside an inquiry, or as an admin's test."""

import json
from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRedirect

from accounts.context import StaffRequest
from accounts.models import User
from accounts.views.access import administered
from agent import gateway
from agent.custom.asking import ArgumentsForm
from agent.custom.tools import RowTool
from agent.models import Action, CustomTool, Proposal
from agent.models.tools import Audience
from agent.proposals import buttons, edits
from agent.scope import Scope
from agent.tools import TOOLS, Tier
from infrastructure import pages
from infrastructure.forms import refusals_on
from tickets.inquiries.access import visible_inquiry
from tickets.models import Inquiry


def choose(request: StaffRequest, pk: int) -> HttpResponse:
    inquiry = visible_inquiry(request.user, pk)
    scopes = (Scope(request.user, inquiry), Scope(request.user))
    tools = {t.name: t for scope in scopes for t in gateway.offered_in(scope) if t.is_outside}
    context = {"inquiry": inquiry, "tools": sorted(tools.values(), key=lambda t: str(t.label))}
    return render(request, "tools/_choose.html", context)


def use(request: StaffRequest, pk: int, name: str) -> HttpResponse:
    inquiry = visible_inquiry(request.user, pk)
    if not isinstance(tool := TOOLS.get(name), RowTool):
        raise Http404
    # A staff-only call stays off the inquiry, whose cards the assistant reads when it drafts.
    about = None if tool.row.scope == Audience.STAFF else inquiry
    return _ask(request, _form(request, tool), about)


def try_tool(request: StaffRequest, pk: int) -> HttpResponse:
    """A test is an ordinary call, with the admin's own rights, so it is no way round the rules."""
    row = administered(request.user, CustomTool.objects.all(), pk)
    form, inquiry = _form(request, RowTool.of(row)), None
    if row.scope == Audience.CUSTOMER:
        form.ask_for_inquiry(Inquiry.objects.visible_to(request.user))
        inquiry = form.cleaned_data["inquiry"] if form.is_valid() else None
    return _ask(request, form, inquiry, is_a_test=True)


def _form(request: StaffRequest, tool: RowTool) -> ArgumentsForm:
    return ArgumentsForm(tool, {}, request.POST if request.method == "POST" else None, "call")


def _ask(
    request: StaffRequest, form: ArgumentsForm, inquiry: Inquiry | None, *, is_a_test: bool = False
) -> HttpResponse:
    actor, tool = request.user, form.tool
    context: dict[str, Any] = {"form": form, "inquiry": inquiry}
    if form.is_valid():
        with refusals_on(form):
            answer = gateway.ask(Scope(actor, inquiry), tool.name, form.arguments())
            if isinstance(answer, dict):
                context["answer"] = _readable(answer)
            else:
                context |= buttons.preview_of(actor, tool, answer)
                if inquiry and inquiry.proposals.pending().exists():
                    context["refusal"] = _("A card is waiting here, and this will be added to it.")
                    context["shown"] += "-added"
                if request.POST.get("shown") == context["shown"]:
                    card, news = _submit(actor, inquiry, answer, may_approve=not context["refusal"])
                    if is_a_test:  # The card tells how it ended.
                        return HttpResponseClientRedirect(card.get_absolute_url())
                    return pages.notice(news)
    if tool.tier == Tier.READ:
        return render(request, "tools/_read.html", context)
    return render(request, "tools/_test.html" if is_a_test else "cards/_ask.html", context)


def _submit(
    actor: User, inquiry: Inquiry | None, actions: list[Action], *, may_approve: bool
) -> tuple[Proposal, str]:
    if inquiry and (card := inquiry.proposals.pending().first()):
        calls = [edits.Wanted(a.tool, a.arguments) for a in [*card.live_actions(), *actions]]
        edits.edit(actor, card, card.version, calls=calls)
        return card, _("Added to the waiting card.")
    return buttons.submit(actor, actions, inquiry, may_approve=may_approve)


def _readable(answer: dict[str, Any]) -> list[tuple[str, str]]:
    found = answer["result"]
    fields = found if isinstance(found, dict) and found else {_("Result"): found}
    return [
        (name, value if isinstance(value, str) else json.dumps(value, indent=2, ensure_ascii=False))
        for name, value in fields.items()
    ]
