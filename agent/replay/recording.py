"""Writes a step's model calls into its `calls`, from which they can be rebuilt byte for byte.

A request is kept as its outline, in which `@` and a hash stand for each long text. The text is in
the first step of the run that had it, or in an image's file, or among the shared texts.
"""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from agent.models import AssistantSettings, Step
from agent.providers.answers import LONGEST_ANSWER
from agent.providers.exchanges import Exchange, as_json
from agent.replay import texts, versions

MARK, LONG = "@", 64
IMAGE_FIELDS = ("url", "image_url")


def keep(
    step: Step,
    heard: Sequence[Exchange],
    earlier: Sequence[Step] = (),
    settings: AssistantSettings | None = None,
) -> None:
    """Call it before saving the step. `earlier` are the run's steps whose texts it may refer to."""
    if not heard:
        return
    known = {text for each in (*earlier, step) for text in held_by(each)}
    new: list[str] = []

    def outline(value: Any, is_image: bool = False) -> Any:
        if isinstance(value, str) and (len(value) >= LONG or value.startswith(MARK)):
            if not (value in known or (is_image and value.startswith("data:image/"))):
                known.add(value)
                new.append(value)
            return MARK + texts.version_of(value)
        if isinstance(value, dict):
            return {key: outline(item, key in IMAGE_FIELDS) for key, item in value.items()}
        return [outline(item) for item in value] if isinstance(value, list) else value

    calls = [
        {
            "path": exchange.path,
            "request": {
                key: texts.share(map(as_json, value)) if key == "tools" else outline(value)
                for key, value in exchange.request.items()
            },
            "images": exchange.images,
            "response": exchange.response[:LONGEST_ANSWER].decode(errors="replace"),
            "failure": exchange.failure,
        }
        for exchange in heard
    ]
    step.calls, step.texts = as_json(calls), as_json(new) if new else ""
    versions.note(step, settings)


def held_by(step: Step) -> Iterator[str]:
    """The texts that a step has, and that others may therefore refer to."""
    if step.kind == Step.Kind.TOOL:
        return
    said = [message["content"] for message in step.sent.get("messages", [])]
    yield from (text for text in (*said, step.answered.get("content")) if isinstance(text, str))
    if step.texts:
        yield from json.loads(step.texts)
