import pytest
from django.urls import reverse

from tests.support.desk import Conversation
from tests.targets.conftest import london
from tests.targets.test_clocks import HOUR
from tickets.inquiries import conversation
from tickets.models import Customer


@pytest.mark.parametrize(
    ("address", "button"),
    [("ada@example.org", "mark_sent"), ("ada@example.org", "send_again"), ("", "mark_sent")],
)
def test_a_reply_that_cannot_leave_counts_only_once_it_has_gone(
    desk, time, set_targets, settings, address, button
):
    server, settings.SMTP = settings.SMTP, None
    asked = {"customer": Customer.objects.create(), "address": address, "body": "Where is it?"}
    chat = Conversation(desk, conversation.start(None, channel="api", route="none", **asked).pk)
    time.is_now("03-03 10:00")
    reply = desk.agent.does(conversation.reply, chat.inquiry, "On its way.")
    assert (chat.inquiry.clock.first_reply_at, chat.inquiry.due_at) == (None, london("03-03 13:00"))

    settings.SMTP = server
    time.is_now("03-03 14:00")
    desk.agent.clicks(reverse(button, args=[chat.pk, reply.pk]))

    clock = chat.inquiry.clock
    assert (clock.first_reply_at, clock.first_reply_seconds) == (london("03-03 14:00"), 5 * HOUR)
    assert (clock.first_reply_missed, chat.inquiry.due_at) == (True, None)
