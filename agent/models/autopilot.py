from typing import Any, Self

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from infrastructure.money import amount_field

LONGEST_KIND = 200


class Stance(models.TextChoices):
    """What autopilot made of a card whose kind has a rule. All but two say why people have it."""

    WAITING = "waiting", _("Autopilot is looking at this card.")
    APPROVED = "approved", _("Autopilot approved this card.")
    SAMPLED = (
        "sampled",
        _("Autopilot's random sample: your decision shows whether its rule can still be trusted."),
    )
    STOPPED = "stopped", _("Its rule has been turned off or suspended.")
    LATE = "late", _("Autopilot did not get to it in time.")
    HIGH_RISK = "high_risk", _("It uses a high-risk tool.")
    STAFF = "staff", _("Staff or a program asked for it.")
    EDITED = "edited", _("A person has stepped in.")
    EXCEPTION = "exception", _("It is an exception to policy.")
    WARNING = "warning", _("It has a warning or an objection.")
    OVERRULED = "overruled", _("A person recently rejected or changed a card of this customer's.")
    UNVERIFIED = "unverified", _("The sender is not verified.")
    LINKED = "linked", _("It involves an order that is not this customer's.")
    ADDRESS = "address", _("It is not a status report to the order's own address.")
    WATCH_ONLY = "watch_only", _("Its mailbox is only watched.")
    NO_OWNER = "no_owner", _("It leaves something to do by hand, and nobody would own that.")
    PER_ACTION = "per_action", _("It is over the ceiling per action.")
    PER_CUSTOMER = "per_customer", _("It is over the ceiling per customer.")
    PER_DAY = "per_day", _("It is over the ceiling per day.")
    REFUSED = "refused", _("It did not pass the checks that every approval must pass.")


class AutopilotRuleQuerySet(models.QuerySet[Any]):
    def on(self) -> Self:
        return self.filter(ended_at=None)


class AutopilotRule(models.Model):
    """Its terms never change. New terms are a new rule, so that a card names those it ran under."""

    class Ending(models.TextChoices):
        TURNED_OFF = "turned_off", _("It was turned off.")
        REPLACED = "replaced", _("A rule with new ceilings took its place.")
        SAMPLES = "samples", _("People rejected or edited too many of its samples.")
        REOPENINGS = "reopenings", _("Too many of the inquiries that it answered were reopened.")
        RIGHTS = "rights", _("Whoever turned it on is no longer an active admin.")
        CHANGED = "changed", _("The model, prompt, policy or tool that earned it has changed.")
        RESTORED = "restored", _("The desk was restored from a backup.")

    kind = models.CharField(max_length=LONGEST_KIND)
    basis = models.CharField(max_length=16, blank=True)
    """That of the cards which earned it."""
    per_action = amount_field()
    per_customer = amount_field()
    per_day = amount_field()
    """These three are money in the kind's currency, or cards for a kind that gives nothing back."""
    sample_percent = models.PositiveSmallIntegerField()
    turned_on_by = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    created_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True)
    ending = models.CharField(max_length=10, choices=Ending, blank=True)

    objects = AutopilotRuleQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["kind"], condition=models.Q(ended_at=None), name="one_rule_a_kind"
            )
        ]

    @property
    def is_suspended(self) -> bool:
        return self.ending not in ("", self.Ending.TURNED_OFF, self.Ending.REPLACED)

    def actor(self) -> User:
        """Its admin's present rights, marked so that nothing is recorded as their own doing."""
        admin = User.objects.get(pk=self.turned_on_by_id)
        admin.autopilot_rule = self.pk
        return admin
