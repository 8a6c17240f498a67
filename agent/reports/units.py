"""How each kind of value is written on a page. Exports hold the value itself."""

from collections.abc import Callable
from decimal import Decimal
from typing import Any, NamedTuple

from django.utils.formats import date_format, number_format
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from agent.providers.spending import format_cost


class Unit(NamedTuple):
    write: Callable[[Any], str]
    heading: Any = "%(label)s"
    """Of its column in an export, where cells have no sign of their unit."""
    is_number: bool = True
    links_to: str = ""
    """For ids with spaces between, the name of the URL that opens each."""

    def __call__(self, value: Any) -> str:
        return "—" if value is None else self.write(value)


def percent(part: int, whole: int) -> Decimal | None:
    return round(Decimal(100 * part) / whole, 1) if whole else None


def _number(value: int | Decimal) -> str:
    return number_format(value, force_grouping=True)


def _duration(seconds: int) -> str:
    """Never in days, since a business day is not 24 hours."""
    if seconds < 60:
        return _("%(seconds)s s") % {"seconds": seconds}
    hours, minutes = divmod((seconds + 30) // 60, 60)
    if not hours:
        return _("%(minutes)s min") % {"minutes": minutes}
    words = _("%(hours)s h %(minutes)s min") if minutes else _("%(hours)s h")
    return words % {"hours": _number(hours), "minutes": minutes}


def _milliseconds(ms: int) -> str:
    if ms < 1000:
        return _("%(milliseconds)s ms") % {"milliseconds": ms}
    if ms < 60_000:
        return _("%(seconds)s s") % {"seconds": number_format(round(ms / 1000, 1))}
    return _duration(ms // 1000)


TEXT = Unit(str, is_number=False)
DAY = Unit(date_format, is_number=False)
NUMBER = Unit(_number)
PERCENT = Unit("{}%".format, gettext_lazy("%(label)s (percent)"))
DURATION = Unit(_duration, gettext_lazy("%(label)s (seconds)"))
MILLISECONDS = Unit(_milliseconds, gettext_lazy("%(label)s (milliseconds)"))
RUNS = Unit(str, is_number=False, links_to="run")
DOLLARS = Unit(format_cost, gettext_lazy("%(label)s (USD)"))
