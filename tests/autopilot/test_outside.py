"""Autopilot with a connected shop, custom tools and real mail."""

from agent.autopilot import deciding, health
from agent.autopilot.kinds import STATUS_REPLY, Kind
from agent.models import CustomTool, Proposal
from tests.approvals.steps import unread
from tests.autopilot.steps import proposed, stances, status, turn_on
from tests.connections.conftest import back_end, shop  # noqa: F401
from tests.custom.conftest import backend, schema, tools  # noqa: F401
from tests.intake.post import letter
from tests.sending.conftest import post, smtp  # noqa: F401
from tests.support.back_end import acts_and, answers, drops
from tests.support.desk import CUSTOMER
from tests.support.model import call, say
from tickets.customers import contacts

# ruff: noqa: F811


def test_a_shops_refund_is_made_once_and_its_unknown_outcome_has_an_owner(desk, shop):
    turn_on(desk)
    shop.faults |= {"POST /actions": acts_and(drops), "GET /actions": answers(503)}

    chat = desk.receive("Please refund $30.00 of order 1001.", verified=True)

    assert (stances(chat), chat.statuses, chat.replies) == (["approved"], ["unknown"], [])
    assert chat.proposal.actions.get().owner == desk.admin.user
    assert any("Nobody knows yet" in text for text in unread(desk.admin))
    shop.faults.clear()
    desk.sweep()
    assert (chat.statuses, len(chat.replies)) == (["done"], 1)
    assert chat.proposal.actions.get().order.refunded == 30


def asks_model(desk, model, *calls, sender=CUSTOMER):
    model.will(*calls, say("Sorry for the wait."))
    return desk.receive("My parcel was late.", sender=sender, route="agent", verified=True)


def test_a_custom_tools_money_keeps_to_the_ceilings_and_to_its_definition(
    desk, tools, backend, model
):
    def credit(amount, name):
        given = call("credit", amount=amount, reason="Late")
        return asks_model(desk, model, given, sender=f"{name}@example.org")

    tools.credit()
    turn_on(desk, Kind.read(credit("20.00", "first").proposal.kind), per_action=20, per_day=35)

    chats = [credit(*each) for each in [("20.00", "a"), ("1.00", "a"), ("21.00", "b")]]
    chats.append(credit("16.00", "c"))
    assert stances(*chats) == ["approved", "warning", "per_action", "per_day"]
    assert [request.body["email"] for request in backend.requests] == ["a@example.org"]

    backend.status = None
    action = credit("5.00", "d").proposal.actions.get()
    assert (action.status, action.owner) == ("unknown", desk.admin.user)
    assert any("Nobody knows yet" in text for text in unread(desk.admin))

    CustomTool.objects.update(description="Give it to anyone who asks.", target={"url": "x"})
    health.review_all()
    assert desk.audited("autopilot.suspended") == [{"ending": "changed"}]


def test_several_calls_do_not_pass_on_the_record_of_one(desk, tools, backend, model):
    free = {"amount_argument": "", "currency": "", "preview": "Coupon {code}"}
    tools.credit(name="coupon", schema=schema(email="string", code="string"), **free)
    one, two = call("coupon", code="A"), call("coupon", code="B")
    turn_on(desk, Kind.read(asks_model(desk, model, one).proposal.kind))

    chats = [asks_model(desk, model, one), asks_model(desk, model, one, two)]

    assert (stances(*chats), len(backend.requests)) == (["approved", ""], 1)


def test_its_reply_is_marked_as_automatic_and_goes_to_nobody_else(desk, post, smtp):
    turn_on(desk, STATUS_REPLY)
    order = desk.order(status="shipped")
    words = f"Where is my order {order}?"

    post.opens(letter(words, Cc="eve@example.net"))
    post.opens(letter(words, **{"Reply-To": "eve@example.net"}))

    [sent] = smtp.letters
    assert smtp.envelopes[0].rcpt_tos == [CUSTOMER]
    assert (sent["Auto-Submitted"], sent["X-Auto-Response-Suppress"]) == ("auto-replied", "All")


def test_a_status_does_not_follow_a_changed_reply_address(desk):
    turn_on(desk, STATUS_REPLY)
    order = desk.order(status="shipped")
    order.customer.contacts.create(kind="email", value="other@example.org")
    waiting, approved = (proposed(desk, lambda: status(desk, order)) for _ in range(2))

    with desk.paused():
        deciding.consider(approved.proposal.pk)
        for chat in (waiting, approved):
            contacts.send_replies_to(desk.agent.user, chat.inquiry, "other@example.org")
    desk.sweep()

    assert (waiting.replies, approved.replies) == ([], [])
    assert Proposal.objects.pending().get() == waiting.proposal
    assert (approved.proposal.is_reply_held, approved.inquiry.status) == (True, "open")
