"""The form in which counts are stored. It can be taken off again without knowing its measure."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import tzinfo
from functools import cache
from typing import Any

from agent.reports import measures
from agent.reports.selection import Scope

Fact = tuple[str, int, str, list[int]]
"""One row of a measure: the measure's name, the day's ordinal, its `by` in JSON, and its sums."""

as_json = json.JSONEncoder(separators=(",", ":")).encode


def of(inquiries: Collection[int], zone: tzinfo) -> dict[int, list[Fact]]:
    found, scope = defaultdict(list), Scope(only=inquiries)
    for measure in measures.ALL:
        width, written = len(measure.by), cache(as_json)
        rows = measure.rows(scope).filter(**{f"{measure.moment}__isnull": False})
        named = {f"sum{place}": each for place, each in enumerate(measure.sums)}
        columns = (measure.inquiry, measure.moment, *measure.by, *named)
        for inquiry, moment, *rest in rows.annotate(**named).values_list(*columns):
            day = moment.astimezone(zone).toordinal()
            found[inquiry].append((measure.name, day, written(tuple(rest[:width])), rest[width:]))
    return found


def add(amounts: Counter[str], by: str, sums: Iterable[int], sign: int) -> None:
    """A group's size is kept under its `by`, and each of its sums under that with a place."""
    amounts[by] += sign
    for place, amount in enumerate(sums):
        amounts[f"{by}{place}"] += sign * amount


def groups(amounts: Mapping[str, int], sums: int) -> Iterator[tuple[Any, ...]]:
    kept = [by for by, size in amounts.items() if size and by.endswith("]")]
    for by, values in zip(kept, json.loads(f"[{','.join(kept)}]"), strict=True):
        yield (*values, amounts[by], *[amounts.get(f"{by}{place}", 0) for place in range(sums)])
