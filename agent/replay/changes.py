"""A call's prompt, policy and tools as they were, beside what they are today."""

import difflib
import json
from dataclasses import dataclass
from typing import Any

from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _

from accounts.models import Ability, User
from agent.models import AssistantSettings
from agent.replay import texts, versions
from agent.replay.calls import Call
from agent.tools import TOOLS, Tool, steering

LABELS = {"prompt": _("Prompt"), "policy": _("Policy"), "tone": _("Tone"), "tool": _("Tool")}


@dataclass(frozen=True)
class Version:
    part: str
    name: str
    version: str
    then: str
    now: str | None
    """None for a tool that has been turned off or deleted."""
    is_shown: bool = True
    """Whether the reader may see what it is now."""

    @property
    def label(self) -> str:
        return str(LABELS[self.part])

    @property
    def has_changed(self) -> bool:
        return self.then != self.now

    @cached_property
    def difference(self) -> list[str]:
        """The lines of a unified diff, without its heading."""
        if self.now is None or not self.is_shown:
            return []
        lines = difflib.unified_diff(self.then.splitlines(), self.now.splitlines(), lineterm="")
        return list(lines)[2:]


class Today:
    """With no reader, as for a command, everything is shown."""

    def __init__(self, reader: User | None = None) -> None:
        self.reader = reader
        self.settings, self.tools = AssistantSettings.objects.get(), TOOLS.all()

    def versions_of(self, call: Call) -> list[Version]:
        prompt = versions.prompt_of(call.written_in)
        now = versions.in_force(prompt, self.settings)
        recorded = call.written_in.sent["versions"]
        return [
            Version(
                part,
                prompt if part == "prompt" else "",
                recorded[part],
                call.known.get(recorded[part], ""),
                now[part],
            )
            for part in LABELS
            if part in recorded
        ] + [self._of_tool(sent) for sent in call.tools]

    def _of_tool(self, sent: dict[str, Any]) -> Version:
        schema = schema_in(sent)
        tool = self.tools.get(schema["name"])
        then, now = _comparable(schema), _comparable(tool.schema) if tool else None
        is_shown = tool is None or self._may_see(tool)
        return Version("tool", schema["name"], texts.version_of(then), then, now, is_shown)

    def _may_see(self, tool: Tool) -> bool:
        reader = self.reader
        if reader is None or not tool.is_outside:
            return True
        return reader.can(Ability.ADMINISTER) or reader.role.may_ask(tool.name)


def schema_in(sent: dict[str, Any]) -> dict[str, Any]:
    """Out of the wrapping of either API."""
    schema = sent.get("function", sent)
    return {key: schema[key] for key in ("name", "description", "parameters") if key in schema}


def _comparable(schema: dict[str, Any]) -> str:
    if schema["name"] == steering.more_tools.name:
        schema = schema | {"description": ""}  # It lists whatever is out of view in that one call.
    return json.dumps(schema, indent=2, ensure_ascii=False, sort_keys=True)
