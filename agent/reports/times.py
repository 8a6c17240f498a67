"""Reply and resolution times, which the inquiries' clocks keep in business hours."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from agent.reports import counting, units
from agent.reports.charts import Chart
from agent.reports.measures import TIMES
from agent.reports.report import Column, Figure, Report
from agent.reports.selection import Selection
from agent.reports.spreads import spread_of
from tickets.models.targets import Target


class Times(NamedTuple):
    inquiries: int
    median: int | None
    ninetieth: int | None
    met: int
    missed: int


def overall(selection: Selection) -> Report:
    reply, resolution = (_times(counting.in_period(selection, TIMES[each])) for each in Target)
    met, missed = reply.met + resolution.met, reply.missed + resolution.missed
    rows = [(Target.FIRST_REPLY.label, *reply), (Target.RESOLUTION.label, *resolution)]
    return Report(
        _("Reply and resolution times"),
        _(
            "Business time, for inquiries that began in the period. A target is missed as soon as "
            "it is late, even if the inquiry is still open. One that is undecided is left out."
        ),
        [Column(_("Time to"), units.TEXT), *_columns()],
        rows if any(reply + resolution) else [],
        [
            _figure(Target.FIRST_REPLY, reply),
            _figure(Target.RESOLUTION, resolution),
            Figure(
                _("Targets met"),
                units.PERCENT(units.percent(met, met + missed)),
                _("Of new inquiries' reply and resolution targets that are met or missed."),
            ),
        ],
    )


def first_replies(selection: Selection) -> Report:
    definition = _(
        "Business time from the customer's first message to our first reply, by when the inquiry "
        "began. Inquiries with no reply yet have no time, and notes are not replies."
    )
    return _over_time(selection, Target.FIRST_REPLY, definition)


def resolutions(selection: Selection) -> Report:
    definition = _(
        "Business time until the inquiry was closed, without waits for the customer, by when it "
        "began. Only closed inquiries have a time, so the latest days may still rise."
    )
    return _over_time(selection, Target.RESOLUTION, definition)


def _over_time(selection: Selection, target: Target, definition: str) -> Report:
    period, found = selection.period, defaultdict(list)
    for step, *group in counting.by_step(selection, TIMES[target]):
        found[step].append(group)
    by_step = [_times(groups) for groups in period.spread_over(found, [])]
    _counts, medians, ninetieths, _met, _missed = zip(*by_step, strict=True)
    series = {_("90th percentile"): ninetieths, _("Median"): medians}
    return Report(
        str(target.label),
        definition,
        [Column(period.step, units.DAY), *_columns()],
        [(day, *cells) for day, cells in zip(period.steps, by_step, strict=True)],
        chart=Chart(period, series, units.DURATION),
    )


def _times(groups: Sequence[Sequence[Any]]) -> Times:
    timed = [(seconds, n) for seconds, _missed, n in groups if seconds is not None]
    met, missed = (sum(n for _time, was, n in groups if was is each) for each in (False, True))
    return Times(sum(n for _seconds, n in timed), *spread_of(timed), met, missed)


def _columns() -> list[Column]:
    return [
        Column(_("Inquiries")),
        Column(_("Median"), units.DURATION),
        Column(_("90th percentile"), units.DURATION),
        Column(_("Met")),
        Column(_("Missed")),
    ]


def _figure(target: Target, spread: Times) -> Figure:
    definition = _("The median in business time, for new inquiries. 90th percentile: %(time)s.")
    if spread.ninetieth is None:
        definition = _("The median in business time, for new inquiries.")
    return Figure(
        target.label,
        units.DURATION(spread.median),
        definition % {"time": units.DURATION(spread.ninetieth)},
    )
