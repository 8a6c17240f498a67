from zoneinfo import ZoneInfo

from django.db import models
from django.utils.translation import gettext_lazy as _

from infrastructure.prepared import only_row
from infrastructure.writes import OftenSaved
from tickets.models.inquiries import Inquiry

MINUTES_A_DAY = 24 * 60


def always_open() -> list[list[list[int]]]:
    return [[[0, MINUTES_A_DAY]] for _weekday in range(7)]


class Target(models.TextChoices):
    FIRST_REPLY = "first_reply", _("First reply")
    RESOLUTION = "resolution", _("Resolution")


class Targets(models.Model):
    """The desk's hours and what it promises. Until an admin saves the one row, every hour counts
    and nothing is promised: a guess at the hours would raise false alarms."""

    time_zone = models.CharField(max_length=64, default="UTC")
    week = models.JSONField(default=always_open)
    """From Monday, each day's [opens, closes] in minutes. Overnight, `closes` passes 1440."""
    country = models.CharField(max_length=2, blank=True)
    region = models.CharField(max_length=40, blank=True)
    closed_days = models.JSONField(default=dict)
    """The desk's own holidays: their names, by ISO date."""
    allowed = models.JSONField(default=dict)
    """Business seconds, under keys such as "first_reply_urgent". No key, no target."""
    warn_at_percent = models.PositiveSmallIntegerField(default=75)
    edition = models.PositiveIntegerField(default=0)
    """Rises with each save, which is how running clocks are known to be out of date."""

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(pk=1), name="one_set_of_targets")]

    @classmethod
    def current(cls) -> "Targets":
        return only_row.first(model=cls) or cls(pk=1)

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    def seconds_for(self, target: str, priority: str) -> int | None:
        seconds: int | None = self.allowed.get(f"{target}_{priority}")
        return seconds


class Clock(OftenSaved):
    """The business time that a customer has waited on the desk. Changed under its inquiry's lock.

    An inquiry has none if we started it and they have not answered, or if it was merged away.
    """

    class Stage(models.IntegerChoices):
        IN_TIME = 0
        NEARLY_DUE = 1
        MISSED = 2

    inquiry = models.OneToOneField(Inquiry, models.CASCADE, primary_key=True, related_name="clock")
    first_reply_at = models.DateTimeField(null=True)
    first_reply_seconds = models.PositiveIntegerField(null=True)
    first_reply_missed = models.BooleanField(null=True)
    """True as soon as it is late, False once it is met. Empty until then, or with no target."""
    resolution_seconds = models.PositiveIntegerField(null=True)
    """Set while the inquiry is closed."""
    resolution_missed = models.BooleanField(null=True)

    owes_reply = models.BooleanField(default=True)
    counted_seconds = models.PositiveIntegerField(default=0)
    """Up to the last pause."""
    running_since = models.DateTimeField(null=True)
    first_reply_told = models.PositiveSmallIntegerField(choices=Stage, default=Stage.IN_TIME)
    resolution_told = models.PositiveSmallIntegerField(choices=Stage, default=Stage.IN_TIME)
    alarm_at = models.DateTimeField(null=True)
    """When someone next has to be told something."""
    edition = models.PositiveIntegerField(default=0)
    """Of the targets by which its times were worked out."""

    class Meta:
        indexes = [
            models.Index(
                fields=["alarm_at"], condition=models.Q(alarm_at__isnull=False), name="alarms"
            ),
            models.Index(
                fields=["edition"],
                condition=models.Q(running_since__isnull=False),
                name="running_clocks",
            ),
        ]
