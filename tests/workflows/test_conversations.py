import pytest

from agent.models import Action
from agent.proposals import edits, settling
from agent.workflows import addresses
from infrastructure.refusals import Forbidden
from tests.support.shop import APRON, KETTLE, MUGS, add_aprons, line, set_policy
from tickets.inquiries import conversation
from tickets.models import Ticket


def asked(desk, chat, question):
    assert question in chat.proposal.reply
    assert chat.summaries == []
    desk.agent.approve(chat.proposal)


@pytest.mark.parametrize(
    ("answer", "is_sent"),
    [
        ("A100", True),
        ("the teapot", True),
        ("The second one please", True),
        ("it's order #a100", False),
    ],
)
def test_with_several_candidate_orders_it_asks_and_carries_on(desk, answer, is_sent):
    desk.order(number="A100", status="pending", lines=[line("TEA", "Teapot", "80.00")])
    desk.order(number="A200", status="pending")
    chat = desk.receive("Please cancel my order")
    if is_sent:
        asked(desk, chat, "Which order do you mean?\n- A200: Kettle\n- A100: Teapot")
    chat.writes(answer)
    assert chat.summaries == ["Cancel order A100 and refund $80.00"]


def test_it_asks_only_once(desk):
    desk.order(status="pending")
    desk.order(status="pending")
    chat = desk.receive("Please cancel my order")
    asked(desk, chat, "Which order")
    chat.writes("you know the one")
    assert (chat.run.status, chat.inquiry.status) == ("handed_over", "open")


def test_it_asks_for_each_missing_thing_in_turn(desk):
    add_aprons(desk)
    desk.order("80.00", number="A100", lines=[KETTLE, APRON])
    chat = desk.receive("I would like to exchange something")
    asked(desk, chat, "Which items")
    chat.writes("The apron")
    asked(desk, chat, "instead of “Apron (S)”? We have:\n- M\n- L\n- XS")
    chat.writes("M")
    assert chat.summaries == ["Accept a return for exchange on order A100: Apron (S) → Apron (M)"]


def test_it_asks_how_many(desk):
    desk.order("30.00", number="A100", lines=[MUGS])
    chat = desk.receive("The mug arrived cracked, I want a refund for it")
    asked(desk, chat, "How many")
    chat.writes("2")
    assert chat.summaries == ["Refund $20.00 on order A100 for 2 × Mug"]


@pytest.mark.parametrize("verified", [True, False])
def test_agents_approve_a_new_address_only_from_a_verified_sender(desk, verified):
    order = desk.order(status="pending")
    chat = desk.receive("I need to change the delivery address of my order", verified=verified)
    asked(desk, chat, "Where should order")
    chat.writes("Flat 2, 9 Elm Road\nLeeds LS1 4AB", verified=verified)
    if not verified:
        with pytest.raises(Forbidden, match="not proven to own"):
            desk.agent.approve(chat.proposal)
    (desk.agent if verified else desk.supervisor).approve(chat.proposal)
    order.refresh_from_db()
    assert order.address_text == "Flat 2, 9 Elm Road, Leeds LS1 4AB"


@pytest.mark.parametrize(
    ("text", "address"),
    [
        (
            "Send order 1042 to 5 Oak Ave. Apt 3, Reno NV 89501 instead, thanks",
            "5 Oak Ave. Apt 3, Reno NV 89501",
        ),
        (
            "I put my old address, 1 Ash St, York. The new one is 22 Mill Lane, Hull HU1 2AB.",
            "22 Mill Lane, Hull HU1 2AB",
        ),
        ("Change it from 1 Ash Street, York to 22 Mill Lane, Hull", "22 Mill Lane, Hull"),
        (
            "New address:\nAna Ruiz\nCalle Sol 4\n28004 Madrid\n\nAna",
            "Ana Ruiz, Calle Sol 4, 28004 Madrid",
        ),
        ("地址写错了，麻烦改成杭州市西湖区文三路90号3楼，谢谢", "杭州市西湖区文三路90号3楼"),
        ("I need to change the address on order 1042, 1043, and 1044", ""),
        ("Send it to my office please", ""),
    ],
)
def test_the_new_address_is_told_from_the_words_around_it(text, address):
    assert addresses.find(text) == address


@pytest.mark.parametrize(
    ("answer", "summary"),
    [
        ("Yes please", "Send a free"),
        ("A replacement is fine", "Send a free"),
        ("No thanks, just the refund", "Refund"),
    ],
)
def test_policy_can_offer_a_replacement_first(desk, answer, summary):
    set_policy(offers_replacement_first=True)
    desk.order()
    chat = desk.receive("The kettle arrived broken, I want my money back")
    asked(desk, chat, "Would you like a free replacement")
    chat.writes(answer)
    assert chat.summaries[0].startswith(summary)


