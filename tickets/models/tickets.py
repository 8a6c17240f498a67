from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from accounts.models import Team, User
from infrastructure import prepared
from tickets.models.customers import Customer
from tickets.models.teamwork import Priority, TeamworkQuerySet


class Ticket(models.Model):
    class Kind(models.TextChoices):
        FAULT = "fault", _("Fault")
        COMPLAINT = "complaint", _("Complaint")
        INCIDENT = "incident", _("Incident")
        TASK = "task", _("Task")

    class Status(models.TextChoices):
        OPEN = "open", _("Open")
        IN_PROGRESS = "in_progress", _("In progress")
        RESOLVED = "resolved", _("Resolved")

    MAX_LENGTH = 10_000
    """Of a description or a comment."""

    title = models.CharField(max_length=200)
    public_title = models.CharField(max_length=200, blank=True)
    """What other customers may be told. A ticket that has one is a known problem."""
    description = models.TextField()
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.FAULT)
    status = models.CharField(max_length=12, choices=Status, default=Status.OPEN, db_index=True)
    priority = models.CharField(max_length=10, choices=Priority, default=Priority.NORMAL)
    fingerprint = models.CharField(max_length=200, blank=True, db_index=True)
    """The alert or the schedule that it was opened for, so that the next one finds it."""
    key = models.UUIDField(null=True, unique=True)
    """Of the action that opened it."""
    resolutions = models.PositiveIntegerField(default=0)
    """How often it has been resolved. Each time, those affected can be told once."""
    reporter = models.ForeignKey(Customer, models.SET_NULL, null=True, related_name="tickets")
    team = models.ForeignKey(Team, models.PROTECT, related_name="tickets")
    owner = models.ForeignKey(User, models.PROTECT, null=True, related_name="tickets")
    created_at = models.DateTimeField(auto_now_add=True)
    updated_at = models.DateTimeField(auto_now=True)

    objects = TeamworkQuerySet.as_manager()

    def __str__(self) -> str:
        return f"#{self.pk} {self.title}"

    def get_absolute_url(self) -> str:
        return reverse("ticket", args=[self.pk])

    @property
    def is_resolved(self) -> bool:
        return self.status == self.Status.RESOLVED

    @property
    def is_resolved_incident(self) -> bool:
        return self.is_resolved and self.kind == self.Kind.INCIDENT

    def lock(self) -> None:
        prepared.lock(self)

    def title_for(self, customer: Customer) -> str:
        """The title holds its reporter's words, so no other customer may hear it."""
        return self.title if self.reporter_id == customer.pk else self.public_title


class TicketComment(models.Model):
    ticket = models.ForeignKey(Ticket, models.CASCADE, related_name="comments")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    body = models.TextField(blank=True)
    status = models.CharField(max_length=12, choices=Ticket.Status, blank=True)
    """What the ticket was moved to with this comment, if it was moved."""
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]
