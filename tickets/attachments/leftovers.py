"""Removes files that were written for a message which then was not saved.

A note in the storage names them beforehand. Only those are ever looked at, so a desk that is
pointed at the wrong database does not take every attachment for a leftover.
"""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta
from uuid import UUID, uuid4

from django.core.files.storage import default_storage
from django.db import Error, InterfaceError, OperationalError
from django.db.models import Max, QuerySet
from django.utils import timezone

from infrastructure import files
from infrastructure.turns import network_call
from tickets.models import Attachment

logger = logging.getLogger(__name__)

NOTES = "attaching"
LONGEST_SAVE = timedelta(hours=1)


@contextmanager
def removed_after(keys: Sequence[UUID]) -> Iterator[None]:
    """Around the writing of the files and the transaction that gives them rows."""
    note = f"{NOTES}/{uuid4().hex}"
    # `stored_as` has no index, so the search for their rows is kept to the new ones.
    newest = Attachment.objects.aggregate(pk=Max("pk", default=0))["pk"]
    with network_call():
        files.write(note, " ".join(key.hex for key in keys).encode())
    is_in_doubt = False
    try:
        yield
    except (OperationalError, InterfaceError, files.Unreachable):
        is_in_doubt = True  # A commit or a write whose answer was lost may yet take effect.
        raise
    finally:
        if not is_in_doubt:
            try:
                _settle(note, keys, Attachment.objects.filter(pk__gt=newest))
            except (OSError, Error) as error:  # A saved message must not be answered as a failure.
                logger.warning("%s is left to the sweep: %s", note, type(error).__name__)


def sweep() -> None:
    """After a crash or an outage."""
    before = timezone.now() - LONGEST_SAVE
    for note in files.names(NOTES):
        with suppress(FileNotFoundError):  # Its writer or another worker has just settled it.
            if default_storage.get_modified_time(note) < before:
                keys = [UUID(key) for key in files.read(note).decode().split()]
                _settle(note, keys, Attachment.objects.all())


def _settle(note: str, keys: Sequence[UUID], rows: QuerySet[Attachment]) -> None:
    used = set(rows.filter(stored_as__in=keys).values_list("stored_as", flat=True))
    with network_call():
        for key in set(keys) - used:
            default_storage.delete(Attachment(stored_as=key).stored_name)
        default_storage.delete(note)
