"""What the desk knows about inquiries. Each part is read when first needed, for all at once."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from django.db.models import F, Q, QuerySet, Window, prefetch_related_objects
from django.db.models.functions import RowNumber
from django.utils.functional import cached_property

from agent.models import Action, AssistantSettings, Run, Step
from agent.runs import results
from agent.tools import steering
from agent.tools.knowledge import search_knowledge
from infrastructure.prepared import Argument, listed, prepared
from tickets.models import Inquiry, Message, Order, Ticket
from tickets.orders import references

Row = TypeVar("Row")
LATEST_ORDERS = 50
# Their results repeat the model's own words, which are evidence of nothing.
ECHOES = (steering.finish_subtask, steering.ask_ticket_specialist, steering.read_result)


class Records:
    """Each part maps an inquiry's id to its rows."""

    def __init__(self, inquiries: Iterable[Inquiry]) -> None:
        self._customers = {inquiry.pk: inquiry.customer_id for inquiry in inquiries}
        self._ids = list(self._customers)

    @cached_property
    def orders(self) -> dict[int, list[Order]]:
        """The customer's latest, and those that staff linked."""
        linked, customers = set(_links(*self._ids)), set(self._customers.values())
        orders = _latest_or_linked(
            *customers, *(pk for _, pk in linked), customers=len(customers), most=LATEST_ORDERS
        )
        return {
            pk: [o for o in orders if o.customer_id == customer or (pk, o.pk) in linked]
            for pk, customer in self._customers.items()
        }

    def prefetch(self, *parts: str) -> None:
        """These parts of each order."""
        prefetch_related_objects(self._all_orders, *parts)

    @cached_property
    def done_here(self) -> dict[int, list[Action]]:
        done = Action.objects.filter(status=Action.Status.DONE, proposal__inquiry__in=self._ids)
        return _grouped((a.inquiry_id, a) for a in done.annotate(inquiry_id=F("proposal__inquiry")))

    @cached_property
    def done_to_orders(self) -> dict[int, list[Action]]:
        done = Action.objects.filter(status=Action.Status.DONE, order__in=self._all_orders)
        by_order = _grouped((action.order_id, action) for action in done)
        return {
            pk: [action for order in orders for action in by_order[order.pk]]
            for pk, orders in self.orders.items()
        }

    @cached_property
    def tickets(self) -> dict[int, list[int]]:
        """The ids of those of the customer's inquiries that have a ticket."""
        theirs = Ticket.objects.filter(inquiries__customer__in=self._customers.values())
        by_customer = _grouped(theirs.values_list("inquiries__customer", "inquiries"))
        return {pk: by_customer[customer] for pk, customer in self._customers.items()}

    @cached_property
    def words(self) -> dict[int, list[str]]:
        """The conversation, and what staff told the assistant."""
        messages = Message.objects.filter(inquiry__in=self._ids).exclude(kind=Message.Kind.NOTE)
        told = Run.objects.filter(inquiry__in=self._ids).exclude(instruction="")
        return _grouped(
            [*messages.values_list("inquiry", "body"), *told.values_list("inquiry", "instruction")]
        )

    @cached_property
    def notes(self) -> dict[int, list[str]]:
        notes = Message.objects.filter(inquiry__in=self._ids, kind=Message.Kind.NOTE)
        return _grouped(notes.values_list("inquiry", "body"))

    @cached_property
    def results(self) -> dict[int, list[tuple[str, Any]]]:
        steps = Step.objects.filter(run__inquiry__in=self._ids, kind=Step.Kind.TOOL, failed=False)
        rows = steps.exclude(name__in=[tool.name for tool in ECHOES])
        return _grouped(
            (pk, (name, answered))
            for pk, name, answered in rows.values_list("run__inquiry", "name", "answered")
            if answered.get("status") != "STAGED"
        )

    @cached_property
    def policy(self) -> str:
        return AssistantSettings.objects.get().policy

    @property
    def _all_orders(self) -> list[Order]:
        return list({order for orders in self.orders.values() for order in orders})


