"""Works through one endpoint's outbox. A delivery is made at least once."""

import random
from datetime import timedelta
from http import HTTPStatus
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from agent.models import WebhookDelivery, WebhookEndpoint
from agent.webhooks import attempts, health
from agent.webhooks.attempts import Attempt
from infrastructure import leases, shutdown

Status = WebhookDelivery.Status

HOUR = 3600
WAITS = (5, 300, 1800, 2 * HOUR, 5 * HOUR, 10 * HOUR, 14 * HOUR, 20 * HOUR, 24 * HOUR)
"""In seconds: the specification's schedule."""
BUSY = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.BAD_GATEWAY, HTTPStatus.GATEWAY_TIMEOUT)
QUIET_SECONDS, MOST_LOGGED = 60, 30


def deliver_due(endpoint_id: int) -> None:
    rows = WebhookEndpoint.objects.filter(pk=endpoint_id, state=WebhookEndpoint.State.ON)
    with leases.claim(rows) as lease:
        if lease is None:
            return
        # Read afresh each time, so that a pause or a new secret holds from the next request.
        while (endpoint := rows.filter(quiet_until__lte=timezone.now()).first()) and (
            delivery := _due(endpoint).first()
        ):
            attempt = attempts.make(endpoint, delivery)
            with lease.fenced(**_backing_off(attempt)):
                _record(delivery, attempt)
                health.note(endpoint_id, attempt)
            if shutdown.begun.is_set():
                break
        lease.release()


def _due(endpoint: WebhookEndpoint) -> QuerySet[WebhookDelivery]:
    waiting = endpoint.deliveries.filter(status=Status.WAITING, due_at__lte=timezone.now())
    return waiting.order_by("due_at", "pk")


def _backing_off(attempt: Attempt) -> dict[str, Any]:
    """A busy endpoint is spared all of its deliveries, and not only this one."""
    if attempt.succeeded or not (attempt.wait or attempt.status in BUSY):
        return {}
    seconds = min(attempt.wait or QUIET_SECONDS, WAITS[-1])
    return {"quiet_until": timezone.now() + timedelta(seconds=seconds)}


def _record(delivery: WebhookDelivery, attempt: Attempt) -> None:
    fields: dict[str, Any] = {"status": Status.DELIVERED if attempt.succeeded else Status.FAILED}
    if not attempt.succeeded and delivery.tries < len(WAITS):
        # Spread out, so that deliveries which failed together do not return together.
        seconds = WAITS[delivery.tries] * random.uniform(1, 1.1)  # noqa: S311
        fields = {"due_at": timezone.now() + timedelta(seconds=seconds)}
    logged = [*delivery.attempts, attempt.for_log()][-MOST_LOGGED:]
    row = WebhookDelivery.objects.filter(pk=delivery.pk)
    row.update(tries=delivery.tries + 1, attempts=logged, **fields)
