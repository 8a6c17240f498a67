from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from http import HTTPStatus
from typing import Any

from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from accounts import audit
from accounts.context import StaffRequest
from accounts.models import Ability
from agent.reports import money, register
from agent.reports.catalogue import PAGES, REPORTS
from agent.reports.forms import SelectionForm, shortcuts
from infrastructure import exports, pages
from tickets.models.targets import Targets


@require_safe
def page(request: StaffRequest, name: str) -> HttpResponse:
    with _overseeing(request) as form:
        return render(request, "reports/reports.html", _page(form, name), status=_status(form))


@require_safe
def refunds(request: StaffRequest) -> HttpResponse:
    with _overseeing(request) as form:
        context = _page(form, "refund_register")
        if form.is_valid():
            count = sum(tally.refunds for tally in money.tallies(form.selection))
            context["page"] = pages.page_of(request, register.rows(form.selection), count=count)
            context["entries"] = register.entries(context["page"])
        return render(request, "reports/register.html", context, status=_status(form))


@require_safe
def export(request: StaffRequest, name: str) -> StreamingHttpResponse:
    with _overseeing(request) as form:
        if name not in REPORTS:
            raise Http404
        report = REPORTS[name](replace(form.selection, is_to_the_second=True))
        return exports.csv_file(form.selection.file_name(name), report.headings, report.rows)


@require_safe
def export_refunds(request: StaffRequest) -> StreamingHttpResponse:
    with _overseeing(request) as form:
        return register.export(form.selection)


@contextmanager
def _overseeing(request: StaffRequest) -> Iterator[SelectionForm]:
    """In the desk's zone and not the viewer's, so that a month has the same totals for everyone."""
    audit.require(request.user, Ability.OVERSEE)
    with timezone.override(Targets.current().zone):
        yield SelectionForm(request.user, request.GET)


def _page(form: SelectionForm, name: str) -> dict[str, Any]:
    context = {"form": form, "pages": PAGES, "name": name, "title": PAGES[name].title}
    context["shortcuts"] = shortcuts()
    if form.is_valid():
        reports = {key: REPORTS[key](form.selection) for key in PAGES[name].reports}
        figures = [figure for report in reports.values() for figure in report.figures]
        context |= {"selection": form.selection, "reports": reports, "figures": figures}
    return context


def _status(form: SelectionForm) -> int:
    return HTTPStatus.BAD_REQUEST if form.errors else HTTPStatus.OK
