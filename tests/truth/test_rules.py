"""A reply may claim only what is done, or staged on its own card."""

import pytest

from agent.models import AssistantSettings
from agent.proposals import edits
from agent.truth import rules
from agent.truth.record import Record
from tests.support.model import call, say
from tests.truth import sentences
from tickets.models import Message

REFUND = ("refund_order", {"order_number": "ORD1001", "amount": 30, "reason": "x"})
CANCEL = ("cancel_order", {"order_number": "ORD1002", "reason": "x"})
RETURN = ("return_items", {"order_number": "ORD1001", "items": [{"item": "KET"}], "reason": "x"})
MOVE = ("change_address", {"order_number": "ORD1002", "address": "12 Elm Road, Apt #204, Leeds"})


@pytest.fixture
def faults(desk):
    lines = [
        {"sku": "KET", "name": "Kettle", "quantity": 1, "unit_price": "50.00"},
        {"sku": "MUG", "name": "Mug", "quantity": 1, "unit_price": "30.00"},
    ]
    desk.order(lines=lines)
    desk.order("45.00", status="pending")
    desk.order("60.00", status="shipped", refunded="20.00")
    AssistantSettings.objects.update(policy=sentences.POLICY)
    chat = desk.receive("Why was I charged $17.50 for order 77123?", route="none")

    def faults(replies, *calls):
        actions = edits.previews(desk.agent.user, chat.inquiry, [edits.Wanted(*c) for c in calls])
        record = Record.of(chat.inquiry, actions)
        return {reply: fault for reply in replies if (fault := rules.fault_in(reply, record))}

    return faults


@pytest.mark.parametrize(
    ("table", "calls"),
    [
        (sentences.NOTHING_STAGED, []),
        (sentences.THIRTY_REFUNDED, [REFUND]),
        (sentences.LAMP_CANCELLED, [CANCEL]),
        (sentences.KETTLE_RETURNED, [RETURN]),
        (sentences.ADDRESS_CHANGED, [MOVE]),
    ],
)
def test_true_replies_pass_and_false_ones_do_not(faults, table, calls):
    true, false = (
        [line.strip().replace(r"\n", "\n") for line in text.strip().splitlines()] for text in table
    )

    missed = set(false) - set(faults(false, *calls))

    assert (faults(true, *calls), missed) == ({}, set())


def test_an_old_refund_of_another_order_does_not_answer_this_request(desk):
    old, new = desk.order(refunded="30.00"), desk.order()
    chats = [desk.receive(f"Refund {order} please", route="none") for order in (old, new)]

    found = [rules.fault_in("Your refund is on its way.", Record.of(c.inquiry, [])) for c in chats]

    assert list(map(bool, found)) == [False, True]


def test_a_cancelled_order_may_be_called_cancelled(desk):
    desk.order(status="cancelled")
    record = Record.of(desk.receive("Where is it?", route="none").inquiry, [])

    assert rules.fault_in("Your order is cancelled, so nothing will be shipped.", record) == ""
    assert rules.fault_in("I have now cancelled your order.", record)


def test_a_note_bears_out_only_a_reply_that_staff_have_edited(desk):
    inquiry = desk.receive("What would a repair cost?", route="none").inquiry
    inquiry.messages.create(kind=Message.Kind.NOTE, body="It costs us $12.34.")

    records = [Record.of(inquiry, [], is_edited) for is_edited in (False, True)]

    assert [bool(rules.fault_in("It costs $12.34.", each)) for each in records] == [True, False]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The order was refunded.", True),
        ("We will send a replacement.", True),
        ("The customer wants the kettle refunded.", False),
        ("The order was delivered. Nothing was refunded.", False),
    ],
)
def test_a_deed_is_told_from_a_wish_or_a_state(text, expected):
    assert rules.claims_a_deed(text) is expected


def test_a_label_may_be_promised_where_the_policy_gives_one(faults):
    AssistantSettings.objects.update(policy="Every return gets a prepaid label by email.")
    promised, sent = "We will email you a return label.", "I have emailed you a return label."

    assert list(faults([promised, sent], RETURN)) == [sent]


def test_a_refund_that_a_person_must_make_in_the_shop_can_be_told_of(desk):
    order = desk.order(source="manual")
    chat = desk.asks_for_refund(order)
    desk.supervisor.edit(chat.proposal, reply=f"We have refunded $80.00 on order {order}.")

    desk.supervisor.approve(chat.proposal)

    assert chat.statuses == ["awaiting_person"]


def test_a_price_that_was_looked_up_and_its_difference_are_in_the_record(desk, model):
    desk.order()
    desk.product(code="URN", name="Urn", variants=[{"sku": "URN-1", "price": "92.50"}])
    reply = "The urn is $92.50, which is $12.50 more."
    model.will(say(reply), call("find_products", query="Urn"), say(reply))

    chat = desk.receive("What else do you sell?", route="agent")

    assert (chat.proposal.reply, chat.run.steps.filter(kind="check").count()) == (reply, 1)


def test_looking_an_invented_number_up_does_not_make_it_real(desk, model):
    model.will(call("get_order", order_number="555123"))
    model.otherwise = say("Order 555123 is being packed.")

    assert "555123" in desk.receive("Where is it?", route="agent").run.stop_detail


def test_a_claim_at_the_end_of_a_very_long_sentence_is_found(faults):
    assert faults(["thank you " * 500 + "I have refunded you"])
