"""The server's half of static/desk.js: live regions, notices and paging."""

import hashlib
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django_htmx.http import trigger_client_event

from infrastructure.pacing import budget

PULSE_SECONDS = 5
_FELT = re.compile(r"([0-9a-f]+)@([0-9]{1,12})")
"""A pulse, and when the region was last rendered."""


@dataclass(frozen=True)
class Fragment:
    """What one app puts into a slot on a lower app's page."""

    template: str
    context: dict[str, Any]


@dataclass(frozen=True)
class Undo:
    """A button on a notice, which posts `token` to `url`."""

    url: str
    token: str


def is_htmx(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers


def live(request: HttpRequest, template: str, context: dict[str, Any]) -> HttpResponse:
    """Answer a poll: the region, or nothing if the browser already shows just that."""
    html = render_to_string(template, context, request)
    stamp = stamp_of(html)
    if request.headers.get("X-Stamp") == stamp:
        return HttpResponse(status=HTTPStatus.NO_CONTENT)
    return HttpResponse(html, headers={"X-Stamp": stamp, "Cache-Control": "no-store"})


def live_by_pulse(
    request: HttpRequest,
    template: str,
    context: Callable[[], dict[str, Any]],
    pulse: object,
    patience: int = 1,
) -> HttpResponse:
    """As `live`, for a costly region. `pulse` is something cheap that changes when it does.

    It is rendered every few seconds all the same, for what the pulse does not feel. Where that
    is little, `patience` makes the wait so many times as long.
    """
    beat, now = stamp_of(repr(pulse)), int(time.time())
    felt = _FELT.fullmatch(request.headers.get("X-Pulse", ""))
    longest = PULSE_SECONDS * max(patience, 1 + budget.skipped)
    if felt and felt[1] == beat and now - int(felt[2]) < longest:
        return _unchanged(felt)
    response = live(request, template, context())
    response["X-Pulse"] = f"{beat}@{now}"
    return response


def put_off(request: HttpRequest) -> HttpResponse | None:
    """Leaves a region as it is until its next poll. None after the viewer's own action."""
    felt = _FELT.fullmatch(request.headers.get("X-Pulse", ""))
    return _unchanged(felt) if felt else None


def _unchanged(felt: re.Match[str]) -> HttpResponse:
    return HttpResponse(status=HTTPStatus.NO_CONTENT, headers={"X-Pulse": felt[0]})


def stamp_of(html: str) -> str:
    return hashlib.blake2s(html.encode(), digest_size=8).hexdigest()


def notice(
    text: str, status: int = HTTPStatus.NO_CONTENT, undo: Undo | None = None
) -> HttpResponse:
    """Answer an htmx action: say this, and refresh the live regions."""
    detail: dict[str, Any] = {"text": text, "failed": status >= HTTPStatus.BAD_REQUEST}
    if undo:
        detail["undo"] = {"label": _("Undo"), "url": undo.url, "token": undo.token}
    return trigger_client_event(HttpResponse(status=status), "notice", detail)


def dialog(request: HttpRequest, form: BaseForm, **context: Any) -> HttpResponse:
    """A form in the page's dialog, where polling cannot disturb it. It posts back to its URL."""
    return render(request, "forms/dialog.html", {"form": form, **context})


def page_of(
    request: HttpRequest, rows: QuerySet[Any], size: int = 50, count: int | None = None
) -> Page[Any]:
    """`count` is that of all the rows, if it is known already."""
    paginator = Paginator(rows, size)
    if count is not None:
        paginator.count = count
    return paginator.get_page(request.GET.get("page"))
