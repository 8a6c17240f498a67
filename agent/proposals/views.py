from typing import Any

from django.forms import BooleanField
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.context import StaffRequest
from accounts.models import User
from agent.high_risk import clearance
from agent.models import Action, Proposal
from agent.proposals import cards, confirmation, decisions, edits, forms
from agent.tools import TOOLS
from agent.tools.forms import ArgumentsForm, ToolForm, form_for
from infrastructure import pages
from infrastructure.forms import cleaned, refusals_on
from infrastructure.refusals import Conflict
from tickets.orders.changes import OrderChange


def card_page(request: StaffRequest, pk: int) -> HttpResponse:
    return render(request, "cards/card.html", _card(request.user, pk))


def live_card(request: StaffRequest, pk: int) -> HttpResponse:
    return pages.live(request, "cards/_card.html", _card(request.user, pk))


@require_POST
def approve(request: StaffRequest, pk: int) -> HttpResponse:
    fields = cleaned(forms.ApprovalForm(request.POST))
    decisions.approve(request.user, visible_card(request.user, pk), **fields)
    return pages.notice(_("Approved."))


def approve_alone(request: StaffRequest, pk: int) -> HttpResponse:
    proposal = visible_card(request.user, pk)
    form = forms.PasswordForm(request.POST or None, initial={"version": request.GET.get("version")})
    if form.is_valid():
        with refusals_on(form):
            clearance.sign_in_again(request.user, form.cleaned_data["password"])
            version = form.cleaned_data["version"]
            decisions.approve(request.user, proposal, version, signed_in_again=True)
            return pages.notice(_("Approved."))
    return pages.dialog(request, form, title=_("Sign in again"), button=_("Approve"))


def reject(request: StaffRequest, pk: int) -> HttpResponse:
    proposal = visible_card(request.user, pk)
    form = forms.RejectForm(request.POST or None, initial={"version": request.GET.get("version")})
    if form.is_valid():
        with refusals_on(form):
            decisions.reject(request.user, proposal, **form.cleaned_data)
            return pages.notice(_("Rejected."))
    return pages.dialog(request, form, title=_("Reject this card"), button=_("Reject"))


def edit(request: StaffRequest, pk: int) -> HttpResponse:
    proposal = visible_card(request.user, pk)
    form, has_changed = _reply_form(request, proposal)
    parts = [_action_form(action, request.POST) for action in proposal.live_actions()]
    if not has_changed and form.is_valid() and all(part.is_valid() for part in parts):
        with refusals_on(form):
            kept = (part for part in parts if not part.cleaned_data["remove"])
            calls = [edits.Wanted(part.tool.name, part.arguments()) for part in kept]
            edits.edit(request.user, proposal, **form.cleaned_data, calls=calls)
            return pages.notice(_("Saved. The card still needs approval."))
    context = {"form": form, "parts": parts, "proposal": proposal, "has_changed": has_changed}
    return render(request, "cards/_edit.html", context)


def edit_reply(request: StaffRequest, pk: int) -> HttpResponse:
    """The draft, edited where it stands on the card."""
    proposal = visible_card(request.user, pk)
    form, has_changed = _reply_form(request, proposal)
    if not has_changed and form.is_valid():
        with refusals_on(form):
            edits.edit(request.user, proposal, **form.cleaned_data)
            return pages.notice(_("Saved. The card still needs approval."))
    context = {"form": form, "proposal": proposal, "has_changed": has_changed}
    return render(request, "cards/_edit_reply.html", context)


@require_POST
def raise_again(request: StaffRequest, pk: int) -> HttpResponse:
    edits.raise_again(request.user, visible_card(request.user, pk))
    return pages.notice(_("It is back in the approval queue."))


@require_POST
def ask_to_confirm(request: StaffRequest, pk: int) -> HttpResponse:
    confirmation.ask(request.user, visible_card(request.user, pk))
    return pages.notice(_("The order's own address is being asked."))


def _reply_form(request: StaffRequest, proposal: Proposal) -> tuple[forms.ReplyForm, bool]:
    """And whether the card has changed since. Then they are shown how, and may save again."""
    data: Any = request.POST or None
    is_behind = bool(data) and request.POST.get("version") != str(proposal.version)
    if has_changed := is_behind and proposal.is_pending:
        data = request.POST.dict() | {"version": proposal.version}
    initial = {"version": proposal.version, "reply": proposal.reply}
    return forms.ReplyForm(data, initial=initial), has_changed


def _action_form(action: Action, data: Any) -> ToolForm | ArgumentsForm:
    order = action.change.before if isinstance(action.change, OrderChange) else None
    prefix = f"action{action.pk}"
    is_known = any(name.startswith(f"{prefix}-") for name in data)
    if (tool := TOOLS.get(action.tool)) is None:
        raise Conflict("stale", _("Its tool has been changed, turned off or deleted."))
    form = form_for(tool)(tool, action.arguments, order, data if is_known else None, prefix)
    form.fields["remove"] = BooleanField(label=_("Take this action off the card"), required=False)
    return form


def visible_card(actor: User, pk: int) -> Proposal:
    proposal: Proposal = get_object_or_404(Proposal.objects.visible_to(actor), pk=pk)
    return proposal


def _card(actor: User, pk: int) -> dict[str, Any]:
    [card] = cards.in_order(actor, [visible_card(actor, pk).pk])
    return {"card": card, "stands_alone": True}
