"""What people decided about cards, and how long cards waited for it."""

from collections import Counter

from django.db.models import Count, F
from django.utils.translation import gettext as _

from accounts.models import User
from agent.models import Proposal
from agent.reports import units
from agent.reports.charts import bar_lengths
from agent.reports.report import Column, Figure, Report, shares
from agent.reports.selection import Selection
from agent.reports.sql import SecondsBetween, SpreadOf


def decisions(selection: Selection) -> Report:
    unchanged, edited, rejected = (
        _("Approved unchanged"),
        _("Approved after an edit"),
        _("Rejected"),
    )
    cards = selection.cards.filter(selection.period.holds("decided_at"), run__isnull=False)
    by_autopilot = cards.filter(autopilot_rule__isnull=False).count()
    cards = cards.filter(autopilot_rule=None)
    counts = Counter({unchanged: 0, edited: 0, rejected: 0})
    for status, is_edited, n in cards.values_list("status", "is_edited").annotate(n=Count("*")):
        approved = edited if is_edited else unchanged
        counts[rejected if status == Proposal.Status.REJECTED else approved] += n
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
    decided = selection.cards.filter(selection.period.holds("decided_at"), autopilot_rule=None)
    cards = decided.exclude(run=None, decided_by=F("requester"))
    wait = SpreadOf(SecondsBetween("decided_at", "created_at"))
    found = list(
        cards.values_list("decided_by")
        .annotate(n=Count("*"), wait=wait)
        .order_by("-n", "decided_by_id")
    )
    people = User.objects.in_bulk(row[0] for row in found)
    overall = cards.aggregate(wait=wait)["wait"]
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
