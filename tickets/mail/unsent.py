"""What a person can do about a reply or a forward that has not gone by mail."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import audit
from accounts.models import User
from infrastructure.refusals import Conflict
from tickets import signals
from tickets.inquiries import statuses
from tickets.mail import outbox
from tickets.mail.sending import failures, senders
from tickets.models import Inquiry, Message, OutgoingMail
from tickets.notifications import sending as notifications

Status = OutgoingMail.Status


@transaction.atomic
def send_again(actor: User, reply: Message) -> None:
    """A reply goes to the inquiry's address as it is now, which staff may have corrected."""
    mail, inquiry = reply.mail, reply.inquiry
    inquiry.lock()
    to = mail.to if mail.is_forward else inquiry.address
    require_a_way(to, inquiry)
    cc = [each for each in mail.cc if each != to]
    _settle(reply, status=Status.QUEUED, attempts=0, due_at=timezone.now(), to=to, cc=cc)
    audit.record(actor, "mail.sent_again", mail)
    outbox.ring(mail.pk)


@transaction.atomic
def mark_sent(actor: User, reply: Message) -> None:
    reply.inquiry.lock()
    _settle(reply, status=Status.COPIED)
    audit.record(actor, "mail.copied", reply.mail, message=reply.pk)


def require_a_way(to: str, inquiry: Inquiry) -> None:
    match outbox.status_for(to, inquiry, senders.of(inquiry)):
        case Status.WATCHED:
            raise Conflict("watch_only", _("This mailbox is only watched, so nothing is sent."))
        case Status.TO_COPY:
            raise Conflict("no_address", _("This inquiry has no email address to send it to."))
        case Status.NO_MAIL:
            raise Conflict("no_mail", _("Mail is not set up, so nothing can be sent from here."))


def _settle(reply: Message, **fields: object) -> None:
    mail, inquiry = reply.mail, reply.inquiry
    unchanged = OutgoingMail.objects.filter(pk=mail.pk, status=mail.status)
    if not mail.needs_a_person or not unchanged.update(error="", **fields):
        raise Conflict("already_sent", _("This reply has been sent, or is on its way."))
    notifications.settle(failures.topic_of(mail))
    is_last_word = not inquiry.messages.exclude(kind=Message.Kind.NOTE).filter(pk__gt=reply.pk)
    if is_last_word and not mail.is_forward and inquiry.status == Inquiry.Status.OPEN:
        statuses.follow(inquiry, Inquiry.Status.WAITING)
    if not mail.is_forward:
        signals.reply_released.send(sender=Message, reply=reply)
