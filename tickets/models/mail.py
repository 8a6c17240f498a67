from django.db import models
from django.utils.translation import gettext_lazy as _

from infrastructure.choices import status_label
from infrastructure.leases import Leased, LeasedQuerySet
from tickets.models.inquiries import Inquiry, Message


class OutgoingMail(Leased):
    """A row of the outbox."""

    class Kind(models.TextChoices):
        REPLY = "reply"
        FORWARD = "forward"
        RECEIPT = "receipt"
        NOTICE = "notice"

    class Status(models.TextChoices):
        QUEUED = "queued", _("Waiting to be sent")
        SENDING = "sending", _("Sending")
        SENT = "sent", _("Sent")
        FAILED = "failed", _("Not sent")
        BOUNCED = "bounced", _("Not delivered")
        UNKNOWN = "unknown", _("May not have been sent")
        NO_MAIL = "no_mail", _("Not sent: mail is not set up")
        WATCHED = "watched", _("Not sent: the mailbox is only watched")
        TO_COPY = "to_copy", _("Not sent: no email address")
        COPIED = "copied", _("Sent by hand")

    UNDER_WAY = (Status.QUEUED, Status.SENDING)

    kind = models.CharField(max_length=10, choices=Kind, default=Kind.REPLY)
    reply = models.OneToOneField(Message, models.CASCADE, null=True, related_name="mail")
    """What stands for it in the conversation. For a forward, a note that holds the comment."""
    forwarded = models.ForeignKey(Message, models.CASCADE, null=True, related_name="+")
    receipt_for = models.OneToOneField(Inquiry, models.CASCADE, null=True, related_name="receipt")
    to = models.EmailField(blank=True)
    cc = models.JSONField(default=list)
    subject = models.CharField(max_length=300)
    signature = models.TextField(blank=True)
    """As it was when the mail was written."""
    is_unattended = models.BooleanField(default=False)
    """A reply that no person has read, which other machines should not answer."""
    notice = models.TextField(blank=True)
    """A notice's or receipt's text, until it has gone: it may hold a link that signs someone in."""
    message_id = models.CharField(max_length=255, unique=True)
    provider_id = models.CharField(max_length=255, blank=True, db_index=True)
    """What a provider calls it. Some put this in the place of our Message-ID."""
    status = models.CharField(max_length=10, choices=Status, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(blank=True)
    """Why it failed. On mail that was sent: a delay, or the copies that did not arrive."""
    created_at = models.DateTimeField(auto_now_add=True)

    objects = LeasedQuerySet.as_manager()
    get_status_display = status_label

    @property
    def inquiry(self) -> Inquiry | None:
        inquiry = self.reply.inquiry if self.reply else self.receipt_for
        return inquiry and (inquiry.merged_into or inquiry)

    @property
    def is_forward(self) -> bool:
        return self.kind == self.Kind.FORWARD

    @property
    def needs_a_person(self) -> bool:
        return self.status not in (*self.UNDER_WAY, self.Status.SENT, self.Status.COPIED)
