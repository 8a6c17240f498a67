"""All that the sandbox learns of the real desk. What is not listed here, it never has."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from django.core import serializers
from django.db import models, transaction

from accounts.models import Ceiling, Desk, Role, Team, ToolRight, User
from agent.models import AssistantSettings, Example, Intent, Lesson, Provider, ReplyTemplate, Rule
from agent.providers import service
from agent.providers.presets import PRESETS
from tickets.models import Article, Policy

WHOLE: tuple[type[models.Model], ...] = (
    *(Desk, Team, Role, ToolRight, Ceiling),
    *(Policy, AssistantSettings, ReplyTemplate, Intent, Rule),
)
ADMIN, SUPERVISOR = "admin@sandbox.invalid", "supervisor@sandbox.invalid"


@dataclass(frozen=True)
class Overrides:
    """None keeps the desk's own."""

    model: str | None = None
    small_model: str | None = None
    policy: str | None = None
    paths: Mapping[str, str] = field(default_factory=dict)
    """Where each of these intents goes."""


def of_the_desk(overrides: Overrides) -> dict[str, Any]:
    """It holds the model's key, so it goes through a pipe and nowhere else."""
    current = service.current()
    small_model = overrides.small_model
    return {
        "rows": serializers.serialize("json", _rows()),
        "lessons": list(
            Lesson.objects.confirmed().values("pk", "text", "terms", "intents", "tools")
        ),
        "assistant": User.objects.assistant().pk,
        "policy": overrides.policy,
        "paths": dict(overrides.paths),
        "provider": {
            **{name: getattr(current.provider, name) for name in _provider_fields()},
            **{name: getattr(current, name) for name in ("base_url", "api", "key")},
            "preset": next(name for name, each in PRESETS.items() if each is current.preset),
            "model": current.model if overrides.model is None else overrides.model,
            "small_model": current.small_model if small_model is None else small_model,
        },
    }


@transaction.atomic
def install(copy: dict[str, Any]) -> None:
    """Inside the sandbox, in place of a new desk's defaults."""
    User.objects.all().delete()
    for model in reversed(WHOLE):
        model._base_manager.all().delete()
    for row in serializers.deserialize("json", copy["rows"]):
        row.object.save()
    roles = {role.key: role for role in Role.objects.all()}
    User.objects.create(
        pk=copy["assistant"],
        email=User.ASSISTANT_EMAIL,
        role=roles[Role.ASSISTANT],
        is_active=False,
    )
    admin = User.objects.create(email=ADMIN, role=roles[Role.ADMIN])
    User.objects.create(email=SUPERVISOR, role=roles[Role.SUPERVISOR])
    Lesson.objects.bulk_create(Lesson(confirmed_by=admin, **each) for each in copy["lessons"])
    if copy["policy"] is not None:
        AssistantSettings.objects.update(policy=copy["policy"])
    for intent, path in copy["paths"].items():
        Intent.objects.filter(key=intent).update(path=path)
    Provider.objects.create(pk=1, **copy["provider"])


def _rows() -> Iterator[models.Model]:
    for model in WHOLE:
        yield from model._base_manager.all()
    for example in Example.objects.all():
        example.inquiry = None
        yield example
    for article in Article.objects.public():  # The assistant never sees the others.
        article.editor = None
        yield article


def _provider_fields() -> list[str]:
    prices = [each.name for each in Provider._meta.fields if each.name.endswith("_price")]
    return ["is_on", "sees_images", *prices]
