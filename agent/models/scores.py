from typing import Self

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Ability, User
from agent.models.evaluations import Attempt


class ScoreQuerySet(models.QuerySet["Score"]):
    def visible_to(self, actor: User) -> Self:
        return self if actor.can(Ability.OVERSEE) else self.none()

    def given(self) -> Self:
        return self.exclude(result="")

    def skipped(self) -> Self:
        return self.filter(result="")


class Score(models.Model):
    """One person's marks for one attempt. With none, they skipped it."""

    class Result(models.TextChoices):
        RIGHT = "right", _("Right")
        PARTLY = "partly", _("Partly right")
        WRONG = "wrong", _("Wrong")

    class Path(models.TextChoices):
        DIRECT = "direct", _("Direct")
        DETOUR = "detour", _("Small detour")
        WASTEFUL = "wasteful", _("Wasteful")

    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="scores", db_index=False)
    scorer = models.ForeignKey(User, models.PROTECT, related_name="+")
    result = models.CharField(max_length=10, choices=Result, blank=True)
    path = models.CharField(max_length=10, choices=Path, blank=True)
    comment = models.CharField(max_length=1000, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    objects = ScoreQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["attempt", "scorer"], name="one_score_a_person")
        ]

    @property
    def disagrees(self) -> bool:
        """With the automatic verdict, which has no "partly": any fault should have failed it."""
        return (self.result == self.Result.RIGHT) != (
            self.attempt.outcome == Attempt.Outcome.PASSED
        )
