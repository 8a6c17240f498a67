"""A measure's groups for one reader: from the summaries, and afresh for what they lack.

A group is a tuple: the number of its step, its values of `by`, its size, and its `sums`.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta
from operator import add
from typing import Any

from django.db.models import Count, Q, Sum

from agent.reports.measures import Measure
from agent.reports.selection import Scope, Selection
from agent.reports.sql import Bucket
from agent.reports.summaries import reading

Group = tuple[Any, ...]


def in_period(selection: Selection, measure: Measure) -> list[Group]:
    """Without a step's number."""
    period = selection.period
    groups = _count(selection, measure, [], period.first, period.last + timedelta(1))
    return [group[1:] for group in groups]


def by_step(selection: Selection, measure: Measure, with_earlier: bool = False) -> list[Group]:
    """The period's steps are numbered from 1. What came earlier is in step 0."""
    period = selection.period
    first = None if with_earlier else period.first
    return _count(selection, measure, period.steps, first, period.last + timedelta(1))


def around(selection: Selection, measure: Measure, moments: Sequence[datetime]) -> list[Group]:
    """Of any date, in steps that begin at these moments, each of which is on a day of its own."""
    days = [moment.astimezone(selection.period.zone).date() for moment in moments]
    # Summaries part at midnight, which puts the hours from then to the moment a step too late.
    hours = (
        _between(measure, selection.period.midnight(day), moment)
        for day, moment in zip(days, moments, strict=True)
    )
    # A query each: asked for all of them at once, PostgreSQL reads the whole index.
    early = [group for some in hours for group in _afresh(selection, measure, moments, some)]
    width = len(measure.by)
    too_late = [
        (step + 1, *rest[:width], *(-amount for amount in rest[width:])) for step, *rest in early
    ]
    return _merged(measure, [*_count(selection, measure, days, None, None), *early, *too_late])


def sizes(groups: Iterable[Group]) -> Counter[Any]:
    """By the groups' first value, for a measure that has no sums."""
    found = Counter[Any]()
    for first, *_others, size in groups:
        found[first] += size
    return found


def _count(
    selection: Selection, measure: Measure, steps: list[date], first: date | None, end: date | None
) -> list[Group]:
    midnight = selection.period.midnight
    within = _between(measure, *(midnight(day) if day else None for day in (first, end)))
    moments = [midnight(day) for day in steps]
    kept = reading.kept(selection, measure, steps, first, end)
    if kept is None:
        return _afresh(selection, measure, moments, within)
    rest = replace(selection, only=kept.changed, has_loose=True)
    return _merged(measure, [*kept.groups, *_afresh(rest, measure, moments, within)])


def _afresh(scope: Scope, measure: Measure, moments: Sequence[datetime], within: Q) -> list[Group]:
    rows = measure.rows(scope).filter(within)
    groups = rows.values_list(Bucket(measure.moment, moments), *measure.by)
    sums = {f"sum{place}": Sum(each) for place, each in enumerate(measure.sums)}
    return list(groups.annotate(size=Count("*"), **sums))


def _between(measure: Measure, start: datetime | None, end: datetime | None) -> Q:
    bounds = {"isnull": False, "gte": start, "lt": end}
    return Q(**{f"{measure.moment}__{name}": at for name, at in bounds.items() if at is not None})


def _merged(measure: Measure, groups: Iterable[Group]) -> list[Group]:
    width = 1 + len(measure.by)
    found: dict[Group, Group] = {}
    for group in groups:
        key, amounts = group[:width], group[width:]
        found[key] = tuple(map(add, found[key], amounts)) if key in found else amounts
    return [key + amounts for key, amounts in found.items() if amounts[0]]
