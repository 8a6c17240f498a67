"""The public contact form. Anyone can type any address here, so its senders are unverified."""

from collections.abc import Sequence
from datetime import timedelta
from http import HTTPStatus
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from infrastructure import rates
from infrastructure.files import Unreachable
from tickets.attachments import uploads
from tickets.inquiries import conversation
from tickets.models import Inquiry
from tickets.portal import receipts
from tickets.portal.forms import ContactForm

PERIOD = timedelta(minutes=10)
FROM_ONE_CLIENT, FROM_ONE_ADDRESS = 20, 10


@login_not_required
def contact(request: HttpRequest, **context: Any) -> HttpResponse:
    form, status = ContactForm(request.POST or None, request.FILES or None), HTTPStatus.OK
    if form.is_valid():
        try:
            if _submit(request.META["REMOTE_ADDR"], **form.cleaned_data):
                return redirect("contact_sent")
            cause = _("Too many messages at once. Send this one again in ten minutes.")
            status = HTTPStatus.TOO_MANY_REQUESTS
        except Unreachable as refusal:
            cause, status = refusal.cause, refusal.status
        form.add_error(None, cause)
    return render(request, "contact/form.html", {"form": form, **context}, status=status)


@login_not_required
def sent(request: HttpRequest) -> HttpResponse:
    return render(request, "contact/sent.html")


def rate_key(sender: str) -> str:
    return f"contact:{sender}"


def _submit(client: str, email: str, attachments: Sequence[uploads.Upload], **message: Any) -> bool:
    shares = {client: FROM_ONE_CLIENT, email.lower(): FROM_ONE_ADDRESS}
    uses = []
    for key, times in shares.items():
        if not (use := rates.take(rate_key(key), times=times, every=PERIOD)):
            return False
        uses.append(use)
    try:
        with uploads.stored(attachments) as files, transaction.atomic():
            fields = {"address": email, "channel": Inquiry.Channel.FORM, **message}
            receipts.send(conversation.start(None, attachments=files, **fields))
    except Unreachable:
        rates.give_back(uses)  # They are asked to try again.
        raise
    return True
