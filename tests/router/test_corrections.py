import pytest
from django.urls import reverse

from accounts.models import AuditEntry, Team
from agent.models import Example
from agent.router import learning, lessons, routing
from infrastructure import files as stored

ODD = "The doohickey on my zorb has gone all wibbly"


def correct(person, conversation, intent, **fields):
    data = {"intent": intent, "team": conversation.inquiry.team_id, "priority": "normal"}
    url = reverse("correct_routing", args=[conversation.pk])
    return person.browser.post(url, {**data, "learn": True, **fields})


def page(person, conversation):
    return person.sees(conversation.inquiry.get_absolute_url())


def test_the_inquiry_page_says_what_decided(desk):
    assert "“Where is my order 48213?”" in page(desk.agent, desk.receive("where is my order 1001?"))


def test_a_correction_holds_at_once_and_trains_nothing_in_the_request(desk, monkeypatch):
    first = desk.receive(ODD)
    monkeypatch.setattr(learning, "_train", lambda *arguments: pytest.fail("It trained."))
    correct(desk.agent, first, "technical_fault")
    assert first.inquiry.intent == "technical_fault"
    assert routing.route([f"{ODD} now!"]).intents == ["technical_fault"]
    assert AuditEntry.objects.get(event="inquiry.routing_corrected").actor == desk.agent.user


def test_training_carries_it_to_other_wording_and_other_processes(desk, monkeypatch):
    reworded = "zorb doohickey wibbly"
    correct(desk.agent, desk.receive(ODD), "technical_fault")
    assert routing.route([reworded]).intents == ["other"]
    learning.catch_up()
    monkeypatch.setattr(learning, "_held", None)  # As in a process that has not trained.
    assert routing.route([reworded]).intents == ["technical_fault"]

    desk.admin.browser.post(reverse("remove_example", args=[Example.objects.get().pk]))
    assert routing.route([reworded]).intents == ["other"]


def test_a_damaged_model_file_is_trained_again(desk):
    correct(desk.agent, desk.receive(ODD), "technical_fault")
    learning.catch_up()
    stored.write(learning._name(lessons.current()), b"not arrays")
    assert routing.route(["Where is my order?"]).intents == ["order_status"]
    learning.catch_up()
    assert routing.route(["zorb doohickey wibbly"]).intents == ["technical_fault"]


def test_a_correction_does_not_make_a_denial_a_request(desk):
    asked = "Kindly, whenever you have a moment, do cancel the zorb that I bought"
    correct(desk.agent, desk.receive(asked, route="none"), "cancel_order")
    assert routing.route([asked]).example_id
    assert routing.route([asked.replace("do cancel", "don't cancel")]).intents != ["cancel_order"]


def test_staff_can_correct_without_teaching(desk):
    first = desk.receive(ODD)
    correct(desk.agent, first, "complaint", learn=False)
    assert first.inquiry.intent == "complaint"
    assert not Example.objects.exists()


def test_what_staff_chose_survives_later_messages(desk):
    first = desk.receive(ODD)
    correct(desk.agent, first, "question")
    first.writes("Your service is a disgrace.")
    assert (first.inquiry.intent, first.inquiry.priority) == ("question", "normal")


def test_another_teams_inquiry_is_neither_quoted_nor_correctable(desk):
    hidden = desk.receive(f"{ODD}, Ottoline", sender="ottoline@example.org")
    correct(desk.supervisor, hidden, "complaint", team=Team.objects.create(name="Legal").pk)
    later = desk.receive(ODD)

    assert later.inquiry.intent == "complaint"
    assert "wibbly, Ottoline”" in page(desk.supervisor, later)
    assert "Ottoline" not in page(desk.agent, later)
    assert "Ottoline" not in str(later.run.steps.first().answered)
    assert correct(desk.agent, hidden, "refund").status_code == 404


def test_moving_an_inquiry_out_of_sight_leads_back_to_the_inbox(desk):
    legal = Team.objects.create(name="Legal")
    response = correct(desk.agent, desk.receive(ODD), "other", team=legal.pk)
    assert response.headers["HX-Redirect"] == reverse("inbox")
