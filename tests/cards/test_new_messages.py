from django.core import signing
from django.test import Client

from agent.proposals import confirmation, decisions
from tests.support.desk import refused
from tests.support.model import Raw, call, refund, say
from tests.support.timing import meanwhile


def waiting_refund(desk, model):
    order = desk.order(total="80.00")
    model.will(refund(order, 80), say("We have refunded $80.00."))
    return order, desk.receive("It arrived broken.", route="agent")


def test_a_new_message_makes_a_new_version_that_keeps_the_refund_and_its_place(desk, model):
    _order, chat = waiting_refund(desk, model)
    seen, first_run, [action] = chat.proposal, chat.run, chat.proposal.live_actions()
    model.will(say("Sorry for the wait. We have refunded $80.00."))

    chat.writes("Hello? Anyone there?", route="agent")

    card = chat.proposal
    first_run.refresh_from_db()
    assert (card.pk, card.created_at, card.live_actions()) == (seen.pk, seen.created_at, [action])
    assert "Hello? Anyone there?" in [message.body for message in card.messages.all()]
    assert (first_run.status, chat.run.status) == ("superseded", "waiting")
    with refused("wrong_version"):
        desk.supervisor.does(decisions.approve, card, seen.version)


def test_the_refund_survives_a_follow_up_that_the_model_fails_on(desk, model):
    order, chat = waiting_refund(desk, model)
    model.will(call("withdraw_actions", reason="Unsure"), Raw({}, status=400))

    chat.writes("One more thing.", route="agent")
    assert "wrote again" in desk.supervisor.sees(chat.proposal.get_absolute_url())
    desk.supervisor.approve(chat.proposal)

    assert (desk.refunded(order), chat.inquiry.status) == (80, "open")


def test_a_message_with_no_run_still_shows_on_the_card(desk):
    chat = desk.asks_for_refund(desk.order())

    chat.writes("Photo attached.", route="none")

    assert (chat.proposal.version, chat.proposal.messages.count()) == (2, 2)
    assert (chat.statuses, chat.inquiry.runs.count()) == (["staged"], 1)


def test_a_changed_request_replaces_the_action_and_the_card_says_so(desk, model):
    order, chat = waiting_refund(desk, model)
    model.will(refund(order, 20), say("We have refunded $20.00."))

    chat.writes("I can glue it. Twenty would do.", route="agent")

    assert chat.summaries == [f"Refund $20.00 on order {order}"]
    assert "No longer on this card" in desk.agent.sees(chat.proposal.get_absolute_url())
    desk.supervisor.approve(chat.proposal)
    assert desk.refunded(order) == 20


def test_a_withdrawn_request_leaves_only_the_reply(desk, model):
    order, chat = waiting_refund(desk, model)
    model.will(call("withdraw_actions", reason="It works"), say("Glad to hear it."))

    chat.writes("It works after all.", route="agent")
    desk.agent.approve(chat.proposal)

    assert (desk.refunded(order), chat.replies) == (0, ["Glad to hear it."])


def test_three_quick_messages_get_one_answer_to_all_three(desk, model):
    model.will(say("Yes to all three."))
    with desk.paused():
        chat = desk.receive("First.", route="agent")
        chat.writes("Second.", route="agent")
        chat.writes("Third.", route="agent")

    [request] = model.requests
    assert [m["content"] for m in request["messages"][1:]] == ["First.", "Second.", "Third."]
    assert chat.inquiry.proposals.get().messages.count() == 3


def test_a_click_before_the_next_message_is_read_leaves_that_to_a_person(desk):
    chat = desk.asks_for_refund(order := desk.order())

    with desk.paused():
        chat.writes("Is there any news?")
        desk.supervisor.approve(chat.proposal)

    assert (chat.run.status, chat.run.stop_reason) == ("superseded", "person")
    assert (desk.refunded(order), len(chat.replies), chat.inquiry.status) == (80, 1, "open")


def test_a_message_after_the_click_holds_the_reply_and_what_is_done_stands(desk, model):
    order, chat = waiting_refund(desk, model)
    approved = chat.proposal
    model.will(say("You are welcome."))

    with desk.paused():
        desk.supervisor.approve(approved)
        chat.writes("Thanks in advance.", route="agent")

    approved.refresh_from_db()
    assert (desk.refunded(order), approved.is_reply_held, chat.replies) == (80, True, [])
    assert "Already done here" in desk.agent.sees(chat.proposal.get_absolute_url())


def test_a_confirmation_that_arrives_while_the_card_is_redrafted_is_kept(desk, model):
    _order, chat = waiting_refund(desk, model)
    ids = [action.pk for action in chat.proposal.live_actions()]
    link = f"/confirm/{signing.dumps(ids, salt=confirmation.SALT)}/"
    model.will(meanwhile(lambda: Client().post(link), say("We have refunded $80.00.")))

    chat.writes("Any news?", route="agent")

    assert chat.proposal.confirmed == ids
