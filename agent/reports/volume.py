"""How many inquiries came, and what about."""

from django.utils.translation import gettext as _

from agent.models import Intent
from agent.reports import counting, measures, units
from agent.reports.charts import Chart
from agent.reports.report import Column, Figure, Report, shares
from agent.reports.selection import Selection


def over_time(selection: Selection) -> Report:
    period = selection.period
    counts = period.spread_over(counting.sizes(counting.by_step(selection, measures.RECEIVED)), 0)
    definition = _("Inquiries that began in the period, without spam and merged duplicates.")
    return Report(
        _("New inquiries"),
        definition,
        [Column(period.step, units.DAY), Column(_("Inquiries"))],
        list(zip(period.steps, counts, strict=True)),
        [Figure(_("New inquiries"), units.NUMBER(sum(counts)), definition)],
        Chart(period, {_("Inquiries"): counts}),
    )


def by_intent(selection: Selection) -> Report:
    names = {intent.key: str(intent) for intent in Intent.objects.all()} | {"": _("Not routed")}
    counts = counting.sizes(sorted(counting.in_period(selection, measures.RECEIVED)))
    return shares(
        _("Volume by intent"),
        _("New inquiries by the intent that they have now, so corrections count."),
        (_("Intent"), _("Inquiries")),
        [(names.get(key, key), count) for key, count in counts.most_common()],
    )
