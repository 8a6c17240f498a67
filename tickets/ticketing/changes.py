from typing import Any, Self

from django.db.models import Count, Q
from django.utils.translation import gettext as _
from pydantic import BaseModel

from accounts.models import Ability, Team, User
from tickets.changes import ERASED, Change, Effect, Occasion, Row
from tickets.models import Ticket
from tickets.models.teamwork import Priority
from tickets.ticketing import linking, telling


class Assignment(BaseModel, frozen=True):
    """Where a person who opens a ticket by hand wants it."""

    team_id: int
    owner_id: int | None
    names: str


class TicketChange(Change, frozen=True):
    inquiry_ids: tuple[int, ...] = ()
    """Inquiries to link, apart from the card's own."""

    @property
    def effects(self) -> set[Effect]:
        return {Effect.TICKET}

    def _link_rows(self) -> list[Row]:
        numbers = ", ".join(f"#{pk}" for pk in self.inquiry_ids)
        return [Row(_("Inquiries to link"), None, numbers)] if numbers else []

    def _link(self, ticket: Ticket, occasion: Occasion) -> None:
        own = [occasion.inquiry.pk] if occasion.inquiry else []
        linking.add(ticket, [*self.inquiry_ids, *own])


class NewTicket(TicketChange, frozen=True):
    title: str
    description: str
    kind: Ticket.Kind
    priority: Priority
    public_title: str = ""
    fingerprint: str = ""
    similar: tuple[int, ...] = ()
    assignment: Assignment | None = None

    @property
    def warning(self) -> str:
        numbers = ", ".join(f"#{pk}" for pk in self.similar)
        return numbers and _("This customer has an open ticket like it: %s.") % numbers

    def summary(self) -> str:
        return _("Open a ticket: %s") % self.title

    def rows(self) -> list[Row]:
        return [
            Row(_("Kind"), None, str(self.kind.label)),
            Row(_("Priority"), None, str(self.priority.label)),
            Row(_("Description"), None, self.description),
            *([Row(_("Customers are told"), None, self.public_title)] if self.public_title else []),
            *([Row(_("Assigned to"), None, self.assignment.names)] if self.assignment else []),
            *self._link_rows(),
        ]

    def without_person(self) -> Self:
        return self.model_copy(update={"title": ERASED, "description": ERASED})

    def apply(self, occasion: Occasion) -> Ticket:
        inquiry = occasion.inquiry
        ticket: Ticket = Ticket.objects.create(
            **self.model_dump(exclude={"inquiry_ids", "similar", "assignment"}),
            **self._place(occasion),
            key=occasion.key,
            reporter=inquiry.customer if inquiry else None,
        )
        self._link(ticket, occasion)
        telling.of_new_owner(occasion.author, ticket)
        return ticket

    def _place(self, occasion: Occasion) -> dict[str, Any]:
        if self.assignment:
            return self.assignment.model_dump(exclude={"names"})
        team = occasion.inquiry.team if occasion.inquiry else Team.objects.get(is_default=True)
        return {"team": team, "owner": self._owner(occasion.approver)}

    def _owner(self, approver: User) -> User:
        """A complaint is for a supervisor: whichever has the fewest tickets open."""
        if self.kind != Ticket.Kind.COMPLAINT or approver.can(Ability.OVERSEE):
            return approver
        is_open = ~Q(tickets__status=Ticket.Status.RESOLVED)
        overseers = User.objects.able_to(Ability.OVERSEE).annotate(
            load=Count("tickets", filter=is_open)
        )
        return overseers.order_by("role", "load", "pk").first() or approver


class TicketUpdate(TicketChange, frozen=True):
    ticket_id: int
    title: str
    comment: str
    before: Ticket.Status
    after: Ticket.Status

    def summary(self) -> str:
        values = {"number": self.ticket_id, "title": self.title}
        return (_("Add to ticket #%(number)s: %(title)s") % values).rstrip(":： ")

    def rows(self) -> list[Row]:
        return [
            Row(_("Status"), str(self.before.label), str(self.after.label)),
            *([Row(_("Comment"), None, self.comment)] if self.comment else []),
            *self._link_rows(),
        ]

    def without_person(self) -> Self:
        return self.model_copy(update={"title": "", "comment": self.comment and ERASED})

    def lock(self) -> None:
        Ticket.objects.select_for_update(no_key=True).filter(pk=self.ticket_id).first()

    def apply(self, occasion: Occasion) -> Ticket:
        ticket: Ticket = Ticket.objects.get(pk=self.ticket_id)
        moved_to = "" if self.after == self.before else self.after
        ticket.status = self.after
        if moved_to == Ticket.Status.RESOLVED:
            ticket.resolutions += 1
        ticket.save(update_fields=["status", "resolutions", "updated_at"])
        author = occasion.author
        comment = ticket.comments.create(author=author, body=self.comment, status=moved_to)
        self._link(ticket, occasion)
        telling.of_comment(comment)
        return ticket
