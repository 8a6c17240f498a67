from datetime import timedelta
from typing import TYPE_CHECKING, Self

from django.apps import apps
from django.db import models
from django.db.models.lookups import IsNull
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Ability, ApiKey, User
from agent.models.autopilot import LONGEST_KIND, AutopilotRule, Stance
from agent.models.moving import Moving
from agent.models.runs import Run, in_reach_of
from infrastructure import prepared
from infrastructure.choices import status_label
from infrastructure.leases import DueQuerySet, after_grace
from infrastructure.money import ZERO, amount_field
from tickets.models import Inquiry, Message

if TYPE_CHECKING:
    from agent.models.actions import Action


class ProposalQuerySet(DueQuerySet):
    def visible_to(self, actor: User) -> Self:
        if actor.can(Ability.ALL_TEAMS):
            return self
        # What a colleague asked for with a button on an order belongs to no team, like the order.
        on_order = apps.get_model("agent", "Action").objects.filter(
            proposal=models.OuterRef("pk"), order__isnull=False, grant=None
        )
        # Not `Exists`: under an OR, PostgreSQL would hash every action to count a few cards.
        first = models.Subquery(on_order.order_by().values("pk")[:1])
        is_open_to_all = models.Q(IsNull(first, False), inquiry=None, run=None)
        return self.filter(in_reach_of(actor, "requester") | is_open_to_all)

    def pending(self) -> Self:
        return self.filter(status=Proposal.Status.PENDING)


class Proposal(Moving):
    LIFETIME = timedelta(days=7)

    class Status(models.TextChoices):
        PENDING = "pending", _("Awaiting approval")
        EXECUTING = "executing", _("Approved")
        EXECUTED = "executed", _("Done")
        FAILED = "failed", _("Failed")
        REJECTED = "rejected", _("Rejected")
        STALE = "stale", _("Out of date")
        EXPIRED = "expired", _("Expired")

    inquiry = models.ForeignKey(Inquiry, models.CASCADE, null=True, related_name="proposals")
    run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="proposals")
    requester = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    api_key = models.ForeignKey(ApiKey, models.PROTECT, null=True, related_name="+", db_index=False)
    """Through which it was first asked for."""
    status = models.CharField(max_length=10, choices=Status, default=Status.PENDING)
    version = models.PositiveIntegerField(default=1)
    messages = models.ManyToManyField(Message, related_name="proposals")
    """The customer's words that the card shows."""
    drafted_through = models.BigIntegerField(default=0)
    """The last of those messages that its author had read."""
    reply = models.TextField(blank=True)
    recipient = models.EmailField(blank=True)
    is_edited = models.BooleanField(default=False)
    replaced_reply = models.TextField(blank=True)
    """An edited reply that a later run wrote over."""
    is_reply_held = models.BooleanField(default=False)
    resumes = models.ForeignKey(
        "self", models.SET_NULL, null=True, related_name="+", db_index=False
    )
    """The high-risk card whose remaining actions this one holds, on the same use of its grant."""
    is_raised_again = models.BooleanField(default=False)
    reasoning = models.TextField(blank=True)
    confirmation_asked_at = models.DateTimeField(null=True)
    confirmed = models.JSONField(default=list)
    """The ids of the actions that their order's own address has agreed to."""
    decided_by = models.ForeignKey(
        User, models.PROTECT, null=True, related_name="+", db_index=False
    )
    """Empty if autopilot approved it."""
    is_decided_by_key = models.BooleanField(default=False)
    decided_at = models.DateTimeField(null=True)
    kind = models.CharField(max_length=LONGEST_KIND, blank=True)
    amount = amount_field(default=ZERO)
    stake = amount_field(default=ZERO)
    """These three describe it as the assistant proposed it, whatever people then changed."""
    basis = models.CharField(max_length=16, blank=True)
    """For the loop's cards, a digest of the model, prompts, policy and tools that made it."""
    proposed_at = models.DateTimeField(default=timezone.now)
    """When a run last wrote it."""
    autopilot = models.CharField(max_length=12, choices=Stance, blank=True)
    autopilot_rule = models.ForeignKey(
        AutopilotRule, models.PROTECT, null=True, related_name="approved", db_index=False
    )
    """The rule that approved it."""
    sampled_by = models.ForeignKey(
        AutopilotRule, models.PROTECT, null=True, related_name="samples", db_index=False
    )
    reason = models.TextField(blank=True)
    """Why it was rejected, failed or went stale."""
    created_at = models.DateTimeField(default=timezone.now)
    checked_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(default=after_grace)

    objects = ProposalQuerySet.as_manager()
    get_status_display = status_label

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["inquiry"], condition=models.Q(status="pending"), name="one_waiting_card"
            )
        ]
        indexes = [
            models.Index(fields=["status", "created_at"], name="approval_queue"),
            models.Index(fields=["kind", "created_at"], name="cards_by_kind"),
            models.Index(
                fields=["due_at"], condition=models.Q(autopilot="waiting"), name="autopilot_queue"
            ),
            models.Index(
                fields=["autopilot_rule", "decided_at"],
                condition=models.Q(autopilot_rule__isnull=False),
                name="autopilot_approvals",
            ),
            models.Index(
                fields=["sampled_by"],
                condition=models.Q(sampled_by__isnull=False),
                name="autopilot_samples",
            ),
            models.Index(
                fields=["resumes"], condition=models.Q(resumes__isnull=False), name="resumed_cards"
            ),
        ]

    def get_absolute_url(self) -> str:
        return reverse("card", args=[self.pk])

    @property
    def topic(self) -> str:
        """Of the notifications that ask for a decision on it."""
        return f"decide:{self.pk}"

    @property
    def is_pending(self) -> bool:
        return self.status == self.Status.PENDING

    @property
    def decider(self) -> str:
        """Who to name for the decision."""
        if self.autopilot_rule_id:
            return str(_("Autopilot (rule #%(number)s)") % {"number": self.autopilot_rule_id})
        return str(self.decided_by or "")

    def approver(self) -> User:
        """Whose rights it is carried out with, as they are now."""
        if self.autopilot_rule:
            return self.autopilot_rule.actor()
        return User.objects.get(pk=self.decided_by_id or 0)

    def live_actions(self) -> list["Action"]:
        return [action for action in self.actions.all() if not action.is_dropped]

    def own_run(self) -> models.QuerySet[Run]:
        return Run.objects.filter(pk=self.run_id or 0)

    def lock(self) -> None:
        """Reload and hold the card. Locks are always taken as inquiry, card, run, order."""
        inquiry = self.inquiry
        if inquiry:
            inquiry.lock()
        prepared.lock(self)
        self.inquiry = inquiry
