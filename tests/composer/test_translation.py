from decimal import Decimal

import pytest

from agent.models import Provider
from agent.providers import spending
from agent.translation import translating
from tests.composer.window import events_of
from tests.support.model import Raw, say
from tests.support.queries import queries_of

pytestmark = pytest.mark.usefixtures("midday")


def translates(person, chat):
    return person.clicks(f"/inquiries/{chat.pk}/translate/{chat.inquiry.messages.first().pk}/")


def prompt_of(model):
    return model.requests[-1]["messages"][0]["content"]


def test_a_message_is_translated_once_masked_labelled_and_paid_for(desk, model):
    Provider.objects.create(pk=1, input_price=10, output_price=100)
    chat = desk.receive("我的卡号是 4242 4242 4242 4242，请退款", route="none")
    model.will(say("Please <b>refund</b> me."))

    pages = [translates(person, chat).text for person in (desk.agent, desk.admin)]

    assert all("Machine translation" in p and "Please &lt;b&gt;refund" in p for p in pages)
    assert len(model.requests) == 1
    assert "into English" in prompt_of(model)
    assert not model.was_sent("4242 4242")
    assert spending.today() == Decimal("0.002")
    assert desk.audited("translation.made") == [{"tokens": 110, "cost": "0.00200000"}]


def test_what_is_typed_goes_into_the_customers_language_and_is_not_sent(desk, model):
    chinese = desk.receive("我的水壶在哪里？", route="none")
    german = desk.receive("Wo ist mein Wasserkocher?", route="none")
    model.will(say("明天发货。"), say("Morgen."))

    offer = desk.agent.clicks(f"/inquiries/{chinese.pk}/translate/", {"body": "Tomorrow."})
    assert "明天发货。" in offer.text
    assert "into Simplified Chinese" in prompt_of(model)
    desk.agent.clicks(f"/inquiries/{german.pk}/translate/", {"body": "Tomorrow."})
    assert "Sample: Wo ist mein Wasserkocher?" in prompt_of(model)
    assert chinese.replies == german.replies == []


def test_a_cards_draft_is_translated_for_those_who_can_see_it(desk, model):
    chat = desk.asks_for_refund(desk.order())
    url = f"/cards/{chat.proposal.pk}/translate/"
    model.will(say("In your language."))

    assert url in desk.agent.sees(f"/inquiries/{chat.pk}/")
    assert "In your language." in desk.agent.clicks(url).text
    assert model.requests[-1]["messages"][1]["content"] == chat.proposal.reply
    desk.agent.user.teams.clear()
    assert desk.agent.clicks(url).status_code == 404


def test_a_failure_is_explained_and_not_kept(desk, model, chat):
    model.will(Raw({"error": {"message": "No."}}, status=401), say("At last."))

    assert "refused the API key" in events_of(translates(desk.agent, chat))["notice"]["text"]
    assert "At last." in translates(desk.agent, chat).text


def test_the_cap_the_off_switch_and_the_limits_stop_it_before_any_call(desk, model, chat):
    def cause(body):
        response = desk.agent.clicks(f"/inquiries/{chat.pk}/translate/", {"body": body})
        return events_of(response)["notice"]["text"]

    assert "no text to translate" in cause(" ")
    assert "up to 8000 characters" in cause("a" * 8001)
    Provider.objects.create(pk=1, daily_cap=0)
    assert "spending cap" in cause("Hello")
    Provider.objects.update(is_on=False)
    assert "switched the model off" in cause("Hello")
    assert model.requests == []


def test_asking_too_often_is_refused(desk, model, chat, monkeypatch):
    monkeypatch.setattr(translating, "MOST_A_MINUTE", 1)
    model.otherwise = say("Hallo")
    url = f"/inquiries/{chat.pk}/translate/"

    _first, second = (desk.agent.clicks(url, {"body": "Hello"}) for _ in range(2))

    assert "translations a minute" in second["HX-Trigger"]
    assert len(model.requests) == 1


def test_there_is_no_button_without_a_model(desk):
    chat = desk.asks_for_refund(desk.order())

    assert "/translate/" not in desk.agent.sees(f"/inquiries/{chat.pk}/")


def test_the_buttons_take_no_query_for_each_message(desk, model, chat):
    url = f"/inquiries/{chat.pk}/"
    before = queries_of(desk.agent, url)
    for _ in range(3):
        chat.writes("Anyone?", route="none")

    assert desk.agent.sees(url).count(f"{url}translate/") == 5
    assert queries_of(desk.agent, url) == before
