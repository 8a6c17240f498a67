import re
from urllib.parse import quote

import pytest
from django.core import signing
from django.urls import reverse

from agent.proposals import confirmation
from tests.composer.window import Window, events_of
from tests.intake.post import HELP, kinds, letter
from tests.sending.conftest import last_mail, page_of
from tests.sending.servers import text_of
from tests.support.desk import CUSTOMER
from tickets.inquiries import conversation
from tickets.models import OutgoingMail
from tickets.portal import links

OMAR, CARRIER = "omar@example.org", "claims@carrier.example"


@pytest.fixture
def chat(post):
    mail = letter("The box was crushed.", To=f"all@shop.example, {OMAR}", Cc=f"{CUSTOMER}, b@c.de")
    mail.add_attachment(b"\xff\0", "application", "octet-stream", filename="箱子.bin")
    return post.opens(mail)


def forward(person, chat, message=None, **fields):
    message = message or chat.inquiry.messages.first()
    return person.clicks(f"/inquiries/{chat.pk}/forward/{message.pk}/", {"to": CARRIER, **fields})


def all_text(sent):
    return text_of(sent) + text_of(sent, "html")


def test_those_on_the_customers_mail_are_offered_and_not_added(desk, chat, smtp):
    offered = re.findall(r'aria-label="Copy to (.*?)"', page_of(desk.agent, chat))
    Window(desk.agent, chat).sends("Sorry.")

    assert (offered, smtp.envelopes[0].rcpt_tos) == ([OMAR, "b@c.de"], [CUSTOMER])


def test_a_reply_with_copies_has_no_private_link_even_if_it_was_pasted_in(desk, chat, smtp):
    typed = f'"Li, Omar" <Omar@Example.org>；{CUSTOMER} b@c.de, {OMAR},'

    Window(desk.agent, chat).sends(f"See {links.url(chat.pk, CUSTOMER)}", cc=typed)

    [sent] = smtp.letters
    assert smtp.envelopes[0].rcpt_tos == [CUSTOMER, OMAR, "b@c.de"]
    assert sent["Cc"] == f"{OMAR}, b@c.de"
    assert links.key(chat.pk, CUSTOMER) not in all_text(sent)
    assert f"Cc: {OMAR}, b@c.de" in page_of(desk.agent, chat)


@pytest.mark.parametrize(
    ("cc", "cause"),
    [
        ("omar@", "“omar@” is not an email address"),
        ("a@b.de\r\nBcc: eve@example.org", "“bcc:” is not an email address"),
        ("a@b.de Omar <c@d.de>", "“omar” is not an email address"),
        (" ".join(f"{number}@b.de" for number in range(11)), "the limit is 10"),
        ("ALL@shop.example", "the desk's own addresses"),
    ],
)
def test_bad_copies_stop_the_reply(desk, chat, smtp, cc, cause):
    response = Window(desk.agent, chat).submits("Sorry.", cc=cc)

    assert cause in events_of(response)["stopped"]["text"]
    assert (chat.replies, smtp.letters) == ([], [])


def test_copies_are_kept_with_the_draft_and_never_reach_the_assistants_reply(desk, post, smtp):
    chat = post.opens(letter(f"{desk.order()} arrived broken, I want my money back", Cc=OMAR))
    window = Window(desk.supervisor, chat)
    window.fields["cc"] = f"{OMAR}, unfinish"
    window.autosaves("Dear both")

    desk.supervisor.approve(chat.proposal)

    assert f'value="{OMAR}, unfinish"' in page_of(desk.supervisor, chat)
    assert [each.rcpt_tos for each in smtp.envelopes] == [[CUSTOMER]]


def test_a_refused_copy_is_shown_and_the_others_get_theirs_once(desk, chat, smtp):
    smtp.refuses[OMAR] = "550 No such user"

    Window(desk.agent, chat).sends("Sorry.", cc=f"{OMAR}, b@c.de")
    desk.sweep()

    assert [each.rcpt_tos for each in smtp.envelopes] == [[CUSTOMER, "b@c.de"]]
    assert re.search(f"copy to {OMAR} was not delivered.*No such user", page_of(desk.agent, chat))
    assert (last_mail(chat).status, chat.inquiry.status) == ("sent", "waiting")


