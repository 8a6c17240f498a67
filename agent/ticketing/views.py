from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.urls import reverse
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from accounts.context import StaffRequest
from accounts.models import Team, User
from agent.models import Proposal
from agent.ticketing import acting
from infrastructure import pages
from infrastructure.forms import cleaned, refusals_on
from tickets.inquiries.access import visible_inquiry
from tickets.models import Inquiry
from tickets.notifications.sending import can_see
from tickets.ticketing.access import visible_ticket
from tickets.ticketing.forms import TicketForm, UpdateForm


def new_ticket(request: StaffRequest, pk: int | None = None) -> HttpResponse:
    """From the list or, with `pk`, for an inquiry."""
    actor = request.user
    inquiry = None if pk is None else visible_inquiry(actor, pk)
    form = TicketForm(request.POST or None, _suggested(actor, inquiry))
    if form.is_valid():
        with refusals_on(form):
            ticket = acting.open_ticket(actor, **_arguments(inquiry, **form.cleaned_data))
            if isinstance(ticket, Proposal):
                return pages.notice(_("Sent to the approval queue."))
            opened = _("Ticket #%(number)s is open.") % {"number": ticket.pk}
            if inquiry:
                return pages.notice(opened)
            messages.success(request, opened)
            url = ticket.get_absolute_url() if can_see(actor, ticket) else reverse("tickets")
            return HttpResponseClientRedirect(url)
    return pages.dialog(request, form, title=_("New ticket"), button=_("Open the ticket"))


@require_POST
def update_ticket(request: StaffRequest, pk: int) -> HttpResponse:
    ticket, fields = visible_ticket(request.user, pk), cleaned(UpdateForm(request.POST))
    waiting = acting.update(request.user, ticket, **fields)
    return pages.notice(_("Sent to the approval queue.") if waiting else _("Saved."))


def _suggested(actor: User, inquiry: Inquiry | None) -> dict[str, Any]:
    if inquiry is None:
        return {"owner": actor, "team": acting.usual_team(actor)}
    first = inquiry.requests.first()
    return {
        "title": Truncator(inquiry.subject).chars(200),
        "description": Truncator(first.body if first else "").chars(2000),
        "priority": inquiry.priority,
        "owner": actor,
        "team": inquiry.team,
    }


def _arguments(
    inquiry: Inquiry | None, team: Team, owner: User | None, **fields: Any
) -> dict[str, Any]:
    place = {"team_id": team.pk, "owner_id": owner and owner.pk}
    return fields | place | {"inquiry_ids": [inquiry.pk] if inquiry else []}
