"""Anyone can make us write to any address, so a receipt is rare and holds none of their words."""

from datetime import datetime, timedelta

from django.template.loader import render_to_string
from django.utils import translation
from django.utils.translation import gettext as _

from accounts.models import Desk
from infrastructure import rates
from tickets.mail import letters, outbox
from tickets.mail.sending import senders
from tickets.models import Inquiry, OutgoingMail
from tickets.targets import opening_hours

A_DAY_TO_ONE_MAILBOX, AN_HOUR_IN_ALL = 3, 200


def send(inquiry: Inquiry, received_at: datetime | None = None) -> None:
    """For a new inquiry from the contact form, or by fresh mail that a person wrote."""
    if not (_is_due(inquiry) and _is_allowed(inquiry.address)):
        return
    desk = Desk.objects.get()
    if received_at and desk.restored_at and received_at < desk.restored_at:
        return  # The mail may be coming in for the second time.
    with translation.override(letters.language_of(inquiry)):
        subject = _("%(desk)s has your message") % {"desk": desk.name}
        context = {"desk": desk, "inquiry": inquiry, "hours": opening_hours.in_words()}
        text = render_to_string("mail/receipt.txt", context).strip()
    kind = OutgoingMail.Kind.RECEIPT
    outbox.queue(kind, inquiry.address, subject, inquiry, receipt_for=inquiry, notice=text)


def _is_due(inquiry: Inquiry) -> bool:
    """The form's is not optional, since its link is how the sender proves their address."""
    is_asked_for = inquiry.mailbox is not None and inquiry.mailbox.sends_receipt
    if not (is_asked_for or inquiry.channel == Inquiry.Channel.FORM):
        return False
    status = outbox.status_for(inquiry.address, inquiry, senders.of(inquiry))
    is_first = not OutgoingMail.objects.filter(receipt_for=inquiry).exists()
    return status == OutgoingMail.Status.QUEUED and is_first


def rate_key(address: str) -> str:
    name, _at, domain = address.rpartition("@")
    # Many providers deliver a.da+1@ to ada@.
    return f"receipt:{name.partition('+')[0].replace('.', '')}@{domain}"


def _is_allowed(address: str) -> bool:
    return rates.allow(
        rate_key(address), times=A_DAY_TO_ONE_MAILBOX, every=timedelta(days=1)
    ) and rates.allow("receipts", times=AN_HOUR_IN_ALL, every=timedelta(hours=1))
