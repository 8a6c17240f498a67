"""Mail is saved with the change that causes it. `sending.delivery` sends it afterwards."""

from collections.abc import Sequence
from typing import Any

from django.core.mail import EmailMessage
from django.core.mail.backends import base
from django.utils import translation
from django.utils.translation import gettext as _

from accounts.mail import is_set_up
from accounts.models import User
from infrastructure import doorbell
from infrastructure.text import one_line
from tickets.mail import letters
from tickets.mail.sending import ours, senders, threads
from tickets.models import Inquiry, Message, OutgoingMail

Kind, Status = OutgoingMail.Kind, OutgoingMail.Status


class OutboxBackend(base.BaseEmailBackend):
    """Puts the mail that Django and allauth write into the outbox too."""

    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        for mail in email_messages:
            for address in mail.recipients():
                queue_notice(address, str(mail.subject), str(mail.body))
        return len(email_messages)


def queue_reply(reply: Message) -> None:
    inquiry = reply.inquiry
    subject = subject_of(inquiry)
    if inquiry.subject and inquiry.messages.filter(kind=Message.Kind.CUSTOMER).exists():
        subject = threads.answering(subject)
    queue(Kind.REPLY, inquiry.address, subject, inquiry, reply.author, reply=reply)
    if not inquiry.address:
        # Nobody is waiting for the customer until a person has passed the reply on.
        inquiry.change(status=Inquiry.Status.OPEN)


def queue_notice(to: str, subject: str, text: str) -> None:
    if is_set_up():
        queue(Kind.NOTICE, to, subject, notice=text)


def queue(
    kind: str,
    to: str,
    subject: str,
    inquiry: Inquiry | None = None,
    author: User | None = None,
    **content: Any,
) -> OutgoingMail:
    sender = senders.of(inquiry)
    mail: OutgoingMail = OutgoingMail.objects.create(
        kind=kind,
        to=to,
        subject=one_line(subject)[:300],
        signature=signature(author, sender) if inquiry else "",
        message_id=ours.new_message_id((sender or senders.operator()).address),
        status=status_for(to, inquiry, sender),
        **content,
    )
    if mail.status == Status.QUEUED:
        ring(mail.pk)
    return mail


def status_for(to: str, inquiry: Inquiry | None, sender: senders.Sender | None) -> str:
    """Queued, or else why such a mail cannot leave."""
    if inquiry and inquiry.is_watch_only:
        return Status.WATCHED
    if not to:
        return Status.TO_COPY
    return Status.QUEUED if sender else Status.NO_MAIL


def signature(author: User | None, sender: senders.Sender | None) -> str:
    parts = [author.signature if author else "", sender.signature if sender else ""]
    return "\n".join(filter(None, parts)).replace("\r\n", "\n")


def subject_of(inquiry: Inquiry) -> str:
    with translation.override(letters.language_of(inquiry)):
        return inquiry.subject or _("Your message")


def ring(mail_id: int) -> None:
    doorbell.ring("tickets.tasks.send_mail", mail_id)
