"""What reports have counted so far. All of it can be counted again from the desk's own rows.

Ids are plain numbers, since what was counted of a deleted row has still to be taken off.
"""

from django.db import models

NONE = 0
"""In place of an id: all teams, all owners, or what has lost its inquiry."""


class Summary(models.Model):
    """One measure on one day: of the whole desk, of a team, or of one owner in a team."""

    name = models.CharField(max_length=100, primary_key=True)
    """The next four in one, so that any set of rows is fetched by key."""
    measure = models.CharField(max_length=20)
    day = models.DateField()
    team = models.BigIntegerField()
    owner = models.BigIntegerField()
    amounts = models.JSONField()

    class Meta:
        indexes = [models.Index(fields=["measure", "owner", "team", "day"], name="summaries")]


class Contribution(models.Model):
    """What one inquiry added to the summaries when it was last counted."""

    inquiry = models.BigIntegerField(primary_key=True)
    team = models.BigIntegerField()
    owner = models.BigIntegerField()
    facts = models.TextField()
    """As JSON. In text, which is half the size."""


class Recount(models.Model):
    """A trigger's note that an inquiry has changed. Only ever added, so writers never wait."""

    inquiry = models.BigIntegerField()


class SummaryState(models.Model):
    """The one row that says how the summaries were made. Without it they are not used."""

    basis = models.CharField(max_length=100)
    edition = models.BigIntegerField(default=0)
    """Rises with each change to the summaries."""

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(pk=1), name="one_summary_state")]
