"""What the loop's cards rest on. Trust earned under one model, prompt or policy ends with it."""

import hashlib
import json
from collections.abc import Collection, Iterable

from django.forms import model_to_dict

from agent.autopilot.kinds import Kind
from agent.models import AssistantSettings, CustomTool, Run
from agent.providers import service
from agent.replay import versions
from agent.tools import TOOLS
from tickets.models import Policy


def of(kind: str) -> str:
    return of_each([kind])[kind]


def of_each(keys: Collection[str]) -> dict[str, str]:
    """A digest for each kind, as things stand. A workflow's is empty, and costs no query."""
    kinds = [kind for kind in map(Kind.read, keys) if kind.path == Run.Path.AGENT]
    found = dict.fromkeys(keys, "")
    if kinds:
        loop, rows = _loop(), _versions(name for kind in kinds for name in kind.tools)
        for kind in kinds:
            text = json.dumps([loop, [rows.get(name) for name in kind.tools]], default=str)
            found[kind.key] = hashlib.blake2s(text.encode(), digest_size=8).hexdigest()
    return found


def _loop() -> list[object]:
    """Not the key, prices or cap, which change nothing that the model says."""
    used = service.current()
    settings = [model_to_dict(model.objects.get()) for model in (AssistantSettings, Policy)]
    return [used.base_url, used.model, used.small_model, versions.every_prompt(), settings]


def _versions(tools: Iterable[str]) -> dict[str, str]:
    names = set(tools) - TOOLS.built_in.keys()
    rows = CustomTool.objects.filter(name__in=names) if names else []
    return {row.name: row.version for row in rows}
