"""However an inquiry's status, team or priority comes to change, an endpoint hears of it."""

import pytest
from django.db import transaction

from accounts.models import Team
from agent.models import Intent
from agent.router import teaching
from agent.runs import asking, lifecycle
from tickets.inquiries import conversation, merging
from tickets.mail import unsent
from tickets.mail.sending import failures
from tickets.models import Message, OutgoingMail


def the_customer_writes(desk, chat):
    chat.writes("It is still broken", route="none")


def we_reply(desk, chat):
    conversation.send(desk.agent.user, chat.inquiry, "Is it fixed?")


def a_reply_closes_it(desk, chat):
    conversation.send(desk.agent.user, chat.inquiry, "It is fixed.", status="closed")


def a_mail_fails(desk, chat):
    failures.put_to_a_person(OutgoingMail.objects.get(reply__inquiry=chat.pk))


def a_reply_is_passed_on(desk, chat):
    unsent.mark_sent(desk.agent.user, Message.objects.get(kind="reply"))


def the_assistant_is_asked(desk, chat):
    with desk.paused():
        asking.ask_assistant(desk.agent.user, chat.inquiry)


def the_assistant_hands_over(desk, chat):
    lifecycle.hand_over(chat.inquiry, chat.inquiry.runs.all(), "person")


def heard_of(hook, chat):
    return [(name, data) for name, data in hook.hears() if data["id"] == chat.pk]


@pytest.mark.parametrize(
    ("cause", "before", "after"),
    [
        (the_customer_writes, "closed", "open"),
        (the_customer_writes, "open", "open"),
        (we_reply, "open", "waiting"),
        (we_reply, "waiting", "waiting"),
        (a_reply_closes_it, "waiting", "closed"),
        (a_mail_fails, "waiting", "open"),
        (a_reply_is_passed_on, "open", "waiting"),
        (the_assistant_is_asked, "closed", "open"),
        (the_assistant_hands_over, "waiting", "open"),
    ],
)
def test_a_status_that_follows_from_something_else_is_told_once(
    desk, subscribe, cause, before, after
):
    chat = desk.receive("Hello", route="none")
    desk.agent.does(conversation.reply, chat.inquiry, "How can we help?")
    desk.agent.does(conversation.set_status, chat.inquiry, before)
    hook = subscribe("inquiry.updated", "inquiry.closed")

    with transaction.atomic():
        cause(desk, chat)

    names = ["inquiry.updated"] * (before != after) + ["inquiry.closed"] * (after == "closed")
    assert chat.inquiry.status == after
    assert [(name, data["status"]) for name, data in heard_of(hook, chat)] == [
        (name, after) for name in names
    ]


def test_an_inquiry_that_is_merged_away_is_told_as_closed(desk, subscribe):
    kept, gone = (desk.receive(words, route="none") for words in ("Hello", "Hello again"))
    hook = subscribe("inquiry.closed")

    desk.agent.does(merging.merge, gone.inquiry, kept.inquiry)

    assert [(data["id"], data["merged_into_id"]) for _name, data in hook.hears()] == [
        (gone.pk, kept.pk)
    ]


def test_the_routers_choice_and_its_correction_are_told(desk, subscribe):
    refund, billing = Intent.objects.get(key="refund"), Team.objects.create(name="Billing")
    Intent.objects.filter(pk=refund.pk).update(team=billing)
    hook = subscribe("inquiry.updated")

    chat = desk.receive(f"Urgent: please refund order {desk.order()}")
    routed = [(data["team_id"], data["priority"]) for _name, data in hook.hears()]
    desk.admin.does(teaching.correct, chat.inquiry, refund, billing, "normal", learn=False)

    assert routed == [(billing.pk, "urgent")] * 2
    assert [data["priority"] for _name, data in hook.hears()] == ["normal"]
