from typing import Self

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Ability, User
from infrastructure.writes import OftenSaved
from tickets.models.inquiries import Message
from tickets.models.mailboxes import Mailbox

IS_FILED = models.Q(message__isnull=False)


class IncomingMailQuerySet(models.QuerySet["IncomingMail"]):
    def unread(self) -> Self:
        return self.filter(outcome="")

    def filed(self) -> Self:
        return self.filter(IS_FILED)

    def set_aside(self) -> Self:
        """What has been read, and has become neither a message nor a mark on a reply."""
        return self.filter(is_set_aside=True)

    def quarantined(self) -> Self:
        return self.filter(outcome=IncomingMail.Outcome.QUARANTINED)

    def visible_to(self, actor: User) -> Self:
        """Mail that is set aside has no team yet, and may turn out to be any team's."""
        return self.set_aside() if actor.can(Ability.ALL_TEAMS) else self.none()


class IncomingMail(OftenSaved):
    """A mail that has reached the desk, and what became of it."""

    LONGEST_ID = 255

    class Outcome(models.TextChoices):
        CREATED = "created"
        APPENDED = "appended"
        DUPLICATE = "duplicate"
        BOUNCE = "bounce"
        AUTO_REPLY = "auto_reply"
        QUARANTINED = "quarantined"

    class Cause(models.TextChoices):
        """Why it was set aside or, if it is a message, why nothing answered it."""

        TOO_LARGE = "too_large", _("It is over the size limit.")
        UNREADABLE = "unreadable", _("It cannot be read as a mail.")
        CRASHED = "crashed", _("An error stopped the desk while it was reading this mail.")
        NO_SENDER = "no_sender", _("It has no sender's address to answer.")
        UNPROVEN = "unproven", _("It names a colleague as its sender, and nothing proves that.")
        BOUNCE = "bounce", _("A report on the delivery of mail that this desk did not send.")
        AUTO_REPLY = "auto_reply", _("An automatic reply.")
        LIST = "list", _("From a mailing list.")
        BULK = "bulk", _("A newsletter or an automatic notice.")
        OWN = "own", _("It is from the desk's own address.")
        OLD = "old", _("Old mail, so the assistant has left it alone.")
        TOO_MANY = "too_many", _("One of many from this sender, so the assistant has paused.")

    mailbox = models.ForeignKey(
        Mailbox, models.SET_NULL, null=True, related_name="+", db_index=False
    )
    digest = models.CharField(max_length=64)
    """Of its bytes."""
    size = models.PositiveBigIntegerField()
    is_whole = models.BooleanField(default=True)
    """If not, it was too large to fetch, and the original holds only its beginning."""
    stored_at = models.DateTimeField(default=timezone.now)
    received_at = models.DateTimeField(null=True)
    """By the server's own clock. Empty for a mail from a file, which has only its Date."""
    due_at = models.DateTimeField(null=True)
    """When the sweeper takes over, until it has an outcome."""
    attempts = models.PositiveSmallIntegerField(default=1)

    outcome = models.CharField(max_length=12, choices=Outcome, blank=True)
    cause = models.CharField(max_length=12, choices=Cause, blank=True)
    detail = models.CharField(max_length=300, blank=True)
    is_set_aside = models.BooleanField(default=False)
    message = models.OneToOneField(Message, models.CASCADE, null=True, related_name="incoming")
    fingerprint = models.CharField(max_length=64, null=True)
    """Of what it says, which stays the same by whichever way it comes."""

    sender = models.EmailField(blank=True)
    """Who wrote it: From, unless a group or a web form has passed it on."""
    from_address = models.EmailField(blank=True)
    sender_name = models.CharField(max_length=200, blank=True)
    subject = models.CharField(max_length=255, blank=True)
    to = models.JSONField(default=list)
    cc = models.JSONField(default=list)
    """Addresses in lower case, as `to` holds."""
    header_id = models.CharField(max_length=LONGEST_ID, blank=True)
    """Its Message-ID, with the angle brackets."""
    references = models.JSONField(default=list)
    """The ids of the mail that it answers, oldest first."""
    root_id = models.CharField(max_length=LONGEST_ID, blank=True)
    """The first of those, by which two answers to a mail that we never saw find each other."""
    html = models.TextField(blank=True)
    """Its new part, sanitised. Empty for plain mail."""
    is_abridged = models.BooleanField(default=False)
    """The original says more than its message shows."""

    objects = IncomingMailQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["digest"], name="one_mail_an_original"),
            models.UniqueConstraint(
                fields=["fingerprint"],
                condition=models.Q(fingerprint__isnull=False),
                name="one_mail_a_fingerprint",
            ),
        ]
        indexes = [
            models.Index(fields=["header_id"], condition=IS_FILED, name="mail_by_id"),
            models.Index(fields=["root_id"], condition=IS_FILED, name="mail_by_root"),
            models.Index(fields=["sender", "stored_at"], condition=IS_FILED, name="mail_by_sender"),
            models.Index(fields=["due_at"], condition=models.Q(outcome=""), name="unread_mail"),
            models.Index(
                fields=["outcome", "id"], condition=models.Q(is_set_aside=True), name="quarantine"
            ),
        ]

    def __str__(self) -> str:
        return self.subject or str(_("(no subject)"))

    def get_absolute_url(self) -> str:
        return reverse("held_mail", args=[self.pk])

    @property
    def can_be_let_in(self) -> bool:
        """It has been read, and has a sender: only a rule keeps it out."""
        return self.fingerprint is not None and bool(self.sender)

    def read_original(self) -> bytes:
        return bytes(Original.objects.values_list("raw", flat=True).get(mail=self))


class Original(OftenSaved):
    """A mail's bytes as they came, in a table of their own so that no page loads them."""

    mail = models.OneToOneField(IncomingMail, models.CASCADE, primary_key=True, related_name="+")
    raw = models.BinaryField()
