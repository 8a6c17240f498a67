from typing import Any, Self

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Ability, User
from agent.models.proposals import Proposal


class MemoryQuerySet(models.QuerySet[Any]):
    def visible_to(self, actor: User) -> Self:
        """Memory is drawn from every team's cards."""
        return self if actor.can(Ability.TEACH) else self.none()


class Case(models.Model):
    """How a card of the assistant's ended. It crosses customers, so it has no free text."""

    class Outcome(models.TextChoices):
        APPROVED = "approved", _("Approved unchanged")
        AUTOPILOT = "autopilot", _("Approved by autopilot")
        EDITED = "edited", _("Approved after an edit")
        REJECTED = "rejected", _("Rejected")
        FAILED = "failed", _("Failed")

    proposal = models.OneToOneField(Proposal, models.CASCADE, related_name="case")
    intents = models.TextField(blank=True)
    """Sorted and joined by spaces, like `tools`, so that like cases are one range of an index."""
    tools = models.TextField(blank=True)
    outcome = models.CharField(max_length=10, choices=Outcome)
    created_at = models.DateTimeField(default=timezone.now)

    objects = MemoryQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["intents", "-id"], name="similar_cases")]


class LessonQuerySet(MemoryQuerySet):
    def suggested(self) -> Self:
        return self.filter(confirmed_by=None)

    def confirmed(self) -> Self:
        return self.filter(confirmed_by__isnull=False)


class Lesson(models.Model):
    LONGEST = 400

    class Source(models.TextChoices):
        REJECTION = "rejection", _("From a rejection")
        EDIT = "edit", _("From an edit")
        STAFF = "staff", _("Written by staff")

    text = models.CharField(max_length=LONGEST, db_index=True)
    terms = models.JSONField(default=list)
    """Those of its text, found when it is confirmed so that no run has to."""
    intents = models.JSONField(default=list, blank=True)
    tools = models.JSONField(default=list, blank=True)
    source = models.CharField(max_length=10, choices=Source, default=Source.STAFF)
    proposal = models.ForeignKey(Proposal, models.SET_NULL, null=True, related_name="lessons")
    confirmed_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    """Until someone confirms it, it is a suggestion, and no run sees it."""
    times_suggested = models.PositiveIntegerField(default=1)
    times_recalled = models.PositiveBigIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)

    objects = LessonQuerySet.as_manager()
