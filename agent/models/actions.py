import uuid
from typing import Any, Self

from django.db import models
from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from agent.models.high_risk import Grant
from agent.models.moving import Moving
from agent.models.proposals import Proposal
from agent.models.runs import Run
from infrastructure.money import ZERO, amount_field
from tickets.changes import Change
from tickets.models import Order
from tickets.orders.changes import OrderChange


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
