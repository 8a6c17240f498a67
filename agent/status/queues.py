"""Work that no worker has taken up. Each query reads what waits, and nothing of what is past."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import CharField, Count, Max, Min, OuterRef, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce, Concat
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext
from django_stubs_ext import StrOrPromise

from accounts.models import AuditEntry
from agent.models import Action, OutsideCall, Proposal, ReplyCheck, Run
from agent.models.autopilot import Stance
from agent.proposals import execution
from agent.status.readings import Gauge, Reading, Row, State, dated, seconds_since
from tickets.models import Import, IncomingMail, OutgoingMail

PATIENCE = timedelta(minutes=2)


@dataclass(frozen=True)
class Queue:
    kind: str
    title: StrOrPromise
    count: int
    oldest: datetime | None

    @classmethod
    def of(
        cls, kind: str, title: StrOrPromise, rows: QuerySet[Any], since: Any = "held_until"
    ) -> "Queue":
        """A row that nobody holds has waited since its lease ended, or since it was made."""
        return cls(kind, title, **rows.aggregate(count=Count("pk"), oldest=Min(since)))

    @property
    def is_late(self) -> bool:
        return self.oldest is not None and timezone.now() - self.oldest > PATIENCE

    def as_row(self) -> Row:
        if self.oldest is None:
            return Row(self.title, _("None waiting"))
        text = ngettext(
            "%(count)s waiting, queued %(when)s",
            "%(count)s waiting, the oldest queued %(when)s",
            self.count,
        )
        return Row(self.title, dated(text, self.oldest, count=self.count), self.is_late)


def read() -> Reading:
    queues = _for_workers()
    reading = Reading("queues", _("Queued work"), _("Nothing has waited for over two minutes."))
    reading.rows = [queue.as_row() for queue in queues]
    counts = {queue.kind: float(queue.count) for queue in queues}
    ages = {queue.kind: seconds_since(queue.oldest) for queue in queues}
    reading.gauges = [
        Gauge("queue_length", "Work that waits for a worker.", counts, "kind"),
        Gauge("queue_oldest_age_seconds", "How long the oldest of it has waited.", ages, "kind"),
    ]
    if any(queue.is_late for queue in queues):
        advice = _(
            "If the workers, the scheduler and the broker are well, look in the workers' log for "
            "an error that repeats. If there is none, start another worker."
        )
        reading.ails(State.DOWN, _("Some work has waited for over two minutes."), advice)
    return reading


def for_people() -> list[Gauge]:
    """Not a fault of the desk, but worth an alert."""
    cards = Queue.of("cards", "", Proposal.objects.pending(), "created_at")
    unknown = Action.objects.filter(status=Action.Status.UNKNOWN).count()
    age = seconds_since(cards.oldest)
    return [
        Gauge("cards_pending", "Cards that await a decision.", cards.count),
        Gauge("cards_oldest_age_seconds", "How long the oldest of them has waited.", age),
        Gauge("actions_unknown", "Actions that were sent, and whose outcome is unknown.", unknown),
    ]


def _for_workers() -> list[Queue]:
    """What waits to be tried again is left out: it waits for another system, not for a worker."""
    offered = Proposal.objects.pending().filter(autopilot=Stance.WAITING)
    checks = ReplyCheck.objects.filter(status=ReplyCheck.Status.WAITING)
    calls = OutsideCall.objects.filter(sent_at=None, tries=0)
    mail = OutgoingMail.objects.filter(status__in=OutgoingMail.UNDER_WAY, attempts=0)
    return [
        Queue.of("runs", _("The assistant's runs"), Run.objects.working().unheld()),
        Queue.of("executions", _("Approved cards"), execution.ready(), _last_moved()),
        Queue.of("outside_calls", _("Calls to shops and tools"), calls.unheld()),
        Queue.of("autopilot", _("Autopilot"), offered, "proposed_at"),
        Queue.of("reply_checks", _("Reply checks"), checks.unheld()),
        Queue.of("incoming_mail", _("Incoming mail"), IncomingMail.objects.unread(), "stored_at"),
        Queue.of("outgoing_mail", _("Outgoing mail"), mail.unheld()),
        Queue.of("imports", _("Imports"), Import.objects.for_the_worker().unheld()),
    ]


def _last_moved() -> Coalesce:
    """A card may go on days after its approval, once its to-do has been done."""
    subject = Concat(Value("proposal:"), OuterRef("pk"), output_field=CharField())
    entries = AuditEntry.objects.filter(subject=subject).values("subject")
    return Coalesce(Subquery(entries.annotate(last=Max("at")).values("last")), "decided_at")
