"""Reads a run's record: the conversation and the orders as they stood when it began."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, NamedTuple, Self, TypeVar

from django.db import models
from django.db.models import QuerySet
from django.utils import timezone

from agent.models import Run, RunRecord
from agent.whatif import noting
from tickets.models import Message, Order, OrderLine, Shipment

Row = TypeVar("Row", bound=models.Model)
Table = tuple[type[models.Model], Iterable[Mapping[str, Any]]]


class PastOrder(NamedTuple):
    """Never save these, and do not follow `order.lines`, which leads to today's."""

    order: Order
    lines: list[OrderLine]
    shipments: list[Shipment]


@dataclass(frozen=True)
class Past:
    record: RunRecord

    @classmethod
    def of(cls, run: Run) -> Self | None:
        """None unless the run worked on an inquiry, in one go, until a card or a hand-over."""
        record = getattr(run, "record", None)
        return cls(record) if record else None

    @property
    def began_at(self) -> datetime:
        return self.record.began_at

    @property
    def messages(self) -> QuerySet[Message]:
        return Message.objects.filter(pk__in=self.ids("messages"))

    @property
    def orders(self) -> list[PastOrder]:
        lines, parcels = self.rows("lines", OrderLine), self.rows("shipments", Shipment)
        return [
            PastOrder(
                order,
                [line for line in lines if line.order_id == order.pk],
                [parcel for parcel in parcels if parcel.order_id == order.pk],
            )
            for order in self.rows("orders", Order)
        ]

    @property
    def has_every_order(self) -> bool:
        return len(self.ids("orders")) < noting.MOST_ORDERS

    @property
    def is_cut_short(self) -> bool:
        """Some kind had more rows than are kept. The loop reads no more messages than that."""
        kinds = (rows for kind, rows in self.record.facts.items() if kind != "messages")
        return any(isinstance(rows, list) and len(rows) > noting.MOST_ROWS for rows in kinds)

    def ids(self, kind: str) -> list[int]:
        return [row["id"] for row in self.record.facts.get(kind, [])]

    def values(self, kind: str, model: type[models.Model]) -> list[dict[str, Any]]:
        """Oldest first. A field that the model has since lost is left out."""
        fields = {field.attname: field for field in model._meta.concrete_fields}
        return [
            {name: _read(fields[name], value) for name, value in row.items() if name in fields}
            for row in sorted(self.record.facts.get(kind, []), key=lambda row: row.get("id", 0))
        ]

    def rows(self, kind: str, model: type[Row]) -> list[Row]:
        return [model(**values) for values in self.values(kind, model)]


def _read(field: Any, value: Any) -> Any:
    if value is None:
        return None
    if isinstance(field, models.JSONField):
        return json.loads(value)
    value = field.to_python(value)
    is_naive = isinstance(value, datetime) and timezone.is_naive(value)
    return value.replace(tzinfo=UTC) if is_naive else value  # As SQLite keeps times.
