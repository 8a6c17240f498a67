from contextlib import suppress

from infrastructure.refusals import Refusal
from tests.fuzz.inputs import fuzz, reshaped
from tests.shopify.conftest import connect, shopify, store  # noqa: F401 - fixtures
from tests.shopify.steps import fetched
from tests.shopify.store import line
from tests.support.desk import refused
from tickets.connections import refresh


def test_any_answer_is_taken_or_refused(shopify):  # noqa: F811
    theirs = shopify.add()
    fetched(theirs)
    _status, answer = shopify.answer(next(iter(shopify.tokens)), shopify.asked[-1][1])

    @fuzz(reshaped(answer), share=0.3)
    def check(damaged):
        shopify.answer = lambda token, body: (200, damaged)
        with suppress(Refusal):
            refresh.search(theirs["name"])

    check()


def test_an_absurd_price_is_an_order_that_cannot_be_read(shopify):  # noqa: F811
    with refused("shop_unreachable"):
        fetched(shopify.add(lines=[line(price="1e30")]))
