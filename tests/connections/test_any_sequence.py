"""However answers, lookups, fetches and people interleave, each refund counts exactly once."""

from contextlib import suppress
from decimal import Decimal
from itertools import count

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from agent.models import Action, Reservation
from agent.proposals import settling
from agent.reports.refunds import State
from infrastructure.refusals import Refusal
from tests.support.back_end import acts_and, answers, drops, says
from tickets.connections import refresh
from tickets.models import Order

WRITE, LOOKUP = "POST /actions", "GET /actions"
MANNERS = {
    "answers": {},
    "refunds and drops": {WRITE: acts_and(drops), LOOKUP: answers(503)},
    "accepts": {WRITE: acts_and(says(202)), LOOKUP: answers(200, status="working")},
    "loses it": {WRITE: answers(502), LOOKUP: answers(502)},
    "refuses": {WRITE: answers(422, status="refused")},
}
MEANWHILE = ["fetch", "fetch", "sweep", "refund elsewhere", "recover", "a person checks"]
rounds = st.tuples(
    st.sampled_from(list(MANNERS)),
    st.sampled_from([5, 10, 30]),
    st.lists(st.sampled_from(MEANWHILE), max_size=4),
)
GONE_BACK = (State.REFUNDED, State.IN_SHOP)
NUMBERS = count(7001)


@settings(
    max_examples=12,
    phases=[Phase.generate],  # Each story takes too long to shrink.
    suppress_health_check=list(HealthCheck),
)
@given(story=st.lists(rounds, min_size=2, max_size=3))
def test_the_desk_ends_with_the_shops_own_figure(desk, shop, later, story):
    number, boss = str(next(NUMBERS)), desk.supervisor
    theirs = shop.shop.orders[number] = shop.order | {"number": number}
    refresh.search(number)
    order = Order.objects.get(number=number)

    def has_moved(action):
        return shop.shop.outcomes.get(str(action.key), {}).get("status") == "done"

    for manner, amount, events in story:
        shop.faults = dict(MANNERS[manner])
        with suppress(Refusal):
            boss.refund(order, amount)
        for event in events:
            unknown = order.actions.filter(status=Action.Status.UNKNOWN).first()
            match event:
                case "fetch":
                    refresh.order(order)
                case "sweep":
                    later(minutes=16)
                case "refund elsewhere":
                    theirs["refunded"] = str(Decimal(theirs["refunded"]) + 1)
                case "recover":
                    shop.faults = {}
                case "a person checks" if unknown:
                    settle = settling.complete if has_moved(unknown) else settling.give_up
                    boss.does(settle, unknown, "Seen in the till.")
            assert desk.refunded(order) <= Decimal(theirs["refunded"])
    shop.faults = {}
    later(minutes=16)
    refresh.order(order)

    moved = [action for action in order.actions.all() if has_moved(action)]
    assert desk.refunded(order) == Decimal(theirs["refunded"])
    assert set(moved) == set(order.actions.filter(status=Action.Status.DONE))
    assert sorted(order.payments.filter(kind="refund").values_list("key", "amount")) == sorted(
        (action.key, action.change.refund) for action in moved
    )
    assert not Reservation.objects.exists()
    entries = boss.browser.get("/reports/refunds/").context["entries"]
    counted = [e.amount for e in entries if e.order == order and e.state in GONE_BACK]
    assert sum(counted) == order.refunded
