"""What a record bears out: first the card, then this inquiry, then the orders' past."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from decimal import Decimal

from agent.models import Action
from agent.truth.claims import ARRIVAL, DELIVERED, SHIPPED
from agent.truth.record import Record
from tickets.changes import Change, Effect
from tickets.models import Customer, Order, Payment
from tickets.models.orders import order_key
from tickets.orders.changes import Exchange, OrderChange, ReturnRequest

STATES: dict[str, tuple[str, ...]] = {
    Order.Status.SHIPPED: (SHIPPED,),
    Order.Status.DELIVERED: (SHIPPED, DELIVERED),
}


@dataclass(frozen=True)
class Evidence:
    kind: str
    order_key: str = ""
    amounts: frozenset[Decimal] = frozenset()
    currency: str = ""
    is_pending: bool = False
    """It waits for a parcel, so it may be promised but not reported."""
    is_partial: bool = False
    days: frozenset[date] = frozenset()


def of_actions(actions: Sequence[Action]) -> Iterator[Evidence]:
    changes = [action.change for action in actions]
    on_orders = [change for change in changes if isinstance(change, OrderChange)]
    totals = {
        sum(each, Decimal(0)) for each in ([c.refund for c in on_orders], map(due, on_orders))
    }
    for change in changes:
        if isinstance(change, OrderChange):
            yield from _of_change(change, totals)
        elif money := change.money:
            sums = frozenset({money.amount, _in_all(changes, money.currency)})
            yield from (Evidence(kind, "", sums, money.currency) for kind in change.effects)
        else:
            yield from map(Evidence, change.effects)


def of_the_present(record: Record) -> Iterator[Evidence]:
    yield from of_actions([*record.done_here, *record.actions])
    if record.inquiry.pk in record.inquiries_with_tickets:
        yield Evidence(Effect.TICKET)
    for order in record.orders_with("shipments"):
        if expected := _days(*(parcel.expected_at for parcel in order.shipments.all())):
            yield Evidence(ARRIVAL, order.key, days=expected)
        for kind in STATES.get(order.status, ()):
            moment = order.shipped_at if kind == SHIPPED else order.delivered_at
            yield Evidence(kind, order.key, days=_days(moment))
    # A return that is still open keeps its promise, whichever inquiry accepted it.
    yield from (each for each in of_actions(record.done_to_orders) if each.is_pending)


def of_the_past(record: Record) -> Iterator[Evidence]:
    yield from of_actions(record.done_to_orders)
    if record.inquiries_with_tickets:
        yield Evidence(Effect.TICKET)
    if record.inquiry.customer.account_status != Customer.AccountStatus.ACTIVE:
        yield Evidence(Effect.ACCOUNT)
    for order in record.orders_with("payments"):
        if order.refunded:
            parts = (p.amount for p in order.payments.all() if p.kind == Payment.Kind.REFUND)
            amounts = frozenset({order.refunded, *parts})
            yield Evidence(
                Effect.REFUND, order.key, amounts, order.currency, is_partial=bool(order.refundable)
            )
        if order.status == Order.Status.CANCELLED:
            yield Evidence(Effect.CANCELLATION, order.key)


def due(change: OrderChange) -> Decimal:
    """What goes back to the customer, now or once their parcel is here."""
    return max(change.due_back, Decimal(0)) if isinstance(change, ReturnRequest) else change.refund


def _in_all(changes: list[Change], currency: str) -> Decimal:
    sums = (change.money for change in changes if Effect.REFUND in change.effects)
    return sum((each.amount for each in sums if each and each.currency == currency), Decimal(0))


def _days(*moments: datetime | None) -> frozenset[date]:
    return frozenset(moment.date() for moment in moments if moment)


def _of_change(change: OrderChange, totals: set[Decimal]) -> Iterator[Evidence]:
    before = change.before
    amounts = {due(change), *totals}
    if not isinstance(change, Exchange):
        units = (item for item in change.items if not item.new_sku)
        amounts |= {before.lines[u.position].worth_of(u.quantity, before.currency) for u in units}
    is_partial = bool(change.after.refundable) and not change.items
    base = Evidence(
        "",
        order_key(before.number),
        frozenset(amounts - {0}),
        before.currency,
        is_partial=is_partial,
    )
    yield from (replace(base, kind=effect) for effect in change.effects)
    if isinstance(change, Exchange):
        yield from (replace(base, kind=kind) for kind in (Effect.RETURN, Effect.REPLACEMENT))
    if isinstance(change, ReturnRequest):
        later = [Effect.EXCHANGE, Effect.REPLACEMENT] if change.is_exchange else []
        later += [Effect.REFUND] if due(change) else []
        yield from (replace(base, kind=kind, is_pending=True) for kind in later)
