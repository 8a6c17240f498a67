"""Seals audit entries into a hash chain, in batches, so that writers never queue for it."""

import hashlib
import json
import logging
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from typing import Any

from django.conf import settings
from django.db import IntegrityError, transaction
from filelock import FileLock

from accounts.models import AuditEntry, AuditSeal
from infrastructure import files

logger = logging.getLogger(__name__)

BATCH = 900
SEALED_FIELDS = ("pk", "at", "actor_id", "event", "subject", "run_id", "facts")
HEAD = "audit_head"
"""The newest link, outside the database: a chain alone cannot show that its end was cut off."""


def seal() -> None:
    with FileLock(settings.DATA_DIR / f"{HEAD}.lock"):
        try:
            while _seal_batch():
                pass
        except IntegrityError:
            logger.info("Another machine sealed these entries first")
        if last := AuditSeal.objects.order_by("number").last():
            _move_head(f"{last.number} {last.digest}")


def head() -> str:
    try:
        return files.read(HEAD).decode()
    except FileNotFoundError:
        return ""


def faults() -> Iterator[str]:
    """Each way in which the log differs from what was sealed."""
    if not _chain_holds(head()):
        yield f"The newest sealed entries are missing, or the file {HEAD} is from another database."
    seals = list(AuditSeal.objects.order_by("number").values_list("number", "digest"))
    sealed = AuditEntry.objects.filter(seal__lte=seals[-1][0] if seals else 0)
    rows = sealed.order_by("seal", "pk").values_list("seal", *SEALED_FIELDS).iterator()
    previous = {number + 1: digest for number, digest in seals}
    found = {
        number: _digest(previous.get(number, ""), (row[1:] for row in batch))
        for number, batch in groupby(rows, key=lambda row: row[0])
    }
    for number, digest in seals:
        if found.pop(number, None) != digest:
            yield f"Entries under seal {number}, or the seal before it, were changed or removed."
    for number in found:
        yield f"Seal {number} is missing."


def _seal_batch() -> bool:
    unsealed = AuditEntry.objects.filter(seal=None).order_by("pk")
    # The link is read first, so that sealing entries twice means taking a number twice.
    last = AuditSeal.objects.order_by("number").last() or AuditSeal(number=0, digest="")
    rows = list(unsealed.values_list(*SEALED_FIELDS)[:BATCH])
    if rows:
        with transaction.atomic():
            digest = _digest(last.digest, rows)
            link = AuditSeal.objects.create(number=last.number + 1, digest=digest)
            AuditEntry.objects.filter(pk__in=[row[0] for row in rows]).mark_sealed(link)
    return len(rows) == BATCH


@lru_cache(maxsize=1)  # So that a desk at rest does not ask its bucket every two seconds.
def _move_head(link: str) -> None:
    # A head that the chain has lost is evidence, and must not be written over.
    if (stored := head()) != link and _chain_holds(stored):
        files.write(HEAD, link.encode())


def _chain_holds(link: str) -> bool:
    number, _, digest = link.partition(" ")
    return not number or (
        number.isdecimal() and AuditSeal.objects.filter(number=number, digest=digest).exists()
    )


def _digest(previous: str, rows: Iterable[tuple[Any, ...]]) -> str:
    text = json.dumps([previous, *rows], sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()
