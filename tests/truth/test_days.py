"""The order shipped on Monday 30 December 2030, and is due or came on Friday 3 January."""

from datetime import timedelta

import pytest
from django.utils import timezone

from agent.truth import rules
from agent.truth.record import Record

pytestmark = pytest.mark.usefixtures("midday")

MONDAY, FRIDAY = "2030-12-30T12:00:00Z", "2031-01-03T12:00:00Z"
TRUE = [
    "It was shipped on December 30, 2030.",
    "Your order was shipped on Monday.",
    "Your order has shipped.",
    "The order placed on 28 December was shipped on the 30th of December.",
    "It was delivered on 2031-01-03.",
    "It was delivered on 1/3/2031.",
    "It was expected to arrive by Friday.",
    "The estimated delivery date is January 3rd.",
    "The estimated delivery is 3 to 5 days after that.",
    "订单已于12月30日发货。",
    "预计周五送达。",
    "预计2031年1月3日送达。",
]
FALSE = [
    "It was shipped on December 29, 2030.",
    "It was shipped on January 30.",
    "Your order was shipped on Friday.",
    "It was delivered yesterday.",
    "It was delivered on 2030-01-03.",
    "It was delivered on 2/3/2031.",
    "It should arrive by Saturday.",
    "It will arrive tomorrow.",
    "The estimated delivery date is January 4th.",
    "It will ship tomorrow.",
    "订单已于12月29日发货。",
    "预计周四送达。",
    "订单将于明天发货。",
]


def refused(desk, replies):
    record = Record.of(desk.receive("When?", route="none").inquiry, [])
    return [reply for reply in replies if rules.fault_in(reply, record)]


def test_a_day_must_be_the_one_on_record(desk):
    parcel = {"tracking_number": "T1", "expected_at": FRIDAY}
    desk.order(shipped_at=MONDAY, delivered_at=FRIDAY, shipments=[parcel])
    assert refused(desk, TRUE + FALSE) == FALSE


def test_with_no_day_on_record_none_may_be_named(desk):
    desk.order(status="shipped", shipments=[{"tracking_number": "T1"}])
    replies = ["It should arrive by Friday.", "预计明天送达。"]
    assert refused(desk, replies) == replies


@pytest.mark.parametrize("reply", ["It should arrive tomorrow.", "预计明天送达。"])
def test_tomorrow_is_counted_from_today(desk, reply):
    tomorrow = (timezone.now() + timedelta(1)).isoformat()
    desk.order(status="shipped", shipments=[{"tracking_number": "T1", "expected_at": tomorrow}])
    assert refused(desk, [reply]) == []
