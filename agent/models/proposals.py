import uuid
from datetime import timedelta
from functools import cached_property
from typing import Any, Self

from django.db import models
from django.db.models.lookups import IsNull
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Ability, ApiKey, User
from agent.models.autopilot import LONGEST_KIND, AutopilotRule, Stance
from agent.models.high_risk import Grant
from agent.models.runs import Run, in_reach_of
from infrastructure.choices import status_label
from infrastructure.leases import DueQuerySet, after_grace
from infrastructure.money import ZERO, amount_field
from infrastructure.refusals import Conflict
from tickets.changes import Change
from tickets.models import Inquiry, Message, Order
from tickets.orders.changes import OrderChange


class Moving(models.Model):
    """A row whose status changes only from the value that its holder has seen."""

    status: Any

    class Meta:
        abstract = True

    def move(self, **fields: Any) -> None:
        rows: models.Manager[Any] = type(self)._base_manager
        if not rows.filter(pk=self.pk, status=self.status).update(**fields):
            raise Conflict("changed", str(_("Someone else has just changed this.")))
        for name, value in fields.items():
            setattr(self, name, value)


class ProposalQuerySet(DueQuerySet):
    def visible_to(self, actor: User) -> Self:
        if actor.can(Ability.ALL_TEAMS):
            return self
        # What a colleague asked for with a button on an order belongs to no team, like the order.
        on_order = Action.objects.filter(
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
        self.refresh_from_db(from_queryset=Proposal.objects.select_for_update(no_key=True))
        self.inquiry = inquiry


class ActionQuerySet(models.QuerySet["Action"]):
    def visible_to(self, actor: User) -> Self:
        return self.filter(proposal__in=Proposal.objects.visible_to(actor))

    def to_do(self) -> Self:
        return self.filter(status__in=Action.FOR_A_PERSON)

    def outside(self) -> Self:
        """Those that another system has been sent, and has not answered for."""
        return self.filter(status__in=[Action.Status.IN_FLIGHT, Action.Status.UNKNOWN])

    def open(self) -> Self:
        return self.to_do() | self.outside()

    def skip(self, **fields: Any) -> int:
        return self.filter(status=Action.Status.STAGED).update(
            status=Action.Status.SKIPPED, **fields
        )


class Action(Moving):
    class Status(models.TextChoices):
        STAGED = "staged", _("Not done yet")
        AWAITING_PERSON = "awaiting_person", _("To do in the shop")
        IN_FLIGHT = "in_flight", _("Under way")
        UNKNOWN = "unknown", _("Outcome unknown")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")
        SKIPPED = "skipped", _("Not done")

    FOR_A_PERSON = (Status.AWAITING_PERSON, Status.UNKNOWN)

    proposal = models.ForeignKey(Proposal, models.CASCADE, null=True, related_name="actions")
    run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="actions")
    position = models.PositiveIntegerField(default=0)
    tool = models.CharField(max_length=64)
    arguments = models.JSONField()
    preview = models.JSONField()
    grant = models.ForeignKey(Grant, models.PROTECT, null=True, related_name="actions")
    order = models.ForeignKey(Order, models.PROTECT, null=True, related_name="actions")
    status = models.CharField(max_length=16, choices=Status, default=Status.STAGED, db_index=True)
    is_dropped = models.BooleanField(default=False)
    """Taken off its card by an edit or a later run. It is kept so that the card can say so."""
    is_exception = models.BooleanField(default=False)
    stake = amount_field(default=ZERO)
    currency = models.CharField(max_length=3, blank=True)
    """These three are what `approval.weigh` found, so that a query can tell who may approve."""
    key = models.UUIDField(default=uuid.uuid4, unique=True)
    owner = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    due_at = models.DateTimeField(null=True)
    is_reminded = models.BooleanField(default=False)
    reference = models.CharField(max_length=200, blank=True)
    error = models.TextField(blank=True)

    objects = ActionQuerySet.as_manager()

    class Meta:
        ordering = ["position", "pk"]

    @cached_property
    def change(self) -> Change:
        return Change.load(self.preview)

    @property
    def topic(self) -> str:
        """Of the notifications that ask for it as a to-do."""
        return f"do:{self.pk}"

    @property
    def is_overdue(self) -> bool:
        return self.due_at is not None and self.due_at < timezone.now()

    @property
    def is_unknown(self) -> bool:
        return self.status == self.Status.UNKNOWN

    @property
    def is_in_shops_figures(self) -> bool:
        """Or seems to be: someone may have made another refund there."""
        if not (self.order and isinstance(self.change, OrderChange) and self.change.refund):
            return False
        return bool(self.order.refunded >= self.change.after.refunded)

    @property
    def summary(self) -> str:
        return self.change.summary()

    @property
    def caution(self) -> str:
        """For an open to-do: what the shop has said since, which may make doing it wrong."""
        if not (self.order and isinstance(self.change, OrderChange)):
            return ""
        if self.order.has_chargeback and self.change.money:
            return str(_("The order has come under a chargeback since. Do not give anything back."))
        if self.order.refunded > self.change.before.refunded:
            return str(_("The shop has reported a refund since. Do not make the same one twice."))
        if self.order.status not in (self.change.before.status, self.change.after.status):
            return str(_("The order is now %s.") % self.order.get_status_display().lower())
        return ""

    def show(self, change: Change) -> None:
        self.preview = change.dump()
        self.__dict__["change"] = change


class Reservation(models.Model):
    """An order has at most one approved card at a time, until that card's actions have settled."""

    order = models.OneToOneField(Order, models.CASCADE, related_name="reservation")
    proposal = models.ForeignKey(Proposal, models.CASCADE, related_name="reservations")
