import re

import pytest

from accounts.models import Team
from tests.search.test_page import page
from tickets.inquiries import conversation
from tickets.models import Inquiry, Ticket


def links(person, query):
    return re.findall(r'class="tile" href="([^"]+)"', page(person, query))


@pytest.mark.parametrize(
    ("query", "reply"), [("退款", "我们已经为您办理退款。"), ("gaskets", "We sent a gasket.")]
)
def test_a_word_that_is_only_in_a_reply_leads_to_that_reply(desk, query, reply):
    chat = desk.receive("Hello", route="none")
    desk.agent.reply(chat, reply)
    desk.agent.reply(chat, "Anything else?")

    message = chat.inquiry.messages.get(body=reply)
    assert links(desk.agent, query) == [f"/inquiries/{chat.pk}/#message-{message.pk}"]
    assert f'id="message-{message.pk}"' in desk.agent.sees(f"/inquiries/{chat.pk}/")


def test_the_message_with_most_of_the_query_is_the_one_shown(desk):
    chat = desk.receive("My kettle", route="none")
    note = conversation.add_note(desk.agent.user, chat.inquiry, "The kettle leaks")

    assert links(desk.agent, "leaking kettle") == [f"/inquiries/{chat.pk}/#message-{note.pk}"]


def test_a_comment_is_led_to_however_many_follow_it(desk):
    ticket = Ticket.objects.create(title="Lids", description="-", team=Team.objects.get())
    comment = ticket.comments.create(author=desk.agent.user, body="密封圈 is the cause")
    for _ in range(51):
        ticket.comments.create(author=desk.agent.user, body="Me too")

    [link] = links(desk.agent, "密封圈")
    assert link.endswith(f"#comment-{comment.pk}")
    assert f'id="comment-{comment.pk}"' in desk.agent.sees(link)
    assert "密封圈" not in desk.agent.sees(ticket.get_absolute_url())


def test_a_customer_is_found_by_name_by_any_contact_and_by_a_note(desk):
    customer = desk.receive("Hello", name="王小明", route="none").inquiry.customer
    customer.contacts.create(kind="phone", value="+442079460958")
    shop = customer.contacts.create(kind="marketplace", value="teafan_88")
    customer.notes.create(author=desk.agent.user, body="Allergic to nickel")
    url = customer.get_absolute_url()

    phones = ["+44 20 7946 0958", "020 7946 0958", "(20) 7946-0958"]
    for query in ["小明", "maya@example.org", "teafan_88", "nickel", *phones]:
        assert url in links(desk.agent, query), query
    assert links(desk.agent, "020 7946 0959") == []
    shop.delete()
    assert links(desk.agent, "teafan_88") == []


def test_a_search_leaves_out_a_team_that_the_viewer_is_not_in(desk):
    legal = Team.objects.create(name="Legal")
    inquiry = desk.receive("The larch case", name="Ada Larch", route="none").inquiry
    Inquiry.objects.update(team=legal)
    inquiry.customer.notes.create(author=desk.admin.user, body="Larch again")
    Ticket.objects.create(title="Larch", description="-", team=legal)

    found = links(desk.supervisor, "larch")
    assert [link.split("/")[1] for link in found] == ["customers", "tickets", "inquiries"]
    assert [desk.agent.browser.get(link).status_code for link in found] == [404] * 3
    assert links(desk.agent, "larch") == []
    assert desk.agent.api().get("/api/v1/inquiries/?search=larch").json()["results"] == []


@pytest.mark.parametrize("written", ["#{}", "{}"])
def test_an_inquiry_is_found_by_its_number_but_not_by_another_team(desk, written):
    chat = desk.receive("Hello", route="none")
    query, url = written.format(chat.pk), f"/inquiries/{chat.pk}/"
    assert links(desk.agent, query) == [url]

    Inquiry.objects.update(team=Team.objects.create(name="Wholesale"))
    assert links(desk.agent, query) == []
