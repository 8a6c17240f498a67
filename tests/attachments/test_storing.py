"""A message's files are written before its transaction, and none outlives one that failed."""

import os
from contextlib import nullcontext
from email.message import EmailMessage

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError, connection, transaction
from django.test import Client
from django.utils import timezone

from agent.privacy import cleanup
from infrastructure import files
from tests.attachments.samples import PHOTO, RECEIPT
from tests.attachments.test_receiving import INQUIRIES, encoded, new_inquiry, submit
from tests.composer.window import Window
from tickets.inquiries import conversation
from tickets.mail import intake
from tickets.mail.intake import storing
from tickets.models import Attachment, IncomingMail
from tickets.portal import contact, links

ONCE = {"Idempotency-Key": "once"}


def mail(**headers):
    letter = EmailMessage()
    for name, value in {"From": "maya@example.org", "Subject": "Cracked", **headers}.items():
        letter[name] = value
    letter.set_content("Look")
    letter.add_attachment(PHOTO.content, "image", "png", filename=PHOTO.name)
    return letter.as_bytes()


def chosen():
    return {"body": "Look", "attachments": SimpleUploadedFile(PHOTO.name, PHOTO.content)}


def through_the_link(desk, chat):
    browser = Client()
    page = browser.get(links.url(chat.pk, chat.inquiry.address)).url
    browser.post(page, chosen())


def by_staff(channel):
    fields = {"channel": channel, "email": "ada@example.org", "subject": "Cracked"}
    return lambda desk, chat: desk.agent.clicks("/inquiries/new/", fields | chosen())


def api_message(**options):
    body = {"kind": "customer", "body": "", "attachments": encoded(PHOTO)}
    return lambda desk, chat: desk.agent.api().post(
        f"{INQUIRIES}{chat.pk}/messages/", body, **options
    )


WAYS = {
    "mail": lambda desk, chat: intake.receive(mail(), None),
    "form": lambda desk, chat: submit(PHOTO),
    "link": through_the_link,
    "reply": lambda desk, chat: Window(desk.agent, chat).submits("Look", PHOTO),
    "note": lambda desk, chat: Window(desk.agent, chat, "note").submits("Look", PHOTO),
    "call": by_staff("phone"),
    "reaching out": by_staff("staff"),
    "API inquiry": lambda desk, chat: desk.agent.api().post(INQUIRIES, new_inquiry(PHOTO)),
    "API inquiry, once": lambda desk, chat: desk.agent.api().post(
        INQUIRIES, new_inquiry(PHOTO), headers=ONCE
    ),
    "API message": api_message(),
    "API message, once": api_message(headers=ONCE),
}


@pytest.fixture
def chat(desk):
    return desk.receive("Hello", route="none")


def left():
    return files.names("attachments") + files.names("attaching")


def kept():
    return sorted(each.stored_name for each in Attachment.objects.all())


def failing(error):
    def fail(*arguments, **options):
        raise error

    return fail


def an_hour_later():
    for name in files.names("attaching"):
        os.utime(default_storage.path(name), (0, 0))
    cleanup.sweep()


@pytest.mark.parametrize("way", WAYS)
def test_no_transaction_or_connection_waits_for_the_storage(desk, chat, monkeypatch, way):
    held = []

    def watch(method):
        def watched(*arguments):
            held.append(connection.connection is not None)
            return method(*arguments)

        return watched

    for name in ("_save", "delete"):
        monkeypatch.setattr(files.Folder, name, watch(getattr(files.Folder, name)))

    with desk.paused():
        WAYS[way](desk, chat)

    assert set(held) == {False}
    assert (Attachment.objects.get().read(), left()) == (PHOTO.content, kept())


@pytest.mark.parametrize("way", WAYS)
def test_a_message_that_is_rolled_back_leaves_no_file(desk, chat, monkeypatch, way):
    monkeypatch.setattr(conversation, "_announce", failing(ZeroDivisionError))

    with nullcontext() if way == "mail" else pytest.raises(ZeroDivisionError):
        WAYS[way](desk, chat)

    assert (kept(), left()) == ([], [])


