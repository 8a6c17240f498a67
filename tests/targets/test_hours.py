from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.targets.conftest import LONDON, london
from tickets.targets.fields import HoursField
from tickets.targets.hours import Calendar

HOUR, MINUTE = 3600, timedelta(minutes=1)
OFFICE = (((540, 1020),),) * 5 + ((), ())
CLOCK_CHANGES = [
    ("Europe/London", date(2031, 3, 30)),
    ("Europe/London", date(2031, 10, 26)),
    ("America/New_York", date(2031, 11, 2)),
    ("Australia/Lord_Howe", date(2031, 4, 6)),  # By half an hour.
    ("America/Santiago", date(2024, 9, 8)),  # At midnight.
    ("America/Santiago", date(2024, 4, 7)),
    ("Pacific/Apia", date(2011, 12, 30)),  # The whole day was left out.
    ("Asia/Kathmandu", date(2031, 1, 1)),
]
spans = st.builds(
    lambda opens, length: (opens, opens + length), st.integers(0, 1439), st.integers(1, 1440)
)
weeks = st.tuples(*[st.lists(spans, max_size=3).map(tuple)] * 7).filter(any)


def is_open(calendar, moment):
    local = moment.astimezone(calendar.zone)
    minute, weekday = local.hour * 60 + local.minute, local.weekday()
    today = any(opens <= minute < closes for opens, closes in calendar.week[weekday])
    last_night = any(minute + 1440 < closes for _opens, closes in calendar.week[weekday - 1])
    return (today or last_night) and local.date() not in calendar.closed_days


@settings(max_examples=120)
@given(
    change=st.sampled_from(CLOCK_CHANGES),
    week=weeks,
    closed=st.sets(st.integers(-2, 2), max_size=2),
    lead=st.integers(0, 2000),
    minutes=st.integers(0, 5000),
)
def test_business_time_agrees_with_counting_each_minute(change, week, closed, lead, minutes):
    zone, day = change
    calendar = Calendar(ZoneInfo(zone), week, frozenset(day + timedelta(each) for each in closed))
    start = datetime(day.year, day.month, day.day, tzinfo=UTC) - lead * MINUTE
    moments = [start + each * MINUTE for each in range(minutes)]
    counted = [moment for moment in moments if is_open(calendar, moment)]

    assert calendar.between(start, start + minutes * MINUTE) == len(counted) * 60
    assert calendar.after(start, len(counted) * 60) == (counted[-1] + MINUTE if counted else start)


@pytest.mark.parametrize(
    ("day", "next_day", "hours"), [("03-29", "03-30", 7), ("10-25", "10-26", 9)]
)
def test_a_night_shift_is_as_long_as_the_clock_change_makes_it(day, next_day, hours):
    nights = Calendar(LONDON, (((22 * 60, 30 * 60),),) * 7)

    assert nights.between(london(f"{day} 12:00"), london(f"{next_day} 12:00")) == hours * HOUR


def test_a_region_adds_its_own_holidays():
    day = london("08-04 00:00"), london("08-05 00:00")

    assert Calendar(LONDON, OFFICE, country="GB", region="ENG").between(*day) == 8 * HOUR
    assert Calendar(LONDON, OFFICE, country="GB", region="SCT").between(*day) == 0


def test_a_weekend_day_that_china_works_in_exchange_counts():
    china = Calendar(ZoneInfo("Asia/Shanghai"), OFFICE, country="CN")

    assert china.hours_on(date(2024, 10, 7)) == []
    assert china.hours_on(date(2024, 10, 12)) == [(540, 1020)]
    assert china.hours_on(date(2024, 10, 13)) == []


@settings(max_examples=50)
@given(st.lists(spans.filter(lambda span: span[1] - span[0] < 1440).map(list), max_size=4))
def test_hours_are_read_as_they_are_shown(hours):
    field = HoursField(required=False)

    assert field.clean(field.prepare_value(hours)) == sorted(hours)
