"""Reads the desk's state every few seconds, so that admins need not open the page to know."""

import logging
from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Desk
from accounts.models.desk import clean_bill
from agent.models import Watch, Worker
from agent.status import parts
from agent.status.readings import Reading, State
from tickets.notifications import sending

logger = logging.getLogger(__name__)

CHECK_EVERY = timedelta(seconds=14)
GONE_SHOWN_FOR = timedelta(hours=1)


def note_schedule() -> None:
    Watch.objects.update(scheduled_at=timezone.now())


def check_if_due() -> None:
    """Called from the heartbeat, as a task could not report a dead scheduler or broker."""
    now = timezone.now()
    is_due = Q(checked_at=None) | Q(checked_at__lt=now - CHECK_EVERY)
    # Conditional, so that any number of workers make one check between them.
    if Watch.objects.filter(is_due).update(checked_at=now):
        Worker.objects.filter(seen_at__lt=now - GONE_SHOWN_FOR).delete()
        _act_on([each for each in parts.read() if each.is_unwell and not each.warns_by_itself])


@transaction.atomic
def _act_on(unwell: list[Reading]) -> None:
    watch = Watch.objects.select_for_update().get()
    # One sighting may be a row caught between two workers' hands.
    confirmed = {each.part: each for each in unwell if each.part in watch.suspected}
    for part, reading in confirmed.items():
        if part not in watch.confirmed:
            logger.warning("status.unwell", extra={"facts": {"part": part}})
            _tell_admins(reading)
    for part in set(watch.confirmed) - set(confirmed):
        logger.info("status.recovered", extra={"facts": {"part": part}})
        sending.settle(f"status:{part}")
    Watch.objects.update(suspected=[each.part for each in unwell], confirmed=list(confirmed))
    is_down = any(reading.state == State.DOWN for reading in confirmed.values())
    Desk.objects.update(well_until=timezone.now() if is_down else clean_bill())


def _tell_admins(reading: Reading) -> None:
    news = sending.News(
        lambda: _("A part of the desk needs attention: %(part)s.") % {"part": reading.title},
        reverse("status"),
        topic=f"status:{reading.part}",
    )
    sending.tell_admins(news)
