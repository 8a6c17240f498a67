"""Writes a mail into an inquiry. Each function ends by giving the mail its outcome."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import User
from infrastructure.prepared import Argument, prepared
from tickets.attachments.uploads import Upload
from tickets.customers import known
from tickets.inquiries import conversation, history, reading
from tickets.inquiries.conversation import Route
from tickets.mail import bodies
from tickets.mail.intake.arrival import Arrival
from tickets.mail.intake.settling import envelope_of, settle
from tickets.mail.reading import Address, Forward
from tickets.mail.reading import Kind as MailKind
from tickets.models import IncomingMail, Inquiry, Message
from tickets.portal import receipts

Outcome, Cause, Kind = IncomingMail.Outcome, IncomingMail.Cause, Message.Kind
AN_HOUR_FROM_ONE_SENDER = 20
MOST_RECIPIENTS = 100


def begin(arrival: Arrival, sender: Address) -> None:
    message = _message(arrival, Kind.CUSTOMER, subject=arrival.parsed.subject[:255])
    message.is_verified = arrival.verifies(sender.address)
    cause = _why_unanswered(arrival, sender)
    inquiry = _open(arrival, sender, message, cause, arrival.files)
    _record_message(arrival, Outcome.CREATED, sender, message, cause=cause)
    is_from_a_person = arrival.kind == MailKind.ORDINARY
    # Even today's mail in a file may have been answered already.
    has_just_come = arrival.mail.received_at and not (cause or arrival.admitted_by)
    if arrival.mailbox and is_from_a_person and has_just_come:
        receipts.send(inquiry, arrival.mail.received_at)


def begin_with_forward(arrival: Arrival, forward: Forward) -> None:
    """The customer's words alone, since they will see the message. The colleague's are a note."""
    body, sender = forward.text[: Message.MAX_LENGTH], forward.sender
    message = _message(arrival, Kind.CUSTOMER, body=body, subject=forward.subject[:255])
    message.whole_body = ""  # It would hold the remark, and leave with a forward of ours.
    theirs = arrival.forwarded_files or arrival.files
    cause = _why_unanswered(arrival, sender)
    inquiry = _open(arrival, sender, message, cause, theirs)
    remark = reading.new_part(arrival.parsed.text[: Message.MAX_LENGTH])
    added = [each for each in arrival.files if each not in theirs]
    if (remark or added) and arrival.colleague and arrival.is_proven and not arrival.is_old:
        conversation.add_note(arrival.colleague, inquiry, remark, added)
    unthreaded = {"to": [], "cc": [], "html": "", "is_abridged": True}
    _record_message(arrival, Outcome.CREATED, sender, message, cause=cause, **unthreaded)


def begin_with_reply(arrival: Arrival, customer: Address) -> None:
    subject = arrival.parsed.subject[:255]
    message = _message(arrival, Kind.REPLY, author=arrival.colleague, subject=subject)
    taken = {"status": Inquiry.Status.WAITING, "owner": arrival.colleague, "is_taken_over": True}
    fields = {"channel": Inquiry.Channel.STAFF, **({} if arrival.is_old else taken)}
    _open(arrival, customer, message, "", arrival.files, **fields)
    _record_message(arrival, Outcome.CREATED, arrival.writer, message)


def from_customer(arrival: Arrival, inquiry: Inquiry) -> None:
    sender = arrival.writer
    assert sender  # noqa: S101
    message = _message(arrival, Kind.CUSTOMER, is_verified=arrival.verifies(inquiry.address))
    _append(arrival, inquiry, message, _why_unanswered(arrival, sender))


def as_reply(arrival: Arrival, inquiry: Inquiry) -> None:
    """It has reached the customer from the colleague's own client, so the desk sends nothing."""
    if not arrival.is_old and (person := arrival.colleague or arrival.admitted_by):
        conversation.take_over(person, inquiry)
    _append(arrival, inquiry, _message(arrival, Kind.REPLY, author=arrival.colleague))


