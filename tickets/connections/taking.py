"""What a shop answers comes in by the same rules as an order that is posted to the API."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from infrastructure.money import ZERO
from infrastructure.refusals import Refusal
from infrastructure.text import one_line
from tickets.connections.shop import Found
from tickets.models import Connection, Order, OrderSource
from tickets.orders import facts
from tickets.orders.references import LONGEST_NUMBER
from tickets.orders.revisions import Facts


@dataclass
class Taken:
    numbers: set[str] = field(default_factory=set)
    faults: dict[str, str] = field(default_factory=dict)
    """Why each of the others was left out, by its number."""


def take(connection: Connection, found: Sequence[Found], leaving: Collection[str]) -> Taken:
    taken, batch = Taken(), {}
    for order in found:
        try:
            checked = _checked(connection, order)
            batch[checked["number"]] = checked
        except Refusal as refusal:
            taken.faults[number_of(order)] = _fault(connection, number_of(order), refusal)
    # One order may have been found twice, by address and by number. A fault in either keeps it out.
    batch = {number: each for number, each in batch.items() if number not in taken.faults}
    if not batch:
        return taken
    _adopt(connection, batch)
    kept = [{name: each[name] for name in each if name not in leaving} for each in batch.values()]
    for number, result in zip(batch, facts.record_fetched(kept), strict=True):
        if isinstance(result, Refusal):
            taken.faults[number] = _fault(connection, number, result)
        else:
            taken.numbers.add(number)
    fresh = Order.objects.filter(source=connection.source_id, number__in=taken.numbers)
    fresh.update(fetched_at=timezone.now())
    return taken


def number_of(order: Found) -> str:
    return one_line(str(order.get("number", "")))[:LONGEST_NUMBER]


def _fault(connection: Connection, number: str, refusal: Refusal) -> str:
    cause = _("The shop's order %(order)s is not valid: %(fault)s")
    return cause % {"order": connection.masked(number), "fault": refusal.cause}


def _checked(connection: Connection, order: Found) -> Facts:
    from tickets.orders.api import OrderSerializer  # The API's views import this package.

    if isinstance(fault := order.get("fault"), Refusal):
        raise fault
    said = {name: _masked(connection, value) for name, value in order.items() if name != "source"}
    serializer = OrderSerializer(data=said)
    if not serializer.is_valid():
        raise Refusal("invalid_order", _first(serializer.errors))
    return {**serializer.validated_data, "source": connection.source_id}


def _masked(connection: Connection, value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _masked(connection, each) for name, each in value.items()}
    if isinstance(value, list):
        return [_masked(connection, each) for each in value]
    return connection.masked(value) if isinstance(value, str) else value


def _first(errors: Any) -> str:
    if isinstance(errors, dict):
        name, error = next(iter(errors.items()))
        return f"{name}: {_first(error)}"
    return _first(next(filter(None, errors))) if isinstance(errors, list) else str(errors)


def _adopt(connection: Connection, batch: dict[str, Facts]) -> None:
    """An order that was imported before its shop was connected must not be refundable twice."""
    own = Order.objects.filter(source=connection.source_id, number__in=batch).values("number")
    manual = Order.objects.filter(source=OrderSource.MANUAL, number__in=batch)
    for order in manual.exclude(number__in=own).exclude(customer_email=""):
        said = batch[order.number]
        is_theirs = order.customer_email.lower() == said.get("customer_email", "").lower()
        # A file may be in the shop's currency, where the connection reports the customer's.
        is_same_money = order.currency == said["currency"]
        if is_theirs and (is_same_money or not order.done_here):
            figures = {} if is_same_money else {"refunded": ZERO}
            same = manual.filter(pk=order.pk, updated_at=order.updated_at)
            same.update(source=connection.source_id, updated_at=timezone.now(), **figures)
