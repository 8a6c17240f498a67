import re
from html import unescape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.composer.window import Window
from tests.support.queries import queries_of
from tickets.composer import placeholders
from tickets.models.composer import SavedReply


def saves(person, title, body, url="/saved-replies/new/", **fields):
    return person.clicks(url, {"title": title, "body": body, **fields})


def offered(person, chat, query=""):
    page = person.sees(f"/inquiries/{chat.pk}/saved-replies/?q={query}")
    return [unescape(text) for text in re.findall(r'(?s)data-text="(.*?)"', page)]


def test_placeholders_are_filled_from_the_customer_and_their_latest_order(desk, chat, hire):
    desk.order(number="OLD-1", placed_at="2020-01-01T00:00:00Z")
    desk.order(number="NEW-2", shipments=[{"carrier": "DHL", "tracking_number": "JD01"}])
    desk.order(number="THEIRS-3", customer="li@example.org")
    sam = hire("Sam Reed")
    saves(sam, "Sent", "{customer_first_name}: {order_number}, {carrier} {tracking_number}. {desk}")
    saves(sam, "Signed", "{customer_name} #{inquiry_number} {agent_name}")

    assert offered(sam, chat) == [
        "Maya: NEW-2, DHL JD01. Support",
        f"Maya Lin #{chat.pk} Sam Reed",
    ]


def test_a_placeholder_with_no_value_stays_and_cannot_be_sent(desk, chat):
    saves(desk.agent, "Sent", "Track it with {tracking_number}.")
    [text] = offered(desk.agent, chat)

    assert "Fill in or remove {tracking_number}" in Window(desk.agent, chat).is_stopped(text)
    assert chat.replies == []


@pytest.mark.parametrize("blank", ["{order}", "{{ contact.name }}", "{{desk}}", "{desk.__class__}"])
def test_an_unknown_placeholder_is_refused_by_name_and_the_text_is_kept(desk, blank):
    page = saves(desk.agent, "Hello", f"Dear {blank}, welcome").text

    assert f"Not among the placeholders below: {blank}." in page
    assert f"Dear {blank}, welcome</textarea>" in page
    assert not SavedReply.objects.exists()


def test_a_saved_reply_is_never_evaluated(desk, chat):
    body = '{% now "Y" %} {0!r:>9} %(desk)s <b>'
    saves(desk.agent, "Odd", body)

    assert offered(desk.agent, chat) == [body]


@settings(max_examples=50)
@given(st.text(min_size=1) | st.sampled_from([r"\1", r"\g<0>", "{desk}"]))
def test_a_value_goes_in_exactly_as_it_is(name):
    values = {"{customer_name}": name, "{desk}": "Shop"}

    assert placeholders.fill("{customer_name}/{desk}", values) == f"{name}/Shop"


def test_the_picker_needs_every_word_and_puts_titles_first(desk, chat):
    saves(desk.agent, "Apology", "Your refund is late.")
    saves(desk.agent, "Late refund", "It takes 5 days. 退款")
    saves(desk.agent, "Refund", "Done.")

    assert offered(desk.agent, chat, "REFUND late") == [
        "It takes 5 days. 退款",
        "Your refund is late.",
    ]
    assert len(offered(desk.agent, chat, "退款")) == 1
    assert offered(desk.agent, chat, "%25") == []


def test_a_personal_reply_is_its_owners_alone(desk, chat):
    saves(desk.agent, "Mine", "My own words", is_shared="on")
    url = f"/saved-replies/{SavedReply.objects.get().pk}/"

    assert offered(desk.admin, chat) == []
    assert "My own words" not in desk.admin.sees("/saved-replies/")
    assert desk.admin.clicks(f"{url}delete/").status_code == 404
    assert desk.agent.clicks(f"{url}delete/").status_code == 204
    assert desk.audited("saved_reply.deleted") == [{"shared": False}]


def test_everyone_uses_a_shared_reply_and_those_who_write_articles_keep_it(desk, chat):
    saves(desk.supervisor, "Ours", "Thank you.", is_shared="on")
    url = f"/saved-replies/{SavedReply.objects.get().pk}/"

    assert saves(desk.agent, "Ours", "Go away.", url).status_code == 403
    assert desk.agent.clicks(f"{url}delete/").status_code == 403
    saves(desk.admin, "Ours", "Many thanks.", url, is_shared="on")
    assert offered(desk.agent, chat) == ["Many thanks."]


def test_more_saved_replies_take_no_more_queries(desk, chat):
    urls = ["/saved-replies/", f"/inquiries/{chat.pk}/saved-replies/"]
    saves(desk.agent, "First", "{order_number}")
    before = [queries_of(desk.agent, url) for url in urls]
    for number in range(3):
        saves(desk.agent, f"Number {number}", "{customer_name}")

    assert [queries_of(desk.agent, url) for url in urls] == before
