import threading
from typing import Any

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import ngettext
from django_htmx.http import trigger_client_event

from accounts.context import StaffRequest
from accounts.models import User
from agent.approvals import forms, queue, to_dos, together, urgency
from agent.models import ReplyCheck
from agent.models.approvals import ApprovalSettings
from agent.proposals import cards
from agent.proposals.views import visible_card
from agent.rights import approval
from infrastructure import pages
from infrastructure.forms import cleaned
from infrastructure.prepared import prepared
from tickets.notifications import views as notifications
from tickets.queues import listing

PAGE_SIZE = 15
_rendering = threading.Lock()


def queue_page(request: StaffRequest) -> HttpResponse:
    return render(request, "cards/queue.html", _queue(request))


def live_queue(request: StaffRequest) -> HttpResponse:
    """A new card changes every approver's queue, and rendering them all at once stalls the rest."""
    is_next = _rendering.acquire(blocking=False)
    if not is_next and (unchanged := pages.put_off(request)):
        return unchanged
    try:
        pulse = listing.pulse(), _being_checked()
        return pages.live_by_pulse(request, "cards/_queue.html", lambda: _queue(request), pulse)
    finally:
        if is_next:
            _rendering.release()


def live_counts(request: StaffRequest) -> HttpResponse:
    """Both of the rail's counts, in one poll."""

    def counts() -> dict[str, Any]:
        count = queue.approvable(request.user)[: notifications.MOST_COUNTED + 1].count()
        return {"count": count, **notifications.count_context(request)}

    pulse = listing.pulse(), notifications.pulse(request.user.pk)
    return pages.live_by_pulse(request, "cards/_count.html", counts, pulse, patience=3)


def next_card(request: StaffRequest, pk: int) -> HttpResponse:
    """After a decision, the most urgent card. Past one that still waits, the one behind it."""
    card, rows = visible_card(request.user, pk), urgency.ranked(queue.approvable(request.user))
    following = (rows.filter(urgency.behind(card)) if card.is_pending else rows).first()
    return redirect(following or "approvals")


def approve_together(request: StaffRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "cards/_together.html", _offer(request))
    fields = cleaned(forms.TogetherForm(request.POST))
    versions = dict(zip(fields["card"], fields["version"], strict=True))
    outcome = together.approve(request.user, versions)
    said = ngettext("%(count)s card approved.", "%(count)s cards approved.", outcome.approved)
    said %= {"count": outcome.approved}
    if not outcome.left:
        return pages.notice(said)
    left = render(request, "cards/_left.html", {"said": said, "left": outcome.left.items()})
    return trigger_client_event(left, "refresh")


def tabs(actor: User) -> dict[str, int]:
    return {
        "mine": queue.approvable(actor).count(),
        "all": queue.waiting(actor).count(),
        "to_dos": to_dos.visible_to(actor).count() + to_dos.failures(actor).count(),
    }


def _queue(request: StaffRequest) -> dict[str, Any]:
    tab, counts = "all" if "all" in request.GET else "mine", tabs(request.user)
    rows = queue.waiting(request.user) if tab == "all" else queue.approvable(request.user)
    paginator = Paginator(urgency.ranked(rows).values_list("pk", flat=True), PAGE_SIZE)
    paginator.count = counts[tab]
    page = paginator.get_page(request.GET.get("page"))
    return {
        "tab": tab,
        "counts": counts,
        "page": page,
        "cards": cards.in_order(request.user, list(page)),
        "stands_alone": True,
        "in_queue": True,
    }


@prepared
def _being_checked() -> QuerySet[Any, int]:
    waiting = ReplyCheck.objects.filter(status=ReplyCheck.Status.WAITING)
    return waiting.order_by("pk").values_list("pk", flat=True)


def _offer(request: StaffRequest) -> dict[str, Any]:
    fields = cleaned(forms.ChoosingForm(request.GET))
    among = [pk for pk in fields["card"] if pk != fields["without"]] if fields["card"] else None
    offered = together.low_risk(request.user, among)
    return {
        "cards": offered,
        "totals": approval.totals(money for card in offered for money in card.totals),
        "limits": ApprovalSettings.objects.current().low_risk_limits,
    }
