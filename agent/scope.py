from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from agent.models import Action, Proposal, Run
from infrastructure.refusals import Refusal
from tickets.changes import Change
from tickets.connections.refresh import Unreachable
from tickets.models import Inquiry, Order, Policy, Ticket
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
        if self.blind:
            raise Unreachable("shop_unreachable", self.blind)
        if self.inquiry:
            return references.orders_of(self.inquiry).select_related("source")
        return Order.objects.visible_to(self.actor).select_related("source")

    @property
    def tickets(self) -> QuerySet[Ticket]:
        if self.inquiry is None:
            return Ticket.objects.visible_to(self.actor)
        theirs = Ticket.objects.filter(inquiries__customer=self.inquiry.customer_id)
        return Ticket.objects.filter(Q(pk__in=theirs) | ~Q(public_title=""))

    def order(self, reference: str) -> OrderState:
        """The order as the actions staged so far would leave it."""
        order = references.find(self.orders, reference)
        return self._staged.get(order.pk) or OrderState.of(order)

    def spelling(self, reference: str) -> str:
        """One spelling for each order, so that `#1001` and `1001` make the same call."""
        order = references.find(self.orders, reference)
        return reference if reference == order.number else references.shortest(self.orders, order)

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
