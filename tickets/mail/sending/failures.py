"""A reply that did not reach its reader goes back in front of a person."""

from django.utils.translation import gettext as _

from tickets.inquiries import statuses
from tickets.models import Inquiry, OutgoingMail
from tickets.notifications.sending import notify


def hold_inquiry(mail: OutgoingMail) -> None:
    """Comes before any change to the mail's row, so that all take their locks in one order."""
    if mail.reply:
        mail.reply.inquiry.lock()
        if mail.reply.inquiry.merged_into:
            mail.reply.inquiry = mail.reply.inquiry.merged_into
            hold_inquiry(mail)


def put_to_a_person(mail: OutgoingMail) -> None:
    """With its inquiry held. Nobody waits for a receipt or a notice, so those are only logged."""
    if mail.reply is None or mail.reply.inquiry.status == Inquiry.Status.SPAM:
        return
    inquiry = mail.reply.inquiry
    statuses.follow(inquiry, Inquiry.Status.OPEN)
    number = {"number": inquiry.pk}
    notify(
        filter(None, [inquiry.owner or mail.reply.author]),
        inquiry,
        lambda: _("A mail on inquiry #%(number)s may not have arrived.") % number,
        topic=topic_of(mail),
    )


def topic_of(mail: OutgoingMail) -> str:
    return f"mail:{mail.pk}"
