"""What an event says of its subject. Fields are listed, so that a new column never leaks."""

import json
from collections.abc import Collection
from datetime import datetime
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import Case, F, QuerySet, When
from django.db.models.functions import Left

from agent.models import Action, Proposal, Run
from infrastructure.money import rounded
from tickets.models import Inquiry, Message, Order, Ticket

LONGEST_TEXT = 5000
Data = dict[str, Any]


def body(event: str, at: datetime, data: Data) -> str:
    payload = {"type": event, "timestamp": at, "data": data}
    return json.dumps(payload, cls=DjangoJSONEncoder, ensure_ascii=False, separators=(",", ":"))


def snapshots(topic: str, ids: Collection[int]) -> dict[int, Data]:
    """In one query."""
    return {row["id"]: _finished(topic, row) for row in _rows(topic).filter(pk__in=ids)}


def _rows(topic: str) -> QuerySet[Any, Any]:
    # Nothing that may quote a note: no reasons, drafts, arguments, descriptions or summaries.
    public = When(
        kind__in=[Message.Kind.CUSTOMER, Message.Kind.REPLY], then=Left("body", LONGEST_TEXT + 1)
    )
    rows: dict[str, QuerySet[Any, Any]] = {
        "inquiry": Inquiry.objects.values(
            *("id", "status", "subject", "channel", "priority", "intent"),
            *("customer_id", "team_id", "owner_id", "merged_into_id"),
            customer_email=F("address"),
        ),
        "message": Message.objects.values(
            "id", "inquiry_id", "kind", "author_id", text=Case(public, default=None)
        ),
        "proposal": Proposal.objects.values(
            *("id", "status", "version", "inquiry_id", "run_id", "requester_id"),
            *("decided_by_id", "autopilot_rule_id"),
        ),
        "action": Action.objects.values(
            *("id", "status", "tool", "proposal_id", "order_id", "reference"),
            inquiry_id=F("proposal__inquiry_id"),
            order_number=F("order__number"),
        ),
        "order": Order.objects.values(
            *("id", "number", "source", "status", "customer_id", "customer_email"),
            *("currency", "total", "paid", "refunded"),
        ),
        "ticket": Ticket.objects.values(
            "id", "status", "kind", "priority", "title", "team_id", "owner_id"
        ),
        "run": Run.objects.values("id", "status", "path", "intent", "stop_reason", "inquiry_id"),
    }
    return rows[topic]


def _finished(topic: str, row: Data) -> Data:
    if topic == "message":
        text = row.pop("text")
        row |= {"body": text and text[:LONGEST_TEXT], "is_cut": len(text or "") > LONGEST_TEXT}
    if topic == "order":
        row |= {name: rounded(row[name], row["currency"]) for name in ("total", "paid", "refunded")}
    return row
