"""The workers, the scheduler and the broker, as the workers' heartbeats tell of them."""

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from agent.models import Watch, Worker
from agent.models.status import SILENCE
from agent.status.readings import Gauge, Reading, Row, State, dated, timestamp, with_command

MOST_SHOWN = 50


def read() -> list[Reading]:
    everyone = list(Worker.objects.order_by("-seen_at")[:MOST_SHOWN])
    alive = [worker for worker in everyone if worker.is_alive]
    return [_workers(everyone, len(alive)), _scheduler(alive), _broker(alive)]


def _workers(everyone: list[Worker], alive: int) -> Reading:
    summary = ngettext("%(count)s worker is running.", "%(count)s workers are running.", alive)
    reading = Reading("workers", _("Workers"), summary % {"count": alive})
    reading.rows = [
        Row(worker.name, dated(_("Alive. It started %(when)s."), worker.started_at))
        if worker.is_alive
        else Row(worker.name, dated(_("Gone. It was last alive %(when)s."), worker.seen_at), True)
        for worker in sorted(everyone, key=lambda each: (not each.is_alive, each.name))
    ]
    counts = {"alive": float(alive), "gone": len(everyone) - alive}
    reading.gauges = [Gauge("workers", "Worker processes, by their heartbeats.", counts, "state")]
    if not alive:
        advice = _(
            "Start %(command)s, and look in its log for why it stopped. Until then "
            "nothing is drafted, carried out, fetched or sent. Nothing is lost."
        )
        start = with_command(advice, "countersign worker")
        reading.ails(State.DOWN, _("No worker is running."), start)
    return reading


def _scheduler(alive: list[Worker]) -> Reading:
    last = Watch.objects.values_list("scheduled_at", flat=True).first()
    reading = Reading("scheduler", _("Scheduler"), _("Timed work has not run yet."))
    if last:
        reading.summary = dated(_("Timed work last ran %(when)s."), last)
    about = "When timed work last ran, or 0."
    reading.gauges = [Gauge("scheduler_last_run_timestamp_seconds", about, timestamp(last))]
    # A worker that has only just started has not had the time to show that it schedules.
    first_start = min((worker.started_at for worker in alive), default=None)
    due_since = max(filter(None, [last, first_start]), default=None)
    if due_since is None or timezone.now() - due_since > SILENCE:
        advice = _(
            "The scheduler runs inside the workers and speaks through the broker, so mend those "
            "first. If both are well, restart the workers. Until then nothing is tried again."
        )
        reading.ails(State.DOWN, reading.summary, advice)
    return reading


def _broker(alive: list[Worker]) -> Reading:
    reading = Reading("broker", _("Broker"), _("Every worker reaches Redis."))
    if cut_off := [worker for worker in alive if not worker.reaches_broker]:
        advice = _(
            "Start Redis, or correct REDIS_URL. It may come back empty: waiting work is kept in "
            "the database, and goes on by itself."
        )
        state = State.DOWN if cut_off == alive else State.WARNING
        reading.ails(state, _("Redis cannot be reached."), advice)
        reading.rows = [Row(each.name, _("Cut off from Redis"), is_unwell=True) for each in cut_off]
    elif not alive:
        reading.state, reading.summary = State.UNUSED, _("No worker is there to try it.")
    elif not settings.REDIS_URL:
        reading.summary = _("It is in the worker's own memory.")
    return reading
