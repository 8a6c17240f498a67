"""Workflows that an alert or a schedule starts. Each returns a line for staff."""

from datetime import timedelta
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.audit import name_of
from agent.events import alerts
from agent.models import Alert, Schedule
from agent.runs.work import Work
from agent.tools.tickets import create_ticket, update_ticket
from agent.workflows.case import call
from agent.workflows.tickets import stems
from infrastructure.text import fold
from tickets.models import Inquiry, Message, Ticket
from tickets.models.policy import not_yet_shipped
from tickets.models.teamwork import Priority

RECENT, MOST_READ, MOST_LINKED, MOST_LISTED = timedelta(days=1), 2000, 500, 100


def incident(work: Work) -> str:
    """Open or update the alert's incident, and link the inquiries that seem to be about it."""
    alert = Alert.objects.get(runs=work.run)
    ticket, is_firing = _open_ticket(alerts.ticket_key(alert)), alert.status == Alert.Status.FIRING
    if ticket is None and not (is_firing or work.draft.carried):
        return _("It is resolved, and had no open incident.")
    news = f"{alert.get_status_display()}: {alert.title}\n{alert.description}".strip()
    inquiries = _inquiries_about(work, alert, ticket)
    if ticket is None:
        fields: dict[str, Any] = {
            "kind": Ticket.Kind.INCIDENT,
            "priority": Priority.URGENT if is_firing else Priority.NORMAL,
            "inquiry_ids": inquiries,
        }
        fields |= {"public_title": alert.public_title, "fingerprint": alerts.ticket_key(alert)}
        call(work, create_ticket, title=alert.title, description=news, **fields)
    elif inquiries or news != _last_word(ticket):
        call(work, update_ticket, ticket_id=ticket.pk, comment=news, inquiry_ids=inquiries)
    return _("Inquiries newly matched: %s.") % len(inquiries)


def chase_unshipped(work: Work) -> str:
    """Keep one ticket that lists the orders which should have shipped by now."""
    days, key = work.scope.policy.unshipped_days, name_of(Schedule.objects.get(runs=work.run))
    since = timezone.now() - timedelta(days)
    late = work.scope.orders.filter(status__in=not_yet_shipped(), placed_at__lt=since)
    count, oldest = late.count(), late.order_by("placed_at")[:MOST_LISTED]
    summary = _("Orders unshipped after %(days)s days: %(count)s.") % {"days": days, "count": count}
    listing = "\n".join([summary, *(f"{o.number}, {o.placed_at.date()}" for o in oldest)])
    ticket = _open_ticket(key)
    if count and ticket is None:
        fields = {"kind": Ticket.Kind.TASK, "fingerprint": key}
        call(work, create_ticket, title=_("Chase unshipped orders"), description=listing, **fields)
    elif count and ticket and listing != _last_word(ticket):
        call(work, update_ticket, ticket_id=ticket.pk, comment=listing)
    else:
        work.withdraw(work.draft.actions)
    return summary


def _open_ticket(fingerprint: str) -> Ticket | None:
    tickets = Ticket.objects.filter(fingerprint=fingerprint)
    return tickets.exclude(status=Ticket.Status.RESOLVED).order_by("pk").last()


def _last_word(ticket: Ticket) -> str:
    last = ticket.comments.last()
    return last.body if last else ticket.description


def _inquiries_about(work: Work, alert: Alert, ticket: Ticket | None) -> list[int]:
    inquiries = Inquiry.objects.visible_to(work.run.actor).filter(
        status__in=[Inquiry.Status.OPEN, Inquiry.Status.WAITING],
        last_message_at__gt=timezone.now() - RECENT,
    )
    if ticket:
        inquiries = inquiries.exclude(tickets=ticket)
    messages = Message.objects.filter(inquiry__in=inquiries, kind=Message.Kind.CUSTOMER)
    about = {
        m.inquiry_id for m in messages.order_by("-pk")[:MOST_READ] if _is_about(alert, m.words)
    }
    return sorted(about)[:MOST_LINKED]


def _is_about(alert: Alert, text: str) -> bool:
    """By any of its keywords or, with none, by half the words of its title."""
    if alert.keywords:
        return any(fold(keyword) in fold(text[:5000]) for keyword in alert.keywords)
    title = stems(alert.public_title or alert.title)
    return len(title & stems(text[:5000])) * 2 >= max(1, len(title))
