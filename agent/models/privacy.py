from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from infrastructure.leases import Leased, LeasedQuerySet


class Retention(models.Model):
    """There is one row, once an admin has changed the default."""

    FEWEST_DAYS, MOST_DAYS = 7, 3650

    trace_days = models.PositiveSmallIntegerField(
        null=True,
        blank=True,
        default=180,
        validators=[MinValueValidator(FEWEST_DAYS), MaxValueValidator(MOST_DAYS)],
    )
    """Empty keeps traces for ever."""

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(pk=1), name="one_retention")]

    @classmethod
    def current(cls) -> "Retention":
        return cls.objects.first() or cls(pk=1)


class Cleanup(Leased):
    """What an erasure could not do in its transaction. The row goes once that has been done."""

    files = models.JSONField(default=list)
    """Their names in the storage, which say nothing of anyone."""

    objects = LeasedQuerySet.as_manager()
