"""What the summaries hold for one reader, less the inquiries that have changed since."""

import json
from bisect import bisect_right
from collections import Counter, defaultdict
from datetime import date
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from accounts.models import Ability
from agent.models.summaries import NONE, Contribution, Recount, Summary, SummaryState
from agent.reports.measures import Measure
from agent.reports.selection import Selection
from agent.reports.sql import listed
from agent.reports.summaries import facts
from agent.reports.summaries.keeping import basis_for
from infrastructure.prepared import only_row

MOST_CHANGED = 5000
"""Beyond this the summaries are being made, and a report counts everything afresh."""


class Kept(NamedTuple):
    groups: list[tuple[Any, ...]]
    changed: list[int]
    """The inquiries that are not in them."""


class Outdated(NamedTuple):
    edition: int
    inquiries: list[int]
    counted: list[facts.Fact]


def kept(
    selection: Selection, measure: Measure, steps: list[date], first: date | None, end: date | None
) -> Kept | None:
    """None if the summaries cannot answer."""
    first, end = first or date.min, end or date.max
    rows = _visible(selection).filter(measure=measure.name, day__gte=first, day__lt=end)
    while outdated := _outdated(selection):
        found = list(rows.values_list("day", "amounts"))
        state = only_row.first(model=SummaryState)
        if state and state.edition == outdated.edition:
            break
        del selection.counted[__name__]  # They were brought up to date between the two readings.
    else:
        return None
    totals: dict[int, Counter[str]] = defaultdict(Counter)
    for day, amounts in found:
        totals[bisect_right(steps, day)].update(amounts)
    for name, ordinal, by, sums in outdated.counted:
        if name == measure.name and first <= (day := date.fromordinal(ordinal)) < end:
            facts.add(totals[bisect_right(steps, day)], by, sums, -1)
    width = len(measure.sums)
    groups = [(step, *each) for step in totals for each in facts.groups(totals[step], width)]
    return Kept(groups, outdated.inquiries)


def _visible(selection: Selection) -> QuerySet[Summary]:
    """The fewest that hold each of the reader's inquiries once."""
    if selection.sees_all:
        return Summary.objects.filter(team=NONE, owner=NONE)
    reached = Summary.objects.filter(selection.reach())
    of_teams, actor = reached.filter(owner=NONE), selection.actor
    if actor.can(Ability.ALL_TEAMS):
        return of_teams
    return of_teams | reached.filter(~Q(team__in=actor.team_ids), owner=actor.pk)


def _outdated(selection: Selection) -> Outdated | None:
    if __name__ not in selection.counted:
        selection.counted[__name__] = _read_outdated(selection)
    outdated: Outdated | None = selection.counted[__name__]
    return outdated


def _read_outdated(selection: Selection) -> Outdated | None:
    state = only_row.first(model=SummaryState)
    if selection.is_to_the_second or not state or state.basis != basis_for(selection.period.zone):
        return None
    changed = list(Recount.objects.values_list("inquiry", flat=True).distinct()[: MOST_CHANGED + 1])
    if len(changed) > MOST_CHANGED:
        return None
    stored = Contribution.objects.filter(selection.reach(), pk__in=listed(changed))
    counted = [fact for text in stored.values_list("facts", flat=True) for fact in json.loads(text)]
    return Outdated(state.edition, changed, counted)
