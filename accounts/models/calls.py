from django.db import models
from django.utils import timezone

from infrastructure.writes import OftenSaved


class KeptCall(OftenSaved):
    """A POST that came with an Idempotency-Key, and what it was answered."""

    key = models.CharField(max_length=64, unique=True)
    """A digest of the user and their Idempotency-Key."""
    digest = models.CharField(max_length=64)
    """Of the path and the body."""
    status = models.PositiveSmallIntegerField(null=True)
    """Empty until it has been answered."""
    answer = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
