"""Texts by their hash. Those that many runs share are stored once for the whole desk."""

import hashlib
import json
from collections.abc import Iterable
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models.signals import post_migrate
from django.dispatch import receiver

from agent.models import SharedText

_stored: set[str] = set()
"""Rows are never changed or deleted, so a process need only make sure of each once."""

as_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
"""As the provider's client writes a request."""


def version_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]


def share(texts: Iterable[str]) -> list[str]:
    """Their versions. This makes no query for texts that are known to be stored."""
    pairs = [(version_of(text), text) for text in texts]
    if new := {version: text for version, text in pairs if version not in _stored}:
        # In order, so that two workers who bring the same texts cannot deadlock.
        rows = [SharedText(version=version, text=new[version]) for version in sorted(new)]
        SharedText.objects.bulk_create(rows, ignore_conflicts=True)
        transaction.on_commit(partial(_stored.update, new))
    return [version for version, _text in pairs]


def shared(versions: Iterable[str]) -> dict[str, str]:
    return dict(SharedText.objects.filter(pk__in=set(versions)).values_list("version", "text"))


@receiver(post_migrate)
def forget_what_is_stored(**kwargs: Any) -> None:
    """The database may have been set up afresh."""
    _stored.clear()
