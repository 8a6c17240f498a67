"""Texts by their hash. Those that many runs share are stored once for the whole desk."""

import hashlib
from collections.abc import Iterable
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models.signals import post_migrate
from django.dispatch import receiver
from django.utils import timezone

from agent.models import SharedText

TRUSTED_FOR = timedelta(days=1)

_stored: dict[str, datetime] = {}
"""Until when each is sure to stay, so that a process need only make sure of it once a day."""


def version_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]


def share(texts: Iterable[str]) -> list[str]:
    """Their versions. This makes no query for texts that are known to be stored."""
    pairs = [(version_of(text), text) for text in texts]
    now = timezone.now()
    if new := {version: text for version, text in pairs if _stored.get(version, now) <= now}:
        # In order, so that two workers who bring the same texts cannot deadlock.
        rows = [
            SharedText(version=version, text=new[version], used_at=now) for version in sorted(new)
        ]
        SharedText.objects.bulk_create(
            rows, update_conflicts=True, unique_fields=["version"], update_fields=["used_at"]
        )
        transaction.on_commit(partial(_stored.update, dict.fromkeys(new, now + TRUSTED_FOR)))
    return [version for version, _text in pairs]


def shared(versions: Iterable[str]) -> dict[str, str]:
    return dict(SharedText.objects.filter(pk__in=set(versions)).values_list("version", "text"))


def forget_unused(since: datetime) -> None:
    """A run that takes one up meanwhile either renews it first, or stores it again."""
    # Twice over, since machines' clocks may differ.
    SharedText.objects.filter(used_at__lt=since - 2 * TRUSTED_FOR).delete()


@receiver(post_migrate)
def forget_what_is_stored(**kwargs: Any) -> None:
    """The database may have been set up afresh."""
    _stored.clear()
