from datetime import datetime, timedelta

from django.db import models

from agent.models.actions import Action
from infrastructure.leases import Leased, LeasedQuerySet


class OutsideCall(Leased):
    """An approved action's dealings with another system. It lasts until the action has settled."""

    VALID_FOR = timedelta(minutes=1)

    action = models.OneToOneField(Action, models.CASCADE, related_name="outside_call")
    sent_at = models.DateTimeField(null=True)
    """Committed before the request is made, so it may also be set for one that never left."""
    is_accepted = models.BooleanField(default=False)
    reference = models.CharField(max_length=200, blank=True)
    """What the other side calls the work that it has accepted."""
    tries = models.PositiveIntegerField(default=0)
    """Fetches before it is sent, and lookups afterwards."""
    is_announced = models.BooleanField(default=False)

    objects = LeasedQuerySet.as_manager()

    @property
    def expires_at(self) -> datetime | None:
        return self.sent_at and self.sent_at + self.VALID_FOR
