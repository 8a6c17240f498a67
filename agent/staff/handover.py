"""When a person or a team goes, their work goes to someone else in the same transaction."""

from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import audit, people
from accounts.models import Team, User
from agent.autopilot import health
from agent.high_risk import grants
from agent.models import Action, AutopilotRule, Intent, Rule, Run, Schedule
from agent.runs import lifecycle
from infrastructure.refusals import Conflict
from tickets.models import Inquiry, Ticket
from tickets.notifications import sending

UNFINISHED = [Inquiry.Status.OPEN, Inquiry.Status.WAITING, Inquiry.Status.SNOOZED]


@dataclass(frozen=True)
class Work:
    """What is still open. Finished work keeps its owner, so that reports stay true."""

    inquiries: QuerySet[Inquiry]
    tickets: QuerySet[Ticket]
    to_dos: QuerySet[Action]
    schedules: QuerySet[Schedule]

    @classmethod
    def of(cls, person: User) -> "Work":
        return cls(
            inquiries=person.inquiries.filter(status__in=UNFINISHED),
            tickets=person.tickets.exclude(status=Ticket.Status.RESOLVED),
            to_dos=Action.objects.to_do().filter(owner=person),
            schedules=Schedule.objects.filter(owner=person, is_active=True),
        )

    def exists(self) -> bool:
        return self.inquiries.exists() or self.tickets.exists() or self.to_dos.exists()


def deactivate(actor: User, person: User, successor: User | None) -> None:
    """With no successor the work goes back to its teams, and the to-dos to an admin."""
    with people.administering(actor):
        for grant in person.grants.in_force():
            grants.revoke(actor, grant)
        people.deactivate(actor, person)
        if successor and not User.objects.active().filter(pk=successor.pk).exists():
            raise Conflict("not_active", _("%(name)s is deactivated.") % {"name": successor})
        work, to = Work.of(person), successor and successor.pk
        if successor and successor != actor and work.exists():
            _tell(successor, person)
        _change_each(actor, work.inquiries, "inquiry.assigned", "owner", successor)
        for ticket in work.tickets:
            audit.record(actor, "ticket.edited", ticket, fields=["owner"], owner=to)
        keeper = successor or (actor if actor != person else User.objects.admins().first())
        counts = {
            "tickets": work.tickets.update(owner=successor, updated_at=timezone.now()),
            "to_dos": work.to_dos.update(owner=keeper),
            # A schedule runs with its owner's rights, so it waits for another admin to save it.
            "schedules_paused": work.schedules.update(is_active=False),
        }
        audit.record(actor, "user.work_handed_over", person, None, successor=to, **counts)
        _stop_acting_as(person)


def delete_team(actor: User, team: Team, successor: Team, *, with_members: bool) -> None:
    with people.administering(actor):
        team.refresh_from_db()
        if team.is_default:
            raise Conflict("default_team", _("Make another team the default first."))
        unfinished = team.inquiries.filter(status__in=UNFINISHED)
        _change_each(actor, unfinished, "inquiry.moved", "team", successor)
        # Nothing follows an inquiry that is over, and there may be years of them.
        for model in (Inquiry, Ticket, Intent, Rule):
            model.objects.filter(team=team).update(team=successor)
        if with_members:
            successor.members.add(*team.members.all())
        audit.record(actor, "team.deleted", team, successor=successor.pk, members=with_members)
        team.delete()


def _stop_acting_as(person: User) -> None:
    """At once, and for good. What they approved is checked as each action starts."""
    runs = Run.objects.working().filter(actor=person)
    inquiries = Inquiry.objects.filter(pk__in=runs.values("inquiry"))
    locked = list(inquiries.select_for_update(no_key=True).order_by("pk"))
    for rule in AutopilotRule.objects.on().filter(turned_on_by=person).order_by("pk"):
        health.review(rule)
    for inquiry in (*locked, None):
        lifecycle.hand_over(inquiry, runs.filter(inquiry=inquiry), Run.Stop.DEACTIVATED)


def _tell(successor: User, person: User) -> None:
    """Once, however much there is."""
    news = sending.News(
        lambda: _("You have been given the open work of %(name)s.") % {"name": person},
        reverse("inbox"),
    )
    sending.tell([successor], news, may_hear=lambda _reader: True)


def _change_each(
    actor: User, inquiries: QuerySet[Inquiry], event: str, field: str, value: User | Team | None
) -> None:
    facts: dict[str, Any] = {field: value and value.pk}
    # Locked as they are read, so that one which a colleague has just taken is left alone.
    for inquiry in inquiries.select_for_update(no_key=True).order_by("pk"):
        inquiry.change(**{field: value})
        audit.record(actor, event, inquiry, **facts)
