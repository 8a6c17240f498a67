"""Two workers, each with a scheduler that runs every periodic task many times a second."""

import signal
from collections import Counter
from datetime import time, timedelta
from urllib.parse import urlsplit

import pytest
from django.db import connection
from django.utils import timezone

from accounts import sealing
from accounts.models import AuditEntry, Team
from agent.models import Action, Proposal, Run, Schedule
from agent.webhooks import endpoints
from agent.webhooks.catalogue import EVENTS
from countersign.celery import EVERY_SECONDS
from infrastructure import files
from tests.imports.files import numbered
from tests.imports.test_pages import start, upload
from tests.router.test_corrections import ODD, correct
from tests.support import stacks
from tests.support.receiver import receiver  # noqa: F401
from tests.support.waiting import eventually
from tickets.mail.intake import storing
from tickets.models import Clock, Inquiry, Notification, OutgoingMail, Ticket
from tickets.models.announcements import Addressee, Announcement

pytestmark = pytest.mark.deployment

EACH = 8
HASTY_WORKER = """
import os, time
from celery import signals
from agent.router import learning
from countersign import processes
from countersign.celery import app

for entry in app.conf.beat_schedule.values():
    entry["schedule"], entry["options"] = 0.2, {"expires": 1}
say = lambda sender, **rest: os.write(1, f"Ran {sender.name}.\\n".encode())
signals.task_success.connect(say)
train = learning._trained
learning._trained = lambda syllabus: os.write(1, b"Training\\n") and train(syllabus)
print("Waiting", flush=True)
while not (learning.files.default_storage.exists("go")):
    time.sleep(0.01)
processes.start_workers()
processes.run_until_stopped()
"""


@pytest.fixture
def workers(desk, server, settings, tmp_path):
    """Processes on the database that this test itself writes to."""
    name, variables = connection.settings_dict["NAME"], server.command.variables
    variables |= {
        "COUNTERSIGN_DATA_DIR": str(tmp_path),
        "COUNTERSIGN_SECRET_KEY": settings.SECRET_KEY,
        "COUNTERSIGN_PRIVATE_HOSTS": "127.0.0.1",
    }
    if isinstance(server.stack, stacks.SQLite):
        (tmp_path / "desk.sqlite3").symlink_to(name)
    else:
        url = urlsplit(variables["DATABASE_URL"])
        variables["DATABASE_URL"] = url._replace(path=f"/{name}").geturl()
    return server.command


def refund_card(desk, sender, **fields):
    return desk.asks_for_refund(desk.order(customer=sender, **fields), sender=sender)


def make_everything_due(desk, monkeypatch):
    """Returns how often each event must then be recorded."""
    ago, owner = timezone.now() - timedelta(days=8), desk.admin.user
    ticket = Ticket.objects.create(
        title="Down", kind="incident", status="resolved", team=Team.objects.get(is_default=True)
    )
    update = Announcement.objects.create(
        ticket=ticket, resolution=ticket.resolutions, author=owner, texts={"en": "It works again."}
    )
    correct(desk.agent, desk.receive(ODD), "technical_fault")
    for n in range(EACH):
        Schedule.objects.create(name=n, at=time(9), zone="UTC", owner=owner, next_at=ago)
        asleep, late, affected = (
            desk.receive("Hello", sender=f"{name}{n}@example.org", route="none")
            for name in ("asleep", "late", "affected")
        )
        Inquiry.objects.filter(pk=asleep.pk).update(status="snoozed", snoozed_until=ago)
        Clock.objects.filter(pk=late.pk).update(running_since=ago - timedelta(30), alarm_at=ago)
        ticket.inquiries.add(affected.pk)
        Addressee.objects.create(
            announcement=update,
            inquiry_id=affected.pk,
            address=affected.inquiry.address,
            language="en",
        )
        old = refund_card(desk, f"old{n}@example.org")
        Proposal.objects.filter(pk=old.proposal.pk).update(created_at=ago)
        by_hand = refund_card(desk, f"hand{n}@example.org", source="manual")
        desk.supervisor.approve(by_hand.proposal)
    Action.objects.to_do().update(due_at=ago)
    Notification.objects.create(user=owner, text="News", url="/", awaits_mail=True, created_at=ago)
    job = upload(desk.supervisor, numbered(EACH))
    paid = [refund_card(desk, f"paid{n}@example.org") for n in range(EACH)]

    monkeypatch.setattr(desk, "work", lambda: None)  # From here on, only sweepers find the work.
    monkeypatch.setattr(storing, "read", lambda mail, raw: None)
    monkeypatch.setattr(storing, "GRACE", timedelta())
    start(desk.supervisor, job)
    for n, chat in enumerate(paid):
        desk.supervisor.approve(chat.proposal)
        storing.receive(b"From: mail%d@example.org\nSubject: Hi\n\nWhere is my order?" % n, None)
    each = (
        "inquiry.woken",
        "proposal.expired",
        "action.overdue",
        "action.done",
        "message.customer",
    )
    return dict.fromkeys(each, EACH) | {"import.finished": 1}


def test_two_schedulers_do_everything_once(desk, workers, mailbox, receiver, monkeypatch):  # noqa: F811
    expected = make_everything_due(desk, monkeypatch)
    endpoints.add(desk.admin.user, name="All", url=receiver.url, events=list(EVENTS))
    since = AuditEntry.objects.filter(pk__gt=AuditEntry.objects.latest("pk").pk)
    told = Notification.objects.filter(pk__gt=Notification.objects.latest("pk").pk)
    pair = [workers.start("shell", "-c", HASTY_WORKER) for _ in range(2)]
    for worker in pair:
        worker.says("Waiting")
    files.write("go", b"")

    def happened():
        return Counter(since.values_list("event", flat=True))

    for event, count in expected.items():
        eventually(lambda: happened()[event] >= count)  # noqa: B023
    eventually(lambda: files.names("router"), within=120)
    for worker in pair:
        for task in EVERY_SECONDS:
            worker.says(f"Ran {task}.")
    eventually(lambda: not OutgoingMail.objects.filter(status__in=OutgoingMail.UNDER_WAY).exists())
    eventually(lambda: receiver.received and not Run.objects.working().exists())
    assert {worker.stop(signal.SIGTERM) for worker in pair} == {0}

    assert {event: happened()[event] for event in expected} == expected
    assert Run.objects.filter(schedule__isnull=False).count() == EACH
    assert twice((e.event, e.subject, e.run_id, str(e.facts)) for e in since.all()) == []
    assert twice(told.values_list("user", "text", "url")) == []
    assert twice(request.headers["webhook-id"] for request in receiver.received) == []
    assert twice((*to, letter["Subject"]) for to, letter in mailbox) == []
    assert len(mailbox) >= 2 * EACH + 1  # The refunds' replies, the update, and a digest.
    assert workers.log.count("Training") == 1
    assert list(sealing.faults()) == []


def twice(items):
    return [item for item, count in Counter(items).items() if count > 1]
