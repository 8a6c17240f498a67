"""An admin's trip to Google or Microsoft and back."""

import secrets

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from accounts import audit
from accounts.context import StaffRequest
from accounts.models import Ability
from accounts.views.access import administered
from infrastructure.refusals import Refusal
from tickets.mail import oauth
from tickets.mail.mailboxes import changes
from tickets.models import Mailbox

TRIP = "mailbox_sign_in"


def redirect_uri(request: StaffRequest) -> str:
    """With no public address it is the one in the browser, since the session belongs to that."""
    path = reverse("mailbox_signed_in")
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


@require_POST
def leave(request: StaffRequest, pk: int) -> HttpResponse:
    """Through htmx, since the content security policy lets no form lead to another site."""
    mailbox = _find(request, pk)
    state, verifier = secrets.token_urlsafe(32), secrets.token_urlsafe(64)
    request.session[TRIP] = {"mailbox": pk, "state": state, "verifier": verifier}
    url = oauth.authorise_url(mailbox, redirect_uri(request), state, verifier)
    return HttpResponseClientRedirect(url)


def come_back(request: StaffRequest) -> HttpResponse:
    audit.require(request.user, Ability.ADMINISTER)
    trip = request.session.get(TRIP)
    if not trip or not constant_time_compare(request.GET.get("state", ""), trip["state"]):
        raise Refusal("not_ours", _("This sign-in was not begun here, or is over. Begin it again."))
    del request.session[TRIP]
    if "code" not in request.GET:
        said = request.GET.get("error_description") or request.GET.get("error", "")
        raise Refusal("denied", _("Access was not given: %(cause)s") % {"cause": said[:300]})
    mailbox = _find(request, trip["mailbox"])
    try:
        tokens = oauth.redeem(mailbox, request.GET["code"], redirect_uri(request), trip["verifier"])
    except oauth.NoToken as refusal:
        raise Refusal(refusal.code, f"{refusal.cause} ({refusal.detail})") from refusal
    changes.sign_in(request.user, mailbox, tokens)
    messages.success(request, _("Signed in."))
    return redirect("mailboxes")


def _find(request: StaffRequest, pk: int) -> Mailbox:
    return administered(request.user, Mailbox.objects.filter(receives_by__in=Mailbox.BY_OAUTH), pk)