def as_note(arrival: Arrival, inquiry: Inquiry, author: User | None) -> None:
    """For staff alone: a third party's words must not pass for the customer's, or reach them."""
    _append(arrival, inquiry, _message(arrival, Kind.NOTE, author=author))


def set_aside(arrival: Arrival, outcome: str, cause: str, detail: str = "") -> None:
    record(arrival, outcome, arrival.writer, cause=cause, detail=detail[:300], is_set_aside=True)


def record(arrival: Arrival, outcome: str, sender: Address | None, **fields: Any) -> None:
    if arrival.mailbox and not arrival.mail.mailbox_id:
        fields["mailbox"] = arrival.mailbox
    envelope = envelope_of(arrival.parsed, sender)
    settle(arrival.mail, outcome=outcome, fingerprint=arrival.fingerprint, **envelope, **fields)


def _why_unanswered(arrival: Arrival, sender: Address) -> str:
    """Past the cap mail is still filed, but nothing answers it, so any loop ends."""
    if arrival.is_old:
        return Cause.OLD
    if arrival.admitted_by:
        return ""
    since = timezone.now() - timedelta(hours=1)
    return Cause.TOO_MANY if _last_allowed(sender.address, since) else ""


def _message(arrival: Arrival, kind: str, **fields: Any) -> Message:
    whole = arrival.parsed.text[: Message.MAX_LENGTH]
    fields = {"body": arrival.parsed.new_text[: Message.MAX_LENGTH], **fields}
    is_whole = fields["body"].strip() == whole.strip()
    return Message(
        kind=kind, whole_body="" if is_whole else whole, created_at=arrival.filed_at, **fields
    )


def _open(
    arrival: Arrival,
    sender: Address,
    message: Message,
    cause: str,
    files: Sequence[Upload],
    **more: Any,
) -> Inquiry:
    mailbox = arrival.mailbox
    fields = {
        "customer": known.with_address(sender.address, sender.name[:200]),
        "address": sender.address,
        "channel": Inquiry.Channel.EMAIL,
        "mailbox": mailbox,
        "team_id": mailbox and mailbox.team_id,
        **more,
    }
    if arrival.is_old:
        return history.open_with(message, files, **fields)
    return conversation.open_with(message.author, message, files, _route(cause), **fields)


def _append(arrival: Arrival, inquiry: Inquiry, message: Message, cause: str = "") -> None:
    if arrival.is_old:
        history.add(inquiry, message, arrival.files)
    else:
        conversation.add(message.author, inquiry, message, arrival.files, _route(cause))
    _record_message(arrival, Outcome.APPENDED, arrival.writer, message, cause=cause)


def _route(cause: str) -> str:
    return Route.NONE if cause else Route.AUTO


def _record_message(
    arrival: Arrival, outcome: str, sender: Address | None, message: Message, **fields: Any
) -> None:
    parsed = arrival.parsed
    shown = {
        "from_address": arrival.writer.address if arrival.writer else "",
        "to": [each.address for each in parsed.to[:MOST_RECIPIENTS]],
        "cc": [each.address for each in parsed.cc[:MOST_RECIPIENTS]],
        "header_id": parsed.message_id[: IncomingMail.LONGEST_ID],
        "references": arrival.references,
        "root_id": next(iter(arrival.references), ""),
        "html": bodies.new_html(parsed),
        "is_abridged": bodies.is_abridged(parsed) or len(parsed.new_text) > Message.MAX_LENGTH,
    }
    record(arrival, outcome, sender, message=message, **shown | fields)


@prepared
def _last_allowed(sender: Argument, since: Argument) -> QuerySet[IncomingMail, int]:
    theirs = IncomingMail.objects.filed().filter(sender=sender, stored_at__gte=since, cause="")
    return theirs.values_list("pk", flat=True)[AN_HOUR_FROM_ONE_SENDER - 1 :][:1]
