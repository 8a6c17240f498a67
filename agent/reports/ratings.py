from decimal import Decimal

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from agent.reports import counting, measures, units
from agent.reports.report import Figure, Report, shares
from agent.reports.selection import Selection

SCORES = (5, 4, 3, 2, 1)


def by_score(selection: Selection) -> Report:
    counts = counting.sizes(counting.in_period(selection, measures.RATINGS))
    total, points = sum(counts.values()), sum(score * n for score, n in counts.items())
    mean = round(Decimal(points) / total, 2) if total else None
    of_how_many = ngettext(
        "The mean of %(count)s rating from 1 to 5, given in the period.",
        "The mean of %(count)s ratings from 1 to 5, given in the period.",
        total,
    )
    return shares(
        _("Customers' ratings"),
        _("Each inquiry's latest rating, if it was given in the period. 5 is the best."),
        (_("Rating"), _("Inquiries")),
        [(score, counts[score]) for score in SCORES],
        [Figure(_("Rating"), units.NUMBER(mean), of_how_many % {"count": units.NUMBER(total)})],
    )
