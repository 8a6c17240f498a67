"""Fills the outbox from the audit log, so that a change costs nothing more for being announced.

The cursor is a seal's number. An entry's id would not do: a lower one may commit later.
"""

import uuid
from collections import defaultdict
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, Max, Min, OuterRef
from django.utils import timezone

from accounts.models import AuditEntry, AuditSeal
from agent.models import WebhookDelivery, WebhookEndpoint
from agent.webhooks import catalogue, payloads
from infrastructure import doorbell

SEALS_AT_ONCE = 2
KEPT_FOR = timedelta(days=30)
FROM_THE_ENTRY = {"action": ("amount", "currency"), "inquiry.rated": ("score",)}
"""The entry's facts that are added to an event, by its topic or its name."""


def last_seal() -> int:
    return AuditSeal.objects.aggregate(last=Max("number"))["last"] or 0


def ring(endpoint_id: int) -> None:
    doorbell.ring("agent.tasks.deliver_webhooks", endpoint_id)


def sweep() -> None:
    if not (endpoints := list(WebhookEndpoint.objects.defer("url", "secret", "old_secret"))):
        return
    last = last_seal()
    for endpoint in endpoints:
        while endpoint.read_through < last and _read_on(endpoint, last):
            pass
    now = timezone.now()
    due = WebhookDelivery.objects.filter(
        endpoint=OuterRef("pk"), status=WebhookDelivery.Status.WAITING, due_at__lte=now
    )
    ready = WebhookEndpoint.objects.unheld().filter(
        Exists(due), state=WebhookEndpoint.State.ON, quiet_until__lte=now
    )
    for pk in ready.values_list("pk", flat=True):
        ring(pk)


def forget_old() -> None:
    now = timezone.now()
    old = WebhookDelivery.objects.filter(created_at__lt=now - KEPT_FOR)
    # In batches, so that SQLite's other writers get their turn.
    while WebhookDelivery.objects.filter(pk__in=old.values("pk")[:1000]).delete()[0]:
        pass
    rotated = WebhookEndpoint.objects.filter(old_secret_until__lt=now)
    rotated.update(old_secret="", old_secret_until=None)


def _read_on(endpoint: WebhookEndpoint, last: int) -> bool:
    """False if another worker has read these seals first."""
    since, through = endpoint.read_through, min(last, endpoint.read_through + SEALS_AT_ONCE)
    wanted = [event for name, event in catalogue.EVENTS.items() if name in endpoint.events]
    entries = AuditEntry.objects.filter(seal__gt=since, seal__lte=through).order_by("seal", "pk")
    sources = {source for event in wanted for source in event.sources}
    news = [each for each in entries.filter(event__in=sources) if each.at >= endpoint.created_at]
    with transaction.atomic():
        row = WebhookEndpoint.objects.filter(pk=endpoint.pk, read_through=since)
        if not row.update(read_through=through):
            return False
        # Read with the endpoint held, so that an erasure is either seen here or sees these.
        WebhookDelivery.objects.bulk_create(_deliveries(endpoint, news))
    endpoint.read_through = through
    return True


def _deliveries(endpoint: WebhookEndpoint, entries: list[AuditEntry]) -> list[WebhookDelivery]:
    openers = _openers(entries)
    found = [
        (entry, name, name.partition(".")[0], pk)
        for entry in entries
        for name, pk in catalogue.events_of(entry, opens_inquiry=entry.pk in openers)
        if name in endpoint.events
    ]
    ids = defaultdict(set)
    for _entry, _name, topic, pk in found:
        ids[topic].add(pk)
    known = {topic: payloads.snapshots(topic, ids[topic]) for topic in ids}
    deliveries = []
    for entry, name, topic, pk in found:
        if pk in known[topic]:
            facts = FROM_THE_ENTRY.get(name) or FROM_THE_ENTRY.get(topic, ())
            data = known[topic][pk] | {fact: entry.facts.get(fact) for fact in facts}
            body = payloads.body(name, entry.at, data | {"actor_id": entry.actor_id})
            # Not random, so that an event which a restored desk reads again keeps its id.
            which = f"{endpoint.pk} {endpoint.created_at} {entry.pk} {entry.at} {name} {pk}"
            same = uuid.uuid5(uuid.NAMESPACE_OID, which)
            deliveries.append(WebhookDelivery(endpoint=endpoint, uuid=same, event=name, body=body))
    return deliveries


def _openers(entries: list[AuditEntry]) -> set[int]:
    """An inquiry has no entry for its creation: the one for its first message stands for that."""
    subjects = {entry.subject for entry in entries if entry.event in catalogue.MESSAGES}
    messages = AuditEntry.objects.filter(subject__in=subjects, event__startswith="message.")
    return set(messages.values("subject").annotate(first=Min("pk")).values_list("first", flat=True))
