import re
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from tests.support.desk import CUSTOMER
from tickets.attachments.uploads import Upload
from tickets.customers import contacts, notes, opening
from tickets.inquiries import conversation, merging
from tickets.models import Attachment, Inquiry, Message, OutgoingMail, Rating
from tickets.portal import links, receipts, views


class Reader:
    """Someone who has opened an inquiry's link."""

    def __init__(self, inquiry):
        self.client, self.url = Client(), f"/conversation/{inquiry.pk}/"
        self.arrival = self.client.get(links.path(inquiry.pk, inquiry.address))

    def gets(self, rest=""):
        return self.client.get(self.url + rest)

    def posts(self, **data):
        return self.client.post(self.url, data)


@pytest.fixture
def chat(desk):
    return desk.receive("My kettle leaks", route="none")


def test_the_link_is_mailed_and_never_shown_to_whoever_filled_in_the_form(desk, mailbox, client):
    words = {"name": "BUY PILLS", "subject": "BUY PILLS", "body": "BUY PILLS"}
    response = client.post("/contact/", {"email": CUSTOMER, **words}, follow=True)
    desk.work()

    [letter] = mailbox.letters
    assert (mailbox.recipients, "PILLS" in letter.as_string()) == ([CUSTOMER], False)
    assert "/conversation/" not in response.text
    assert client.get(f"/conversation/{Inquiry.objects.get().pk}/").status_code == 404
    link = re.search(r"http://\S+", letter.get_body(["plain"]).get_content())[0]
    assert "BUY PILLS" in client.get(link, follow=True).text
    assert OutgoingMail.objects.get().notice == ""


def test_the_form_cannot_flood_a_mailbox(desk, mailbox, client):
    for number in range(receipts.A_DAY_TO_ONE_MAILBOX + 2):
        client.post("/contact/", {"email": f"ma.ya+{number}@example.org", "body": "Hi"})
    desk.work()

    assert (len(mailbox.letters), Inquiry.objects.count()) == (receipts.A_DAY_TO_ONE_MAILBOX, 5)


def test_the_key_leaves_the_address_bar_and_nothing_is_cached(chat):
    reader = Reader(chat.inquiry)

    page, cookie = reader.gets(), reader.arrival.cookies[views.COOKIE]
    assert (reader.arrival.url, cookie["path"], cookie["httponly"]) == (*[reader.url] * 2, True)
    assert cookie.value not in page.text
    assert all("no-store" in each["Cache-Control"] for each in (page, reader.arrival))


def test_a_key_opens_one_inquiry_only(desk, chat, client):
    other, key = desk.receive("Hi", route="none"), links.key(chat.pk, CUSTOMER)

    for pk, tried in ((other.pk, key), (chat.pk, key[:-1]), (chat.pk, "é\0"), (10**30, key)):
        assert client.get(f"/conversation/{pk}/", {"key": tried}).status_code == 404


def test_nothing_internal_leaves_by_mail_or_by_the_page(desk, mailbox):
    chat = desk.asks_for_refund(desk.order())
    draft, agent = chat.proposal.reply, desk.agent
    assert draft.splitlines()[2] not in Reader(chat.inquiry).gets().text
    agent.does(conversation.add_note, chat.inquiry, "SECRET", [Upload("SECRET.txt", b"x")])
    agent.does(notes.add, chat.inquiry.customer, "SECRET")

    agent.does(conversation.reply, chat.inquiry, "Here you are.", [Upload("标签.txt", b"label")])

    [letter], reader = mailbox.letters, Reader(chat.inquiry)
    for seen in (letter.get_body().get_content(), reader.gets().text):
        assert "Here you are." in seen
        assert ("SECRET" in seen, agent.user.email in seen) == (False, False)
    files = [(part.get_filename(), part.get_content()) for part in letter.iter_attachments()]
    assert files == [("标签.txt", b"label")]
    downloads = [reader.gets(f"files/{file.pk}/") for file in Attachment.objects.all()]
    assert [(each.status_code, each.close())[0] for each in downloads] == [404, 200]


