"""The runs, cards and actions that came before a run, as they then stood."""

from collections.abc import Iterator
from typing import Any

from agent.models import Action, Proposal, Reservation, Run, Step
from agent.whatif import noting
from agent.whatif.past import Past, Table

READ_BY_LATER_RUNS = (Step.Kind.ROUTE, Step.Kind.TOOL, Step.Kind.SUMMARY)


def work(past: Past, inquiry: int) -> Iterator[Table]:
    earlier = Run.objects.filter(pk__in=past.ids("runs"), pk__lt=past.record.run_id)
    ended = {"inquiry_id": inquiry, "status": Run.Status.DONE}
    runs = list(earlier.values("id", "trigger", "instruction", "path", "intent", "progress"))
    yield Run, (row | ended for row in runs)
    steps = Step.objects.filter(run__in=earlier, kind__in=READ_BY_LATER_RUNS).order_by("-pk")
    kept = ("id", "run_id", "number", "kind", "name", "sent", "answered", "failed")
    yield Step, steps.values(*kept, "started_at", "duration_ms")[: noting.MOST_ROWS]
    yield Proposal, _cards(past, inquiry, {row["id"] for row in runs})
    actions = list(_actions(past))
    yield Action, actions
    # Cards of other inquiries, which have acted on the same orders or hold them.
    held = [*actions, *past.values("reservations", Reservation)]
    elsewhere = {row["proposal_id"] for row in held} - {None, *past.ids("cards")}
    yield Proposal, ({"id": pk, "status": Proposal.Status.EXECUTED} for pk in elsewhere)


def _cards(past: Past, inquiry: int, runs: set[int]) -> Iterator[dict[str, Any]]:
    waiting = {row["id"]: row for row in past.values("waiting", Proposal)}
    for card in past.values("cards", Proposal):
        card |= waiting.get(card["id"], {}) | {"inquiry_id": inquiry}
        if card["run_id"] not in runs:
            card["run_id"] = None
        if card["status"] == Proposal.Status.REJECTED:  # The next try is shown it.
            card |= Proposal.objects.filter(pk=card["id"]).values("reply").first() or {}
        yield card


def _actions(past: Past) -> Iterator[dict[str, Any]]:
    then = {row["id"]: row for kind in ("done", "actions") for row in past.values(kind, Action)}
    rows = Action.objects.filter(pk__in=then)
    for row in rows.values("id", "tool", "arguments", "preview", "order_id"):
        order = row["order_id"] if row["order_id"] in past.ids("orders") else None
        yield {**row, **then[row["id"]], "order_id": order}
