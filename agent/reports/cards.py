"""What people decided about cards, and how long cards waited for it."""

from collections import Counter, defaultdict

from django.utils.translation import gettext as _

from accounts.models import User
from agent.models import Proposal
from agent.reports import counting, measures, units
from agent.reports.charts import bar_lengths
from agent.reports.report import Column, Figure, Report, shares
from agent.reports.selection import Selection
from agent.reports.spreads import spread_of


def decisions(selection: Selection) -> Report:
    unchanged, edited, rejected = (
        _("Approved unchanged"),
        _("Approved after an edit"),
        _("Rejected"),
    )
    counts, by_autopilot = Counter({unchanged: 0, edited: 0, rejected: 0}), 0
    for is_automatic, is_rejected, is_edited, n in counting.in_period(
        selection, measures.DECISIONS
    ):
        if is_automatic:
            by_autopilot += n
        else:
            counts[rejected if is_rejected else edited if is_edited else unchanged] += n
    share = units.PERCENT(units.percent(counts[unchanged], counts.total()))
    figures = [
        Figure(unchanged, share, _("Of the assistant's cards that were decided in the period."))
    ]
    if by_autopilot:
        apart = _("Cards that no person decided. They are in none of the shares.")
        figures.append(Figure(_("Approved by autopilot"), units.NUMBER(by_autopilot), apart))
    return shares(
        _("The assistant's cards"),
        _(
            "Cards that the assistant drafted and a person decided in the period. "
            "An edit is any change by a person to the reply or the actions."
        ),
        (_("Decision"), _("Cards")),
        list(counts.items()),
        figures,
    )


def waits(selection: Selection) -> Report:
    groups = counting.in_period(selection, measures.WAITS)
    waited: dict[int, Counter[int]] = defaultdict(Counter)
    for pk, seconds, n in groups:
        waited[pk][seconds] += n
    found = [(pk, each.total(), spread_of(each.items())) for pk, each in waited.items()]
    found.sort(key=lambda row: (-row[1], row[0]))
    people = User.objects.in_bulk(waited)
    overall = spread_of(group[1:] for group in groups)
    return Report(
        _("Approval waits"),
        _(
            "From when a card was made until it was approved or rejected, around the clock, for "
            "cards decided in the period. What staff asked for and decided themselves is left out."
        ),
        [
            Column(_("Decided by"), units.TEXT),
            Column(_("Cards")),
            Column(_("Median"), units.DURATION),
            Column(_("90th percentile"), units.DURATION),
        ],
        [(people[pk], count, *spread) for pk, count, spread in found],
        [
            Figure(
                _("Approval wait"),
                units.DURATION(overall.median),
                _("The median. Nine in ten waited %(time)s or less.")
                % {"time": units.DURATION(overall.ninetieth)}
                if overall.ninetieth is not None
                else _("The median, for cards that were decided in the period."),
            ),
            Figure(
                _("Awaiting approval"),
                units.NUMBER(selection.cards.filter(status=Proposal.Status.PENDING).count()),
                _("Cards that are undecided now, whatever the period."),
            ),
        ],
        bars=bar_lengths([row[1] for row in found]),
    )
