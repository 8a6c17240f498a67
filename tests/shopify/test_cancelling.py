import pytest

from tests.shopify.steps import approved, card_of, later
from tickets.models import Order


def cancel(desk, theirs):
    return approved(desk, "cancel_order", theirs, reason="Ordered twice. " * 30)


@pytest.mark.parametrize(("fault", "meanwhile"), [(None, "in_flight"), ("drop", "unknown")])
def test_a_cancellation_is_done_only_when_its_job_is(desk, shopify, fault, meanwhile):
    theirs = shopify.add(shipped=False)
    shopify.faults["Cancel"].append(fault)
    action = cancel(desk, theirs)
    assert later(desk, action, minutes=5) == meanwhile

    shopify.run_jobs()
    assert later(desk, action) == "done"
    assert [*Order.objects.values_list("status", "refunded")] == [("cancelled", 80)]
    assert (len(shopify.paid_back(theirs)), shopify.times_asked("Cancel")) == (1, 1)


def test_a_job_that_fails_fails_the_cancellation(desk, shopify):
    action = cancel(desk, shopify.add(shipped=False))
    shopify.run_jobs(fault="The order has an open return.")

    assert (later(desk, action), Order.objects.get().status) == ("failed", "processing")
    assert "The order has an open return." in card_of(desk, action)


def test_a_cancellation_whose_refund_failed_is_put_to_a_person(desk, shopify):
    shopify.gateways["shopify_payments"] = "FAILURE"
    action = cancel(desk, shopify.add(shipped=False))
    shopify.run_jobs()

    assert (later(desk, action), Order.objects.get().refunded) == ("unknown", 0)
    assert "cancelled, but not all of its refund" in card_of(desk, action)


def test_shopify_is_not_left_to_refund_more_than_was_approved(desk, shopify):
    desk.order(number="#1001", source="manual", status="processing", refunded="30.00")
    action = cancel(desk, shopify.add(shipped=False))

    assert (action.status, shopify.times_asked("Cancel")) == ("failed", 0)
    assert "would refund $80.00, not $50.00" in card_of(desk, action)
