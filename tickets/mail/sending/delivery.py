"""Takes mail out of the outbox. What may have left is never sent again without a person."""

from datetime import timedelta
from typing import Any

from django.core.mail import EmailMessage
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import audit
from infrastructure import leases, shutdown
from infrastructure.languages import in_english
from tickets.mail import letters, outbox
from tickets.mail.sending import bounces, failures, senders, transports
from tickets.mail.sending.outcomes import MaybeSent, NotSent
from tickets.models import OutgoingMail

Status = OutgoingMail.Status
RETRY_AFTER = [timedelta(seconds=seconds) for seconds in (5, 30, 120, 600, 1800)]
TIMEOUT_SECONDS = 30


@in_english()
def send(mail_id: int) -> None:
    row = OutgoingMail.objects.filter(pk=mail_id)
    # A second ring for the same mail must not cut short its wait for a retry.
    due = row.filter(status__in=OutgoingMail.UNDER_WAY, due_at__lte=leases.after_grace())
    with leases.claim(due) as lease:
        if lease is None:
            return
        mail = row.select_related("reply__inquiry__mailbox", "receipt_for__mailbox").get()
        sender = senders.of(mail.inquiry)
        if mail.status == Status.SENDING:
            # The last sender died in mid-sentence. Sending again might reach the customer twice.
            _settle(lease, mail, Status.UNKNOWN, _("The desk stopped while sending it."))
        elif mail.inquiry and mail.inquiry.is_watch_only:
            _settle(lease, mail, Status.WATCHED)
        elif sender is None:
            _settle(lease, mail, Status.NO_MAIL)
        else:
            _deliver(lease, mail, sender)


def sweep() -> None:
    unsettled = OutgoingMail.objects.filter(status__in=OutgoingMail.UNDER_WAY)
    for mail_id in unsettled.unheld().take_due():
        outbox.ring(mail_id)


def doubt(mail: OutgoingMail, cause: str) -> None:
    """For mail that no worker holds, and that may have left although its row does not say so."""
    _settle(leases.Lease(OutgoingMail, mail.pk, mail.epoch), mail, Status.UNKNOWN, cause)


def _deliver(lease: leases.Lease, mail: OutgoingMail, sender: senders.Sender) -> None:
    try:
        with transports.of(sender.mailbox, TIMEOUT_SECONDS) as transport:
            transport.prepare(_written(mail, sender))
            if shutdown.begun.is_set():  # It might not live to hear the answer.
                lease.release()
                return
            lease.save(status=Status.SENDING)
            accepted = transport.send()
            lost = bounces.lost_copies(accepted.refused)
            _settle(lease, mail, Status.SENT, lost, provider_id=accepted.provider_id)
    except MaybeSent as error:
        _settle(lease, mail, Status.UNKNOWN, bounces.brief(str(error)))
    except NotSent as error:
        if error.is_final or mail.attempts >= len(RETRY_AFTER):
            _settle(lease, mail, Status.FAILED, bounces.brief(str(error)))
        else:
            _retry_later(lease, mail, bounces.brief(str(error)))


def _written(mail: OutgoingMail, sender: senders.Sender) -> EmailMessage:
    try:
        return letters.write(mail, sender)
    except ValueError as error:  # Such as an address that cannot stand in a header.
        raise NotSent(str(error), is_final=True) from error


def _retry_later(lease: leases.Lease, mail: OutgoingMail, error: str) -> None:
    due_at = timezone.now() + RETRY_AFTER[mail.attempts]
    lease.release(status=Status.QUEUED, attempts=mail.attempts + 1, due_at=due_at, error=error)


@transaction.atomic
def _settle(
    lease: leases.Lease, mail: OutgoingMail, status: str, error: str = "", **fields: Any
) -> None:
    if status != Status.SENT:
        failures.hold_inquiry(mail)
    lease.release(status=status, error=error, notice="", **fields)
    audit.record(None, f"mail.{status}", mail, message=mail.reply_id)
    if status != Status.SENT:
        failures.put_to_a_person(mail)