@dataclass
class Record:
    """All that one reply can rest on."""

    inquiry: Inquiry
    actions: Sequence[Action]
    """Those of the reply's own card."""
    records: Records
    is_edited: bool = False
    """Only staff may pass on what an internal note says."""
    reply: str = ""

    @classmethod
    def of(cls, inquiry: Inquiry, actions: Sequence[Action], is_edited: bool = False) -> "Record":
        return cls(inquiry, actions, Records([inquiry]), is_edited)

    def for_reply(self, reply: str) -> "Record":
        """With any older orders that it names."""
        return replace(self, reply=reply)

    @property
    def orders(self) -> list[Order]:
        return self.records.orders[self.inquiry.pk] + self._older_orders

    def orders_with(self, *parts: str) -> list[Order]:
        self.records.prefetch(*parts)
        prefetch_related_objects(self._older_orders, *parts)
        return self.orders

    @property
    def done_here(self) -> list[Action]:
        return self.records.done_here[self.inquiry.pk]

    @cached_property
    def done_to_orders(self) -> list[Action]:
        done = self.records.done_to_orders[self.inquiry.pk]
        if older := self._older_orders:
            return [*done, *Action.objects.filter(status=Action.Status.DONE, order__in=older)]
        return done

    @property
    def inquiries_with_tickets(self) -> list[int]:
        return self.records.tickets[self.inquiry.pk]

    @cached_property
    def conversation(self) -> str:
        notes = self.records.notes[self.inquiry.pk] if self.is_edited else []
        return "\n".join([self.inquiry.subject, *self.records.words[self.inquiry.pk], *notes])

    @cached_property
    def found(self) -> str:
        """The values of every tool result."""
        return _text_of(result for _name, result in self.records.results[self.inquiry.pk])

    @cached_property
    def shop_words(self) -> str:
        """The policy, and the articles that were found."""
        found = self.records.results[self.inquiry.pk]
        articles = _text_of(result for name, result in found if name == search_knowledge.name)
        return f"{self.records.policy}\n{articles}"

    @cached_property
    def _older_orders(self) -> list[Order]:
        """A customer may have thousands, so only those that the card or the customer names."""
        latest = self.records.orders[self.inquiry.pk]
        if len(latest) < LATEST_ORDERS:
            return []
        keys = references.numbers_in(" ".join([self.reply, *references.quoted_in(self.inquiry)]))
        named = Q(key__in=keys) | Q(pk__in=[action.order_id for action in self.actions])
        for digits in [key for key in keys if key.isdecimal()][:LATEST_ORDERS]:
            named |= Q(key__endswith=digits)  # People drop the letters.
        older = Order.objects.filter(named, customer=self.inquiry.customer_id)
        return list(older.exclude(pk__in=[order.pk for order in latest]).order_by("-placed_at"))


def _text_of(values: Iterable[Any]) -> str:
    return "\n".join(results.values_in(list(values)))


def _grouped(pairs: Iterable[tuple[Any, Row]]) -> dict[Any, list[Row]]:
    groups = defaultdict(list)
    for key, row in pairs:
        groups[key].append(row)
    return groups


@prepared
def _links(*inquiries: Argument) -> QuerySet[Any, tuple[int, int]]:
    links = Inquiry.linked_orders.through.objects.filter(inquiry__in=listed(inquiries))
    return links.values_list("inquiry", "order")


@prepared
def _latest_or_linked(*ids: Any, customers: int, most: int) -> QuerySet[Order]:
    """The ids are of so many customers, and then of orders."""
    place = Window(RowNumber(), partition_by="customer", order_by=("-placed_at", "-pk"))
    theirs = Order.objects.filter(customer__in=listed(ids[:customers])).alias(place=place)
    wanted = Order.objects.filter(pk__in=theirs.filter(place__lte=most).values("pk")).values("pk")
    if linked := ids[customers:]:  # PostgreSQL would answer an OR by reading every order.
        wanted = wanted.union(Order.objects.filter(pk__in=linked).values("pk"))
    return Order.objects.filter(pk__in=wanted).order_by("-placed_at")
