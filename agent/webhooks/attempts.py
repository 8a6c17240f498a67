"""One signed request, as the Standard Webhooks specification describes it."""

from dataclasses import dataclass
from datetime import datetime
from time import monotonic
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from standardwebhooks.webhooks import Webhook

from agent.models import WebhookDelivery, WebhookEndpoint
from infrastructure import outbound
from infrastructure.outbound.waits import retry_after

SECONDS = 15
CAUSES = {
    "bad_request": _("Its address cannot be used. Enter it again."),
    "private_address": _("Its address is private, and not in COUNTERSIGN_PRIVATE_HOSTS."),
    "unreachable": _("It could not be reached, or its certificate is not trusted."),
    "timed_out": _("It did not answer in time."),
    "too_large": _("Its answer was too large."),
    "connection_lost": _("The connection was lost."),
    "no_secret": _("Its secret cannot be read. Replace it."),
}


@dataclass(frozen=True)
class Attempt:
    at: datetime
    status: int | None = None
    code: str = ""
    """Why there is no status."""
    milliseconds: int = 0
    wait: float | None = None
    """The seconds that the answer asked for."""

    @classmethod
    def from_log(cls, logged: dict[str, Any]) -> "Attempt":
        fields: dict[str, Any] = logged | {"at": datetime.fromisoformat(logged["at"])}
        return cls(**fields)

    def for_log(self) -> dict[str, Any]:
        return vars(self) | {"at": self.at.isoformat()}

    @property
    def succeeded(self) -> bool:
        return self.status is not None and 200 <= self.status < 300

    @property
    def outcome(self) -> str:
        return f"HTTP {self.status}" if self.status else str(CAUSES[self.code])


def make(endpoint: WebhookEndpoint, delivery: WebhookDelivery) -> Attempt:
    now, began = timezone.now(), monotonic()
    if not endpoint.secret:
        return Attempt(now, code="no_secret")
    secrets = [endpoint.secret, endpoint.old_secret if endpoint.is_rotating else ""]
    headers = {
        "content-type": "application/json",
        "webhook-id": delivery.message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": " ".join(
            Webhook(each).sign(delivery.message_id, now, delivery.body) for each in secrets if each
        ),
    }
    status, code, wait = None, "", None
    try:
        answer = outbound.request(
            "POST", endpoint.url, headers=headers, content=delivery.body, seconds=SECONDS
        )
        status, wait = answer.status_code, retry_after(answer.headers)
    except outbound.Failed as failure:
        code = failure.code
    return Attempt(now, status, code, round((monotonic() - began) * 1000), wait)
