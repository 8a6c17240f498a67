from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.context import StaffRequest
from accounts.models import User
from agent.approvals import to_dos
from agent.approvals.forms import NotDoneForm, ReassignForm
from agent.approvals.views import tabs
from agent.models import Action, Proposal
from agent.proposals import cards, forms, settling
from agent.proposals.views import visible_card
from agent.rights.staff import Staff, can_see
from infrastructure import pages
from infrastructure.forms import refusals_on

FAILURES_SHOWN = 15


def list_page(request: StaffRequest) -> HttpResponse:
    return render(request, "cards/to_dos.html", _listed(request))


def live_list(request: StaffRequest) -> HttpResponse:
    return pages.live(request, "cards/_to_dos.html", _listed(request))


def done(request: StaffRequest, pk: int) -> HttpResponse:
    action, form = _visible(request.user, pk), forms.DoneForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            settling.complete(request.user, action, **form.cleaned_data)
            return pages.notice(_("Recorded as done."))
    button = _("It was done") if action.is_unknown else _("It is done")
    return pages.dialog(request, form, title=action.summary, button=button)


def all_done(request: StaffRequest, pk: int) -> HttpResponse:
    proposal, form = visible_card(request.user, pk), forms.DoneForm(request.POST or None)
    if form.is_valid():
        settling.complete_all(request.user, proposal, **form.cleaned_data)
        return pages.notice(_("Recorded as done."))
    to_do = proposal.actions.filter(status=Action.Status.AWAITING_PERSON)
    title = _("Have you done all %s in the shop?") % to_do.count()
    return pages.dialog(request, form, title=title, button=_("They are all done"))


def impossible(request: StaffRequest, pk: int) -> HttpResponse:
    action = _visible(request.user, pk)
    form = (NotDoneForm if action.is_unknown else forms.ImpossibleForm)(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            settling.give_up(request.user, action, **form.cleaned_data)
            return pages.notice(_("Recorded. The reply will not go out."))
    button = _("It was not done") if action.is_unknown else _("It cannot be done")
    return pages.dialog(request, form, title=action.summary, button=button)


def reassign(request: StaffRequest, pk: int) -> HttpResponse:
    action = _visible(request.user, pk)
    card = Proposal.objects.prefetch_related("actions").get(actions=action)
    people = [person for person in Staff().people if can_see(person, card)]
    form = ReassignForm(people, request.POST or None, initial={"owner": action.owner_id})
    if form.is_valid():
        with refusals_on(form):
            to_dos.reassign(request.user, action, **form.cleaned_data)
            return pages.notice(_("Reassigned."))
    return pages.dialog(request, form, title=action.summary, button=_("Reassign"))


def _visible(actor: User, pk: int) -> Action:
    return get_object_or_404(Action.objects.visible_to(actor), pk=pk)


def _listed(request: StaffRequest) -> dict[str, Any]:
    actor = request.user
    lists = {
        "mine": to_dos.of(actor),
        "all": to_dos.visible_to(actor),
        "overdue": to_dos.visible_to(actor).filter(due_at__lt=timezone.now()),
    }
    shown = next((name for name in lists if name in request.GET), "mine")
    rows = lists[shown].select_related("owner", "order", "proposal__inquiry__customer")
    rows = rows.prefetch_related("proposal__inquiry__customer__contacts")
    return {
        "tab": "to_dos",
        "counts": tabs(actor),
        "shown": shown,
        "sizes": {name: each.count() for name, each in lists.items()},
        "page": pages.page_of(request, rows.order_by("due_at", "pk")),
        "failures": cards.for_viewer(
            actor, to_dos.failures(actor).order_by("-pk")[:FAILURES_SHOWN]
        ),
        "stands_alone": True,
    }
