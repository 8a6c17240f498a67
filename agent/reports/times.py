"""Reply and resolution times, which the inquiries' clocks keep in business hours."""

from typing import Any

from django.db.models import Count, Q
from django.utils.translation import gettext as _

from agent.reports import units
from agent.reports.charts import Chart
from agent.reports.report import Column, Figure, Report
from agent.reports.selection import Selection
from agent.reports.sql import Spread, SpreadOf
from tickets.models.targets import Target


def overall(selection: Selection) -> Report:
    found = selection.received.aggregate(
        **_measures(Target.FIRST_REPLY), **_measures(Target.RESOLUTION)
    )
    reply, resolution = (_cells(target, found) for target in Target)
    met, missed = (sum(found[f"{each}_{name}"] for each in Target) for name in ("met", "missed"))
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
            *(_figure(target, found[f"{target}_spread"]) for target in Target),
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
    period = selection.period
    steps = selection.received.values(step=period.step_of("created_at"))
    found = {row["step"]: _cells(target, row) for row in steps.annotate(**_measures(target))}
    by_step = period.spread_over(found, (0, None, None, 0, 0))
    _counts, medians, ninetieths, _met, _missed = zip(*by_step, strict=True)
    series = {_("90th percentile"): ninetieths, _("Median"): medians}
    return Report(
        str(target.label),
        definition,
        [Column(period.step, units.DAY), *_columns()],
        [(day, *cells) for day, cells in zip(period.steps, by_step, strict=True)],
        chart=Chart(period, series, units.DURATION),
    )


def _measures(target: Target) -> dict[str, Any]:
    seconds, missed = f"clock__{target}_seconds", f"clock__{target}_missed"
    return {
        f"{target}_count": Count(seconds),
        f"{target}_spread": SpreadOf(seconds),
        f"{target}_met": Count(missed, filter=Q(**{missed: False})),
        f"{target}_missed": Count(missed, filter=Q(**{missed: True})),
    }


def _cells(target: Target, found: dict[str, Any]) -> tuple[Any, ...]:
    count, spread, met, missed = (found[name] for name in _measures(target))
    return (count, *spread, met, missed)


def _columns() -> list[Column]:
    return [
        Column(_("Inquiries")),
        Column(_("Median"), units.DURATION),
        Column(_("90th percentile"), units.DURATION),
        Column(_("Met")),
        Column(_("Missed")),
    ]


def _figure(target: Target, spread: Spread) -> Figure:
    definition = _("The median in business time, for new inquiries. 90th percentile: %(time)s.")
    if spread.ninetieth is None:
        definition = _("The median in business time, for new inquiries.")
    return Figure(
        target.label,
        units.DURATION(spread.median),
        definition % {"time": units.DURATION(spread.ninetieth)},
    )
