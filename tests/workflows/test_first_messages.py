import pytest

from agent.models import Intent
from tests.support.model import say
from tests.support.shop import APRON, KETTLE, MUGS, PARCEL, add_aprons, days_ago, line
from tickets.knowledge import editing
from tickets.models import Ticket


@pytest.mark.parametrize(
    ("status", "text", "summary"),
    [
        ("delivered", "A100 arrived broken, I want my money back", "Refund $110.00 on order A100"),
        (
            "delivered",
            "The mugs are fine but the kettle leaks. Please refund it.",
            "Refund $50.00 on order A100 for Kettle",
        ),
        (
            "delivered",
            "One of the mugs is cracked, please refund it",
            "Refund $10.00 on order A100 for Mug",
        ),
        (
            "delivered",
            "I paid $110 and it came late, so please refund me $15",
            "Refund $15.00 on order A100",
        ),
        ("pending", "I want a refund for order #a100", "Cancel order A100 and refund $110.00"),
        ("pending", "pls cancel my order", "Cancel order A100 and refund $110.00"),
        ("pending", "请帮我取消订单A100", "Cancel order A100 and refund $110.00"),
        (
            "delivered",
            "I'd like to return the kettle, I don't need it.",
            "Accept a return on order A100: Kettle",
        ),
        (
            "delivered",
            "The ketle arrived dented, please send a replacement",
            "Send a free replacement on order A100: Kettle",
        ),
        (
            "delivered",
            "The apron is too small, can I exchange it for a medium?",
            "Accept a return for exchange on order A100: Apron (S) → Apron (M)",
        ),
        (
            "pending",
            "Please change my delivery address to 9 Elm Road, Leeds LS1 4AB.",
            "Send order A100 to a new address",
        ),
    ],
)
def test_a_plain_request_becomes_a_card_that_can_be_approved(desk, status, text, summary):
    add_aprons(desk)
    desk.order("110.00", number="A100", status=status, lines=[KETTLE, MUGS, APRON])
    chat = desk.receive(text)
    assert (chat.run.path, chat.summaries) == ("workflow", [summary])
    desk.supervisor.approve(chat.proposal)
    assert len(chat.replies) == 1


def test_the_reply_is_in_the_customers_language_and_the_admins_words(desk):
    desk.order("58.00", number="A100", currency="CNY", lines=[line("T", "青瓷茶壶", "58.00")])
    wording = {"en": "", "zh": "已退款 {amount}（{order}）。"}
    assert (
        desk.admin.browser.post("/settings/replies/refund_order/edit/", wording).status_code == 204
    )
    assert "已退款 ¥58.00（A100）。" in desk.receive("茶壶收到就是碎的，我要退款").proposal.reply


def test_a_wording_with_an_unknown_placeholder_is_refused(desk):
    response = desk.admin.browser.post("/settings/replies/refund_order/edit/", {"en": "{sum} back"})
    assert "{sum} is not a placeholder" in response.text


def test_order_status_gives_each_parcels_tracking(desk):
    second = PARCEL | {"tracking_number": "1Z888", "url": "https://track.example/1Z888"}
    desk.order(placed_at=days_ago(40))
    desk.order(status="shipped", shipments=[PARCEL, second])
    chat = desk.receive("Where is my order?")
    assert chat.summaries == []
    assert "UPS 1Z999" in chat.proposal.reply
    assert "https://track.example/1Z888" in chat.proposal.reply


@pytest.mark.parametrize(
    ("order", "cause"),
    [
        ({"status": "processing", "placed_at": days_ago(6)}, "late to ship"),
        ({"status": "shipped", "shipped_at": days_ago(11), "shipments": [PARCEL]}, "is late"),
        ({"status": "shipped", "shipments": [PARCEL | {"expected_at": days_ago(1)}]}, "is late"),
        ({"status": "shipped", "shipments": [PARCEL | {"status": "Held at customs"}]}, "stuck"),
        ({"status": "delivered"}, "do not seem to have it"),
    ],
)
def test_a_late_stuck_or_missing_parcel_goes_to_a_person_even_with_a_model(
    desk, model, order, cause
):
    desk.order(**order)
    chat = desk.receive("Where is my order?")
    assert (chat.run.status, chat.proposal, model.requests) == ("handed_over", None, [])
    assert cause in chat.run.stop_detail


def test_a_complaint_that_mentions_money_is_an_urgent_ticket_for_a_supervisor(desk):
    order, supervisor = desk.order(), desk.supervisor.user
    chat = desk.receive(
        "I want to complain. I paid $80 and your staff were rude. What a waste of money."
    )
    desk.agent.approve(chat.proposal)
    ticket = Ticket.objects.get()
    assert (ticket.kind, ticket.priority, ticket.owner) == ("complaint", "urgent", supervisor)
    assert desk.refunded(order) == 0


@pytest.mark.parametrize(
    "text",
    [
        "Don't cancel it, I still want it.",
        "can I return it if it doesn't fit?",
        "不要取消订单",
        "",
        "[image: IMG_2041.jpg]",
        "um so yeah I was just calling about you know the thing " * 400,
    ],
    ids=lambda text: text[:20],
)
def test_what_is_no_request_changes_nothing_and_reaches_someone(desk, text):
    desk.order(status="pending")
    chat = desk.receive(text)
    assert chat.inquiry.status == "open"
    assert chat.run.status == "handed_over" or chat.summaries == []


def test_two_requests_are_both_handled_each_for_its_own_order(desk):
    desk.order(number="A100", status="pending")
    desk.order(number="A200", status="shipped", shipments=[PARCEL])
    chat = desk.receive("Please cancel order A100. Also, where is my order A200?")
    assert chat.summaries == ["Cancel order A100 and refund $80.00"]
    assert "Order A200 has shipped" in chat.proposal.reply


def test_an_order_in_a_quoted_mail_is_not_the_subject(desk):
    desk.order(number="A100", status="pending")
    desk.order(number="A200", status="pending")
    quoted = "\n\nOn Mon, 4 Jan 2027, Shop <shop@example.com> wrote:\n> Thank you for order A100"
    assert (
        desk.receive("Please cancel order A200." + quoted)
        .summaries[0]
        .startswith("Cancel order A200")
    )
    assert "Which order" in desk.receive("Please cancel my order." + quoted).proposal.reply


def test_a_question_is_answered_from_a_cited_article_whose_words_are_no_claim(desk):
    body = "You can return an item within 30 days. Returned items are refunded in a week."
    editing.create(desk.admin.user, title="Return policy", body=body, is_public=True)
    chat = desk.receive("What is your return policy?")
    desk.agent.approve(chat.proposal)
    assert body in chat.replies[0]
    assert "“Return policy”: http" in chat.replies[0]


def test_someone_who_wants_a_person_gets_one(desk, model):
    chat = desk.receive("I want to speak to a real person")
    assert (chat.run.status, model.requests) == ("handed_over", [])


def test_a_workflow_declines_to_the_loop_or_else_to_a_person(desk, model, settings):
    desk.order(status="shipped")
    model.will(say("It has already left us, I am afraid."))
    assert desk.receive("Please cancel my order").run.path == "agent"
    settings.MODEL = ""
    run = desk.receive("Please cancel my order").run
    assert (run.path, run.stop_reason) == ("person", "declined")
    assert "is shipped, so it cannot be cancelled" in run.stop_detail


def test_a_workflow_can_be_switched_off(desk):
    desk.order(status="pending")
    Intent.objects.filter(key="cancel_order").update(path="person")
    assert desk.receive("Please cancel my order").proposal is None
