from collections.abc import Iterable
from typing import Any, Self

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Team, User
from infrastructure import prepared
from infrastructure.choices import status_label
from infrastructure.writes import OftenSaved
from tickets import signals
from tickets.models.customers import Customer
from tickets.models.mailboxes import Mailbox
from tickets.models.orders import Order
from tickets.models.queues import Tag
from tickets.models.teamwork import Priority, TeamworkQuerySet
from tickets.models.tickets import Ticket


class InquiryQuerySet(TeamworkQuerySet):
    def within(self, reach: models.Q) -> Self:
        return super().within(reach).filter(merged_into=None)


class Inquiry(OftenSaved):
    class Status(models.TextChoices):
        OPEN = "open", _("Open")
        WAITING = "waiting", _("Waiting for customer")
        SNOOZED = "snoozed", _("Snoozed")
        CLOSED = "closed", _("Closed")
        SPAM = "spam", _("Spam")

    class Channel(models.TextChoices):
        EMAIL = "email", _("Email")
        FORM = "form", _("Contact form")
        API = "api", _("API")
        PHONE = "phone", _("Phone call")
        STAFF = "staff", _("Started by us")

    customer = models.ForeignKey(Customer, models.PROTECT, related_name="inquiries")
    address = models.EmailField(blank=True)
    """Where replies go: one of the customer's contacts, or empty if they have no email."""
    subject = models.CharField(max_length=255, blank=True)
    channel = models.CharField(max_length=10, choices=Channel)
    mailbox = models.ForeignKey(
        Mailbox, models.SET_NULL, null=True, related_name="+", db_index=False
    )
    """Where its first mail arrived."""
    is_from_archive = models.BooleanField(default=False)
    """It began with old mail, so no target counts from its start."""
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    priority = models.CharField(max_length=10, choices=Priority, default=Priority.NORMAL)
    intent = models.CharField(max_length=50, blank=True)
    language = models.CharField(max_length=10, default="en")
    team = models.ForeignKey(Team, models.PROTECT, related_name="inquiries", db_index=False)
    owner = models.ForeignKey(
        User, models.PROTECT, null=True, related_name="inquiries", db_index=False
    )
    tags = models.ManyToManyField(Tag, related_name="inquiries")
    is_taken_over = models.BooleanField(default=False)
    """A person has written or taken over, and nothing is drafted here until someone asks."""
    tickets = models.ManyToManyField(Ticket, related_name="inquiries")
    linked_orders = models.ManyToManyField(Order, related_name="linked_inquiries")
    """Orders that are not this customer's, which staff have brought into the inquiry."""
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now, db_index=True)
    last_message_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True)
    due_at = models.DateTimeField(null=True)
    """When its next target is missed. Empty while no clock runs."""
    snoozed_until = models.DateTimeField(null=True)
    merged_into = models.ForeignKey("self", models.CASCADE, null=True, related_name="merged")
    """Where its messages have gone. It stays, closed and unlisted, so that its links still work."""
    revisions = models.JSONField(default=dict)
    """For each field, the revision that last changed it."""

    objects = InquiryQuerySet.as_manager()
    get_status_display = status_label

    opening: "Message | None" = None
    """On an inquiry that is just being made, its first words. There is nothing else to look up."""

    class Meta:
        indexes = [
            models.Index(fields=["status", "last_message_at", "id"], name="inbox"),
            models.Index(fields=["owner", "status", "last_message_at", "id"], name="owners_inbox"),
            models.Index(fields=["team", "status", "last_message_at", "id"], name="teams_inbox"),
            models.Index(fields=["status", "team", "owner"], name="inbox_counts"),
            models.Index(
                fields=["created_at", "status", "team", "owner"],
                condition=models.Q(status__in=["open", "waiting", "snoozed"], merged_into=None),
                name="backlog",
            ),
            models.Index(
                fields=["due_at", "id", "status", "team", "owner"],
                condition=models.Q(due_at__isnull=False),
                name="overdue",
            ),
        ]

    def __str__(self) -> str:
        return self.subject or str(_("(no subject)"))

    def get_absolute_url(self) -> str:
        return reverse("inquiry", args=[self.pk])

    @property
    def requests(self) -> models.QuerySet["Message"]:
        """The customer's messages that call for an answer."""
        return self.messages.filter(Message.IS_REQUEST)

    @property
    def is_watch_only(self) -> bool:
        """Its mailbox is on trial: cards are drafted, and nothing is sent or executed."""
        return self.mailbox is not None and self.mailbox.is_watch_only

    @property
    def is_overdue(self) -> bool:
        return self.due_at is not None and self.due_at < timezone.now()

    @property
    def revision(self) -> int:
        return max(self.revisions.values(), default=0)

    def has_changed(self, fields: Iterable[str], since: int) -> bool:
        return any(self.revisions.get(name, 0) > since for name in fields)

    def change(self, **fields: Any) -> None:
        """Save these fields, and tell whatever follows them. Take the lock first."""
        if fields.get("status", self.status) != self.status:
            closed_at = timezone.now() if fields["status"] == self.Status.CLOSED else None
            fields = {"closed_at": closed_at, "snoozed_until": None, **fields}
        before = {name: getattr(self, name) for name in fields}
        for name, value in fields.items():
            setattr(self, name, value)
        self._revise(self._meta.get_field(n).name for n in fields if fields[n] != before[n])
        self.save(update_fields=[*fields, "revisions", "updated_at"])
        signals.inquiry_changed.send(sender=Inquiry, inquiry=self, before=before)

    def retag(self, tags: Iterable[int]) -> None:
        """Take the lock first."""
        self.tags.set(tags)
        self._revise(["tags"])
        self.save(update_fields=["revisions", "updated_at"])

    def touch(self) -> None:
        """For what changes none of its fields, such as a note."""
        self._revise([])
        self.save(update_fields=["updated_at"])

    def lock(self) -> None:
        """Reload and hold this row. Whatever changes an inquiry or its cards takes this first."""
        prepared.lock(self)

    def _revise(self, fields: Iterable[str]) -> None:
        self.updated_at = timezone.now()
        self.revisions = self.revisions | dict.fromkeys(fields, self.revision + 1)


class Message(OftenSaved):
    MAX_LENGTH = 200_000
    IS_REQUEST = models.Q(kind="customer", is_thanks=False)

    class Kind(models.TextChoices):
        CUSTOMER = "customer", _("Customer")
        REPLY = "reply", _("Reply")
        NOTE = "note", _("Internal note")

    inquiry = models.ForeignKey(Inquiry, models.CASCADE, related_name="messages")
    kind = models.CharField(max_length=10, choices=Kind)
    subject = models.CharField(max_length=255, blank=True)
    """Only what the sender wrote as one, so never an excerpt of the body."""
    body = models.TextField(blank=True)
    whole_body = models.TextField(blank=True)
    """For search: a mail with its quoted history and signature, if `body` leaves any out."""
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    is_verified = models.BooleanField(default=False)
    """The inquiry's own address was authenticated as this message's sender."""
    is_thanks = models.BooleanField(default=False)
    """It says thank you and nothing more, so it needs no answer."""
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]

    @property
    def words(self) -> str:
        return f"{self.subject}\n{self.body}".strip()

    @property
    def is_opening(self) -> bool:
        return self.inquiry.opening is self

    @property
    def all_words(self) -> str:
        return f"{self.words}\n{self.whole_body}".strip()
