from contextlib import suppress
from datetime import datetime
from decimal import Decimal

from babel.dates import format_date
from babel.numbers import format_currency, get_decimal_symbol
from hypothesis import given, settings
from hypothesis import strategies as st

from tickets.imports.sheets import dates, figures
from tickets.imports.sheets.results import Unreadable

thorough = settings(max_examples=200)
locales = st.sampled_from(["en_US", "en_GB", "en_IN", "de_DE", "de_CH", "fr_FR", "nl_NL", "zh_CN"])
moments = st.datetimes(datetime(1990, 1, 1), datetime(2060, 1, 1))  # noqa: DTZ001


@thorough
@given(st.integers(-(10**11), 10**11), st.sampled_from(["USD", "EUR", "CNY", "GBP"]), locales)
def test_money_as_any_country_writes_it_has_one_meaning(cents, currency, locale):
    amount = Decimal(cents) / 100

    meanings, currencies = figures.amounts(format_currency(amount, currency, locale=locale))

    assert meanings == {{".": "point", ",": "comma"}[get_decimal_symbol(locale)]: amount}
    assert currency in currencies


@thorough
@given(st.integers(1000, 999_999))
def test_a_lone_group_of_thousands_keeps_both_meanings(number):
    meanings, _currencies = figures.amounts(f"{number:,}")

    assert meanings == {"point": number, "comma": Decimal(number) / 1000}


@thorough
@given(moments, st.sampled_from("/.-"), st.sampled_from(["%H:%M:%S", "%I:%M:%S %p"]))
def test_a_date_in_figures_is_doubted_just_when_it_could_be_two(moment, mark, clock):
    moment = moment.replace(microsecond=0)

    for order, parts in {"day-first": "dmY", "month-first": "mdY"}.items():
        pattern = mark.join(f"%{part}" for part in parts)
        meanings = dates.moments(moment.strftime(f"{pattern} {clock}"))
        assert meanings[order] == moment
        assert (len({*meanings.values()}) == 2) == (moment.month != moment.day <= 12)


@thorough
@given(moments, locales, st.sampled_from(["long", "full"]))
def test_a_date_in_words_has_one_meaning(moment, locale, length):
    meanings = dates.moments(format_date(moment, length, locale))

    assert {each.date() for each in meanings.values()} == {moment.date()}


@thorough
@given(st.text(st.sampled_from("0123456789٣²１.,-+:/ '()$€TZapm年e"), min_size=1, max_size=24))
def test_any_text_is_either_read_or_called_unreadable(text):
    with suppress(Unreadable):
        assert all(each.is_finite() for each in figures.amounts(text)[0].values())
    with suppress(Unreadable):
        assert dates.moments(text)
