"""Shopify cancels in a job of its own, and takes no idempotency key for it."""

from django.utils.translation import gettext as _

from tickets.changes import Accepted, NotDone, Occasion, Unknown
from tickets.connections.shopify import answers, documents, finding, payments, refunding
from tickets.connections.shopify.client import Client
from tickets.orders.changes import OrderChange


def send(client: Client, order: answers.Order, change: OrderChange, occasion: Occasion) -> str:
    if change.refund:
        payments.shares(order, change.refund)
        # It takes no amount, and refunds all that is left.
        if (left := payments.left(order)) != change.refund:
            cause = _("Shopify would refund %(left)s, not %(asked)s. Cancel the order in Shopify.")
            raise NotDone(cause % {"left": change.before.money(left), "asked": change.money})
    outcome = client.write(
        documents.CANCEL,
        "orderCancel",
        occasion.expires_at,
        id=order.id,
        refund=bool(change.refund),
        note=refunding.note(occasion),
    )
    raise Accepted(outcome.job)


def look_up(client: Client, order: answers.Order, change: OrderChange, occasion: Occasion) -> str:
    if _is_done(order, change):
        return order.id
    if occasion.reference:
        job = client.read(documents.CANCELLATION, answers.Job, "node", id=occasion.reference)
        if job.status == "STARTED":
            raise Accepted(occasion.reference)
        order = finding.the_order(client, order.name)  # The job may have ended since it was read.
        if _is_done(order, change):
            return order.id
        is_untouched = not order.cancelled_at and order.refunded <= change.before.refunded
        if job.status == "FAILED" and is_untouched and not answers.is_pending(order.refunds):
            raise NotDone(answers.in_words(job.errors))
    if answers.is_pending(order.refunds):
        raise Accepted(occasion.reference)
    if order.cancelled_at:
        raise Unknown(_("The order is cancelled, but not all of its refund has gone back."))
    # Without the job's id, a job that is still queued looks the same as none.
    raise Unknown(_("Shopify does not show the order as cancelled so far."))


def _is_done(order: answers.Order, change: OrderChange) -> bool:
    is_paid_back = not change.refund or order.refunded >= change.after.refunded
    return bool(order.cancelled_at) and is_paid_back
