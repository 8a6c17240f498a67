"""Mail on its way in and out."""

from datetime import timedelta

from django.db.models import Count, Min
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from accounts import mail
from agent.status.readings import Gauge, Reading, Row, State, dated, seconds_since
from infrastructure.languages import retold
from tickets.mail.mailboxes.faults import CAUSES
from tickets.models import Mailbox, OutgoingMail

Status = OutgoingMail.Status

UNHEARD = timedelta(minutes=10)
TRIES_BEFORE_WARNING = 3
LATEST = 200
FAILURES_IN_A_ROW = 3


def mailboxes() -> Reading:
    reading = Reading("mailboxes", _("Mailboxes"), _("Mail is arriving."), page="mailboxes")
    boxes = list(Mailbox.objects.all())
    reading.rows = [_row_of(box) for box in boxes]
    failing = sum(row.is_unwell for row in reading.rows)
    paused = sum(box.is_paused for box in boxes)
    counts = {"well": float(len(boxes) - failing - paused), "paused": paused, "failing": failing}
    reading.gauges = [Gauge("mailboxes", "Mailboxes, by whether mail arrives.", counts, "state")]
    reading.warns_by_itself = any(box.failing_since for box in boxes)
    if failing:
        advice = _("Use “Test connection” on the mailbox. Its mail waits on its server meanwhile.")
        state = State.DOWN if reading.warns_by_itself else State.WARNING
        reading.ails(state, _("Some mail is not arriving."), advice)
    elif paused == len(boxes):
        reading.state, reading.summary = State.UNUSED, _("No mailbox is receiving.")
    return reading


def _row_of(box: Mailbox) -> Row:
    if box.is_paused:
        return Row(box.address, _("Paused"))
    if box.failing_since:
        return Row(box.address, CAUSES.get(box.fault, _("Failing")), is_unwell=True)
    is_unheard = box.uses_imap and timezone.now() - (box.checked_at or box.connected_at) > UNHEARD
    if box.checked_at is None:
        return Row(box.address, _("Not heard from yet"), is_unheard)
    return Row(box.address, dated(_("Last heard from %(when)s"), box.checked_at), is_unheard)


def outbox() -> Reading:
    under_way = OutgoingMail.objects.filter(status__in=OutgoingMail.UNDER_WAY)
    waiting = under_way.aggregate(count=Count("pk"), oldest=Min("created_at"))
    count, age = waiting["count"], seconds_since(waiting["oldest"])
    summary = ngettext("%(count)s mail is on its way.", "%(count)s mails are on their way.", count)
    reading = Reading("outbox", _("Outbox"), summary % {"count": count}, page="mailboxes")
    reading.gauges = [
        Gauge("outbox_length", "Mail that is not sent yet, retries included.", count),
        Gauge("outbox_oldest_age_seconds", "The age of the oldest of it.", age),
    ]
    if (error := _error_that_lasts()) is not None:
        advice = _(
            "Use “Test connection” on the mailbox, or check EMAIL_URL. A reply that is given up "
            "on reopens its inquiry, where it can be sent again."
        )
        reading.ails(State.WARNING, _("Mail is not going out."), advice)
        reading.rows = [Row(_("Last error"), retold(error), is_unwell=True)]
    elif not count and mail.is_set_up():
        reading.summary = _("Nothing is waiting to be sent.")
    elif not count:
        reading.state, reading.summary = State.UNUSED, _("Mail is not set up.")
    return reading


def _error_that_lasts() -> str | None:
    """One address that is refused is no outage, so mail that has gone since then clears it."""
    latest = OutgoingMail.objects.order_by("-pk").values_list("status", "attempts", "error")
    errors = []
    for status, attempts, error in latest[:LATEST]:
        if status in (Status.SENT, Status.BOUNCED):
            break
        if status in OutgoingMail.UNDER_WAY and attempts >= TRIES_BEFORE_WARNING:
            return error
        if status in (Status.FAILED, Status.UNKNOWN):
            errors.append(error)
    return errors[0] if len(errors) >= FAILURES_IN_A_ROW else None
