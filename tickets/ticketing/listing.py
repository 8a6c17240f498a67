from typing import Any

from django import forms
from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from accounts.context import StaffRequest
from accounts.models import User
from infrastructure import pages
from infrastructure.text import one_line
from tickets.models import Inquiry, Ticket
from tickets.search import index, words

UNRESOLVED = ~Q(status=Ticket.Status.RESOLVED)
TABS = {
    "unresolved": _("Unresolved"),
    "mine": _("Mine"),
    "unassigned": _("Unassigned"),
    "resolved": _("Resolved"),
}


class FilterForm(forms.Form):
    kind = forms.ChoiceField(
        choices=[("", _("Any kind")), *Ticket.Kind.choices],
        required=False,
        widget=forms.Select({"aria-label": _("Kind")}),
    )
    status = forms.ChoiceField(
        choices=[("", _("Any status")), *Ticket.Status.choices[:-1]],
        required=False,
        widget=forms.Select({"aria-label": _("Status")}),
    )

    def narrow(self, tickets: QuerySet[Ticket]) -> QuerySet[Ticket]:
        self.is_valid()  # A value that it does not know narrows nothing.
        return tickets.filter(**{name: value for name, value in self.cleaned_data.items() if value})


def ticket_list(request: StaffRequest) -> HttpResponse:
    return render(request, "tickets/list.html", _list(request))


def live_list(request: StaffRequest) -> HttpResponse:
    return pages.live(request, "tickets/_list.html", _list(request))


def _list(request: StaffRequest) -> dict[str, Any]:
    actor, form = request.user, FilterForm(request.GET, auto_id=False)
    tab = next((name for name in TABS if name == request.GET.get("tab")), "unresolved")
    query = one_line(request.GET.get("words", ""))[: words.LONGEST_QUERY]
    tickets, rules = form.narrow(Ticket.objects.visible_to(actor)), _rules(actor)
    if query:
        tickets = index.matching(tickets, query)
    counted = {name: Count("pk", filter=rules[name]) for name in TABS if name != "resolved"}
    counts = tickets.filter(UNRESOLVED).aggregate(**counted)
    order = ["-updated_at"] if tab == "resolved" else ["-priority", "-updated_at"]
    rows = tickets.filter(rules[tab]).select_related("owner", "team").defer("description")
    page = pages.page_of(request, rows.order_by(*order, "-pk"))
    # From the links, since SQLite would go through every inquiry to join them.
    links = Inquiry.tickets.through.objects.filter(
        Exists(Inquiry.objects.visible_to(actor).filter(pk=OuterRef("inquiry"))),
        ticket__in=list(page),
    )
    linked = dict(links.values_list("ticket").annotate(Count("pk")))
    return {
        "form": form,
        "words": query,
        "is_filtered": bool(query or any(form.cleaned_data.values())),
        "tab": tab,
        "tabs": [(name, label, counts.get(name)) for name, label in TABS.items()],
        "page": page,
        "rows": [(ticket, linked.get(ticket.pk)) for ticket in page],
    }


def _rules(actor: User) -> dict[str, Q]:
    return {
        "unresolved": UNRESOLVED,
        "mine": UNRESOLVED & Q(owner=actor),
        "unassigned": UNRESOLVED & Q(owner=None),
        "resolved": ~UNRESOLVED,
    }
