"""Whether the audit log is being sealed, the last backup, and the pace of work."""

from datetime import timedelta

from django.db.models import Count, Min
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import AuditEntry, Desk
from agent.status.readings import (
    Gauge,
    Reading,
    State,
    dated,
    seconds_since,
    timestamp,
    with_command,
)

UNSEALED_SECONDS = 120
BACKUP_EVERY = timedelta(hours=26)
"""Nightly, with room for a change of the clocks and a slow night."""
RECENT = timedelta(minutes=5)
COUNTED = ("message", "run", "proposal", "action", "mail")


def audit_log() -> Reading:
    reading = Reading(
        "audit", _("Audit log"), _("No entry has gone unsealed for over two minutes.")
    )
    # With the count, PostgreSQL cannot look for the oldest by walking the log from its start.
    unsealed = AuditEntry.objects.filter(seal=None).aggregate(Count("pk"), oldest=Min("at"))
    age = seconds_since(unsealed["oldest"])
    about = "The age of the oldest entry that is not sealed."
    reading.gauges = [Gauge("audit_unsealed_age_seconds", about, age)]
    if age > UNSEALED_SECONDS:
        advice = _(
            "Check that the scheduler is running, and that the workers can write to the data "
            "folder. Webhooks wait until their entries are sealed."
        )
        reading.ails(State.WARNING, _("Entries have gone unsealed for over two minutes."), advice)
    return reading


def backups() -> Reading:
    made = Desk.objects.get().backed_up_at
    reading = Reading("backups", _("Backups"), _("No backup has been made with Countersign."))
    about = "When the last whole backup was taken, or 0."
    reading.gauges = [Gauge("backup_last_success_timestamp_seconds", about, timestamp(made))]
    advice = _("Have %(command)s run every night, and keep copies elsewhere.")
    nightly = with_command(advice, "countersign backup FOLDER")
    if made is None:
        reading.state, reading.advice = State.UNUSED, nightly
        return reading
    reading.summary = dated(_("The last backup was made %(when)s."), made)
    if timezone.now() - made > BACKUP_EVERY:
        reading.state, reading.advice = State.WARNING, nightly
    return reading


def recent_events() -> Gauge:
    """Counted over a window, since a count of all time would grow slower with every entry."""
    entries = AuditEntry.objects.filter(topic__in=COUNTED, at__gt=timezone.now() - RECENT)
    counts = dict(entries.values_list("event").annotate(Count("pk")))
    return Gauge("recent_events", "Audit entries of the last five minutes.", counts, "event")
