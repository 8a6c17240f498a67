"""The geometry of charts. It is all in percent, so an SVG fills any width and its text is sharp."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import count
from math import ceil
from typing import Any, NamedTuple

from django.utils.functional import cached_property

from agent.reports import units
from agent.reports.periods import Period

MOST_LABELS = 5


class Bar(NamedTuple):
    series: int
    x: str
    y: str
    width: str
    height: str
    title: str


class Mark(NamedTuple):
    at: str
    text: str


@dataclass(frozen=True)
class Chart:
    """A column for each step of the period. Series overlap, so the largest comes first."""

    period: Period
    series: Mapping[str, Sequence[Any]]
    unit: units.Unit = units.NUMBER

    @cached_property
    def highest(self) -> Any:
        return max(value or 0 for values in self.series.values() for value in values)

    @property
    def is_empty(self) -> bool:
        """A time of nothing is still a time: a reply outside business hours takes none."""
        nothing = (None,) if self.unit is units.DURATION else (None, 0)
        return all(value in nothing for values in self.series.values() for value in values)

    @cached_property
    def half(self) -> Any:
        """The least round value that is half the highest or more."""
        return next(value for value in self._round_values() if 2 * value >= self.highest)

    @property
    def levels(self) -> list[Mark]:
        return [Mark(_percent(1 - n / 2), self.unit(n * self.half)) for n in range(3)]

    @property
    def labels(self) -> list[Mark]:
        steps = self.period.steps
        every = ceil(len(steps) / MOST_LABELS)
        shown = range((every - 1) // 2, len(steps) - every // 4, every)
        return [Mark(_percent((n + 0.5) / len(steps)), self.period.label(steps[n])) for n in shown]

    @property
    def bars(self) -> Iterator[Bar]:
        slot = 1 / len(self.period.steps)
        width = min(slot * 0.7, 0.08)
        for depth, (name, values) in enumerate(self.series.items()):
            for n, (day, value) in enumerate(zip(self.period.steps, values, strict=True)):
                if value:
                    height = float(value / (2 * self.half))
                    box = (n * slot + (slot - width) / 2, 1 - height, width, height)
                    x, y, wide, high = map(_percent, box)
                    title = f"{self.period.label(day)} · {name}: {self.unit(value)}"
                    yield Bar(len(self.series) - depth, x, y, wide, high, title)

    def _round_values(self) -> Iterator[Any]:
        scale: Any = Decimal("0.001") if self.unit is units.DOLLARS else 1
        if self.unit is units.DURATION:
            yield from (5, 15, 30, 60, 120, 300, 600, 900, 1800)
            scale = 3600
        for power in count():
            yield from (scale * digit * 10**power for digit in (1, 2, 3, 4, 5, 6, 8))


def bar_lengths(values: Sequence[int]) -> list[str]:
    longest = max(values, default=0) or 1
    return [_percent(value / longest) for value in values]


def _percent(fraction: float) -> str:
    return f"{fraction:.2%}"
