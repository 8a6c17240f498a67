"""Sums of refunds. No sum crosses currencies."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from typing import Any, NamedTuple

from django.db.models import Count, Sum
from django.utils.translation import gettext as _

from accounts.models import User
from agent.reports import counting, measures, refunds, units
from agent.reports.refunds import State
from agent.reports.report import Column, Figure, Report
from agent.reports.selection import Selection
from infrastructure.money import DECIMALS, ZERO, Money, rounded


class Tally(NamedTuple):
    currency: str
    by: Any
    refunds: int
    total: Decimal


def tallies(selection: Selection) -> list[Tally]:
    """Of the whole register, by state. A currency and a state may come more than once."""
    if __name__ not in selection.counted:
        found = [tally._replace(by=State.REFUNDED) for tally in _made(selection)]
        for rows in refunds.not_made_here(selection):
            groups = rows.values_list("in_currency", "state").annotate(Count("pk"), Sum("money"))
            found += map(Tally._make, groups)
        selection.counted[__name__] = found
    counted: list[Tally] = selection.counted[__name__]
    return counted


def _made(selection: Selection) -> Iterator[Tally]:
    """By approver."""
    for measure in measures.REFUNDS:
        for currency, pk, count, whole in counting.in_period(selection, measure):
            yield Tally(currency, pk, count, Decimal(whole).scaleb(-DECIMALS))


def by_approver(selection: Selection) -> Report:
    found: dict[tuple[str, int], list[Any]] = defaultdict(lambda: [0, ZERO])
    for code, pk, count, total in _made(selection):
        found[code, pk] = [found[code, pk][0] + count, found[code, pk][1] + total]
    people: dict[int, object] = {measures.AUTOPILOT: _("Autopilot")}
    people.update(User.objects.in_bulk({pk for _code, pk in found}))
    rows = [
        (people.get(pk), code, n, rounded(total, code)) for (code, pk), (n, total) in found.items()
    ]
    rows.sort(key=lambda row: (row[1], -row[3], str(row[0])))
    totals: dict[str, Decimal] = defaultdict(Decimal)
    for _person, currency, _count, total in rows:
        totals[currency] += total
    each = "\n".join(str(Money(total, currency)) for currency, total in totals.items())
    return Report(
        _("Refunded by approver"),
        _(
            "Money that really went back in the period, by who approved its card. "
            "A to-do counts once it is marked done. Free replacements are not money."
        ),
        [
            Column(_("Approver"), units.TEXT),
            Column(_("Currency"), units.TEXT),
            Column(_("Refunds")),
            Column(_("Amount")),
        ],
        rows,
        [Figure(_("Refunded"), each or "—", _("Money that this desk gave back in the period."))],
    )


def by_state(selection: Selection) -> Report:
    totals: dict[str, dict[str, Decimal]] = defaultdict(dict)
    for currency, state, _count, total in tallies(selection):
        totals[currency][state] = totals[currency].get(state, ZERO) + total
    rare = {State.IN_FLIGHT, State.UNKNOWN}
    has_rare = any(rare.intersection(sums) for sums in totals.values())
    states = [state for state in State if has_rare or state not in rare]
    return Report(
        _("Totals per currency"),
        _(
            "Only the first two have surely gone back. “Refunded” was approved here, and is dated "
            "by its payment. “Reported by the shop” is what the shop says was refunded on an order "
            "beyond that, dated by when the order's refunded sum last rose here. What is still to "
            "do, or awaits approval or a parcel, is open now and began before the period ended. "
            "“Failed” was approved in the period and not carried out."
        ),
        [Column(_("Currency"), units.TEXT), *(Column(state.label) for state in states)],
        [
            (currency, *(rounded(sums.get(state, ZERO), currency) for state in states))
            for currency, sums in sorted(totals.items())
        ],
    )
