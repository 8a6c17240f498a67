from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from functools import cache

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from accounts.models import User
from agent.models import Action, Proposal, Run
from infrastructure.prepared import Among, Argument, prepared
from infrastructure.refusals import Refusal
from tickets.changes import Change
from tickets.connections.refresh import Unreachable
from tickets.models import Inquiry, Order, Policy, Ticket
from tickets.models.orders import order_key
from tickets.orders import references
from tickets.orders.changes import OrderChange
from tickets.orders.state import OrderState


@dataclass
class Scope:
    """Who is asking, and all that their calls can reach. No argument of a call can widen it."""

    actor: User
    inquiry: Inquiry | None = None
    run: Run | None = None
    resuming: Proposal | None = None
    day: date = field(default_factory=lambda: timezone.now().date())
    """When it was asked, so that a return window does not close while a card waits."""
    blind: str = ""
    """Why the customer's orders could not be fetched. Whatever needs them is then refused."""
    followed: list[Change] = field(default_factory=list, init=False)
    """The changes staged so far."""
    _staged: dict[int, OrderState] = field(default_factory=dict, init=False)

    @property
    def run_id(self) -> int | None:
        return self.run.pk if self.run else None

    @cached_property
    def policy(self) -> Policy:
        return Policy.objects.get()

    @cached_property
    def orders(self) -> QuerySet[Order]:
        if self._reach:
            return references.orders_in_reach(*self._reach).select_related("source")
        return Order.objects.visible_to(self.actor).select_related("source")

    @cached_property
    def _reach(self) -> list[int]:
        if self.blind:
            raise Unreachable("shop_unreachable", self.blind)
        return references.reach_of(self.inquiry) if self.inquiry else []

    def newest_orders(self, most: int) -> list[Order]:
        if self._reach:
            return _newest(*self._reach, most=most)
        return list(self.orders.order_by("-placed_at")[:most])

    def orders_keyed(self, keys: list[str]) -> list[Order]:
        """The customer's."""
        return _keyed(keys, *self._reach) if keys else []

    def find(self, reference: str) -> Order:
        return self._numbered(reference) or references.find(self.orders, reference)

    def shortest(self, order: Order) -> str:
        """The reference that means this order alone."""
        if self._numbered(order.number) == order:
            return order.number
        return references.shortest(self.orders, order)

    @contextmanager
    def at_one_moment(self) -> Iterator[None]:
        """For a block that only reads, in which each number need be looked up only once."""
        vars(self)["_numbered"] = cache(self._numbered)
        try:
            yield
        finally:
            del vars(self)["_numbered"]

    def _numbered(self, number: str) -> Order | None:
        """Nearly every reference is a customer's own number, for which there is a short way."""
        exact = _with_number(order_key(number), number, *self._reach) if self._reach else []
        return exact[0] if len(exact) == 1 else None

    @property
    def tickets(self) -> QuerySet[Ticket]:
        if self.inquiry is None:
            return Ticket.objects.visible_to(self.actor)
        theirs = Ticket.objects.filter(inquiries__customer=self.inquiry.customer_id)
        return Ticket.objects.filter(Q(pk__in=theirs) | ~Q(public_title=""))

    def order(self, reference: str) -> OrderState:
        """The order as the actions staged so far would leave it."""
        order = self.find(reference)
        return self._staged.get(order.pk) or OrderState.of(order)

    def spelling(self, reference: str) -> str:
        """One spelling for each order, so that `#1001` and `1001` make the same call."""
        order = self.find(reference)
        return reference if reference == order.number else self.shortest(order)

    def ticket(self, number: int) -> Ticket:
        ticket = self.tickets.filter(pk=number).first()
        if ticket is None:
            raise Refusal(
                "ticket_not_found",
                _("This customer has no ticket %s.") % number,
                hint="find_tickets lists their tickets.",
            )
        return ticket

    def title_of(self, ticket: Ticket) -> str:
        return ticket.title_for(self.inquiry.customer) if self.inquiry else ticket.title

    def start_from(self, actions: Iterable[Action]) -> None:
        self.followed.clear()
        self._staged.clear()
        for action in actions:
            self.follow(action.change)

    def follow(self, change: Change) -> None:
        self.followed.append(change)
        if isinstance(change, OrderChange):
            self._staged[change.after.id] = change.after


@prepared
def _with_number(key: Argument, number: Argument, *reach: Argument) -> QuerySet[Order]:
    found = references.orders_in_reach(*reach).filter(key=key, number=number)
    return found.select_related("source")[:2]


@prepared
def _keyed(keys: Argument, *reach: Argument) -> QuerySet[Order]:
    return references.orders_in_reach(*reach).filter(Among("key", keys)).select_related("source")


@prepared
def _newest(*reach: Argument, most: int) -> QuerySet[Order]:
    return references.orders_in_reach(*reach).select_related("source").order_by("-placed_at")[:most]
