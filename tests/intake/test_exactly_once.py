import pytest
from django.db import OperationalError
from django.utils import timezone

from agent.models import Run
from countersign.celery import app
from tests.intake.post import letter
from tickets.mail import reading
from tickets.mail.intake import filing, storing
from tickets.models import IncomingMail, Inquiry, Message


class Killed(BaseException):
    pass


def raises(error):
    def stop(*arguments, **options):
        raise error

    return stop


def sweep():
    IncomingMail.objects.update(due_at=timezone.now())
    app.tasks["tickets.tasks.sweep_incoming_mail"].run()


def test_a_mail_becomes_an_inquiry_with_a_run_and_keeps_its_original(desk, post):
    mail = letter("Where is it?", "Maya Lin <Maya@Example.org>", Cc="omar@example.org")

    chat = post.opens(mail)

    inquiry, message = chat.inquiry, Message.objects.get(kind="customer")
    assert (inquiry.channel, inquiry.mailbox, inquiry.subject) == ("email", post.mailbox, "Parcel")
    assert (inquiry.address, inquiry.customer.name) == ("maya@example.org", "Maya Lin")
    assert (message.body, message.incoming.cc) == ("Where is it?", ["omar@example.org"])
    assert message.incoming.read_original() == bytes(mail)
    assert chat.run.trigger == "message"


@pytest.mark.parametrize("added", [b"", b"Received: from another.example by mx.shop.example\n"])
@pytest.mark.parametrize("files", [0, 1])
def test_the_same_mail_twice_is_one_message(post, added, files, tmp_path):
    mail = letter()
    for _file in range(files):
        mail.add_attachment(b"%PDF", "application", "pdf", filename="bill.pdf")
    chat = post.opens(mail)

    again = post.deliver(added + bytes(mail))

    assert (again.outcome, again.inquiry_id) == ("duplicate", chat.pk)
    assert Message.objects.count() == IncomingMail.objects.count() == Run.objects.count() == 1
    assert len(list(tmp_path.glob("attachments/*/*"))) == files


@pytest.mark.parametrize(
    "header", [b"", b"Message-ID:\n", b"Message-ID: <>\n", b"Message-ID: <1@a>\n"]
)
def test_unrelated_mails_are_separate_whatever_their_message_id(post, header):
    for text, sender in [
        ("One", "a@example.org"),
        ("Two", "a@example.org"),
        ("One", "b@example.org"),
    ]:
        post.opens(header + bytes(letter(text, sender, Message_ID=None)))

    assert Inquiry.objects.count() == 3


@pytest.mark.parametrize("error", [Killed(), OperationalError()])
@pytest.mark.parametrize("is_fetched_again", [True, False])
def test_a_crash_in_mid_reading_loses_and_doubles_nothing(
    post, monkeypatch, error, is_fetched_again
):
    mail = letter()
    with monkeypatch.context() as patch:
        patch.setattr(filing, "settle", raises(error))
        with pytest.raises(type(error)):
            post.deliver(mail)
    assert not Inquiry.objects.exists()

    if is_fetched_again:
        post.opens(mail)
    sweep()

    assert Message.objects.get().incoming.outcome == "created"


def test_of_two_processes_that_read_one_mail_only_one_files_it(post, monkeypatch):
    raw = bytes(letter())
    with monkeypatch.context() as patch:
        patch.setattr(reading, "parse", raises(Killed()))
        with pytest.raises(Killed):
            post.deliver(raw)
    first, second = IncomingMail.objects.get(), IncomingMail.objects.get()

    results = [storing.read(first, raw), storing.read(second, raw)]

    assert [result.outcome for result in results] == ["created", "duplicate"]
    assert Message.objects.get().incoming == first


def test_the_mail_that_is_first_in_line_outlasts_several_outages(post, monkeypatch):
    raw = b"From: a@example.org\n\nHello"
    for outage in (OperationalError(), Killed(), Killed(), OperationalError(), Killed()):
        with monkeypatch.context() as patch:
            patch.setattr(filing, "begin", raises(outage))
            with pytest.raises(type(outage)):
                post.deliver(raw)

    assert post.deliver(raw).outcome == "created"


def test_a_mail_that_keeps_killing_its_process_is_quarantined(post, monkeypatch):
    monkeypatch.setattr(filing, "begin", raises(Killed()))
    for _attempt in range(storing.MOST_ATTEMPTS):
        with pytest.raises(Killed):
            post.deliver(b"From: a@example.org\n\nPoison")

    result = post.deliver(b"From: a@example.org\n\nPoison")

    assert (result.outcome, result.mail.cause) == ("quarantined", "crashed")
