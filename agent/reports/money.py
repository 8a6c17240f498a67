"""Sums of refunds. No sum crosses currencies."""

from collections import defaultdict
from decimal import Decimal
from typing import Any

from django.db.models import BigIntegerField, Case, Count, F, OuterRef, Subquery, Sum, When
from django.utils.translation import gettext as _

from accounts.models import User
from agent.models import Action
from agent.reports import refunds, units
from agent.reports.refunds import State
from agent.reports.report import Column, Figure, Report
from agent.reports.selection import Selection
from infrastructure.money import ZERO, Money, rounded

AUTOPILOT = 0
"""In place of a person's id."""


def by_approver(selection: Selection) -> Report:
    who = Case(
        When(proposal__autopilot_rule__isnull=False, then=AUTOPILOT),
        default=F("proposal__decided_by"),
        output_field=BigIntegerField(),
    )
    approver = Subquery(Action.objects.filter(key=OuterRef("key")).order_by().values(who=who))
    found: dict[tuple[str, int], list[Any]] = defaultdict(lambda: [0, ZERO])
    for made in (refunds.made(selection), refunds.made_by_tools(selection)):
        sums = made.values_list("in_currency", approver).annotate(Count("pk"), Sum("money"))
        for code, pk, count, total in sums:
            found[code, pk] = [found[code, pk][0] + count, found[code, pk][1] + total]
    people: dict[int, object] = {AUTOPILOT: _("Autopilot")}
    people.update(User.objects.in_bulk({pk for _code, pk in found}))
    rows = [
        (people.get(pk), code, n, rounded(total, code)) for (code, pk), (n, total) in found.items()
    ]
    rows.sort(key=lambda row: (row[1], -row[3]))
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
    for rows in refunds.everything(selection):
        for currency, state, total in rows.values_list("in_currency", "state").annotate(
            Sum("money")
        ):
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
