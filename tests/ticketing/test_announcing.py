import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import Team
from tickets.inquiries import conversation, merging
from tickets.models import Customer, Inquiry, Message, Ticket
from tickets.models.announcements import Addressee
from tickets.ticketing import announcing, audience

TEXTS = {"en": "It works again.", "zh": "已经恢复。"}


class Incident:
    def __init__(self, desk, ticket):
        self.desk, self.ticket, self.url = desk, ticket, f"/tickets/{ticket.pk}/announce/"

    def affects(self, sender, body="The app is down", **fields):
        chat = self.desk.receive(body, sender=f"{sender}@example.org", route="none")
        Inquiry.objects.filter(pk=chat.pk).update(**fields)
        self.ticket.inquiries.add(chat.pk)
        return chat

    def moves(self, seen, status):
        url = f"/tickets/{self.ticket.pk}/update/"
        assert self.desk.agent.clicks(url, {"seen": seen, "status": status}).status_code == 204

    def previewed_by(self, person):
        return person.browser.post(self.url, TEXTS).context["audience"]

    def sent_by(self, person, shown=None):
        shown = shown or self.previewed_by(person)
        return person.browser.post(self.url, TEXTS | {"send": shown.stamp})


@pytest.fixture
def incident(desk, ticket):
    Ticket.objects.update(kind="incident")
    incident = Incident(desk, ticket)
    incident.moves("open", "resolved")
    return incident


def test_each_customer_is_told_once_in_their_language_and_the_rest_are_named(desk, incident):
    older, newer = incident.affects("ada"), incident.affects("ada")
    chinese = incident.affects("li", "应用打不开了")
    spam, by_phone = incident.affects("bot", status="spam"), incident.affects("bo", address="")
    assert incident.url in desk.agent.sees(incident.ticket.get_absolute_url())

    shown = incident.previewed_by(desk.agent)
    assert not Addressee.objects.exists()
    left_out = {reason: [each.pk for each in rows] for reason, rows in shown.left_out.items()}
    assert left_out == {"spam": [spam.pk], "no_address": [by_phone.pk], "same_customer": [older.pk]}
    for _twice in range(2):
        incident.sent_by(desk.agent, shown)
        announcing.send_some()

    assert (newer.replies, chinese.replies) == ([TEXTS["en"]], [TEXTS["zh"]])
    assert [m.mail.to for m in Message.objects.filter(kind="reply")] == [
        "li@example.org",
        "ada@example.org",
    ]
    assert "Replied to 2 customers" in desk.agent.sees(incident.ticket.get_absolute_url())


def test_other_teams_inquiries_are_neither_shown_nor_told_until_someone_sees_them(desk, incident):
    mine = incident.affects("ada")
    theirs = incident.affects("confidential", team=Team.objects.create(name="Legal"))
    assert "confidential" not in desk.agent.sees(incident.url)

    incident.sent_by(desk.agent)
    announcing.send_some()
    assert (len(mine.replies), len(theirs.replies)) == (1, 0)

    incident.sent_by(desk.supervisor)
    announcing.send_some()
    assert (len(mine.replies), len(theirs.replies)) == (1, 1)


def test_nothing_is_sent_to_recipients_who_were_not_shown(desk, incident):
    incident.affects("ada")
    shown = incident.previewed_by(desk.agent)
    incident.affects("late")

    page = incident.sent_by(desk.agent, shown).text

    assert "The recipients have changed" in page
    assert TEXTS["en"] in page
    assert not Addressee.objects.exists()


def test_a_language_without_a_text_holds_the_update_back(desk, incident):
    incident.affects("ada"), incident.affects("li", "应用打不开了")
    stamp = incident.previewed_by(desk.agent).stamp

    response = desk.agent.browser.post(incident.url, {"en": "Fixed", "send": stamp})

    assert list(response.context["form"].errors) == ["zh"]
    assert not Addressee.objects.exists()


def test_it_answers_open_inquiries_and_leaves_the_others_as_they_are(desk, incident):
    chats = [incident.affects(name) for name in ("ada", "bo", "cy")]
    desk.agent.does(conversation.set_status, chats[1].inquiry, "closed")
    closed_at = chats[1].inquiry.closed_at
    incident.sent_by(desk.agent)
    chats[2].writes("And where is my kettle?", route="none")

    announcing.send_some()

    assert [chat.inquiry.status for chat in chats] == ["waiting", "closed", "open"]
    assert chats[1].inquiry.closed_at == closed_at
    assert [len(chat.replies) for chat in chats] == [1, 1, 1]
    assert chats[0].inquiry.owner is None


def test_reopening_stops_the_update_and_resolving_again_offers_another(desk, incident):
    chat = incident.affects("ada")
    incident.sent_by(desk.agent)
    incident.moves("resolved", "open")
    announcing.send_some()
    assert chat.replies == []
    assert "an incident that is resolved" in incident.sent_by(desk.agent).text

    incident.moves("open", "resolved")
    incident.sent_by(desk.agent)
    announcing.send_some()
    assert chat.replies == [TEXTS["en"]]


def test_an_update_follows_an_inquiry_that_is_merged_before_it_is_written(desk, incident):
    chat, other = incident.affects("ada"), desk.receive("Hi", "ada@example.org", route="none")
    incident.sent_by(desk.agent)
    desk.agent.does(merging.merge, chat.inquiry, other.inquiry)

    announcing.send_some()

    assert (chat.replies, other.replies) == ([], [TEXTS["en"]])


def test_two_workers_with_the_same_batch_write_each_reply_once(desk, incident, monkeypatch):
    chats, send = [incident.affects("ada"), incident.affects("bo")], announcing._send

    def overtaken(addressee):
        monkeypatch.setattr(announcing, "_send", send)
        announcing.send_some()
        send(addressee)

    incident.sent_by(desk.agent)
    monkeypatch.setattr(announcing, "_send", overtaken)
    announcing.send_some()

    assert [len(chat.replies) for chat in chats] == [1, 1]


def test_a_large_incident_is_taken_in_a_few_queries_and_up_to_a_limit(desk, incident, monkeypatch):
    monkeypatch.setattr(audience, "MOST", 1990)
    monkeypatch.setattr(announcing, "BATCH", 5)
    team, customers = (
        Team.objects.get(),
        Customer.objects.bulk_create(Customer() for _ in range(2000)),
    )
    made = (Inquiry(customer=c, address=f"p{c.pk}@example.org", team=team) for c in customers)
    incident.ticket.inquiries.add(*Inquiry.objects.bulk_create(made))

    with CaptureQueriesContext(connection) as queries:
        incident.sent_by(desk.agent)
    assert len(queries) < 60
    announcing.send_some()

    assert (Addressee.objects.count(), Message.objects.count()) == (1990, 5)
    assert len(incident.previewed_by(desk.agent).recipients) == 10