def test_policy_can_ask_for_a_photo_of_dear_goods(desk):
    set_policy(photo_above=50)
    desk.order("50.00", "cheap@example.org")
    assert desk.receive("It arrived broken, refund please", "cheap@example.org").summaries
    desk.order("80.00", number="A100")
    chat = desk.receive("It arrived broken, refund please")
    asked(desk, chat, "photo")
    chat.writes("Here: https://photos.example/k")
    assert chat.summaries == ["Refund $80.00 on order A100"]


def test_a_bare_thanks_is_kept_and_neither_reopens_nor_makes_a_card(desk):
    desk.order()
    chat = desk.receive("It arrived broken, refund please")
    desk.supervisor.approve(chat.proposal)
    desk.agent.does(conversation.set_status, chat.inquiry, "closed")
    chat.writes("Thanks so much!")
    inquiry = chat.inquiry
    assert (inquiry.status, inquiry.runs.count(), inquiry.messages.last().body) == (
        "closed",
        1,
        "Thanks so much!",
    )


def test_thanks_during_a_to_do_does_not_hold_the_reply(desk):
    desk.order(source="manual")
    chat = desk.receive("It arrived broken, refund please")
    desk.supervisor.approve(chat.proposal)
    chat.writes("谢谢")
    desk.agent.does(settling.complete, Action.objects.get(), "")
    assert len(chat.replies) == 1


def test_asking_again_keeps_what_staff_have_edited(desk):
    order = desk.order()
    chat = desk.receive("It arrived broken, refund please")
    smaller = edits.Wanted(
        "refund_order", {"order_number": order.number, "amount": 30, "reason": "x"}
    )
    desk.agent.edit(chat.proposal, calls=[smaller], reply="We have refunded $30.")
    chat.writes("Hello? I want a refund.")
    assert (chat.summaries, chat.proposal.reply) == (
        [f"Refund $30.00 on order {order}"],
        "We have refunded $30.",
    )


@pytest.mark.parametrize(
    ("then", "summaries"),
    [
        ("Sorry, I meant order A200. Please refund that.", ["Refund $80.00 on order A200"]),
        (
            "Please also refund order A200.",
            ["Refund $80.00 on order A100", "Refund $80.00 on order A200"],
        ),
        ("Actually, please send a replacement.", ["Send a free replacement on order A100: Kettle"]),
    ],
)
def test_a_changed_request_revises_the_same_card(desk, then, summaries):
    desk.order(number="A100")
    desk.order(number="A200")
    chat = desk.receive("A100 arrived broken, refund please")
    first = chat.proposal
    chat.writes(then)
    assert (chat.proposal, chat.summaries) == (first, summaries)
    desk.supervisor.approve(chat.proposal)


def test_a_request_that_is_taken_back_leaves_no_card_to_click(desk):
    desk.order(status="pending")
    chat = desk.receive("Please cancel my order")
    chat.writes("Never mind, don't cancel it.")
    assert (chat.proposal.status, chat.run.stop_reason) == ("stale", "taken_back")


def test_a_fault_becomes_a_ticket_that_follow_ups_update(desk):
    chat = desk.receive("Your app crashes when I open my recipes")
    desk.agent.approve(chat.proposal)
    chat.writes("It is a Pixel 8, by the way.")
    desk.agent.approve(chat.proposal)
    desk.agent.approve(desk.receive("The app still crashes after reinstalling").proposal)
    assert Ticket.objects.get().comments.count() == 2


@pytest.mark.parametrize(
    ("greeting", "question"), [("Hi, anyone there?", "How can"), ("您好", "请问")]
)
def test_a_greeting_is_asked_what_they_need_and_the_answer_is_routed(desk, greeting, question):
    desk.order(number="A100", status="pending")
    chat = desk.receive(greeting)
    asked(desk, chat, question)
    chat.writes("Where is my order?")
    assert chat.run.intent == "order_status"


@pytest.mark.parametrize("text", ["Hello [image: lid.png]", "???", "Hello, tell me a story."])
def test_what_is_more_or_less_than_a_greeting_reaches_a_person(desk, text):
    assert desk.receive(text).run.status == "handed_over"


def test_a_greeting_that_chases_an_answer_reaches_a_person(desk):
    chat = desk.receive("Hello?")
    asked(desk, chat, "How can we help")
    chat.writes("Hello??")
    assert chat.run.status == "handed_over"


def test_a_reason_parts_the_subject_from_the_body(desk):
    desk.order(status="pending")
    desk.receive("Please cancel my order", subject="Wrong colour")
    assert Action.objects.get().arguments["reason"] == "Wrong colour — Please cancel my order"
