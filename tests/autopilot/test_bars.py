"""What goes to people even though its kind has a rule."""

from datetime import timedelta

from django.utils import timezone

from agent.autopilot import deciding
from agent.autopilot.kinds import STATUS_REPLY, Kind
from agent.models import Grant, ReplyCheck
from agent.runs import asking
from agent.truth import cards as truth
from tests.approvals.steps import changes, unread
from tests.autopilot.steps import REFUNDS, earn, proposed, refund, stances, status, turn_on
from tests.support.model import call, say
from tickets.models import Customer, Mailbox, Order


def test_unverified_senders_and_suspended_accounts_go_to_people_who_see_why(desk):
    turn_on(desk)
    unverified = refund(desk, verified=False)
    Customer.objects.update(account_status="suspended")

    assert stances(unverified, refund(desk)) == ["unverified", "warning"]
    page = desk.supervisor.sees(unverified.proposal.get_absolute_url())
    assert "Autopilot left this to people. The sender is not verified." in page


def test_what_changes_between_the_card_and_its_turn_is_seen(desk):
    turn_on(desk)
    chats = [
        proposed(desk, lambda n=n: refund(desk, customer=f"{n}@example.org")) for n in range(6)
    ]
    edited, watched, linked, followed, risky, late = chats

    desk.agent.edit(edited.proposal, reply=f"{edited.proposal.reply} Sorry.")
    changes(watched, mailbox=Mailbox.objects.create(address="a@shop.example", is_watch_only=True))
    linked.inquiry.linked_orders.add(desk.order())
    followed.writes("No, wait.", verified=True, route="none")
    admin, grant = desk.admin.user, {"tools": [], "ceiling": 9, "currency": "USD", "uses": 1}
    grant = Grant.objects.create(holder=admin, issued_by=admin, expires_at=timezone.now(), **grant)
    risky.proposal.actions.update(grant=grant)
    Order.objects.filter(actions__proposal=late.proposal).update(status="cancelled")
    for chat in chats:
        deciding.consider(chat.proposal.pk)

    assert stances(*chats) == ["edited", "watch_only", "linked", "warning", "high_risk", "refused"]
    assert desk.audited("proposal.approved") == []


def test_a_running_reply_check_is_waited_for_and_its_objection_heeded(desk):
    turn_on(desk)
    chat = proposed(desk, lambda: refund(desk))
    ReplyCheck.objects.create(proposal=chat.proposal, subject=truth.subject_of(chat.proposal))

    deciding.consider(chat.proposal.pk)
    assert stances(chat) == ["waiting"]
    ReplyCheck.objects.update(status="objected", objection="It promises too much.")
    desk.sweep()

    assert stances(chat) == ["warning"]


def test_asking_again_in_a_new_mail_does_not_undo_a_rejection(desk):
    order = desk.order()
    desk.supervisor.reject(desk.asks_for_refund(order, verified=True).proposal)
    earn(desk)  # The rejection counts against the kind.
    turn_on(desk)

    assert stances(desk.asks_for_refund(order, verified=True)) == ["overruled"]


def test_what_staff_or_keys_ask_for_is_never_taken(desk):
    turn_on(desk)
    order = desk.order()
    chat = desk.asks_for_refund(order, verified=True, route="none")
    desk.agent.does(asking.ask_assistant, chat.inquiry)
    arguments = {"order_number": order.number, "amount": "80.00", "reason": "Broken"}
    own = desk.agent.ask("refund_order", **arguments)
    body = {"tool": "refund_order", "arguments": arguments}
    assert desk.admin.api().post("/api/v1/proposals/", body).status_code == 201
    desk.sweep()

    assert (stances(chat), own.kind, desk.refunded(order)) == (["staff"], "", 0)


def test_a_to_do_goes_to_the_inquirys_owner_or_else_the_card_goes_to_people(desk):
    turn_on(desk)
    unowned = refund(desk, source="manual")
    owned = proposed(desk, lambda: refund(desk, source="manual"))
    changes(owned, owner=desk.agent.user)
    desk.sweep()

    assert stances(unowned, owned) == ["no_owner", "approved"]
    assert (owned.proposal.actions.get().owner, owned.replies) == (desk.agent.user, [])
    assert any("Its to-do is yours" in text for text in unread(desk.agent))
    desk.agent.completes(owned.proposal)
    assert len(owned.replies) == 1


def test_the_model_needs_a_rule_of_its_own_and_makes_no_exceptions(desk, model):
    turn_on(desk)
    order = desk.order()
    model.will(call("refund_order", order_number=order.number, amount="80.00", reason="Broken"))
    model.will(say("We have refunded it."))
    card = desk.asks_for_refund(order, verified=True, route="agent").proposal
    assert (card.kind, card.autopilot) == (REFUNDS._replace(path="agent").key, "")

    turn_on(desk, Kind("agent", ("return_or_exchange",), ("return_items",)))
    long_ago = timezone.now() - timedelta(days=90)
    old = desk.order(placed_at=long_ago, delivered_at=long_ago)
    late = {"items": [{"item": "KET"}], "reason": "Big", "make_exception": True}
    model.will(call("return_items", order_number=old.number, **late))
    model.will(say("Please send it back."))
    chat = desk.receive(f"I want to return order {old}", verified=True, route="agent")
    assert stances(chat) == ["exception"]


def test_status_goes_from_the_first_day_to_the_orders_own_address_until_the_cap(desk):
    turn_on(desk, STATUS_REPLY, per_customer=2)
    order, moved = desk.order(status="shipped"), desk.order(status="shipped")
    Order.objects.filter(pk=moved.pk).update(customer_email="work@example.org")

    elsewhere = status(desk, moved)
    unknown = desk.receive("Where is my order?", sender="stranger@example.org")
    loop = [status(desk, order) for _ in range(3)]

    assert stances(elsewhere, unknown) == ["address", "address"]
    assert stances(*loop) == ["approved", "approved", "per_customer"]
    assert [len(chat.replies) for chat in loop] == [1, 1, 0]
