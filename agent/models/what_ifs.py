from decimal import Decimal
from typing import Self

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from accounts.models import Ability, User
from agent.models.evaluations import Experiment
from agent.models.runs import Run
from tickets.models.teamwork import in_teams_of


class WhatIf(Experiment):
    """Past runs, made again on other settings. It holds nothing of any customer's."""

    started_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    changes = models.JSONField(default=dict)
    """As `agent.whatif.changes.Changes` has them."""

    def get_absolute_url(self) -> str:
        return reverse("what_if", args=[self.pk])


class RerunQuerySet(models.QuerySet["Rerun"]):
    def visible_to(self, actor: User) -> Self:
        if not actor.can(Ability.OVERSEE):
            return self.none()
        return self.filter(in_teams_of(actor, "run__inquiry__"))


class Rerun(models.Model):
    """One run made again. All are listed when the what-if starts, and filled in as they end."""

    class Verdict(models.IntegerChoices):
        """In the order in which they deserve a look."""

        DIFFERENT = 1, _("Different")
        HANDED_OVER = 2, _("Now handed over")
        REJECTED = 3, _("Same as rejected")
        CANNOT_TELL = 4, _("Cannot tell")
        REWORDED = 5, _("Same actions, other words")
        UNCHANGED = 6, _("As before, never approved")
        APPROVED = 7, _("Same as approved")

    what_if = models.ForeignKey(WhatIf, models.CASCADE, related_name="reruns")
    run = models.ForeignKey(Run, models.CASCADE, related_name="reruns")
    verdict = models.PositiveSmallIntegerField(choices=Verdict, null=True)
    """None until it has been run."""
    reason = models.TextField(blank=True)
    """Why nothing can be told, in English."""
    unanswered = models.TextField(blank=True)
    """The call that the record has no answer for."""
    then = models.JSONField(null=True)
    now = models.JSONField(null=True)
    decided = models.JSONField(null=True)
    """Each of these three is an `agent.whatif.comparing.Result`."""
    is_as_then = models.BooleanField(default=False)
    tokens = models.PositiveBigIntegerField(default=0)
    cost = models.DecimalField(max_digits=14, decimal_places=8, default=Decimal(0))

    objects = RerunQuerySet.as_manager()

    @property
    def tone(self) -> str:
        tones = {
            self.Verdict.DIFFERENT: "danger",
            self.Verdict.REJECTED: "danger",
            self.Verdict.HANDED_OVER: "warning",
            self.Verdict.APPROVED: "good",
        }
        return tones.get(self.Verdict(self.verdict), "") if self.verdict else ""
