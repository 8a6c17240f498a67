"""Who a mail comes from: its inquiry's mailbox, else the default one, else the operator."""

from dataclasses import dataclass
from email.utils import parseaddr

from django.conf import settings
from django.db.models import Q, QuerySet

from infrastructure.prepared import prepared
from tickets.models import Inquiry, Mailbox

Sending = Mailbox.Sending


@dataclass(frozen=True)
class Sender:
    name: str
    address: str
    mailbox: Mailbox | None = None
    """Empty for the operator's server and address."""
    reply_to: str = ""
    """The inquiry's own mailbox, where that cannot send."""

    @classmethod
    def at(cls, mailbox: Mailbox, reply_to: str = "") -> "Sender":
        return cls(mailbox.sender_name, mailbox.address, mailbox, reply_to)

    @property
    def signature(self) -> str:
        return self.mailbox.signature if self.mailbox else ""


def operator(reply_to: str = "") -> Sender:
    name, address = parseaddr(settings.DEFAULT_FROM_EMAIL)
    return Sender(name, address, reply_to=reply_to)


def able() -> QuerySet[Mailbox]:
    """Those that can stand in for any other. The oldest is the default."""
    unable = Q(is_watch_only=True) | Q(sends_by=Sending.OAUTH, refresh_token="")
    if not settings.SMTP:
        unable |= Q(sends_by=Sending.OPERATOR)
    mailboxes: QuerySet[Mailbox] = Mailbox.objects.exclude(unable)
    return mailboxes


def of(inquiry: Inquiry | None) -> Sender | None:
    """None if mail is not set up."""
    own = inquiry and inquiry.mailbox
    if own and (own.sends_by != Sending.OPERATOR or settings.SMTP):
        return Sender.at(own)
    reply_to = own.address if own else ""
    if default := _default.first(smtp=bool(settings.SMTP)):
        return Sender.at(default, reply_to)
    return operator(reply_to) if settings.SMTP else None


@prepared
def _default(*, smtp: bool) -> QuerySet[Mailbox]:
    """Whether the operator has a mail server shapes `able`."""
    return able()[:1]
