from datetime import timedelta

from django.db import models
from django.utils import timezone

SILENCE = timedelta(seconds=30)
"""A worker or scheduler that has not been heard from for this long is taken to be gone."""


class Worker(models.Model):
    """A worker process's heartbeat. One that is stopped in good order takes its row with it."""

    id = models.UUIDField(primary_key=True)
    name = models.CharField(max_length=300)
    """Its host and process number."""
    started_at = models.DateTimeField()
    seen_at = models.DateTimeField()
    reaches_broker = models.BooleanField()

    def __str__(self) -> str:
        return self.name

    @property
    def is_alive(self) -> bool:
        return timezone.now() - self.seen_at < SILENCE


class Watch(models.Model):
    """What the desk remembers of its own state. There is one row, once a worker has run."""

    scheduled_at = models.DateTimeField(null=True)
    """When a worker last carried out what a scheduler had sent."""
    checked_at = models.DateTimeField(null=True)
    suspected = models.JSONField(default=list)
    """The parts that were unwell at the last check."""
    confirmed = models.JSONField(default=list)
    """Those of them that were at the check before, too. Admins have been told of these."""

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(pk=1), name="one_watch")]
