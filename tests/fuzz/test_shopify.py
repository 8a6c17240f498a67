from contextlib import suppress

from infrastructure.refusals import Refusal
from tests.fuzz.inputs import fuzz, reshaped
from tests.shopify.conftest import connect, shopify, store  # noqa: F401 - fixtures
from tests.shopify.steps import fetched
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
