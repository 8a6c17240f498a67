"""Rebuilds a run's model calls from what `recording` kept of them."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from django.utils.functional import cached_property

from agent.models import Step
from agent.providers import images
from agent.providers.exchanges import as_json
from agent.replay import recording, texts, versions


@dataclass(eq=False)
class Call:
    step: Step
    kept: dict[str, Any]
    known: dict[str, str]
    """The run's texts, by their hash."""
    written_in: Step
    """The step that has its versions: for a call of the loop, its context."""
    previous: "Call | None"
    """The last call of the same conversation."""
    missing: set[str] = field(default_factory=set)

    @cached_property
    def request(self) -> dict[str, Any]:
        urls = images.urls_of(self.kept["images"])
        known = self.known | {texts.version_of(url): url for url in urls}
        return {
            key: self.tools if key == "tools" else self._filled(value, known)
            for key, value in self.kept["request"].items()
        }

    @property
    def sent(self) -> bytes:
        return as_json(self.request).encode()

    @property
    def is_exact(self) -> bool:
        """It is not if, say, the file of an image has gone since."""
        return bool(self.request) and not self.missing

    @property
    def outlines(self) -> list[dict[str, Any]]:
        request = self.kept["request"]
        return list(request.get("messages") or request["input"])

    @property
    def messages(self) -> list[dict[str, Any]]:
        return list(self.request.get("messages") or self.request["input"])

    def messages_from(self, start: int) -> list[dict[str, Any]]:
        """For those after the context, which hold no image, so that no file is read."""
        return [self._filled(outline, self.known) for outline in self.outlines[start:]]

    @property
    def tool_versions(self) -> list[str]:
        return list(self.kept["request"].get("tools", []))

    @cached_property
    def tools(self) -> list[dict[str, Any]]:
        self.missing |= set(self.tool_versions) - self.known.keys()
        return [json.loads(self.known[each]) for each in self.tool_versions if each in self.known]

    @property
    def new_messages(self) -> list[int]:
        """The places of those that the previous call did not have."""
        before = Counter(map(as_json, self.previous.outlines if self.previous else []))
        new = []
        for place, message in enumerate(map(as_json, self.outlines)):
            before[message] -= 1
            if before[message] < 0:
                new.append(place)
        return new

    @property
    def dropped(self) -> int:
        """How many of the previous call's messages this one leaves out."""
        kept = len(self.outlines) - len(self.new_messages)
        return len(self.previous.outlines) - kept if self.previous else 0

    def _filled(self, value: Any, known: dict[str, str]) -> Any:
        if isinstance(value, str) and value.startswith(recording.MARK):
            if (version := value.removeprefix(recording.MARK)) not in known:
                self.missing.add(version)
            return known.get(version, "")
        if isinstance(value, dict):
            return {key: self._filled(item, known) for key, item in value.items()}
        return [self._filled(item, known) for item in value] if isinstance(value, list) else value


def calls_in(steps: Sequence[Step]) -> list[Call]:
    """`steps` are all of one or more runs', each run's in order."""
    kept = [(step, call) for step in steps if step.calls for call in json.loads(step.calls)]
    wanted = [version for _step, call in kept for version in call["request"].get("tools", [])]
    wanted += [version for step in steps for version in step.sent.get("versions", {}).values()]
    known = {texts.version_of(text): text for step in steps for text in recording.held_by(step)}
    known |= texts.shared(wanted)
    contexts = {(s.run_id, s.lane): s for s in steps if s.kind == Step.Kind.CONTEXT}
    calls, last = [], dict[object, Call]()
    for step, call in kept:
        written_in = step if versions.prompt_of(step) else contexts[step.run_id, step.lane]
        conversation = step.run_id, step.lane, versions.prompt_of(written_in)
        last[conversation] = Call(step, call, known, written_in, last.get(conversation))
        calls.append(last[conversation])
    return calls
