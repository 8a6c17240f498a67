"""Opening hours and closed days, typed as people write them."""

import re
import unicodedata
from datetime import date
from decimal import Decimal
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from tickets.models.targets import MINUTES_A_DAY
from tickets.targets.hours import on_the_clock

MOST_CLOSED_DAYS = 1000
_TIME = r"(\d{1,2})(?:[:.]([0-5]\d))?"
_SPAN = re.compile(rf"{_TIME}\s*[-–—~]\s*{_TIME}", re.ASCII)


class HoursField(forms.CharField):
    """Typed as "9-12, 13:30-18", and kept as [[540, 720], [810, 1080]]."""

    def prepare_value(self, value: Any) -> Any:
        if not isinstance(value, list):
            return value
        return ", ".join(f"{on_the_clock(opens)}-{on_the_clock(closes)}" for opens, closes in value)

    def clean(self, value: Any) -> list[list[int]]:
        parts = re.split("[,;、]", unicodedata.normalize("NFKC", super().clean(value)))
        return sorted(_span(part.strip()) for part in parts if part.strip())


class ClosedDaysField(forms.CharField):
    """A line for each day: its date, then any name."""

    def prepare_value(self, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        return "\n".join(f"{day} {name}".strip() for day, name in sorted(value.items()))

    def clean(self, value: Any) -> dict[str, str]:
        lines = [line.split() for line in super().clean(value).splitlines() if line.strip()]
        if len(lines) > MOST_CLOSED_DAYS:
            raise forms.ValidationError(
                _("List at most %(most)s days.") % {"most": MOST_CLOSED_DAYS}
            )
        return {_day(day): " ".join(name) for day, *name in lines}


class AllowanceField(forms.DecimalField):
    """Typed in hours, and kept in seconds."""

    def __init__(self, **options: Any) -> None:
        limits = {"min_value": Decimal("0.01"), "max_digits": 6, "decimal_places": 2}
        super().__init__(required=False, **limits, **options)  # type: ignore[arg-type]

    def prepare_value(self, value: Any) -> Any:
        return f"{value / 3600:g}" if isinstance(value, int) else value

    def clean(self, value: Any) -> int | None:
        hours = super().clean(value)
        return None if hours is None else int(hours * 3600)


def _span(text: str) -> list[int]:
    if match := _SPAN.fullmatch(text):
        hour, minute, last_hour, last_minute = (int(part) for part in match.groups("0"))
        opens, closes = hour * 60 + minute, last_hour * 60 + last_minute
        if opens < MINUTES_A_DAY and closes <= MINUTES_A_DAY and opens != closes:
            return [opens, closes if closes > opens else closes + MINUTES_A_DAY]
    cause = _("“%(text)s” is not a span of hours. Write 09:00-17:00, or 00:00-24:00 for all day.")
    raise forms.ValidationError(cause % {"text": text})


def _day(text: str) -> str:
    try:
        return date.fromisoformat(text).isoformat()
    except ValueError:
        cause = _("“%(text)s” is not a date. Start each line with one like 2030-12-24.")
        raise forms.ValidationError(cause % {"text": text[:40]}) from None
