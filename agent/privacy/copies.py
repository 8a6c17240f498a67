"""Erases a customer from what other programs were told, and is kept in case they ask again."""

import json
from datetime import timedelta
from http import HTTPStatus
from typing import Any

from django.utils import timezone

from accounts.models import KeptCall
from agent.models import WebhookDelivery, WebhookEndpoint
from agent.privacy import mentions
from agent.privacy.holdings import Holdings, ids, objects_in
from agent.privacy.work import Work
from agent.webhooks import payloads
from infrastructure import bulk
from infrastructure.api.errors import described
from infrastructure.refusals import Refusal

PERSONAL = ("subject", "customer_email", "body", "title")
LONGEST_WRITE = timedelta(minutes=5)
"""A row may commit this long after the time that it bears."""


class Copies:
    """Making one reads them all, so that `erase` need read only the newest."""

    def __init__(self, own: Holdings, work: Work) -> None:
        self.own, self.read_at = own, timezone.now()
        self._inquiries = set(map(str, ids(own.inquiries)))
        # Each kind of thing, by a field that it alone has.
        self._things = {
            "contacts": {own.customer.pk},
            "title": ids(own.tickets),
            "number": ids(own.orders),
            "tool": ids(work.actions()),
            "trigger": work.other_runs,
        }
        self.calls, self.deliveries = self._find()

    def erase(self) -> None:
        # Whoever fills the outbox holds its endpoint, so none can add what they read before now.
        list(WebhookEndpoint.objects.select_for_update(no_key=True).order_by("pk").values("pk"))
        self._inquiries.update(map(str, ids(self.own.inquiries)))
        calls, deliveries = self._find(created_at__gte=self.read_at - LONGEST_WRITE)
        # The key stays, or a repeat of the call would bring them back.
        gone = Refusal("erased", "This call was answered, and its customer has since been erased.")
        KeptCall.objects.filter(pk__in=self.calls | calls).update(
            status=HTTPStatus.GONE, answer=json.dumps(described(gone))
        )
        rows = list(
            WebhookDelivery.objects.filter(pk__in=self.deliveries | deliveries).only("body")
        )
        bulk.update(WebhookDelivery, [self._without_them(row) for row in rows], ["body"])

    def _find(self, **since: Any) -> tuple[set[int], set[int]]:
        calls = KeptCall.objects.filter(**since).exclude(answer="")
        return (
            mentions.scan(calls, ["answer"], self._is_theirs),
            mentions.scan(WebhookDelivery.objects.filter(**since), ["body"], self._is_theirs),
        )

    def _is_theirs(self, row: list[Any]) -> bool:
        said = json.loads(row[-1])
        named = [each for each in objects_in(said) if isinstance(each.get("id"), int)]
        return any(map(self._is_own, named)) or self.own.marks.are_in(said)

    def _is_own(self, thing: dict[str, Any]) -> bool:
        return (
            self.own.customer.pk in (thing.get("customer"), thing.get("customer_id"))
            or str(thing.get("inquiry") or thing.get("inquiry_id")) in self._inquiries
            or any(field in thing and thing["id"] in pks for field, pks in self._things.items())
        )

    def _without_them(self, delivery: WebhookDelivery) -> dict[str, Any]:
        """Its ids and amounts stay, since a receiver may be keeping books by them."""
        said = json.loads(delivery.body)
        data = self.own.marks.removed_from(said["data"], only=[*PERSONAL, "reference"])
        if self._is_own(data):
            data |= {name: "" for name in PERSONAL if data.get(name)}
        return {"id": delivery.pk, "body": payloads.body(said["type"], said["timestamp"], data)}
