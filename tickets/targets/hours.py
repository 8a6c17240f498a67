"""Business time: how much lies between two moments, and when so much will have passed.

A second counts if the desk's wall clock then shows opening hours on a day that is no holiday.
Sums are done in Unix time, so a clock change cannot lengthen or shorten an hour.
"""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from itertools import count
from typing import Self
from zoneinfo import ZoneInfo

from tickets.models.targets import MINUTES_A_DAY, Targets
from tickets.targets import public_holidays

DAY = MINUTES_A_DAY * 60
Span = tuple[int, int]


@dataclass(frozen=True)
class Calendar:
    zone: ZoneInfo
    week: tuple[tuple[Span, ...], ...]
    """From Monday, in minutes. Some day must be open."""
    closed_days: frozenset[date] = frozenset()
    country: str = ""
    region: str = ""

    @classmethod
    def of(cls, targets: Targets) -> Self:
        week = tuple(tuple((opens, closes) for opens, closes in day) for day in targets.week)
        closed_days = frozenset(map(date.fromisoformat, targets.closed_days))
        return cls(targets.zone, week, closed_days, targets.country, targets.region)

    def between(self, start: datetime, end: datetime) -> int:
        last, total = int(end.timestamp()), 0
        for opens, closes in self._open_from(start):
            if opens >= last:
                break
            total += min(closes, last) - opens
        return total

    def after(self, start: datetime, seconds: int) -> datetime:
        """The first moment at which so many have passed."""
        spans = self._open_from(start)
        while seconds > 0:
            opens, closes = next(spans)
            if seconds <= closes - opens:
                return datetime.fromtimestamp(opens + seconds, UTC)
            seconds -= closes - opens
        return start

    def hours_on(self, day: date) -> list[Span]:
        """In minutes from midnight, with the end of the night before, and without overlaps."""
        public = public_holidays.of(self.country, self.region, day.year)
        if day in self.closed_days or day in public.names:
            return []
        own = self.week[day.weekday()]
        if not own and day in public.worked_instead:
            own = next(filter(None, self.week))
        night = [(0, closes - MINUTES_A_DAY) for _opens, closes in self.week[day.weekday() - 1]]
        hours, reached = [], 0
        for opens, closes in sorted([*night, *own]):
            opens, closes = max(opens, reached), min(closes, MINUTES_A_DAY)
            if opens < closes:
                hours.append((opens, closes))
                reached = closes
        return hours

    def _open_from(self, start: datetime) -> Iterator[Span]:
        first, today = int(start.timestamp()), start.astimezone(self.zone).date()
        for days in count():
            for opens, closes in _spans(self, today + timedelta(days)):
                if closes > first:
                    yield max(opens, first), closes


def on_the_clock(minutes: int) -> str:
    """The end of a day is 24:00, and the end of a night is the next morning's time."""
    hour, minute = divmod(minutes - MINUTES_A_DAY if minutes > MINUTES_A_DAY else minutes, 60)
    return f"{hour:02}:{minute:02}"


@lru_cache(maxsize=4096)
def _spans(calendar: Calendar, day: date) -> list[Span]:
    """A day's hours in Unix time: those before its clock change, if any, and those after."""

    def offset(moment: int) -> int:
        local = datetime.fromtimestamp(moment, calendar.zone)
        return int(local.replace(tzinfo=UTC).timestamp()) - moment

    midnight = int(datetime.combine(day, time(), UTC).timestamp())
    around = range(midnight - DAY, midnight + 2 * DAY)
    old, new = offset(around.start), offset(around.stop)
    change = around.start + bisect_left(around, True, key=lambda moment: offset(moment) != old)
    wall = [
        (midnight + opens * 60, midnight + closes * 60) for opens, closes in calendar.hours_on(day)
    ]
    before = [(opens - old, min(closes - old, change)) for opens, closes in wall]
    after = [(max(opens - new, change), closes - new) for opens, closes in wall]
    return [(opens, closes) for opens, closes in before + after if opens < closes]
