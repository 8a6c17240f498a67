"""What the assistant resolved, and what it cost."""

from decimal import Decimal

from django.utils.translation import gettext as _

from agent.providers.spending import SMALLEST
from agent.reports import counting, measures, units
from agent.reports.charts import Chart
from agent.reports.outcomes import Outcome
from agent.reports.report import Column, Figure, Report, shares
from agent.reports.selection import Selection


def outcomes(selection: Selection) -> Report:
    counts = counting.sizes(counting.in_period(selection, measures.OUTCOMES))
    share = units.percent(counts[Outcome.RESOLVED], sum(counts.values()))
    in_short = _("Of new inquiries, those whose customer confirmed it. Silence does not count.")
    return shares(
        _("What the assistant resolved"),
        _(
            "A new inquiry is resolved by the assistant if every reply in it is the assistant's, "
            "nothing is left to answer, and after the last reply the customer rated it 4 or 5, or "
            "said thanks and gave no lower rating. A customer who went silent does not count, even "
            "if the inquiry was closed. Approving or editing a card is not taking over."
        ),
        (_("Outcome"), _("Inquiries")),
        [(outcome.label, counts[outcome]) for outcome in Outcome],
        [Figure(_("Resolved by the assistant"), units.PERCENT(share), in_short)],
    )


def spending(selection: Selection) -> Report:
    period = selection.period
    sums = counting.by_step(selection, measures.SPENDING)
    found = {step: (*counts, cost * SMALLEST) for step, *counts, cost in sums}
    by_step = period.spread_over(found, (0, 0, 0, Decimal(0)))
    _runs, read, written, costs = zip(*by_step, strict=True)
    tokens = units.NUMBER(sum(read) + sum(written))
    return Report(
        _("Tokens and cost"),
        _(
            "The model calls of runs that began in the period, in US dollars at the prices that "
            "were set at the time. Calls outside runs, such as translations, are left out."
        ),
        [
            Column(period.step, units.DAY),
            *map(Column, (_("Runs"), _("Prompt tokens"), _("Completion tokens"))),
            Column(_("Cost"), units.DOLLARS),
        ],
        [(day, *row) for day, row in zip(period.steps, by_step, strict=True)],
        [
            Figure(_("Tokens"), tokens, _("Read and written by runs that began in the period.")),
            Figure(_("Cost"), units.DOLLARS(sum(costs)), _("Of those tokens, in US dollars.")),
        ],
        Chart(period, {_("Cost"): costs}, units.DOLLARS)
        if any(costs)
        else Chart(period, {_("Prompt tokens"): read}),
    )
