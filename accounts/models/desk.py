from datetime import datetime, timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext, gettext_noop

from infrastructure.prepared import OnlyRow


def clean_bill() -> datetime:
    return timezone.now() + timedelta(minutes=1)


class Desk(models.Model):
    """The one row of settings that belong to the business, not to the machine."""

    UNNAMED = "Support"

    name = models.CharField(max_length=100, default=UNNAMED)
    currency = models.CharField(max_length=3)
    local_port = models.PositiveIntegerField(default=8000)
    """Where `serve` last listened, so that other processes can make links to it."""
    answered_steps = models.JSONField(default=list)
    """Steps of the first-run checklist that an admin has answered, or chosen to skip."""
    is_set_up = models.BooleanField(default=False)
    """The checklist was finished or dismissed."""
    backed_up_at = models.DateTimeField(null=True)
    """The moment that the newest backup holds."""
    restored_at = models.DateTimeField(null=True)
    """What was asked before this may have been dealt with in the time that the backup lacked."""
    well_until = models.DateTimeField(default=clean_bill)
    """Workers keep putting it off while all is well, so it also passes when none is left to."""

    objects = OnlyRow["Desk"]()

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(pk=1), name="one_desk")]

    @property
    def url(self) -> str:
        return settings.PUBLIC_URL or f"http://127.0.0.1:{self.local_port}"

    @property
    def is_well(self) -> bool:
        return timezone.now() < self.well_until


class Team(models.Model):
    FIRST_NAME = gettext_noop("Support")
    """What a new desk calls its team, until someone renames it."""

    name = models.CharField(max_length=100, unique=True)
    is_default = models.BooleanField(default=False)
    assigns_in_turn = models.BooleanField(default=False)

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(
                fields=["is_default"], condition=models.Q(is_default=True), name="one_default_team"
            )
        ]

    def __str__(self) -> str:
        return gettext(self.name) if self.name == self.FIRST_NAME else self.name
