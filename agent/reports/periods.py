"""Whole days in one time zone, and the days, weeks or months that a chart cuts them into."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo
from typing import TypeVar

from django.db.models import Q
from django.utils.formats import date_format
from django.utils.functional import cached_property
from django.utils.translation import gettext as _

T = TypeVar("T")

MOST_DAYS, MOST_WEEKS = 62, 27


@dataclass(frozen=True)
class Period:
    first: date
    last: date
    zone: tzinfo

    @property
    def start(self) -> datetime:
        return self.midnight(self.first)

    @property
    def end(self) -> datetime:
        return self.midnight(self.last + timedelta(1))

    @property
    def length(self) -> int:
        return (self.last - self.first).days + 1

    @property
    def step(self) -> str:
        if self.length <= MOST_DAYS:
            return _("Day")
        return _("Week from") if self.length <= MOST_WEEKS * 7 else _("Month from")

    @cached_property
    def steps(self) -> list[date]:
        """The first day of each. The first and last week or month may be partial."""
        later = [self.first + timedelta(n) for n in range(1, self.length)]
        if self.length > MOST_WEEKS * 7:
            later = [day for day in later if day.day == 1]
        elif self.length > MOST_DAYS:
            later = [day for day in later if day.weekday() == 0]
        return [self.first, *later]

    def label(self, day: date) -> str:
        is_months = self.length > MOST_WEEKS * 7
        # Translators: Django date formats, for the axis of a chart.
        return date_format(day, _("M Y") if is_months else _("M j"))

    def holds(self, field: str) -> Q:
        return Q(**{f"{field}__gte": self.start, f"{field}__lt": self.end})

    def spread_over(self, by_step: Mapping[int, T], missing: T) -> list[T]:
        """A value for each step, from those that were found by its number, from 1."""
        return [by_step.get(number + 1, missing) for number in range(len(self.steps))]

    def midnight(self, day: date) -> datetime:
        return datetime.combine(day, time.min, self.zone)
