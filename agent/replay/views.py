from typing import Any, NamedTuple

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from accounts import audit
from accounts.context import StaffRequest
from accounts.models import Ability, User
from agent.models import Run, Step
from agent.replay import showing
from agent.replay.calls import Call, calls_in
from agent.replay.changes import Today
from agent.runs import trace


class Frame(NamedTuple):
    """One stop on the way through a run: a model call, or a step that made none."""

    event: trace.Event
    step: Step
    call: Call | None


@require_safe
def replay(request: StaffRequest, pk: int, number: int) -> HttpResponse:
    run, frames = _replayed(request.user, pk)
    if run.trace_gone:
        return render(request, "replay/gone.html", {"run": run})
    last = len(frames) + 1  # How it ended.
    if not 1 <= number <= last:
        raise Http404
    calls = [place for place, frame in enumerate(frames, start=1) if frame.call]
    context: dict[str, Any] = {
        "run": run,
        "frames": frames,
        "number": number,
        "last": last,
        "has_calls": bool(calls),
        "next_call": next((place for place in calls if place > number), None),
    }
    if number == last:
        context["cards"] = run.proposals.visible_to(request.user).order_by("pk")
    else:
        context |= _shown(request.user, frames[number - 1])
    return render(request, "replay/replay.html", context)


@require_safe
def download(request: StaffRequest, pk: int, number: int) -> HttpResponse:
    _run, frames = _replayed(request.user, pk)
    if not 1 <= number <= len(frames) or not (call := frames[number - 1].call):
        raise Http404
    disposition = content_disposition_header(True, f"run-{pk}-request-{number}.json")
    headers = {"Content-Disposition": disposition}
    return HttpResponse(call.sent, content_type="application/json", headers=headers)


def _replayed(actor: User, pk: int) -> tuple[Run, list[Frame]]:
    audit.require(actor, Ability.OVERSEE)
    run = get_object_or_404(Run.objects.visible_to(actor).select_related("inquiry"), pk=pk)
    steps = trace.steps_of(run)
    calls = calls_in(steps)
    return run, [
        Frame(event, step, call)
        for step, event in zip(steps, trace.of_steps(run, steps, calls), strict=True)
        if step.kind != Step.Kind.CONTEXT  # The calls that follow it show it as it was sent.
        for call in _made_by(step, calls)
    ]


def _made_by(step: Step, calls: list[Call]) -> list[Call | None]:
    return [call for call in calls if call.step is step] or [None]


def _shown(actor: User, frame: Frame) -> dict[str, Any]:
    step, call = frame.step, frame.call
    if call is None:
        return {
            "frame": frame,
            "given": showing.pretty(step.sent.get("arguments", step.sent.get("correction", ""))),
            "result": showing.pretty(
                step.answered["text"] if step.answered.keys() == {"text"} else step.answered
            ),
        }
    return {
        "frame": frame,
        "call": call,
        "sent": showing.messages(call),
        "tools": showing.tools(call),
        "parameters": showing.parameters(call),
        "answer": showing.answer(call),
        "versions": Today(actor).versions_of(call),
    }
