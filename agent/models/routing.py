from typing import Self

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Team, User
from agent.models.runs import Run
from agent.router.intents import NAMES, WITH_WORKFLOW
from infrastructure.writes import OftenSaved
from tickets.models import Inquiry
from tickets.models.teamwork import Priority, in_teams_of


class Intent(models.Model):
    """What the desk does with one kind of message."""

    key = models.SlugField(unique=True)
    name = models.CharField(_("Name"), max_length=50)
    path = models.CharField(_("Goes to"), max_length=10, choices=Run.Path, default=Run.Path.AGENT)
    team = models.ForeignKey(
        Team, models.SET_NULL, null=True, blank=True, related_name="+", verbose_name=_("Team")
    )
    priority = models.CharField(
        _("Urgency"), max_length=10, choices=Priority, default=Priority.NORMAL
    )

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return str(NAMES.get(self.key, self.name))

    @property
    def is_built_in(self) -> bool:
        return self.key in NAMES

    @property
    def has_workflow(self) -> bool:
        return self.key in WITH_WORKFLOW


class Rule(models.Model):
    """An admin's rule. It has plain phrases and no patterns, so that it cannot hang a worker."""

    name = models.CharField(_("Name"), max_length=80)
    phrases = models.TextField(_("Phrases"), max_length=2000, blank=True)
    senders = models.TextField(_("Senders"), max_length=2000, blank=True)
    intent = models.ForeignKey(
        Intent,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="rules",
        verbose_name=_("Intent"),
    )
    team = models.ForeignKey(
        Team, models.SET_NULL, null=True, blank=True, related_name="+", verbose_name=_("Team")
    )
    is_urgent = models.BooleanField(_("Mark it urgent"), default=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


class ExampleQuerySet(models.QuerySet["Example"]):
    def visible_to(self, actor: User) -> Self:
        return self.filter(
            models.Q(inquiry=None)
            | models.Q(inquiry__isnull=False) & in_teams_of(actor, "inquiry__")
        )


class Example(models.Model):
    """Written by an admin or, with an inquiry, a customer's words that staff have corrected.

    Never edited, only replaced: the count and the newest time then tell whether any has changed.
    """

    intent = models.ForeignKey(Intent, models.CASCADE, related_name="examples")
    text = models.TextField()
    inquiry = models.ForeignKey(Inquiry, models.CASCADE, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    objects = ExampleQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]


class Routing(OftenSaved):
    """Why an inquiry is labelled as it is."""

    inquiry = models.OneToOneField(Inquiry, models.CASCADE, primary_key=True, related_name="+")
    reason = models.TextField(blank=True)
    text = models.TextField(blank=True)
    """The words that were routed, which a correction turns into an example."""
    example = models.ForeignKey(Example, models.SET_NULL, null=True, related_name="+")
    corrected_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
