from datetime import timedelta
from decimal import Decimal

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from agent.models import RunRecord
from agent.whatif import comparing, noting
from agent.whatif.past import Past


def test_a_record_keeps_orders_and_messages_as_they_stood(desk):
    parcel = {"carrier": "DHL", "tracking_number": "JD1", "status": "delivered"}
    order = desk.order(total="80.10", shipping_address={"city": "Oslo"}, shipments=[parcel])
    conversation = desk.asks_for_refund(order)
    run, drafted = conversation.run, conversation.proposal.reply
    desk.supervisor.edit(conversation.proposal, reply="It is on its way back to you.")
    desk.supervisor.approve(conversation.proposal)
    conversation.writes("And where is my other parcel?")

    past = Past.of(run)
    [(then, [line], [shipment])] = past.orders
    assert (desk.refunded(order), then.refunded) == (Decimal("80.10"), 0)
    assert (then.paid, then.placed_at) == (Decimal("80.10"), order.placed_at)
    assert (then.shipping_address, then.has_chargeback) == ({"city": "Oslo"}, False)
    assert (line.name, line.given_back, shipment.tracking_number) == ("Kettle", 0, "JD1")
    assert [m.body for m in past.messages] == [f"{order} arrived broken, I want my money back"]
    assert past.record.reply == drafted
    assert past.has_every_order


def test_of_many_orders_it_keeps_the_named_and_the_newest(desk):
    old = desk.order(placed_at=timezone.now() - timedelta(9))
    newer = [desk.order() for _ in range(noting.MOST_ORDERS)]
    desk.order(customer="other@example.org")

    past = Past.of(desk.receive(f"Please refund order {old.number[3:]}, it is broken").run)

    assert [each.order for each in past.orders] == [old, *newer[1:]]
    assert not past.has_every_order


def test_a_record_goes_with_its_run(desk):
    run = desk.receive("I want to speak to a person").run
    assert RunRecord.objects.get().run == run
    run.delete()
    assert not RunRecord.objects.exists()


def test_recording_costs_one_read_and_one_write(desk, monkeypatch):
    def queries():
        order = desk.order()
        with CaptureQueriesContext(connection) as made:
            desk.asks_for_refund(order)
        return len([each for each in made if each["sql"] not in ("BEGIN", "COMMIT")])

    queries()  # Caches fill.
    recorded = queries()
    monkeypatch.setattr(noting, "begin", lambda work: None)
    assert recorded - queries() == 2


def test_what_a_program_approved_is_not_taken_for_a_persons_decision(desk):
    by_key, by_hand = (desk.asks_for_refund(desk.order()) for _ in range(2))

    desk.supervisor.api().post(f"/api/v1/proposals/{by_key.proposal.pk}/approve/", {"version": 1})
    desk.supervisor.approve(by_hand.proposal)

    assert by_key.proposal.status == by_hand.proposal.status == "executed"
    assert comparing.decided(by_key.run) is None
    assert comparing.decided(by_hand.run).decision == "approved"
