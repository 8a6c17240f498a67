"""A provider keeps bounces to itself, and posts word of them to a webhook instead."""

from http import HTTPStatus
from typing import Any

from anymail.exceptions import AnymailConfigurationError
from anymail.signals import EventType
from anymail.webhooks import brevo, mailgun, postmark, resend, sendgrid, sparkpost
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.csrf import csrf_exempt

from tickets.mail.mailboxes import webhooks
from tickets.mail.sending import bounces
from tickets.models import Mailbox, OutgoingMail

Sending = Mailbox.Sending
READERS: dict[str, Any] = {
    Sending.BREVO: brevo.BrevoTrackingWebhookView,
    Sending.MAILGUN: mailgun.MailgunTrackingWebhookView,
    Sending.POSTMARK: postmark.PostmarkTrackingWebhookView,
    Sending.RESEND: resend.ResendTrackingWebhookView,
    Sending.SENDGRID: sendgrid.SendGridTrackingWebhookView,
    Sending.SPARKPOST: sparkpost.SparkPostTrackingWebhookView,
}
# They are used only to parse. The mailbox's own secret has been checked by then.
NO_KEYS = {"webhook_secret": "unused", "webhook_signing_key": "unused"}
TROUBLE = (EventType.BOUNCED, EventType.REJECTED, EventType.FAILED, EventType.DEFERRED)
UNREADABLE = (
    *(AnymailConfigurationError, AttributeError, LookupError, TypeError, ValueError),
    *(ArithmeticError, RecursionError),
)


@csrf_exempt
@login_not_required
def take(request: HttpRequest, pk: int) -> HttpResponse:
    mailbox = get_object_or_404(Mailbox, pk=pk, sends_by__in=READERS)
    if not webhooks.is_authorised(request, mailbox):
        return HttpResponse(status=HTTPStatus.UNAUTHORIZED)
    if request.method != "POST":
        return HttpResponse()
    try:
        events = READERS[mailbox.sends_by](**NO_KEYS).parse_events(request)
    except UNREADABLE:
        cause = f"This is not a delivery report from {mailbox.get_sends_by_display()}."
        return HttpResponse(cause, content_type="text/plain", status=HTTPStatus.BAD_REQUEST)
    for event in events:
        if event.event_type in TROUBLE and event.message_id:
            _record(event)
    return HttpResponse()


def _text(value: Any) -> str:
    """JSON can spell a null character, or half a character, and a database cannot hold them."""
    return str(value).encode(errors="replace").decode().replace("\0", "")


def _record(event: Any) -> None:
    if mail := OutgoingMail.objects.filter(provider_id=_text(event.message_id)).first():
        cause = _text(event.mta_response or event.description or event.reject_reason or "")
        recipients = [_text(event.recipient)] if event.recipient else []
        bounces.record(mail, cause, recipients, is_delay=event.event_type == EventType.DEFERRED)
