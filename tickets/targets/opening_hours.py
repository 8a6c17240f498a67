"""The desk's hours as a customer is told them, in the active language."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import groupby

from babel.dates import format_skeleton, get_timezone_name
from django.conf import settings
from django.utils import timezone, translation
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext as _

from tickets.models.targets import Targets, always_open
from tickets.targets.hours import Calendar, Span, on_the_clock


def in_words() -> str:
    """Empty for a desk that has set none, or that is open now and at all hours."""
    locale = translation.to_locale(translation.get_language() or settings.LANGUAGE_CODE)
    targets = Targets.current()
    calendar, now = Calendar.of(targets), timezone.now().replace(microsecond=0)
    is_a_place = "/" in targets.time_zone  # Babel has no name for UTC.
    zone = get_timezone_name(calendar.zone, locale=locale) if is_a_place else targets.time_zone
    lines = []
    if targets.week != always_open():
        lines += [_("Our opening hours (%(zone)s):") % {"zone": zone}, *_week(calendar)]
    opens = calendar.after(now, 1) - timedelta(seconds=1)
    if opens > now:
        local = opens.astimezone(calendar.zone)
        day = format_skeleton("MMMMEEEEd", local.date(), locale=locale)
        when = {"day": day, "time": f"{local:%H:%M}"}
        lines.append(_("We are closed now, and open again on %(day)s at %(time)s.") % when)
    return "\n".join(lines)


def _week(calendar: Calendar) -> Iterator[str]:
    for spans, alike in groupby(range(7), key=calendar.week.__getitem__):
        first, *rest = (WEEKDAYS[day] for day in alike)
        if spans and rest:
            days = {"first": first, "last": rest[-1], "hours": _hours(spans)}
            yield _("%(first)s to %(last)s: %(hours)s") % days
        elif spans:
            yield _("%(day)s: %(hours)s") % {"day": first, "hours": _hours(spans)}


def _hours(spans: Sequence[Span]) -> str:
    return ", ".join(f"{on_the_clock(opens)}–{on_the_clock(closes)}" for opens, closes in spans)
