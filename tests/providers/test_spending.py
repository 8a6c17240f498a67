from datetime import timedelta
from decimal import Decimal

import pytest
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext

from agent.models import Provider, Spending
from agent.providers import client, spending
from tests.support.model import say
from tests.support.providers import ask, completion, configure, error

pytestmark = pytest.mark.usefixtures("midday")

PRICES = {"input_price": 2, "cached_price": Decimal("0.5"), "output_price": 10}
MILLION = {"prompt_tokens": 10**6, "completion_tokens": 10**5}


@pytest.mark.parametrize(
    ("usage", "cost"),
    [
        ({}, "3"),
        ({"prompt_tokens_details": {"cached_tokens": 400_000}}, "2.4"),
        ({"prompt_cache_hit_tokens": 400_000}, "2.4"),
        ({"prompt_cache_hit_tokens": 10**7}, "1.5"),
        ({"total_tokens": 1_200_000}, "4"),
    ],
)
def test_a_call_costs_its_tokens_at_their_prices(model, usage, cost):
    configure(**PRICES)
    model.will(completion(say("Hi."), usage=MILLION | usage))

    assert ask().cost == spending.today() == Decimal(cost)


def test_the_small_model_has_its_own_prices(model, settings):
    settings.SMALL_MODEL = "small"
    configure(**PRICES, small_input_price=1, small_output_price=1)
    model.will(completion(say("Hi."), usage=MILLION | {"prompt_cache_hit_tokens": 5}))

    answer = ask(small=True)

    assert (answer.model, answer.cost) == ("small", Decimal("1.1"))


def test_an_answer_that_was_cut_off_is_paid_for_and_an_error_is_not(model):
    configure(**PRICES, daily_cap=10)
    model.will(error(400), completion(say("We ha"), "length", usage=MILLION))

    for spent in (0, 3):
        with pytest.raises(client.ModelFailed):
            ask()
        assert spending.today() == spent


def test_past_the_cap_nothing_is_sent_until_the_next_day(desk, model, settings):
    settings.SMALL_MODEL = "small"
    configure(**PRICES, daily_cap=1)
    model.otherwise = completion(say("Hi."), usage=MILLION)
    ask()

    run = desk.receive("Help.", route="agent").run
    with pytest.raises(client.ModelFailed, match="cap"):
        ask(small=True)

    assert (run.status, len(model.requests)) == ("handed_over", 1)
    assert "cap of $1.00" in run.stop_detail
    assert "$3.00" in desk.admin.sees("/settings/model/")
    Spending.objects.update(day=F("day") - timedelta(days=1))
    assert ask().cost == 3


def test_calls_under_way_count_against_the_cap(model):
    configure(**PRICES, daily_cap=1)

    with (
        spending.within_cap(Provider.current(), Decimal("0.999")),
        pytest.raises(client.ModelFailed, match="cap"),
    ):
        ask()

    assert (model.requests, spending.today()) == ([], 0)


@pytest.mark.parametrize(("fields", "most"), [({}, 1), (PRICES, 2), (PRICES | {"daily_cap": 9}, 3)])
def test_a_call_takes_few_queries(model, fields, most):
    configure(**fields)
    model.otherwise = say("Hi.")
    ask()

    with CaptureQueriesContext(connection) as queries:
        ask()

    assert len(queries) <= most


@pytest.mark.parametrize(
    ("cost", "shown"),
    [("0", "$0.00"), ("0.00002", "<$0.0001"), ("0.01234", "$0.0123"), ("1234.567", "$1,234.57")],
)
def test_small_costs_stay_readable(cost, shown):
    assert client.format_cost(Decimal(cost)) == shown
