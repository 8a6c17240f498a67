"""What an admin does with an endpoint."""

import base64
import secrets
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import audit
from accounts.models import User
from agent.models import WebhookDelivery, WebhookEndpoint
from agent.webhooks import attempts, catalogue, health, outbox, payloads
from infrastructure.refusals import Conflict

State, Status = WebhookEndpoint.State, WebhookDelivery.Status

MOST = 20
"""Fewer than the queue's threads, so that each has one whatever the others do."""
OVERLAP = timedelta(hours=24)


@transaction.atomic
def add(actor: User, *, name: str, url: str, events: list[str]) -> WebhookEndpoint:
    if WebhookEndpoint.objects.count() >= MOST:
        cause = _("A desk can have %(most)s endpoints. Remove one first.") % {"most": MOST}
        raise Conflict("too_many_endpoints", cause)
    endpoint: WebhookEndpoint = WebhookEndpoint.objects.create(
        name=name, url=url, events=events, secret=_new_secret(), read_through=outbox.last_seal()
    )
    audit.record(actor, "webhook.added", endpoint, events=events)
    return endpoint


@transaction.atomic
def edit(actor: User, endpoint: WebhookEndpoint, *, name: str, url: str, events: list[str]) -> None:
    """An empty `url` keeps the saved one."""
    _update(endpoint, name=name, events=events, **({"url": url} if url else {}))
    if url:
        _try_again_now(endpoint)
    audit.record(actor, "webhook.edited", endpoint, events=events, new_url=bool(url))


@transaction.atomic
def rotate(actor: User, endpoint: WebhookEndpoint, *, keeps_old: bool) -> None:
    old, until = (endpoint.secret, timezone.now() + OVERLAP) if keeps_old else ("", None)
    _update(endpoint, secret=_new_secret(), old_secret=old, old_secret_until=until)
    audit.record(actor, "webhook.secret_replaced", endpoint)


@transaction.atomic
def pause(actor: User, endpoint: WebhookEndpoint, *, is_paused: bool) -> None:
    _update(endpoint, state=State.PAUSED if is_paused else State.ON)
    health.clear(endpoint)
    if not is_paused:
        _try_again_now(endpoint)
    audit.record(actor, "webhook.paused" if is_paused else "webhook.resumed", endpoint)


@transaction.atomic
def remove(actor: User, endpoint: WebhookEndpoint) -> None:
    health.clear(endpoint)
    audit.record(actor, "webhook.removed", endpoint)
    endpoint.delete()


def send_test(actor: User, endpoint: WebhookEndpoint) -> attempts.Attempt:
    """At once and only once, even while it is paused."""
    body = payloads.body(catalogue.TEST, timezone.now(), {"id": endpoint.pk, "actor_id": actor.pk})
    delivery = WebhookDelivery(endpoint=endpoint, event=catalogue.TEST, body=body, tries=1)
    attempt = attempts.make(endpoint, delivery)
    delivery.status = Status.DELIVERED if attempt.succeeded else Status.FAILED
    delivery.attempts = [attempt.for_log()]
    with transaction.atomic():
        if WebhookEndpoint.objects.select_for_update().filter(pk=endpoint.pk).exists():
            delivery.save()
        audit.record(actor, "webhook.tested", endpoint, passed=attempt.succeeded)
    return attempt


@transaction.atomic
def resend(actor: User, endpoint: WebhookEndpoint, deliveries: QuerySet[WebhookDelivery]) -> int:
    """With the same id and body, and the whole schedule of tries ahead."""
    _update(endpoint, quiet_until=timezone.now())
    count = deliveries.update(status=Status.WAITING, tries=0, due_at=timezone.now())
    audit.record(actor, "webhook.resent", endpoint, count=count)
    outbox.ring(endpoint.pk)
    return count


def _try_again_now(endpoint: WebhookEndpoint) -> None:
    now = timezone.now()
    _update(endpoint, quiet_until=now)
    endpoint.deliveries.filter(status=Status.WAITING, due_at__gt=now).update(due_at=now)
    outbox.ring(endpoint.pk)


def _update(endpoint: WebhookEndpoint, **fields: Any) -> None:
    """Never `save`, which would put back a cursor and a lease that workers have moved."""
    WebhookEndpoint.objects.filter(pk=endpoint.pk).update(**fields)


def _new_secret() -> str:
    return f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"
