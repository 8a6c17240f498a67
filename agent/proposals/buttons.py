"""A tool as a button on a page: a form, the preview, then one confirming click."""

from typing import Any

from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from accounts.context import StaffRequest
from accounts.models import User
from agent.models import Action, Proposal
from agent.proposals import decisions, edits
from agent.rights import approval
from agent.tools import TOOLS, Tier, Tool
from agent.tools.customers import set_account_status
from agent.tools.forms import ToolForm
from agent.tools.order_changes import bulk_refund
from agent.tools.orders import OrderArguments
from infrastructure import pages
from infrastructure.forms import refusals_on
from infrastructure.refusals import Conflict, Refusal, cause_of
from tickets.inquiries.access import visible_inquiry
from tickets.models import Inquiry, Order, Policy
from tickets.orders import references
from tickets.orders.state import OrderState
from tickets.orders.views import visible_order


def order_tools() -> dict[str, Tool]:
    return {
        name: tool
        for name, tool in TOOLS.built_in.items()
        if tool.tier == Tier.BUSINESS and issubclass(tool.arguments, OrderArguments)
    }


def for_order(actor: User, order: Order) -> list[Tool]:
    """Those that the actor may ask for, less those that policy rules out in the order's status."""
    policy = Policy.objects.get()
    statuses = {
        "refund_order": policy.refund_statuses if order.refundable else [],
        "cancel_order": policy.cancel_statuses,
        "change_address": policy.address_statuses,
        "return_items": policy.return_statuses,
        "exchange_items": policy.swap_statuses + policy.return_statuses,
        "replace_items": policy.replace_statuses,
    }
    return [
        tool
        for name, tool in order_tools().items()
        if actor.role.may_ask(name) and order.status in statuses.get(name, [order.status])
    ]


def on_order(request: StaffRequest, pk: int, tool: str) -> HttpResponse:
    if tool not in order_tools():
        raise Http404
    order = visible_order(request.user, pk)
    arguments = {"order_number": references.qualified(order)}
    return _ask(request, TOOLS[tool], arguments, OrderState.of(order))


def on_customer(request: StaffRequest, pk: int) -> HttpResponse:
    address = visible_inquiry(request.user, pk).address
    return _ask(request, set_account_status, {"customer_email": address})


def on_orders(request: StaffRequest) -> HttpResponse:
    return _ask(request, bulk_refund, {})


def _ask(
    request: StaffRequest, tool: Tool, arguments: dict[str, Any], order: OrderState | None = None
) -> HttpResponse:
    form = ToolForm(tool, arguments, order, request.POST or None, "call")
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        with refusals_on(form):
            actions = edits.previews(
                request.user, None, [edits.Wanted(tool.name, form.arguments())]
            )
            context |= preview_of(request.user, tool, actions)
            if request.POST.get("shown") == context["shown"]:
                _card, news = submit(
                    request.user, actions, None, may_approve=not context["refusal"]
                )
                return pages.notice(news)
    return render(request, "cards/_ask.html", context)


def preview_of(actor: User, tool: Tool, actions: list[Action]) -> dict[str, Any]:
    # What was shown is what runs: the click counts only for the preview that it came from.
    shown = pages.stamp_of(repr([action.preview for action in actions]))
    refusal = cause_of(approval.require_approver, actor, Proposal(), actions)
    if tool.tier == Tier.HIGH_RISK:
        refusal = _("This is high-risk, so it needs a risk review and a second person.")
    totals = approval.given_back(actions)
    return {"actions": actions, "totals": totals, "shown": shown, "refusal": refusal}


def submit(
    actor: User, actions: list[Action], inquiry: Inquiry | None, *, may_approve: bool
) -> tuple[Proposal, str]:
    """The card, and what became of it."""
    proposal = _card_on(inquiry, actor, actions) if inquiry else edits.request(actor, actions)
    if not may_approve:
        return proposal, _("Sent to the approval queue.")
    try:
        decisions.approve(actor, proposal, proposal.version)
    except Refusal as refusal:
        return proposal, _("Not done yet, and kept as a card. %s") % refusal.cause
    return proposal, _("Confirmed.")


@transaction.atomic
def _card_on(inquiry: Inquiry, actor: User, actions: list[Action]) -> Proposal:
    inquiry.lock()
    if inquiry.proposals.pending().exists():
        raise Conflict("card_waiting", _("There is already a newer card for this."))
    return edits.request(actor, actions, inquiry=inquiry)
