"""What becomes of each of a batch of records that the shop sends."""

from collections.abc import Callable
from enum import StrEnum
from typing import TypeVar

from django.db import IntegrityError, transaction

T = TypeVar("T")


class Outcome(StrEnum):
    NEW = "new"
    CHANGED = "changed"
    SAME = "same"
    OLDER = "older"
    """Behind what is known, and so not taken over."""

    @classmethod
    def of(cls, *, is_new: bool, is_changed: bool) -> "Outcome":
        return cls.NEW if is_new else cls.CHANGED if is_changed else cls.SAME


def atomically(write: Callable[[], T], tries: int = 3) -> T:
    """If someone else creates one of the records meanwhile, the next try finds and updates it."""
    try:
        with transaction.atomic():
            return write()
    except IntegrityError:
        if tries == 1:
            raise
    return atomically(write, tries - 1)
