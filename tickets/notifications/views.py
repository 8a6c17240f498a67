from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.context import StaffRequest
from infrastructure import pages
from infrastructure.forms import cleaned
from infrastructure.prepared import Argument, prepared
from tickets.models import Notification

MOST_COUNTED = 99


class NewestForm(forms.Form):
    newest = forms.IntegerField()


def list_page(request: StaffRequest) -> HttpResponse:
    return render(request, "notifications/list.html", _listed(request))


def live_list(request: StaffRequest) -> HttpResponse:
    return pages.live(request, "notifications/_list.html", _listed(request))


@require_POST
def read_all(request: StaffRequest) -> HttpResponse:
    """Those that were on the page, and none that came since."""
    newest = cleaned(NewestForm(request.POST))["newest"]
    Notification.objects.visible_to(request.user).filter(pk__lte=newest).mark_read()
    return pages.notice(_("Marked as read."))


@require_POST
def read_here(request: StaffRequest, pk: int) -> HttpResponse:
    """Having a page open reads the notifications that lead to it."""
    theirs = Notification.objects.visible_to(request.user)
    theirs.filter(url__in=theirs.filter(pk=pk).values("url"), pk__lte=pk).mark_read()
    return HttpResponse(status=HTTPStatus.NO_CONTENT)


def count_context(request: StaffRequest) -> dict[str, Any]:
    """For notifications/_count.html, which rides on another poll of the rail."""
    unread = Notification.objects.visible_to(request.user).unread()
    count = unread[: MOST_COUNTED + 1].count()
    here = urlsplit(request.headers.get("HX-Current-URL", "")).path
    reading = unread.filter(url=here).only("url").last() if count else None
    return {"unread": count, "reading": reading, "most": MOST_COUNTED}


@prepared
def pulse(person: Argument) -> QuerySet[Any, int]:
    """Changes when their count does."""
    unread = Notification.objects.filter(user=person).unread()
    return unread.order_by("-pk").values_list("pk", flat=True)[: MOST_COUNTED + 1]


def _listed(request: StaffRequest) -> dict[str, Any]:
    theirs, shows_all = Notification.objects.visible_to(request.user), "all" in request.GET
    rows = theirs if shows_all else theirs.unread()
    rows = rows.select_related("inquiry__customer", "ticket", "instead_of").order_by("-pk")
    rows = rows.prefetch_related("inquiry__customer__contacts")
    return {"page": pages.page_of(request, rows), "shows_all": shows_all}
