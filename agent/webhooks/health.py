"""Tells admins of an endpoint that keeps failing, and stops one that is gone."""

from datetime import timedelta
from http import HTTPStatus

from django.utils.translation import gettext as _

from accounts import audit
from agent.models import WebhookEndpoint
from agent.webhooks.attempts import Attempt
from tickets.notifications import sending

State = WebhookEndpoint.State

WARN_AFTER, STOP_AFTER = timedelta(minutes=5), timedelta(days=3)


def note(endpoint_id: int, attempt: Attempt) -> None:
    """Call it with the endpoint's row locked."""
    row = WebhookEndpoint.objects.filter(pk=endpoint_id, state=State.ON)
    if (endpoint := row.first()) is None:
        return
    if attempt.succeeded:
        if endpoint.failing_since:
            clear(endpoint)
        return
    since = endpoint.failing_since or attempt.at
    row.update(failing_since=since)
    is_gone = attempt.status == HTTPStatus.GONE
    if is_gone or attempt.at - since >= STOP_AFTER:
        row.update(state=State.GONE if is_gone else State.DEAD)
        audit.record(None, "webhook.stopped", endpoint)
        _warn(endpoint, has_stopped=True)
    elif attempt.at - since >= WARN_AFTER and not endpoint.is_warned_of:
        audit.record(None, "webhook.failing", endpoint)
        _warn(endpoint, has_stopped=False)


def clear(endpoint: WebhookEndpoint) -> None:
    WebhookEndpoint.objects.filter(pk=endpoint.pk).update(failing_since=None, is_warned_of=False)
    sending.settle(audit.name_of(endpoint))


def _warn(endpoint: WebhookEndpoint, *, has_stopped: bool) -> None:
    def text() -> str:
        if has_stopped:
            return _("The desk has stopped sending webhooks to %(name)s.") % {"name": endpoint}
        return _("Webhooks to %(name)s are failing.") % {"name": endpoint}

    WebhookEndpoint.objects.filter(pk=endpoint.pk).update(is_warned_of=True)
    news = sending.News(text, endpoint.get_absolute_url(), topic=audit.name_of(endpoint))
    sending.tell_admins(news)
