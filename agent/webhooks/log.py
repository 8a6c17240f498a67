"""A page of an endpoint's deliveries, by cursor, because an import can leave a great many."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from agent.models import WebhookDelivery, WebhookEndpoint
from agent.webhooks.attempts import Attempt

Status = WebhookDelivery.Status
SIZE = 50


@dataclass(frozen=True)
class Page:
    rows: list[tuple[WebhookDelivery, Attempt | None]]
    """Each with its latest attempt."""
    status: str
    older: int | None
    has_failed: bool
    statuses = Status.choices


def page(endpoint: WebhookEndpoint, query: Mapping[str, Any]) -> Page:
    found = endpoint.deliveries.defer("body").order_by("-pk")
    has_failed = found.filter(status=Status.FAILED).exists()
    status, before = query.get("status", ""), query.get("before", "")
    if status := status if status in Status.values else "":
        found = found.filter(status=status)
    if before.isdecimal() and len(before) < 19:
        found = found.filter(pk__lt=int(before))
    shown = list(found[: SIZE + 1])
    rows = [(each, _latest(each)) for each in shown[:SIZE]]
    return Page(rows, status, shown[SIZE - 1].pk if len(shown) > SIZE else None, has_failed)


def _latest(delivery: WebhookDelivery) -> Attempt | None:
    return Attempt.from_log(delivery.attempts[-1]) if delivery.attempts else None
