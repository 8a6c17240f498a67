"""Saves orders, and tells the audit log, search and the cards that wait on them."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from accounts import audit
from accounts.models import User
from infrastructure import bulk
from tickets import signals
from tickets.models import Order, OrderLine, Payment, Shipment
from tickets.orders.revisions import Revision
from tickets.search import index


def save_and_announce(order: Order) -> None:
    order.save()
    _announce([order.pk])


def save_all(
    actor: User | None,
    revisions: Sequence[Revision],
    names: Mapping[int, str],
    imported_at: datetime | None,
) -> None:
    """In the same few statements however many there are. `names` are their customers'."""
    new = [each for each in revisions if each.is_new]
    known = [each for each in revisions if not each.is_new]
    changed = [each for each in known if each.changed]
    now = timezone.now()
    for each in (*new, *changed):
        each.order.updated_at = now
        if not each.is_older:
            each.order.imported_at = imported_at
    _create([each.order for each in new], names)
    _update(changed)
    confirmed = [each.order.pk for each in known if not (each.changed or each.is_older)]
    Order.objects.filter(pk__in=confirmed).update(imported_at=imported_at)
    _replace_lines([each for each in revisions if "lines" in each.changed])
    _replace_parcels([each for each in revisions if "shipments" in each.changed])
    _replace_charges([*new, *filter(_has_other_charge, known)])
    # Most of what is imported or fetched again says nothing new, and would drown the log.
    for event, some in (
        ("order.created", new),
        ("order.updated", known if actor and not imported_at else changed),
    ):
        amounts = {e.order.pk: {"paid": e.order.paid, "refunded": e.order.refunded} for e in some}
        audit.record_each(actor, event, Order, amounts)
    _announce([each.order.pk for each in changed])


def _announce(ids: list[int]) -> None:
    # After the commit: receivers lock inquiries, which must never be done while holding an order.
    if ids:
        transaction.on_commit(
            lambda: signals.orders_changed.send(Order, order_ids=ids), robust=True
        )


def _create(orders: list[Order], names: Mapping[int, str]) -> None:
    ids = bulk.insert_for_ids(Order, [vars(order) for order in orders])
    for order, pk in zip(orders, ids, strict=True):
        order.pk, order._state.adding, order._state.db = pk, False, Order.objects.db
    texts = {o.pk: index.order_texts(o, names.get(o.customer_id or 0, "")) for o in orders}
    index.create_all(Order, texts)


def _update(revisions: list[Revision]) -> None:
    fields = {"updated_at", "imported_at"}.union(*(each.changed for each in revisions))
    bulk.update(Order, [vars(each.order) for each in revisions], fields)
    moved = [e.order.pk for e in revisions if e.changed & {"customer_id", "customer_email"}]
    if moved:
        index.refresh(Order, moved)


def _replace_lines(revisions: list[Revision]) -> None:
    OrderLine.objects.filter(order__in=_known(revisions)).delete()
    rows = [line | {"order_id": each.order.pk} for each in revisions for line in each.lines]
    bulk.insert(OrderLine, rows)


def _replace_parcels(revisions: list[Revision]) -> None:
    Shipment.objects.filter(pk__in=[pk for each in revisions for pk in each.outdated]).delete()
    rows = [parcel | {"order_id": each.order.pk} for each in revisions for parcel in each.parcels]
    bulk.insert(Shipment, rows)


def _has_other_charge(revision: Revision) -> bool:
    return bool(revision.changed & {"paid", "placed_at"}) or "paid" in revision.order.done_here


def _replace_charges(revisions: list[Revision]) -> None:
    """The shop's charge is what was paid, less what was collected here."""
    charges = {
        order.pk: {
            "order_id": order.pk,
            "kind": Payment.Kind.CHARGE.value,
            "amount": order.paid,
            "created_at": order.placed_at,
        }
        for order in (each.order for each in revisions)
    }
    outdated = []
    # Sorted out here: asked for those with no key, SQLite would read every order's payments.
    for payment in Payment.objects.filter(order__in=_known(revisions), kind=Payment.Kind.CHARGE):
        if payment.key:
            charges[payment.order_id]["amount"] -= payment.amount
        else:
            outdated.append(payment.pk)
    Payment.objects.filter(pk__in=outdated).delete()
    bulk.insert(Payment, list(charges.values()))


def _known(revisions: list[Revision]) -> list[int]:
    return [each.order.pk for each in revisions if not each.is_new]
