"""The customer's own page."""

from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from infrastructure import rates
from infrastructure.files import Unreachable
from tickets.attachments.views import file_response
from tickets.mail.letters import language_of
from tickets.models import Attachment, Inquiry, Message, Rating
from tickets.portal import following, links
from tickets.portal.forms import AnswerForm, RatingForm

COOKIE = "countersign_conversation"
PERIOD, MOST_POSTS = timedelta(minutes=10), 20
SHOWN = 200

View = Callable[..., HttpResponseBase]


def by_link(view: View) -> View:
    """Gives the view the inquiry that the visitor's link opens, and speaks its language."""

    @login_not_required
    @never_cache
    @wraps(view)
    def opened(request: HttpRequest, pk: int, **arguments: Any) -> HttpResponseBase:
        key = request.GET.get("key") or request.COOKIES.get(COOKIE, "")
        response: HttpResponseBase
        if (inquiry := links.opened_by(key, pk)) is None:
            response = render(request, "portal/gone.html", status=HTTPStatus.NOT_FOUND)
        elif "key" in request.GET:
            response = _remember(key, reverse("conversation", args=[pk]))
        else:
            with translation.override(language := language_of(inquiry)):
                response = view(request, inquiry, pk, **arguments)
            response["Content-Language"] = language
        response["X-Robots-Tag"] = "noindex"
        return response

    return opened


@by_link
def page(request: HttpRequest, inquiry: Inquiry, pk: int) -> HttpResponse:
    said = following.shown(inquiry).prefetch_related("attachments")
    latest = list(said.order_by("-created_at", "-pk")[:SHOWN])
    unproven = [m.pk for m in latest if m.kind == Message.Kind.CUSTOMER and not m.is_verified]
    may_rate = any(message.kind == Message.Kind.REPLY for message in latest)
    rated = Rating.objects.filter(inquiry=inquiry).values("score", "comment").first()
    is_rating = may_rate and "rate" in request.POST
    answer = AnswerForm() if is_rating else AnswerForm(request.POST or None, request.FILES or None)
    rating = RatingForm(request.POST if is_rating else None, initial=dict(rated or {}))
    form, status = rating if is_rating else answer, HTTPStatus.OK
    if form.is_valid():
        try:
            if rates.allow(f"conversation:{inquiry.pk}", times=MOST_POSTS, every=PERIOD):
                messages.success(request, _save(inquiry, form))
                return redirect("conversation", pk)
            cause = _("Too many messages at once. Send this one again in ten minutes.")
            status = HTTPStatus.TOO_MANY_REQUESTS
        except Unreachable as refusal:
            cause, status = refusal.cause, refusal.status
        form.add_error(None, cause)
    context = {
        "inquiry": inquiry,
        "pk": pk,
        "said": latest[::-1],
        "answer": answer,
        "rating": rating if may_rate else None,
        "rated": rated,
        "last_unproven": max(unproven, default=None),
    }
    return render(request, "portal/conversation.html", context, status=status)


@by_link
def attachment(request: HttpRequest, inquiry: Inquiry, pk: int, file_pk: int) -> HttpResponseBase:
    """Not a file that a stranger may have sent in their name."""
    trusted = following.shown(inquiry).exclude(kind=Message.Kind.CUSTOMER, is_verified=False)
    return file_response(get_object_or_404(Attachment, message__in=trusted, pk=file_pk))


def _remember(key: str, page: str) -> HttpResponse:
    """Trade the key for a cookie, so that it is in no address bar, Referer or later request."""
    response = redirect(page)
    response.set_cookie(
        COOKIE, key, path=page, secure=settings.HTTPS, httponly=True, samesite="Lax"
    )
    response["Referrer-Policy"] = "no-referrer"
    return response


def _save(inquiry: Inquiry, form: BaseForm) -> str:
    if isinstance(form, RatingForm):
        following.rate(inquiry, **form.cleaned_data)
        return _("Thank you for your rating.")
    following.answer(inquiry, **form.cleaned_data)
    return _("We have your message, and will answer by email.")
