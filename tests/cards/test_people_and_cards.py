"""What a person has decided, edited or approved is never quietly undone."""

from agent.models import Action
from tests.cards.test_editing import refunding
from tests.support.model import refund, say
from tickets.inquiries import conversation
from tickets.models import Ticket


def test_a_rejected_refund_does_not_come_back_with_the_next_message(desk):
    order = desk.order()
    chat = desk.asks_for_refund(order)
    desk.supervisor.reject(chat.proposal, "Serial refunder.")
    chat.writes("Hello? Anyone there?")
    assert not Action.objects.filter(status="staged").exists()
    chat.writes("I still want my money back")
    assert "was rejected. Serial refunder." in desk.supervisor.sees("/approvals/")


def test_an_edited_card_that_goes_stale_is_proposed_again_as_edited(desk):
    order = desk.order(status="shipped")
    chat = desk.asks_for_refund(order)
    desk.agent.edit(chat.proposal, calls=refunding(order, 20), reply="We have refunded $20.")
    edited = chat.proposal

    desk.order(number=order.number, status="delivered")

    assert chat.proposal != edited
    desk.supervisor.approve(chat.proposal)
    assert (desk.refunded(order), chat.replies, chat.run.status) == (
        20,
        ["We have refunded $20."],
        "done",
    )


def test_an_edited_reply_that_a_later_run_replaces_is_still_on_the_card(desk, model):
    chat = desk.asks_for_refund(desk.order())
    desk.agent.edit(chat.proposal, reply="In my own words.")
    model.will(say("In the model's words."))
    chat.writes("One more thing.", route="agent")
    assert "In my own words." in desk.agent.sees(chat.inquiry.get_absolute_url())


def test_an_edit_that_changes_nothing_makes_no_new_version(desk):
    chat = desk.asks_for_refund(desk.order())
    url = f"/api/v1/proposals/{chat.proposal.pk}/"
    assert desk.agent.api().patch(url, {"version": 1, "action": []}).status_code == 400
    assert (
        desk.agent.api().patch(url, {"version": 1, "reply": chat.proposal.reply}).json()["version"]
        == 1
    )


def test_an_edit_to_a_card_that_has_changed_shows_the_change_and_can_be_saved_again(desk):
    chat = desk.asks_for_refund(desk.order())
    card = chat.proposal
    prefix = f"action{card.live_actions()[0].pk}"
    typed = {"version": 1, "reply": "Mine.", f"{prefix}-amount": "80", f"{prefix}-reason": "x"}
    chat.writes("It was the lid.", route="none")

    dialog = desk.agent.clicks(f"/cards/{card.pk}/edit/", typed).text

    assert all(text in dialog for text in ("It was the lid.", "Mine.", 'name="version" value="2"'))
    desk.agent.clicks(f"/cards/{card.pk}/edit/", typed | {"version": 2})
    assert chat.proposal.reply == "Mine."


def test_an_approved_reply_still_goes_out_after_the_inquiry_is_closed(desk):
    chat = desk.asks_for_refund(desk.order(source="manual"))
    desk.supervisor.approve(chat.proposal)
    desk.agent.does(conversation.set_status, chat.inquiry, "closed")
    desk.agent.completes(chat.proposal)
    assert len(chat.replies) == 1


def test_an_action_that_waits_as_a_to_do_cannot_be_staged_again(desk, model):
    order = desk.order(source="manual")
    model.will(refund(order, 30), say("Sorry."), refund(order, 30), say("It is in hand."))
    chat = desk.receive("Help.", route="agent")
    desk.supervisor.approve(chat.proposal)
    chat.writes("Any news?", route="agent")
    assert (model.results()[0]["code"], chat.summaries) == ("already_approved", [])


def test_a_key_that_may_not_decide_cannot_fail_an_approved_card(desk):
    chat = desk.asks_for_refund(desk.order(source="manual"))
    desk.supervisor.approve(chat.proposal)
    url = f"/api/v1/actions/{Action.objects.get().pk}/impossible/"
    assert desk.agent.api(can_approve=False).post(url, {"reason": "No"}).status_code == 403


def test_two_reports_of_one_fault_make_one_ticket(desk):
    first, second = (desk.receive("Your app crashes when I open my recipes") for _ in range(2))
    desk.agent.approve(first.proposal)
    desk.agent.approve(second.proposal)
    assert Ticket.objects.get().inquiries.count() == 2


def test_a_card_says_so_when_its_inquiry_is_spam(desk):
    chat = desk.asks_for_refund(desk.order())
    desk.agent.does(conversation.set_status, chat.inquiry, "spam")
    assert "marked as spam" in desk.supervisor.sees("/approvals/")


def test_words_that_only_sound_like_taking_it_back_keep_the_refund(desk):
    order = desk.order()
    chat = desk.asks_for_refund(order)
    for words in (
        "Please don't forget it, I need the money",
        "Never mind the replacement, just send the refund.",
    ):
        chat.writes(words)
        assert (chat.proposal.status, chat.summaries) == (
            "pending",
            [f"Refund $80.00 on order {order}"],
        )


def test_an_item_refunded_by_its_amount_is_not_refunded_again(desk):
    kettle, rest = (
        {"sku": s, "name": s, "quantity": 1, "unit_price": "60"} for s in ("Kettle", "Pan")
    )
    order = desk.order("120.00", lines=[kettle, rest])
    desk.supervisor.approve(
        desk.receive(f"Please refund $60 on order {order} for the kettle").proposal
    )
    assert desk.receive(f"Please refund the kettle on order {order}").proposal is None