def test_a_reply_whose_file_is_lost_is_put_to_a_person(desk, mailbox, chat):
    with desk.paused():
        desk.agent.does(conversation.reply, chat.inquiry, "Here.", [Upload("label.txt", b"x")])
        default_storage.delete(Attachment.objects.get().stored_name)

    assert (mailbox.letters, chat.inquiry.status) == ([], "open")
    assert "label.txt is missing" in OutgoingMail.objects.get(status="failed").error


def test_a_colleagues_account_of_a_call_is_not_shown(desk):
    party = opening.Party(email=CUSTOMER)
    inquiry = desk.agent.does(opening.log_call, party, subject="Your call", body="Very rude.")

    page = Reader(inquiry).gets().text

    assert ("Your call" in page, "Very rude" in page) == (True, False)


def test_an_answer_does_not_vouch_for_a_strangers_request(desk, chat):
    reader, first = Reader(chat.inquiry), Message.objects.get()
    verified = Message.objects.values_list("is_verified", flat=True)

    reader.posts(body="What is this about?")
    assert list(verified.all()) == [False, False]
    reader.posts(body="It was me.", wrote_through=first.pk + 1)
    reader.posts(attachments=SimpleUploadedFile("leak.txt", b"drip"))
    assert list(verified.all()) == [True] * 4
    assert "leak.txt</a>" in reader.gets().text


def test_answers_are_limited_and_keep_their_words(chat, monkeypatch):
    monkeypatch.setattr(views, "MOST_POSTS", 1)
    reader = Reader(chat.inquiry)

    first, second = (reader.posts(body=body) for body in ("One", "My last words"))

    assert (first.status_code, second.status_code) == (302, 429)
    assert "My last words" in second.text


def test_a_rating_comes_after_a_reply_and_can_be_changed(desk, chat):
    reader = Reader(chat.inquiry)
    reader.posts(rate="", score=1)
    assert not Rating.objects.exists()
    desk.agent.reply(chat, "Sorry about that.")

    assert "Kept words" in reader.posts(rate="", score=6, comment="Kept words").text
    for score in (2, 5):
        reader.posts(rate="", score=score, comment="Quick!")

    assert (Rating.objects.get().score, chat.inquiry.status) == (5, "waiting")
    assert "Quick!" in desk.agent.sees(chat.inquiry.get_absolute_url())


def test_the_page_speaks_the_inquirys_language(desk):
    page = Reader(desk.receive("水壶坏了", route="none").inquiry).gets()

    assert '<html lang="zh-hans">' in page.text


def test_the_link_ends_with_a_new_address_or_long_after_closing(desk, chat):
    old = Reader(chat.inquiry)
    desk.admin.does(contacts.add, chat.inquiry.customer, "email", "new@example.org")
    desk.agent.does(contacts.send_replies_to, chat.inquiry, "new@example.org")
    new = Reader(chat.inquiry)
    assert [reader.gets().status_code for reader in (old, new)] == [404, 200]

    Inquiry.objects.update(status="closed", closed_at=timezone.now() - timedelta(days=91))

    assert new.posts(body="Hello?").status_code == 404


@pytest.mark.parametrize(("address", "status"), [(CUSTOMER, 200), ("work@example.org", 404)])
def test_the_link_follows_a_merge_only_to_the_same_address(desk, chat, address, status):
    reader = Reader(chat.inquiry)
    customer = chat.inquiry.customer
    customer.contacts.get_or_create(kind="email", value=address)
    into = desk.receive("Said in the other", sender=address, route="none")

    desk.agent.does(merging.merge, chat.inquiry, into.inquiry)

    page = reader.gets()
    assert (page.status_code, "Said in the other" in page.text) == (status, status == 200)
