"""Seeded sequences of operations, through the real gateway and database."""

import random
from collections import Counter
from decimal import Decimal

import pytest

from agent.models import Action
from agent.proposals import edits, returns, settling
from infrastructure.money import rounded
from infrastructure.refusals import Refusal
from tests.support.shop import line, set_policy
from tickets.models import Order
from tickets.models.policy import every_status
from tickets.orders.state import OrderState

SKUS = ["A", "B", "C", "D"]


def price(rng, currency, most=9000):
    return rounded(Decimal(rng.randint(1, most)) / 7, currency)


def random_order(desk, rng):
    currency = rng.choice(["USD", "JPY", "KWD"])
    prices = {sku: price(rng, currency) for sku in SKUS}
    variants = [{"sku": sku, "price": each} for sku, each in prices.items()]
    desk.product(code="thing", name="Thing", currency=currency, variants=variants)
    lines = [line(sku, sku, prices[sku], rng.randint(1, 4)) for sku in rng.choices(SKUS, k=3)]
    listed = sum(each["unit_price"] * each["quantity"] for each in lines)
    sums = {name: price(rng, currency, 300) * rng.randint(0, 1) for name in ("tax", "shipping")}
    discount = rounded(listed * rng.choice([0, 1, 3]) / 10, currency)
    return desk.order(
        listed - discount + sum(sums.values()),
        currency=currency,
        lines=lines,
        discount=discount,
        status=rng.choice(["pending", "delivered"]),
        source=rng.choice(["ledger", "manual"]),
        **sums,
    )


def random_call(rng, order):
    item = {"item": rng.choice(SKUS), "quantity": rng.randint(1, 2), "new_item": rng.choice(SKUS)}
    tool, arguments = rng.choices(
        [
            ("refund_order", {"amount": price(rng, order.currency)}),
            ("refund_order", {"items": [item]}),
            ("return_items", {"items": [item]}),
            ("replace_items", {"items": [item]}),
            ("exchange_items", {"items": [item]}),
            ("change_address", {"address": f"{rng.randint(1, 9)} Elm Road"}),
            ("cancel_order", {}),
        ],
        weights=[2, 3, 3, 3, 5, 1, 0.5],
    )[0]
    return edits.Wanted(tool, {"order_number": order.number, "reason": "Why not", **arguments})


def random_card(desk, rng, order):
    parcel = order.returns.filter(status="awaited").first()
    if parcel and rng.random() < 0.5:
        came = {item.pk: rng.randint(0, item.quantity) for item in parcel.items.all()}
        card = desk.admin.does(returns.record_parcel, parcel, came)
        return None if isinstance(card, Refusal) else card
    calls = [random_call(rng, order) for _ in range(rng.randint(1, 2))]
    try:
        return edits.request(desk.admin.user, edits.previews(desk.admin.user, None, calls))
    except Refusal:
        return None


@pytest.mark.parametrize("seed", range(6))
def test_no_sequence_gives_back_too_much_or_differs_from_its_preview(desk, seed):
    rng, done = random.Random(seed), Counter()
    set_policy(replace_statuses=every_status())
    for order in (random_order(desk, rng) for _ in range(4)):
        for card in filter(None, (random_card(desk, rng, order) for _ in range(20))):
            shown = card.live_actions()[-1].change.after
            desk.admin.approve(card)
            while to_do := Action.objects.to_do().first():
                desk.admin.does(settling.complete, to_do, "")
            now = Order.objects.get(pk=order.pk)
            assert OrderState.of(now) == shown
            assert now.refunded + now.replaced <= now.paid
            assert sum(p.amount for p in now.payments.filter(kind="refund")) == now.refunded
            assert all(
                each.given_back + each.returning + each.returned <= each.quantity
                for each in now.lines.all()
            )
            done.update(action.tool for action in card.live_actions())
    assert len(done) >= 3
