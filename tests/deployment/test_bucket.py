"""Stored files in a real S3-compatible server, with no folder in common."""

import os
import uuid
from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection
from django.test import Client
from django.utils import timezone

from accounts import audit, sealing
from agent.evaluation import library
from agent.router import learning, routing
from countersign.settings import environment
from infrastructure import files
from tests.attachments.samples import PHOTO
from tests.attachments.test_receiving import submit
from tests.evaluation.test_capture import saved
from tests.imports.files import orders
from tests.imports.test_pages import start, upload
from tests.router.test_corrections import ODD, correct
from tickets.attachments import leftovers, uploads
from tickets.imports import working
from tickets.mail import intake
from tickets.mail.intake import storing
from tickets.models import Attachment, IncomingMail, Inquiry, Order

pytestmark = pytest.mark.deployment

WITH_A_FILE = b"""From: maya@example.org
Content-Type: application/pdf
Content-Disposition: attachment; filename=a.pdf

%PDF-1.4"""


@pytest.fixture(scope="module")
def s3():
    """TEST_S3_URL, as http://KEY_ID:SECRET@127.0.0.1:PORT, names another server than moto's."""
    if given := os.environ.get("TEST_S3_URL"):
        yield given
        return
    from moto.server import ThreadedMotoServer

    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    yield f"http://id:se%2Fcret@127.0.0.1:{server.get_host_and_port()[1]}"
    server.stop()


class Bucket:
    def __init__(self, url, settings, monkeypatch):
        self.url, self.settings, self.monkeypatch = url, settings, monkeypatch
        monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        monkeypatch.setenv("COUNTERSIGN_SECRET_KEY", settings.SECRET_KEY)
        self.comes_back()
        default_storage.bucket.create()

    def from_another_machine(self):
        self.settings.DATA_DIR /= "another"
        self.settings.DATA_DIR.mkdir()

    def goes_down(self, closed_port):
        self._use(self.url.replace(f":{urlsplit(self.url).port}/", f":{closed_port}/"))

    def comes_back(self):
        self._use(self.url)

    def _use(self, url):
        self.monkeypatch.setenv("COUNTERSIGN_STORAGE_URL", url)
        self.settings.STORAGES = self.settings.STORAGES | {"default": environment.storage()}


@pytest.fixture
def bucket(s3, desk, settings, monkeypatch):
    return Bucket(f"{s3}/{uuid.uuid4().hex}/our/desk", settings, monkeypatch)


def test_an_attachment_is_served_by_the_desk_to_those_who_may_see_it(desk, bucket):
    submit(PHOTO)
    bucket.from_another_machine()
    url = Attachment.objects.get().get_absolute_url()

    answer = desk.agent.browser.get(url)
    assert (answer.status_code, answer.getvalue()) == (200, PHOTO.content)
    assert answer["Content-Length"] == str(len(PHOTO.content))
    assert Client().get(url).url.startswith("/account/login/")
    Attachment.objects.all().delete()
    assert files.names("attachments") == []


def test_a_file_whose_message_was_not_saved_is_swept_from_any_machine(desk, bucket, monkeypatch):
    submit(PHOTO)
    with pytest.raises(OperationalError), uploads.stored([PHOTO]):
        raise OperationalError
    assert len(files.names("attachments")) == 2
    bucket.from_another_machine()
    monkeypatch.setattr(leftovers, "LONGEST_SAVE", -timedelta(hours=1))

    with monkeypatch.context() as racing:
        notes = ["attaching/just-settled", *files.names("attaching")]
        racing.setattr(files, "names", lambda folder: notes)
        leftovers.sweep()

    assert files.names("attachments") == [Attachment.objects.get().stored_name]
    assert files.names("attaching") == []


def test_an_import_goes_from_machine_to_machine_and_is_forgotten(desk, bucket):
    with desk.paused():
        job = upload(desk.supervisor, orders({}, {"number": "2", "currency": "???"}))
        bucket.from_another_machine()
    bucket.from_another_machine()
    start(desk.supervisor, job, skips_bad_rows="on")

    assert (job.status, Order.objects.count()) == ("done", 1)
    assert b"???" in desk.supervisor.browser.get(f"/imports/{job.pk}/bad-rows/").getvalue()
    type(job).objects.update(created_at=timezone.now() - timedelta(days=8))
    working.forget_old()
    assert files.names("imports") == [job.faults_file()]  # Not yet an hour old.


def test_checked_records_that_were_changed_in_the_bucket_are_not_read(desk, bucket):
    job = upload(desk.supervisor, orders())
    files.write(job.records_file, files.read(job.records_file).replace(b"USD", b"EUR"))

    start(desk.supervisor, job)

    assert (job.status, "damaged" in job.failure, Order.objects.count()) == ("failed", True, 0)


def test_a_case_is_saved_changed_and_deleted_for_every_machine(desk, bucket):
    original = library.files()["chargeback"].read_text()
    saved(desk.supervisor, "chargeback", original.replace("An order under", "Ours under"))
    bucket.from_another_machine()
    assert "Ours under" in desk.supervisor.sees("/quality/cases/")

    files.write("cases/chargeback.toml", original.replace("An order under", "Hers under").encode())
    assert "Hers under" in desk.supervisor.sees("/quality/cases/")
    desk.supervisor.clicks("/quality/cases/chargeback/delete/")
    assert library.files()["chargeback"].read_text() == original


def test_one_machine_trains_the_router_for_all(desk, bucket, monkeypatch):
    correct(desk.agent, desk.receive(ODD), "technical_fault")
    learning.catch_up()
    bucket.from_another_machine()
    monkeypatch.setattr(learning, "_held", None)

    assert routing.route(["zorb doohickey wibbly"]).intents == ["technical_fault"]


def test_any_machine_sees_that_the_audit_logs_end_was_cut_off(desk, bucket):
    audit.record(None, "something")
    sealing.seal()
    bucket.from_another_machine()
    with connection.cursor() as cursor:
        cursor.execute("DELETE FROM accounts_auditentry")
        cursor.execute("DELETE FROM accounts_auditseal")

    with pytest.raises(CommandError, match="not intact"):
        call_command("verify_audit")


def test_while_the_bucket_is_down_the_form_keeps_its_words_and_mail_waits(
    desk, bucket, closed_port
):
    bucket.goes_down(closed_port)

    answer = submit(PHOTO, body="My own words")
    assert answer.status_code == 503
    assert all(words in answer.text for words in ("My own words", "cannot reach its stored files"))
    with pytest.raises(files.Unreachable):
        intake.receive(WITH_A_FILE, None)
    for _ in range(storing.MOST_ATTEMPTS + 1):
        IncomingMail.objects.update(due_at=timezone.now())
        with pytest.raises(files.Unreachable):
            storing.sweep()
    assert not Inquiry.objects.exists()

    bucket.comes_back()
    IncomingMail.objects.update(due_at=timezone.now())
    storing.sweep()
    assert Attachment.objects.get().read() == b"%PDF-1.4"
