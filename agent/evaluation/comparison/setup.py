"""The settings that an evaluation ran with, kept as text so that any two can be told apart."""

import difflib
import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal

from django.db.models import Model
from django.forms import model_to_dict
from django.utils.translation import gettext_lazy as _

from accounts.models import Role
from agent.evaluation.comparison.wording import Wording
from agent.models import AssistantSettings, Evaluation, Example, Intent, Lesson, ReplyTemplate, Rule
from agent.replay import versions
from agent.tools import TOOLS
from tickets.models import Article, Policy

Setup = dict[str, dict[str, str]]
"""For each part, the text of each thing in it."""

PARTS = {
    "model": _("Model"),
    "prompt": _("Prompt"),
    "policy": _("Policy"),
    "orders": _("Order policy"),
    "routing": _("Routing"),
    "replies": _("Standard replies"),
    "articles": _("Articles"),
    "tools": _("Tools"),
}


@dataclass(frozen=True)
class Edit:
    name: str
    label: str
    removed: list[str]
    added: list[str]


@dataclass(frozen=True)
class Difference:
    key: str
    edits: list[Edit]

    @property
    def label(self) -> str:
        return str(PARTS[self.key])


def current() -> Setup:
    assistant = AssistantSettings.objects.get()
    lessons = Lesson.objects.confirmed().order_by("pk").values_list("text", "intents", "tools")
    return {
        "prompt": versions.every_prompt()
        | _fields(assistant, "policy")
        | {"lessons": _tally(lessons)},
        "policy": {"policy": assistant.policy},
        "orders": _fields(Policy.objects.get()),
        "routing": _routing(),
        "replies": {f"{row.key} ({row.language})": row.text for row in ReplyTemplate.objects.all()},
        "articles": {"articles": "\n".join(_articles())},
        "tools": {"tools": "\n".join(_tools())},
    }


def differences(earlier: Evaluation, later: Evaluation) -> list[Difference]:
    before, after, wording = _of(earlier), _of(later), Wording()
    found = [
        Difference(key, [*_edits(before.get(key, {}), after.get(key, {}), wording)])
        for key in PARTS
    ]
    return [difference for difference in found if difference.edits]


def _of(evaluation: Evaluation) -> Setup:
    models = {"model": evaluation.model, "small_model": evaluation.small_model}
    return {**evaluation.setup, "model": models}


def _edits(before: dict[str, str], after: dict[str, str], wording: Wording) -> Iterator[Edit]:
    for name in sorted(before | after):
        old, new = before.get(name, "").splitlines(), after.get(name, "").splitlines()
        spans = difflib.SequenceMatcher(None, old, new).get_opcodes()
        if changed := [span[1:] for span in spans if span[0] != "equal"]:
            removed = [line for start, end, *_new in changed for line in old[start:end]]
            added = [line for *_old, start, end in changed for line in new[start:end]]
            sides = ([wording.value(name, line) for line in side] for side in (removed, added))
            yield Edit(name, wording.label(name), *sides)


def _routing() -> dict[str, str]:
    rules = Rule.objects.values_list("name", "intent__key", "phrases", "senders")
    return {
        "intents": "\n".join(f"{intent.key} → {intent.path}" for intent in Intent.objects.all()),
        "rules": "\n".join(
            f"{name}: {', '.join([*phrases.splitlines(), *senders.splitlines()])} → {intent or '—'}"
            for name, intent, phrases, senders in rules
        ),
        "examples": _tally(Example.objects.values_list("intent__key", "text")),
    }


def _articles() -> Iterator[str]:
    rows = Article.objects.order_by("pk").values_list("title", "body", "is_public")
    for title, *content in rows.iterator():
        yield f"{title} #{_digest(content)}"


def _tools() -> Iterator[str]:
    for name in Role.objects.get(key=Role.ASSISTANT).askable:
        if tool := TOOLS.built_in.get(name):
            yield f"{name} #{_digest([tool.description, tool.schema])}"


def _fields(row: Model, *left_out: str) -> dict[str, str]:
    fields = model_to_dict(row, exclude=["id", *left_out])
    return {name: _lines(value) for name, value in fields.items()}


def _lines(value: object) -> str:
    if isinstance(value, Decimal):
        return f"{value.normalize():f}"  # 50.000 could be read as fifty thousand.
    if isinstance(value, list):
        return "\n".join(value)
    return "" if value is None else str(value)


def _tally(rows: Iterable[object]) -> str:
    """For what may hold customers' words, and so may have to be erased."""
    listed = list(rows)
    return f"{len(listed)} #{_digest(listed)}"


def _digest(content: object) -> str:
    return hashlib.blake2s(json.dumps(content, sort_keys=True).encode(), digest_size=4).hexdigest()
