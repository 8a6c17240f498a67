"""Brings the summaries up to date: each changed inquiry is taken off as it was, and added anew."""

import json
import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date, tzinfo
from typing import Any

from django.db import connection, transaction
from django.db.models import F

from agent.models.summaries import NONE, Contribution, Recount, Summary, SummaryState
from agent.reports.sql import listed
from agent.reports.summaries import facts
from infrastructure import bulk
from tickets.models import Inquiry
from tickets.models.targets import Targets

DEFINITIONS = 1
BATCH, MOST_SECONDS = 500, 4

Changes = dict[tuple[str, int, int, int], Counter[str]]
"""By measure, day, team and owner."""


def basis_for(zone: tzinfo) -> str:
    return f"{DEFINITIONS} {zone}"


def catch_up() -> None:
    until = time.monotonic() + MOST_SECONDS
    while count_some() and time.monotonic() < until:
        pass


def count_some(most: int = BATCH) -> bool:
    """Whether more may be left. What changes meanwhile is noted again, so nothing is locked."""
    state = SummaryState.objects.first() or SummaryState.objects.get_or_create(pk=1)[0]
    zone = Targets.current().zone
    if state.basis != basis_for(zone):
        return _start_again(state, basis_for(zone))
    notes = dict(Recount.objects.order_by("pk").values_list("pk", "inquiry")[:most])
    if not notes:
        return False
    inquiries = sorted({*notes.values()})
    before = Contribution.objects.filter(pk__in=listed(inquiries))
    changes: Changes = defaultdict(Counter)
    for team, owner, stored in before.values_list("team", "owner", "facts"):
        _add(changes, team, owner, json.loads(stored), -1)
    contributions = _count(inquiries, zone, changes)
    names, summaries = _applied(changes)
    with transaction.atomic():
        if not _advance(state):
            return False
        before.delete()
        bulk.insert(Contribution, contributions)
        Summary.objects.filter(pk__in=names).delete()
        bulk.insert(Summary, summaries)
        Recount.objects.filter(pk__in=listed(notes)).delete()
    return len(notes) == most


@transaction.atomic
def _start_again(state: SummaryState, basis: str) -> bool:
    if not _advance(state, basis=basis):
        return False
    notes, counted, inquiries = (each._meta.db_table for each in (Recount, Contribution, Inquiry))
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {notes} (inquiry) SELECT {NONE} UNION SELECT id FROM {inquiries}"  # noqa: S608
            f" UNION SELECT inquiry FROM {counted} ORDER BY 1"
        )
    return True


def _advance(state: SummaryState, **fields: Any) -> bool:
    """Conditional, so that of two workers that began from the same summaries only one writes."""
    unchanged = SummaryState.objects.filter(edition=state.edition)
    return bool(unchanged.update(edition=F("edition") + 1, **fields))


def _count(inquiries: list[int], zone: tzinfo, changes: Changes) -> list[bulk.Row]:
    held = Inquiry.objects.filter(pk__in=listed(inquiries)).values_list("pk", "team", "owner")
    places = {pk: (team, owner or NONE) for pk, team, owner in held}
    rows: list[bulk.Row] = []
    for pk, found in facts.of(inquiries, zone).items():
        team, owner = places.get(pk, (NONE, NONE))
        _add(changes, team, owner, found, 1)
        rows.append({"inquiry": pk, "team": team, "owner": owner, "facts": facts.as_json(found)})
    return rows


def _add(changes: Changes, team: int, owner: int, found: Iterable[facts.Fact], sign: int) -> None:
    levels = {(NONE, NONE), (team, NONE), (team, owner)}
    for measure, day, by, sums in found:
        for level in levels:
            facts.add(changes[(measure, day, *level)], by, sums, sign)


def _applied(changes: Changes) -> tuple[list[str], list[bulk.Row]]:
    """The names of the summaries that change, and the rows to put in their place."""
    keys = {" ".join(map(str, key)): key for key, each in changes.items() if any(each.values())}
    stored = dict(Summary.objects.filter(pk__in=keys).values_list("pk", "amounts"))
    rows: list[bulk.Row] = []
    for name, key in keys.items():
        measure, day, team, owner = key
        total = Counter(stored.get(name, {}))
        total.update(changes[key])
        if amounts := {by: amount for by, amount in total.items() if amount}:
            place = {"measure": measure, "day": date.fromordinal(day), "team": team, "owner": owner}
            rows.append({"name": name, "amounts": amounts, **place})
    return list(keys), rows
