from agent.proposals import settling
from tests.support.desk import refused
from tests.support.model import call, refund, say
from tickets.models import Ticket
from tickets.ticketing.changes import NewTicket


def approved_refund_then_ticket(desk, model, order):
    model.will(refund(order, 30), call("create_ticket", title="Lid", description="It cracks."))
    model.will(say("We have refunded $30.00."))
    chat = desk.receive("The lid cracked.", route="agent")
    desk.supervisor.approve(chat.proposal)
    return chat


def test_nobody_is_told_refunded_until_a_person_has_moved_the_money(desk, model):
    order = desk.order(source="manual")
    chat = approved_refund_then_ticket(desk, model, order)
    desk.sweep()

    to_do = chat.proposal.live_actions()[0]
    assert (chat.proposal.status, chat.statuses) == ("executing", ["awaiting_person", "staged"])
    assert (desk.refunded(order), chat.replies, to_do.owner) == (0, [], desk.supervisor.user)
    assert to_do.due_at > chat.proposal.decided_at

    desk.agent.completes(chat.proposal, "RF-77")
    assert (desk.refunded(order), chat.statuses, len(chat.replies)) == (30, ["done", "done"], 1)
    assert order.payments.last().reference == "RF-77"
    with refused("not_a_to_do"):
        desk.agent.does(settling.complete, to_do, "RF-77")


def test_an_impossible_to_do_skips_the_rest_and_holds_the_reply(desk, model):
    chat = approved_refund_then_ticket(desk, model, desk.order(source="manual"))

    desk.agent.does(settling.give_up, chat.proposal.live_actions()[0], "The card has expired.")

    assert (chat.proposal.status, chat.statuses) == ("failed", ["failed", "skipped"])
    assert (chat.replies, Ticket.objects.count()) == ([], 0)
    assert (chat.run.status, chat.run.stop_detail) == ("handed_over", "The card has expired.")


def test_a_message_meanwhile_skips_the_rest_and_holds_the_reply(desk, model):
    order = desk.order(source="manual")
    chat = approved_refund_then_ticket(desk, model, order)
    chat.writes("Wait!", route="none")

    desk.supervisor.completes(chat.proposal)

    assert (desk.refunded(order), chat.statuses, chat.replies) == (30, ["done", "skipped"], [])


def test_what_is_done_stands_when_a_later_action_breaks(desk, model, monkeypatch):
    monkeypatch.setattr(NewTicket, "apply", lambda change, occasion: 1 / 0)
    order = desk.order()

    chat = approved_refund_then_ticket(desk, model, order)

    assert (desk.refunded(order), chat.statuses, chat.replies) == (30, ["done", "failed"], [])
    assert (chat.run.status, chat.inquiry.status) == ("handed_over", "open")


def test_recording_an_outcome_is_never_refused(desk):
    order = desk.order(source="manual")
    chat = desk.asks_for_refund(order)
    desk.supervisor.approve(chat.proposal)
    desk.set_rights("supervisor", approve=frozenset(), ceilings={})
    desk.order(number=order.number, source="manual", total="10.00", status="cancelled")

    desk.supervisor.completes(chat.proposal)

    assert (desk.refunded(order), chat.statuses) == (80, ["done"])


def test_another_card_on_a_reserved_order_shows_it_and_waits(desk):
    order = desk.order(source="manual")
    first, second = desk.asks_for_refund(order), desk.asks_for_refund(order)
    desk.supervisor.approve(first.proposal)

    assert "still being carried out" in desk.admin.sees(second.proposal.get_absolute_url())
    with refused("order_reserved"):
        desk.admin.approve(second.proposal)

    desk.admin.does(settling.give_up, first.proposal.live_actions()[0], "The shop is down.")
    desk.admin.approve(second.proposal)
    assert second.statuses == ["awaiting_person"]


def test_two_cards_for_one_order_make_one_refund(desk):
    order = desk.order(source="manual")
    first, second = desk.asks_for_refund(order), desk.asks_for_refund(order)
    other = second.proposal
    desk.supervisor.approve(first.proposal)
    desk.supervisor.completes(first.proposal)

    with refused("stale"):
        desk.admin.approve(other)

    assert (desk.refunded(order), second.replies) == (80, [])
