"""Inquiries that are not closed."""

from collections import Counter
from datetime import timedelta
from itertools import accumulate

from django.utils import timezone
from django.utils.translation import gettext as _

from agent.reports import counting, units
from agent.reports.charts import Chart, bar_lengths
from agent.reports.measures import BACKLOG, CLOSED, RECEIVED, UNCLOSED
from agent.reports.report import Column, Figure, Report
from agent.reports.selection import Selection


def by_age(selection: Selection) -> Report:
    now = timezone.now()
    ages = [_("Over 30 days"), _("7 to 30 days"), _("1 to 7 days"), _("Under a day")]
    moments = [now - timedelta(days) for days in (30, 7, 1)]
    groups = counting.around(selection, BACKLOG, moments)
    found = Counter({(at, status): n for at, status, n in groups})
    counts = [[found[at, status] for status in UNCLOSED] for at in range(len(ages))]
    rows = [(name, *row) for name, row in zip(ages, counts, strict=True) if found][::-1]
    definition = _("Inquiries that are open, waiting or snoozed now, whatever the period.")
    return Report(
        _("Backlog by age"),
        definition,
        [Column(_("Age"), units.TEXT), *(Column(status.label) for status in UNCLOSED)],
        rows,
        [Figure(_("Backlog"), units.NUMBER(sum(found.values())), definition)],
        bars=bar_lengths([sum(row) for row in reversed(counts)]),
    )


def over_time(selection: Selection) -> Report:
    period = selection.period
    begun, ended = (
        counting.sizes(counting.by_step(selection, measure, with_earlier=True))
        for measure in (RECEIVED, CLOSED)
    )
    new, closed = period.spread_over(begun, 0), period.spread_over(ended, 0)
    changes = (came - went for came, went in zip(new, closed, strict=True))
    left = list(accumulate(changes, initial=begun[0] - ended[0]))[1:]
    return Report(
        _("Backlog over time"),
        _(
            "Inquiries that had begun and were not closed when each day, week or month ended. "
            "One that was reopened counts until its latest closing."
        ),
        [Column(period.step, units.DAY), *map(Column, (_("New"), _("Closed"), _("Backlog")))],
        list(zip(period.steps, new, closed, left, strict=True)),
        chart=Chart(period, {_("Backlog"): left}),
    )
