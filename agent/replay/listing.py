"""A run's model calls for `countersign trace --json`."""

from typing import Any

from agent.models import Run
from agent.replay.calls import calls_in
from agent.replay.changes import Today, Version
from agent.runs import trace


def model_calls(run: Run) -> list[dict[str, Any]]:
    today = Today()
    return [
        {
            "run": call.step.run_id,
            "step": call.step.number,
            "kind": call.step.kind,
            "path": call.kept["path"],
            "request": call.request,
            "is_exact": call.is_exact,
            "new_messages": call.new_messages,
            "response": call.kept["response"],
            "failure": call.kept["failure"],
            "versions": list(map(_listed, today.versions_of(call))),
        }
        for call in calls_in(trace.steps_of(run))
    ]


def _listed(version: Version) -> dict[str, Any]:
    fields = ("part", "name", "version", "has_changed", "difference")
    return {name: getattr(version, name) for name in fields} | {"is_gone": version.now is None}
