"""What the desk holds that is one customer's own. Most is reached through an index."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.db.models import QuerySet
from django.utils.functional import cached_property

from agent.models import Action, Proposal, Run
from agent.privacy.marks import Marks
from agent.tools.tickets import create_ticket
from tickets.models import Attachment, Customer, IncomingMail, Inquiry, Message, Ticket
from tickets.models.orders import order_key

AT_ONCE = 500


class Holdings:
    def __init__(self, customer: Customer) -> None:
        self.customer = customer
        self.inquiries = Inquiry.objects.filter(customer=customer)
        """Those that were merged away too."""
        self.orders = customer.orders.all()
        self.runs: QuerySet[Run] = Run.objects.filter(inquiry__in=self.inquiries)
        self.cards = Proposal.objects.filter(inquiry__in=self.inquiries)

    @cached_property
    def marks(self) -> Marks:
        return Marks(self.customer)

    @cached_property
    def asides(self) -> list[int]:
        """What they wrote in others' conversations, where they were in copy."""
        theirs = IncomingMail.objects.filed().filter(sender__in=self.customer.addresses)
        notes = theirs.filter(message__kind=Message.Kind.NOTE, message__author=None)
        return list(notes.values_list("message", flat=True))

    @cached_property
    def openings(self) -> set[int]:
        """Staff's actions that open a ticket for them alone. The form quotes their message."""
        by_hand = Action.objects.filter(tool=create_ticket.name, order=None, proposal__inquiry=None)
        theirs = ids(self.inquiries)
        return {
            row["id"]
            for row in read(by_hand, ["preview"])
            if (linked := row["preview"].get("inquiry_ids")) and theirs.issuperset(linked)
        }

    @property
    def tickets(self) -> QuerySet[Ticket]:
        """Those that they reported, and those that staff opened for them."""
        keys = Action.objects.filter(pk__in=self.openings).values("key")
        opened = Ticket.objects.filter(key__in=keys)
        return Ticket.objects.filter(pk__in=ids(self.customer.tickets.all(), opened))

    @property
    def messages(self) -> QuerySet[Message]:
        own = Message.objects.filter(inquiry__in=self.inquiries).order_by().values("pk")
        asides = Message.objects.filter(pk__in=self.asides).order_by().values("pk")
        return Message.objects.filter(pk__in=own.union(asides))

    @property
    def attachments(self) -> QuerySet[Attachment]:
        return Attachment.objects.filter(message__in=self.messages)

    @property
    def actions(self) -> set[int]:
        """On their cards, and on their orders whoever asked for them."""
        return ids(
            Action.objects.filter(proposal__in=self.cards),
            Action.objects.filter(run__in=self.runs),
            Action.objects.filter(order__in=self.orders),
        )

    def are_in(self, value: Any) -> bool:
        """Whether a value from JSON names them, or one of their orders or tickets."""
        return self.marks.are_in(value) or any(
            _bare(str(each.get("order_number"))) in self._numbers
            or str(each.get("ticket_id")) in self._tickets
            for each in objects_in(value)
        )

    @cached_property
    def _numbers(self) -> set[str]:
        return {_bare(number) for number in self.orders.values_list("number", flat=True)}

    @cached_property
    def _tickets(self) -> set[str]:
        return set(map(str, ids(self.tickets)))


def ids(*sets: QuerySet[Any]) -> set[int]:
    """Apart, because an OR of them would read the whole table."""
    return {pk for rows in sets for pk in rows.order_by().values_list("pk", flat=True)}


def read(rows: QuerySet[Any], fields: Iterable[str]) -> Iterator[dict[str, Any]]:
    """Ids first: asked for the first few by id, a database may walk the whole table for them."""
    pks, every = sorted(ids(rows)), rows.model._base_manager.order_by("pk").values("id", *fields)
    for start in range(0, len(pks), AT_ONCE):
        yield from every.filter(pk__in=pks[start : start + AT_ONCE])


def objects_in(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from objects_in(item)


def _bare(reference: str) -> str:
    """What `shop:ORD1001` and `1001` have in common."""
    key = order_key(reference.rpartition(":")[2])
    return key.lstrip("abcdefghijklmnopqrstuvwxyz") or key