def test_no_copy_goes_if_the_customer_is_refused(desk, chat, smtp):
    smtp.refuses[CUSTOMER] = "550 No such user"

    Window(desk.agent, chat).sends("Sorry.", cc=OMAR)

    assert (smtp.letters, last_mail(chat).status, chat.inquiry.status) == ([], "failed", "open")


def test_a_forward_takes_the_message_and_its_files_and_is_no_reply(desk, chat, smtp, client):
    desk.agent.does(conversation.add_note, chat.inquiry, "SECRET")

    forward(desk.agent, chat, comment="Please look into this.")

    [sent] = smtp.letters
    assert (smtp.envelopes[0].rcpt_tos, sent["Subject"]) == ([CARRIER], "Fwd: Parcel")
    assert re.search(f"(?s)^Please look into this.*{CUSTOMER}.*was crushed", text_of(sent))
    files = [(part.get_filename(), part.get_content()) for part in sent.iter_attachments()]
    assert (files, sent["References"]) == ([("箱子.bin", b"\xff\0")], None)
    assert not re.search("SECRET|/conversation/", all_text(sent))
    assert (chat.replies, chat.inquiry.status) == ([], "open")
    assert chat.inquiry.clock.first_reply_at is None
    assert f"Forward to {CARRIER}" in page_of(desk.agent, chat)
    assert "look into" not in client.get(links.path(chat.pk, CUSTOMER), follow=True).text


@pytest.mark.parametrize("leads_to", ["their page", "a confirmation"])
def test_a_link_that_a_customer_quotes_is_not_forwarded(desk, chat, smtp, leads_to):
    url, key = links.url(chat.pk, CUSTOMER), links.key(chat.pk, CUSTOMER)
    if leads_to == "a confirmation":
        token = signing.dumps([1], salt=confirmation.SALT)
        url, key = reverse("confirm", args=[token]), token[-43:]
    quoted = f"{url}\nhttps://scanner.example/?u={quote(url)}\n> {url[:-9]}\n> {url[-9:]}\nEnd"
    quoted += f"\n{quote(quote(url))}\n{url.replace('=', '-3D')}"  # By two scanners, by Proofpoint.
    conversation.receive(None, chat.inquiry, quoted, route="none")

    forward(desk.agent, chat, chat.inquiry.messages.last())

    text = all_text(smtp.letters[0])
    assert (key[:20] in text, key[-8:] in text, "End" in text) == (False, False, True)


def test_the_third_partys_answer_joins_as_a_note(desk, post, chat, smtp):
    forward(desk.agent, chat)

    post.deliver(letter("We will pay.", CARRIER, answers=smtp.letters[0]))

    assert (kinds(chat), len(smtp.letters)) == (["customer", "note", "note"], 1)


@pytest.mark.parametrize(
    ("to", "cause"),
    [(",", "required"), (HELP, "own addresses"), (CUSTOMER, "Write a reply instead")],
)
def test_a_refused_forward_keeps_the_comment(desk, chat, to, cause):
    page = forward(desk.agent, chat, to=to, comment="Long words").text

    assert (cause in page, "Long words" in page, kinds(chat)) == (True, True, ["customer"])


def test_neither_a_note_nor_watched_mail_can_be_forwarded(desk, post, chat):
    note = desk.agent.does(conversation.add_note, chat.inquiry, "SECRET")
    assert forward(desk.agent, chat, note).status_code == 404

    post.set(is_watch_only=True)

    assert "only watched" in forward(desk.agent, chat).text
    assert not OutgoingMail.objects.exists()


def test_a_failed_forward_is_sent_again_to_the_third_party(desk, chat, smtp):
    smtp.refuses[CARRIER] = "550 Not now"
    forward(desk.agent, chat)
    smtp.refuses.clear()

    desk.agent.clicks(f"/inquiries/{chat.pk}/send/{last_mail(chat).reply_id}/")

    assert ([each.rcpt_tos for each in smtp.envelopes], chat.inquiry.status) == (
        [[CARRIER]],
        "open",
    )
