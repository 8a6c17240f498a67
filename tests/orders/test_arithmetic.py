from decimal import Decimal
from types import SimpleNamespace

import pytest
from babel.numbers import format_currency, get_currency_precision
from hypothesis import given
from hypothesis import strategies as st

from infrastructure.amounts import amounts_in, mentions
from infrastructure.money import exact
from infrastructure.refusals import Refusal
from tickets.models import OrderLine
from tickets.models.orders import order_key
from tickets.orders import references
from tickets.orders.state import LineState, _shares

currencies = st.sampled_from(["USD", "JPY", "KWD"])
units = st.integers(0, 10**9)


def amount_of(minor_units, currency):
    return Decimal(minor_units).scaleb(-get_currency_precision(currency))


@given(st.decimals(allow_nan=False), currencies)
def test_a_stated_amount_is_kept_exactly_or_refused(amount, currency):
    is_valid = 0 <= amount < 10**12 and amount == round(amount, get_currency_precision(currency))

    if is_valid:
        assert exact(amount, currency) == amount
    else:
        with pytest.raises(Refusal):
            exact(amount, currency)


def test_minus_zero_is_written_as_zero():
    assert str(exact(Decimal("-0"), "USD")) == "0.00"


@given(
    units,
    st.sampled_from(["USD", "EUR", "CNY", "JPY", "KWD", "SEK", "BRL", "KRW"]),
    st.sampled_from(["en", "zh"]),
)
def test_any_amount_that_the_desk_writes_is_found_again(minor_units, currency, language):
    amount = amount_of(minor_units, currency)
    text = f"We refunded {format_currency(amount, currency, locale=language)} today."

    assert mentions(text, amount)


@pytest.mark.parametrize(
    ("text", "amounts"),
    [
        ("$1,299.00 or 12,50 €", ["1299", "12.5"]),
        ("KWD1,000.250 or ¥1,000,250, not TOP123", ["1000.25", "1000250"]),
        ("退８０元", ["80"]),
        ("20 dollars, USD 5", ["20", "5"]),
        ("order #1001 of 2024-09-01, within 3-5 days, 12.50% off", []),
    ],
)
def test_amounts_are_told_from_other_numbers(text, amounts):
    assert amounts_in(text) == [{Decimal(amount)} for amount in amounts]


@given(st.text(st.sampled_from("0123456789０٣²$€元,.\u202f -#ord"), max_size=40))
def test_any_text_can_be_read_for_amounts_and_order_numbers(text):
    assert all(readings and min(readings) >= 0 for readings in amounts_in(text))
    assert all(key == order_key(key) for key in references.numbers_in(text))


@given(
    st.from_regex(r"(ORD|SO-|#|)[0-9]{4,12}", fullmatch=True),
    st.sampled_from(["About {}.", "订单{}坏了", "({}), $25.00 please"]),
    st.booleans(),
)
def test_an_order_number_is_found_however_it_is_typed(number, sentence, is_full_width):
    typed = "".join(chr(ord(c) + 0xFEE0) for c in number) if is_full_width else number.lower()

    assert references.numbers_in(sentence.format(typed)) == [order_key(number)]


@given(units, currencies, st.integers(1, 12))
def test_units_given_back_one_by_one_add_up_to_their_line(minor_units, currency, quantity):
    line = {"position": 0, "unit_price": 1, "sku": "", "name": "Mug", "quantity": quantity}
    worth = amount_of(minor_units, currency)

    shares = [
        LineState(**line, worth=worth, given_back=n).worth_of(1, currency) for n in range(quantity)
    ]

    assert sum(shares) == worth
    assert max(shares) - min(shares) <= amount_of(1, currency)


@given(
    st.lists(st.tuples(st.integers(1, 10**6), st.integers(1, 5)), min_size=1, max_size=6),
    currencies,
    st.integers(0, 100),
)
def test_the_lines_shares_add_up_to_what_the_goods_cost(prices, currency, percent_off):
    listed = sum(price * quantity for price, quantity in prices)
    discount = listed * percent_off // 100
    lines = [
        OrderLine(id=n, unit_price=amount_of(p, currency), quantity=q)
        for n, (p, q) in enumerate(prices)
    ]
    order = SimpleNamespace(
        currency=currency,
        discount=amount_of(discount, currency),
        tax=amount_of(7, currency),
        shipping=amount_of(500, currency),
        total=amount_of(listed - discount + 507, currency),
    )

    worths = _shares(order, lines).values()

    assert sum(worths) == order.total - order.shipping
    assert min(worths) >= 0