def test_a_file_cannot_be_written_from_within_a_transaction(desk):
    with pytest.raises(RuntimeError, match="across a network call"), transaction.atomic():
        desk.receive("Look", attachments=[PHOTO])

    assert left() == []


def test_a_mail_that_is_set_aside_keeps_its_files_in_the_original_alone(desk):
    raw = mail(**{"Auto-Submitted": "auto-replied"})

    result = intake.receive(raw, None)

    assert (result.mail.is_set_aside, result.mail.read_original(), left()) == (True, raw, [])


def test_a_sender_who_is_over_the_limit_has_no_file_written(desk, monkeypatch):
    monkeypatch.setattr(contact, "FROM_ONE_CLIENT", 0)
    monkeypatch.setattr(files, "write", failing(AssertionError))

    assert submit(PHOTO).status_code == 429


def test_while_the_disk_fails_no_key_or_allowance_is_used_up(desk, monkeypatch):
    monkeypatch.setattr(contact, "FROM_ONE_CLIENT", 1)
    api = desk.agent.api()

    def both():
        by_api = api.post(INQUIRIES, new_inquiry(PHOTO), headers=ONCE)
        return by_api.status_code, submit(PHOTO).status_code

    with monkeypatch.context() as broken:
        broken.setattr(os, "fsync", failing(OSError("No space left on device")))
        assert both() == (503, 503)

    assert both() == (201, 302)


def test_no_connection_waits_for_a_download(desk, monkeypatch):
    desk.receive("Look", attachments=[PHOTO], route="none")
    attachment, opened, held = Attachment.objects.get(), default_storage.open, []

    def watched(name):
        held.append(connection.connection)
        return opened(name)

    monkeypatch.setattr(default_storage, "open", watched)

    assert desk.agent.browser.get(attachment.get_absolute_url()).getvalue() == PHOTO.content
    assert held == [None]


def test_when_the_database_fails_its_files_wait_an_hour_since_it_may_have_committed(
    desk, monkeypatch
):
    desk.receive("Look", attachments=[RECEIPT], route="none")
    monkeypatch.setattr(conversation, "_announce", failing(OperationalError))
    with pytest.raises(OperationalError):
        desk.receive("Look", attachments=[PHOTO])

    cleanup.sweep()
    assert len(files.names("attachments")) == 2
    an_hour_later()
    assert (Attachment.objects.get().read(), left()) == (RECEIPT.content, kept())


def test_a_saved_message_succeeds_and_keeps_its_file_though_nothing_can_be_deleted(
    desk, monkeypatch
):
    with monkeypatch.context() as broken:
        broken.setattr(files.Folder, "delete", failing(files.Unreachable("down", "Down.")))
        assert submit(PHOTO).status_code == 302

    an_hour_later()
    assert (Attachment.objects.get().read(), left()) == (PHOTO.content, kept())


def test_a_mail_outlasts_a_write_that_broke_off_and_the_part_is_removed(desk, monkeypatch):
    write = files.write

    def breaking_off(name, content):
        if not name.startswith("attachments/"):
            return write(name, content)
        with monkeypatch.context() as killed:
            killed.setattr(files.Path, "replace", failing(files.Unreachable("down", "Down.")))
            killed.setattr(files.Path, "unlink", lambda *_, **__: None)
            return write(name, content)

    with monkeypatch.context() as broken:
        broken.setattr(files, "write", breaking_off)
        with pytest.raises(files.Unreachable):
            intake.receive(mail(), None)
    assert (kept(), len(files.names("attachments"))) == ([], 1)

    IncomingMail.objects.update(due_at=timezone.now())
    storing.sweep()
    an_hour_later()
    assert (Attachment.objects.get().read(), left()) == (PHOTO.content, kept())
