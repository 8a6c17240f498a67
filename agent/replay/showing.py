"""Either API's messages in a form to read. The request itself is always one click away."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from agent.models import Step
from agent.replay.calls import Call
from agent.replay.changes import schema_in
from infrastructure.text import one_line

PLUMBING = ("role", "type", "content", "output", "tool_calls", "name", "arguments")


@dataclass(frozen=True)
class Block:
    heading: str
    text: str
    is_new: bool = False

    @property
    def start(self) -> str:
        return Truncator(one_line(self.text[:200])).chars(90)


def messages(call: Call) -> list[Block]:
    new = call.new_messages
    return [
        Block(message.get("role") or message["type"], _text(message), place in new)
        for place, message in enumerate(call.messages)
    ]


def tools(call: Call) -> list[Block]:
    before = call.previous.tools if call.previous else []
    return [Block(schema_in(each)["name"], pretty(each), each not in before) for each in call.tools]


def parameters(call: Call) -> str:
    rest = {k: v for k, v in call.request.items() if k not in ("messages", "input", "tools")}
    return ", ".join(f"{key}: {json.dumps(value)}" for key, value in rest.items())


def answer(call: Call) -> str:
    """What the desk read in the response. A router's step keeps only the route that followed."""
    step = call.step
    if call.kept["failure"] or step.failed or step.kind == Step.Kind.ROUTE:
        return ""
    return _text(step.answered) if step.kind == Step.Kind.MODEL else str(step.answered["text"])


def pretty(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, indent=2, ensure_ascii=False)


def _text(message: dict[str, Any]) -> str:
    return "\n".join(filter(None, _lines(message)))


def _lines(message: dict[str, Any]) -> Iterator[str]:
    content = message.get("content") or message.get("output") or ""
    for part in content if isinstance(content, list) else [{"text": content}]:
        is_image = "image_url" in part
        yield _("[An image]") if is_image else pretty(part.get("text", part))
    calls = [call["function"] for call in message.get("tool_calls", [])]
    for call in [message] if message.get("type") == "function_call" else calls:
        yield f"{call.get('name')}({pretty(call.get('arguments'))})"
    # Such as the id of a call, or reasoning that a provider wants back.
    yield from (f"{key}: {pretty(item)}" for key, item in message.items() if key not in PLUMBING)
