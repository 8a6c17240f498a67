"""A run's steps and audit entries as one story, for its page and for `countersign trace`."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Q
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import RootModel

from accounts.models import AuditEntry
from agent.loop import specialists
from agent.models import Run, Step
from agent.providers import client
from agent.replay.calls import Call, calls_in
from agent.replay.changes import schema_in
from agent.runs import results
from infrastructure.languages import retold
from infrastructure.text import one_line

KINDS = {
    **dict(Step.Kind.choices),
    "permission": gettext_lazy("Permission"),
    "decision": gettext_lazy("Decision"),
    "event": gettext_lazy("Event"),
}


@dataclass(frozen=True)
class Event:
    at: datetime
    kind: str
    name: str
    text: str
    actor: str = ""
    remarks: list[str] = field(default_factory=list)
    failed: bool = False
    duration_ms: float | None = None
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cost: str = ""
    details: dict[str, Any] = field(default_factory=dict)

    @property
    def kind_label(self) -> str:
        return str(KINDS[self.kind])

    @property
    def pretty_details(self) -> str:
        return json.dumps(self.details, indent=2, ensure_ascii=False)


def events(run: Run) -> list[Event]:
    ids = [run.pk, *run.children.values_list("pk", flat=True)]
    entries = AuditEntry.objects.filter(run_id__in=ids).select_related("actor").order_by("pk")
    steps = steps_of(run)
    found = [*of_steps(run, steps, calls_in(steps)), *map(_of_entry, entries)]
    return sorted(found, key=lambda event: event.at)


def steps_of(run: Run) -> list[Step]:
    """Its own, and then those of its cards' risk reviews."""
    runs = Run.objects.filter(Q(pk=run.pk) | Q(parent=run))
    return list(Step.objects.filter(run__in=runs).order_by("run_id", "number"))


def of_steps(run: Run, steps: list[Step], calls: list[Call]) -> list[Event]:
    who = {
        (step.run_id, step.lane): str(specialists.BY_NAME[step.name].label)
        for step in steps
        if step.kind == Step.Kind.CONTEXT and (step.lane or step.run_id != run.pk)
    }
    added = {call.step: _added_to_context(call) for call in calls}
    return [
        _of_step(step, who.get((step.run_id, step.lane), ""), added.get(step, {})) for step in steps
    ]


def describe(step: Step) -> str:
    answer = step.answered
    match step.kind:
        case Step.Kind.ROUTE:
            text = f"{', '.join(answer['intents'])} → {answer['path']}. {retold(answer['reason'])}"
        case Step.Kind.CONTEXT:
            text = _("Its instructions, the facts and the conversation.")
        case Step.Kind.MODEL:
            calls = [call["function"]["name"] for call in answer.get("tool_calls", [])]
            text = _("Calls %s") % ", ".join(calls) if calls else answer.get("content") or ""
        case Step.Kind.TOOL:
            text = retold(answer.get("cause") or answer.get("action") or "") or _flat(answer)
        case Step.Kind.PLAN | Step.Kind.REFLECTION | Step.Kind.OPINION:
            said = results.parsed(RootModel[dict[str, Any]], answer["text"])
            text = _flat(said.root) if said else answer["text"]
        case _:
            text = retold(answer["text"])
    return Truncator(one_line(text[:2000])).chars(240)


def _remarks(step: Step) -> Iterator[str]:
    """The mechanisms that were at work in a step."""
    sent = step.sent
    if sent.get("prefetched"):
        yield _("prefetched")
    if step.kind == Step.Kind.TOOL and len(results.as_text(step.answered)) > results.LARGE:
        yield _("large, so stored as %s and shown shortened") % step.result_id
    if sent.get("in_view"):
        yield _("in view: %s") % ", ".join(sent["in_view"])
    if sent.get("summarised"):
        yield _("earlier turns in brief: %s") % sent["summarised"]
    if step.cached_tokens:
        yield _("cached tokens: %s") % step.cached_tokens
    if sent.get("retries"):
        yield _("retries: %s") % sent["retries"]


def _added_to_context(call: Call) -> dict[str, Any]:
    """For a call of the loop. The tools' schemas are given only when they have changed."""
    if call.written_in is call.step:
        return {}
    added = {"messages": call.messages_from(len(call.written_in.sent["messages"]))}
    is_same = call.previous and call.previous.tool_versions == call.tool_versions
    return added if is_same else added | {"tools": list(map(schema_in, call.tools))}


def _of_step(step: Step, specialist: str, added: dict[str, Any]) -> Event:
    details = {"sent": added | step.sent, "answered": step.answered, "traceback": step.traceback}
    return Event(
        at=step.started_at + timedelta(milliseconds=step.duration_ms),
        kind=step.kind,
        name=step.name,
        text=describe(step),
        actor=specialist,
        remarks=list(_remarks(step)),
        failed=step.failed,
        duration_ms=round(step.duration_ms, 1),
        prompt_tokens=step.prompt_tokens,
        completion_tokens=step.completion_tokens,
        cost=client.format_cost(step.cost) if step.cost else "",
        details={name: value for name, value in details.items() if value},
    )


def _of_entry(entry: AuditEntry) -> Event:
    is_check = entry.event.endswith((".allowed", ".refused"))
    return Event(
        at=entry.at,
        kind="permission" if is_check else "decision" if entry.actor else "event",
        name=entry.event,
        text=_flat(entry.facts),
        actor=_who(entry),
        failed=entry.event.endswith((".refused", ".failed")),
    )


def _who(entry: AuditEntry) -> str:
    if entry.actor is None:
        return ""
    return str(entry.actor) if entry.actor.is_assistant else entry.actor.email


def _flat(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key}: {_flat(item)}" for key, item in value.items() if item != "")
    return "; ".join(map(_flat, value)) or "none" if isinstance(value, list) else str(value)
