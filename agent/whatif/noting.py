"""Notes what a run starts from and may later change, in one read and one write.

Messages, steps and an action's arguments never change, so their ids are enough.
"""

from collections import defaultdict
from typing import Any

from django.db import models
from django.db.models import Case, F, Q, QuerySet, Value, When
from django.db.models.functions import Cast, JSONObject
from django.utils import timezone

from agent.models import Action, Proposal, Reservation, Run, RunRecord
from agent.runs.work import Work
from infrastructure.prepared import Argument, prepared
from tickets.models import (
    Inquiry,
    Message,
    Order,
    OrderLine,
    Payment,
    Product,
    Return,
    ReturnItem,
    Shipment,
    Ticket,
    Variant,
)
from tickets.orders import references

MOST_ORDERS, MOST_NAMED = 25, 10
MOST_ROWS = 500
"""Of any other kind. One more is read, to tell a full record from one that was cut short."""
AS_TEXT = (models.DecimalField, models.JSONField)
"""SQLite would make the one a float and the other a string, where PostgreSQL does neither."""
_OF_INQUIRY = ("id", "subject", "address", "status", "priority", "intent", "language", "channel")
_OF_CUSTOMER = ("id", "name", "account_status")
_Linked, _Ticketed = Inquiry.linked_orders.through, Inquiry.tickets.through


def begin(work: Work) -> RunRecord | None:
    """Unsaved. A run that is resumed after a crash is past its beginning, and has none."""
    inquiry = work.scope.inquiry
    if inquiry is None or work.steps:
        return None
    began_at = timezone.now()
    words = "\n".join(message.words for message in reversed(work.draft.unanswered))
    numbers = references.numbers_in(words)[:MOST_NAMED]
    rows = defaultdict(list)
    for kind, row in _as_it_stands(inquiry.pk, inquiry.customer_id, *numbers):
        rows[kind].append(row)
    facts = {
        "path": work.run.path,
        "blind": work.scope.blind,
        "inquiry": [{name: getattr(inquiry, name) for name in _OF_INQUIRY}],
        "customer": [{name: getattr(inquiry.customer, name) for name in _OF_CUSTOMER}],
        **rows,
    }
    return RunRecord(run=work.run, began_at=began_at, facts=facts)


@prepared
def _as_it_stands(inquiry: Argument, customer: Argument, *numbers: Argument) -> QuerySet[Any, Any]:
    orders = _orders(inquiry, customer, numbers)
    skus = OrderLine.objects.filter(order__in=orders).values("sku")
    products = Variant.objects.filter(sku__in=skus).values("product")
    tickets = _Ticketed.objects.filter(inquiry__customer=customer)
    cards = Proposal.objects.filter(inquiry=inquiry)
    progress = ("status", "proposal_id", "position", "is_dropped")
    # A title is its reporter's words, which must not outlive them in another customer's record.
    title = Case(When(reporter=customer, then="title"), default="public_title")
    first, *rest = (
        _rows("orders", Order.objects.filter(pk__in=orders), *_fields(Order, but="shop_says")),
        _rows("lines", OrderLine.objects.filter(order__in=orders)),
        _rows("shipments", Shipment.objects.filter(order__in=orders)),
        _rows("payments", Payment.objects.filter(order__in=orders)),
        _rows("returns", Return.objects.filter(order__in=orders), "order_id", "status", "key"),
        _rows("return_items", ReturnItem.objects.filter(parcel__order__in=orders)),
        _rows("reservations", Reservation.objects.filter(order__in=orders)),
        _rows("products", Product.objects.filter(pk__in=products)),
        _rows("variants", Variant.objects.filter(product__in=products)),
        _rows("ticket_links", tickets),
        _rows(
            "tickets",
            Ticket.objects.filter(pk__in=tickets.values("ticket")),
            *("public_title", "kind", "status", "reporter_id", "updated_at"),
            title=title,
        ),
        _rows("messages", Message.objects.filter(inquiry=inquiry), "id"),
        _rows("runs", Run.objects.filter(inquiry=inquiry), "id"),
        _rows("cards", cards, "status", "run_id", "drafted_through", "is_edited"),
        _rows("waiting", cards.pending(), "reply", "reasoning"),
        _rows("shown", Proposal.messages.through.objects.filter(proposal__inquiry=inquiry)),
        _rows("actions", Action.objects.filter(proposal__inquiry=inquiry), *progress),
        _rows(
            "done", Action.objects.filter(order__in=orders, status=Action.Status.DONE), *progress
        ),
    )
    if numbers:  # A workflow declines a number that is someone else's order.
        rest.append(_rows("quoted", Order.objects.filter(key__in=numbers), "key"))
    return first.union(*rest, all=True)


def _orders(inquiry: Argument, customer: Argument, numbers: tuple[Argument, ...]) -> QuerySet[Any]:
    """Those that the customer has just named, then their newest, and any that staff have linked."""
    named = Q(*(Q(key__endswith=number) for number in numbers), _connector=Q.OR)
    is_named = [Case(When(named, then=0), default=1)] if numbers else []
    theirs = Order.objects.filter(customer=customer).order_by(*is_named, "-placed_at", "pk")
    # A union, because PostgreSQL would answer an OR of the two by reading every order.
    return (
        Order.objects.filter(pk__in=theirs.values("pk")[:MOST_ORDERS])
        .values("pk")
        .union(_Linked.objects.filter(inquiry=inquiry).values("order"))
    )


def _rows(kind: str, rows: QuerySet[Any], *names: str, **computed: Any) -> QuerySet[Any, Any]:
    model = rows.model
    columns = {
        name: Cast(name, models.TextField())
        if isinstance(model._meta.get_field(name), AS_TEXT)
        else F(name)
        for name in ("id", *(names or _fields(model)))
    }
    newest = model._base_manager.filter(pk__in=rows.order_by("-pk").values("pk")[: MOST_ROWS + 1])
    label = Cast(Value(kind), models.TextField())
    return newest.order_by().values_list(label, JSONObject(**columns, **computed))  # type: ignore[no-any-return]


def _fields(model: type[models.Model], but: str = "") -> list[str]:
    return [field.attname for field in model._meta.concrete_fields if field.name != but]
