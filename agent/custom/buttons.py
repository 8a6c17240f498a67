"""Tools in rows, used by staff from beside an inquiry, with no model."""

import json
from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from accounts.context import StaffRequest
from accounts.models import User
from agent import gateway
from agent.custom.asking import ArgumentsForm
from agent.custom.tools import RowTool
from agent.models import Action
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
    actor, inquiry = request.user, visible_inquiry(request.user, pk)
    if not isinstance(tool := TOOLS.get(name), RowTool):
        raise Http404
    # A staff-only call stays off the inquiry, whose cards the assistant reads when it drafts.
    about = None if tool.row.scope == Audience.STAFF else inquiry
    form = ArgumentsForm(tool, {}, request.POST if request.method == "POST" else None, "call")
    context: dict[str, Any] = {"form": form, "inquiry": inquiry}
    if form.is_valid():
        with refusals_on(form):
            answer = gateway.ask(Scope(actor, about), name, form.arguments())
            if isinstance(answer, dict):
                context["answer"] = _readable(answer)
            else:
                context |= buttons.preview_of(actor, tool, answer)
                if about and about.proposals.pending().exists():
                    context["refusal"] = _("A card is waiting here, and this will be added to it.")
                    context["shown"] += "-added"
                if request.POST.get("shown") == context["shown"]:
                    return _confirm(actor, about, answer, may_approve=not context["refusal"])
    return render(
        request, "tools/_read.html" if tool.tier == Tier.READ else "cards/_ask.html", context
    )


def _confirm(
    actor: User, inquiry: Inquiry | None, actions: list[Action], *, may_approve: bool
) -> HttpResponse:
    if inquiry and (card := inquiry.proposals.pending().first()):
        calls = [edits.Wanted(a.tool, a.arguments) for a in [*card.live_actions(), *actions]]
        edits.edit(actor, card, card.version, calls=calls)
        return pages.notice(_("Added to the waiting card."))
    return buttons.confirm(actor, actions, inquiry, may_approve=may_approve)


def _readable(answer: dict[str, Any]) -> list[tuple[str, str]]:
    found = answer["result"]
    fields = found if isinstance(found, dict) and found else {_("Result"): found}
    return [
        (name, value if isinstance(value, str) else json.dumps(value, indent=2, ensure_ascii=False))
        for name, value in fields.items()
    ]
