import pytest
from django.utils import timezone

from agent.models import Proposal, ReplyCheck
from agent.proposals import edits
from agent.truth import opinion
from agent.truth.record import Record
from tests.support.desk import refused
from tests.support.model import Raw, say
from tests.support.queries import queries_of
from tests.support.timing import meanwhile

UNFORESEEN = "We have squared it with your bank."
AGREES, OBJECTS = say('{"unsupported": []}'), say('{"unsupported": [1]}')
USELESS = [say("Looks fine!"), say('{"unsupported": [7]}'), Raw({"error": {}}, status=400)]


@pytest.fixture
def small(model, settings):
    settings.SMALL_MODEL = "small"
    return model


@pytest.fixture
def chat(desk, settings, model):
    chat = desk.asks_for_refund(desk.order())
    settings.SMALL_MODEL = "small"
    return chat


def test_it_catches_a_phrasing_that_the_rules_do_not_know(desk, small):
    small.will(say(f"Hello. {UNFORESEEN}"), OBJECTS, say("Which order is it?"))

    chat = desk.receive("My secret trouble.", route="agent")

    prompt = small.requests[1]["messages"][0]["content"]
    assert (chat.proposal.reply, len(small.requests)) == ("Which order is it?", 3)
    assert (UNFORESEEN in prompt, "secret" in prompt, len(prompt) < 350) == (True, False, True)


@pytest.mark.parametrize("answer", [AGREES, *USELESS])
def test_the_rules_stand_in_for_a_useless_answer_about_a_draft(desk, small, answer):
    small.will(say(UNFORESEEN), answer)

    assert desk.receive("Help.", route="agent").proposal.reply == UNFORESEEN


def test_it_is_not_asked_about_a_reply_that_tells_of_no_deed(desk, small):
    small.will(say("I'm sorry. Which order is it?"))

    chat = desk.receive("Help.", route="agent")

    assert (chat.proposal.is_pending, len(small.requests)) == (True, 1)


def test_it_is_shown_hedged_deeds_and_sums_beside_them_but_only_so_many(desk):
    record = Record.of(desk.receive("Help.", route="none").inquiry, [])
    shown = ["If all is well, expect your refund.", "It is $80.00.", "Nothing was cancelled."]
    many = " ".join(f"Refund {n} is due." for n in range(30))

    assert opinion.Question(" ".join(["Hello.", *shown, "Bye."]), record).sentences == shown
    assert len(opinion.Question(many, record).sentences) == 12


def test_an_objection_to_an_edit_blocks_approval_until_a_person_overrules_it(desk, model, chat):
    model.will(OBJECTS)
    desk.agent.edit(chat.proposal, reply=UNFORESEEN)
    desk.agent.edit(chat.proposal, reply=UNFORESEEN)
    card = chat.proposal

    with refused("reply_doubted"):
        desk.supervisor.approve(card)
    assert "The reply is right" in desk.supervisor.sees(card.get_absolute_url())
    desk.supervisor.clicks(f"/cards/{card.pk}/approve/", {"version": 2, "overrule": "true"})

    assert (chat.replies, len(desk.audited("proposal.objection_overruled"))) == ([UNFORESEEN], 1)
    assert (chat.run.steps.last().kind, chat.run.prompt_tokens) == ("opinion", 100)


def test_the_rules_can_be_overruled_on_an_edited_card(desk, chat):
    reply = "We have refunded you. A new kettle costs $12.34."
    desk.agent.edit(chat.proposal, reply=reply)
    card = chat.proposal

    with refused("untrue_reply"):
        desk.supervisor.approve(card)
    assert "The reply is right" in desk.supervisor.sees(card.get_absolute_url())
    desk.supervisor.clicks(f"/cards/{card.pk}/approve/", {"version": 2, "overrule": "true"})

    assert (chat.replies, len(desk.audited("proposal.objection_overruled"))) == ([reply], 1)


def test_the_rules_cannot_be_overruled_on_a_card_that_nobody_edited(desk, chat):
    Proposal.objects.update(reply="I have sent you a voucher.")

    url = f"/api/v1/proposals/{chat.proposal.pk}/approve/"
    response = desk.supervisor.api().post(url, {"version": 1, "overrule": True})

    assert (response.status_code, "voucher" in response.text) == (409, True)


def test_a_replaced_amount_cannot_be_overruled(desk, chat):
    less = {"order_number": "ORD1001", "amount": 30, "reason": "x"}
    calls = [edits.Wanted("refund_order", less)]
    desk.agent.edit(chat.proposal, reply="We have refunded $80.00.", calls=calls)

    url = f"/api/v1/proposals/{chat.proposal.pk}/approve/"
    response = desk.supervisor.api().post(url, {"version": 2, "overrule": True})

    assert (response.status_code, "no longer on this card" in response.text) == (409, True)
    assert "The reply is right" not in desk.supervisor.sees(chat.proposal.get_absolute_url())
    assert not desk.audited("proposal.objection_overruled")


@pytest.mark.parametrize("answer", [AGREES, *USELESS])
def test_without_an_objection_an_edited_card_can_be_approved(desk, model, chat, answer):
    model.will(answer)
    desk.agent.edit(chat.proposal, reply=UNFORESEEN)

    desk.supervisor.approve(chat.proposal)

    assert (chat.replies, len(model.requests)) == ([UNFORESEEN], 1)


def test_approval_waits_for_the_check_but_not_for_ever(desk, chat):
    with desk.paused():
        desk.agent.edit(chat.proposal, reply=UNFORESEEN)
        with refused("reply_being_checked"):
            desk.supervisor.approve(chat.proposal)

        ReplyCheck.objects.update(waits_until=timezone.now())
        desk.supervisor.approve(chat.proposal)

    assert chat.replies == [UNFORESEEN]


def test_a_check_whose_message_was_lost_is_found_by_the_sweeper(desk, model, chat):
    model.will(OBJECTS)
    with desk.paused():
        desk.agent.edit(chat.proposal, reply=UNFORESEEN)
        desk.rung.clear()

    desk.sweep()

    assert ReplyCheck.objects.get().status == "objected"


def test_an_objection_to_words_that_were_replaced_meanwhile_is_dropped(desk, model, chat):
    def edit_again():
        edits.edit(desk.agent.user, chat.proposal, 2, reply="Sorry about that.")

    model.will(meanwhile(edit_again, OBJECTS))
    desk.agent.edit(chat.proposal, reply=UNFORESEEN)

    desk.supervisor.approve(chat.proposal)

    assert chat.replies == ["Sorry about that."]


def test_the_queue_makes_no_more_queries_for_more_cards(desk):
    def queries_after_adding(customers):
        for customer in customers:
            order = desk.order(customer=customer)
            chat = desk.asks_for_refund(order, sender=customer)
            desk.agent.edit(chat.proposal, reply=f"Order {order} was delivered. I refunded $80.")
        assert "callout danger" not in desk.supervisor.sees("/approvals/")
        return queries_of(desk.supervisor, "/approvals/")

    few = queries_after_adding(["a@example.org"])

    assert queries_after_adding(f"{name}@example.org" for name in "bcdef") == few
