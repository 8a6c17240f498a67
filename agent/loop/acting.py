"""What the model is sent when it acts: its context, the last turns whole, and the rest in brief."""

import json
from contextlib import suppress
from typing import Any, NamedTuple

from django.template.loader import render_to_string

from agent.loop import drafting, focus, planning, summaries
from agent.loop.transcript import Transcript, Turn, calls_in, is_call_of
from agent.models import Step
from agent.providers.client import ChatMessage
from agent.runs import results
from agent.tools import steering

WHOLE_TURNS = 3
WORTH_SHORTENING = 1500


class Prompt(NamedTuple):
    opening: list[ChatMessage]
    since: list[ChatMessage]
    tools: list[dict[str, Any]]
    summarised: int


def prompt_for(transcript: Transcript) -> Prompt:
    opening = transcript.context.sent["messages"]
    if _has_only_to_reply(transcript):
        return Prompt(opening, [_request_for_reply(transcript)], [], len(transcript.turns()))
    older, recent = _split(transcript)
    progress = _progress(transcript, [step for turn in older for step in calls_in(turn)])
    since = [{"role": "user", "content": progress}] if progress else []
    # A turn is kept or dropped whole, so that every call keeps its result.
    since += [_as_message(transcript, step) for turn in recent for step in turn]
    has_stored = bool(older) or steering.read_result.name in results.as_text([opening, since])
    return Prompt(opening, since, focus.in_view(transcript, has_stored=has_stored), len(older))


def on_record(prompt: Prompt) -> dict[str, Any]:
    """How the prompt was put together. The request itself is in the step's `calls`."""
    return {"in_view": [schema["name"] for schema in prompt.tools], "summarised": prompt.summarised}


def _has_only_to_reply(transcript: Transcript) -> bool:
    """Whether the model is copying the conversation: staging the same again, or echoing it."""
    if transcript.lane or not (turns := transcript.turns()):
        return False
    *earlier, last = turns
    if last[-1].kind == Step.Kind.CHECK:
        return last[-1].name == drafting.ECHO
    staged = {step.answered.get("action") for turn in earlier for step in calls_in(turn)} - {None}
    return all(step.answered.get("action") in staged for step in calls_in(last))


def _request_for_reply(transcript: Transcript) -> ChatMessage:
    """Conclusions alone, with no call or result to copy."""
    calls = transcript.of_kind(Step.Kind.TOOL)
    reads = [step for step in calls if "action" not in step.answered]
    facts = {
        "found": summaries.of_calls(transcript, reads),
        "actions": transcript.work.draft.actions,
    }
    return {"role": "user", "content": render_to_string("prompts/reply.txt", facts).strip()}


def _split(transcript: Transcript) -> tuple[list[Turn], list[Turn]]:
    turns = transcript.turns()
    old = [_as_message(transcript, step) for turn in turns[:-WHOLE_TURNS] for step in turn]
    start = len(turns) - WHOLE_TURNS if len(results.as_text(old)) > WORTH_SHORTENING else 0
    for number, turn in enumerate(turns, start=1):
        if any(is_call_of(steering.finish_subtask, step) for step in turn):
            start = max(start, number)  # A new subtask starts from conclusions alone.
    return turns[:start], turns[start:]


def _progress(transcript: Transcript, calls: list[Step]) -> str:
    plan = planning.current(transcript)
    if not (calls or plan):
        return ""
    name = f"steps of {transcript.specialist.name}"
    rolling = (s for s in reversed(transcript.work.steps) if s.name == name and not s.failed)
    seen = {step.number: _as_message(transcript, step)["content"] for step in calls}
    facts = {
        "plan": plan,
        "gist": summaries.rolled(transcript.work, name, next(rolling, None), seen)
        if not transcript.lane
        else "",
        "calls": summaries.of_calls(transcript, calls),
    }
    return render_to_string("prompts/progress.txt", facts).strip()


def _as_message(transcript: Transcript, step: Step) -> ChatMessage:
    match step.kind:
        case Step.Kind.TOOL:
            result = results.shown(transcript.result_of(step), step.result_id)
            return {"role": "tool", "tool_call_id": step.sent["id"], "content": result}
        case Step.Kind.CHECK:
            return {"role": "user", "content": step.sent["correction"]}
        case _:
            message = dict(step.answered)
            if "tool_calls" in message:
                message["tool_calls"] = [*map(_well_formed, message["tool_calls"])]
            return message


def _well_formed(call: dict[str, Any]) -> dict[str, Any]:
    """Some servers parse earlier calls, and would refuse the request that corrects a broken one."""
    with suppress(ValueError, RecursionError):
        if isinstance(json.loads(call["function"]["arguments"]), dict):
            return call
    return call | {"function": call["function"] | {"arguments": "{}"}}
