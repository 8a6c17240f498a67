"""Whatever happens, in whatever order, money goes back once and never exceeds what was paid."""

from contextlib import suppress

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from agent.models import Action, Proposal, Reservation
from agent.proposals import edits, settling
from infrastructure.refusals import Refusal
from tickets.models import Payment

EVENTS = ["approve"] * 6 + ["complete"] * 3
EVENTS += ["ask", "button", "reject", "write", "reply", "give_up", "raise", "facts", "redeliver"]
events = st.tuples(st.sampled_from(EVENTS), st.integers(0, 3), st.booleans())


@settings(
    max_examples=20,
    suppress_health_check=list(HealthCheck),
)
@given(
    source=st.sampled_from(["ledger", "manual"]), story=st.lists(events, min_size=6, max_size=12)
)
def test_no_sequence_of_events_refunds_twice_or_too_much(desk, source, story):
    order, boss = desk.order(total="80.00", source=source), desk.supervisor
    chats = [desk.asks_for_refund(order)]
    for amount in (10, 25, 30):
        desk.agent.ask("refund_order", order_number=order.number, amount=amount, reason="Late")
    cards = Proposal.objects.filter(actions__order=order).order_by("-pk")

    for event, pick, worker_keeps_up in story:
        chat, card = chats[pick % len(chats)], cards[pick % len(cards.all())]
        to_do = order.actions.to_do().first()
        with desk.paused():
            with suppress(Refusal):
                match event:
                    case "ask":
                        chats.append(desk.asks_for_refund(order))
                    case "button":
                        boss.refund(order, 15 * (pick + 1))
                    case "approve":
                        boss.approve(card)
                    case "reject":
                        boss.reject(card)
                    case "write":
                        chat.writes(f"I want my money back for {order}")
                    case "reply":
                        boss.reply(chat, "Looking.")
                    case "complete" if to_do:
                        boss.completes(to_do.proposal)
                    case "give_up" if to_do:
                        boss.does(settling.give_up, to_do, "No.")
                    case "raise":
                        boss.does(edits.raise_again, card)
                    case "facts":
                        desk.order(number=order.number, total="80.00", source=source)
                    case "redeliver":
                        desk.rung.extend([("agent.tasks.execute_proposal", card.pk)] * 2)
            if not worker_keeps_up:
                desk.rung.clear()
    desk.sweep()

    refunds = order.payments.filter(kind=Payment.Kind.REFUND)
    done = order.actions.filter(status=Action.Status.DONE)
    assert sum(refund.amount for refund in refunds) == desk.refunded(order) <= 80
    assert sorted(refund.key for refund in refunds) == sorted(action.key for action in done)
    assert all(action.proposal.decided_by for action in done)
    assert Reservation.objects.filter(order=order).count() == order.actions.to_do().count()
    assert not any(chat.run.is_working for chat in chats)
