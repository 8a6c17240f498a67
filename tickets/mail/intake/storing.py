"""A mail is committed as it came, and then read in one more transaction. A sweeper redoes that."""

import hashlib
import logging
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db import IntegrityError, InterfaceError, OperationalError, connection, transaction
from django.utils import timezone

from accounts.models import User
from infrastructure import statements, writes
from infrastructure.files import Unreachable
from infrastructure.languages import in_english
from infrastructure.refusals import Refusal
from tickets.mail import reading
from tickets.mail.intake import sorting
from tickets.mail.intake.arrival import Arrival
from tickets.mail.intake.settling import Settled, envelope_of, settle
from tickets.models import IncomingMail, Mailbox, Original

logger = logging.getLogger(__name__)

Outcome, Cause = IncomingMail.Outcome, IncomingMail.Cause
GRACE = timedelta(seconds=20)
SWEEP_BATCH = 50
MOST_ATTEMPTS = 10
"""Many, because each outage that is no fault of any mail hits the one that is first in line."""
HEAD = 2**16
"""Bytes that hold any mail's headers."""


@dataclass(frozen=True)
class Result:
    outcome: str
    mail: IncomingMail
    """Of a duplicate, the one that came first."""
    parsed: reading.ParsedMail | None = None
    """None if it could not be read, or did not have to be."""

    @property
    def inquiry_id(self) -> int | None:
        return self.mail.message.inquiry_id if self.mail.message else None


def receive(
    raw: bytes,
    mailbox: Mailbox | None,
    received_at: datetime | None = None,
    size: int | None = None,
    *,
    from_file: bool = False,
) -> Result:
    """Once this returns the mail is safe, and may be marked as fetched. Only storage raises.

    `received_at` is when the server got it. `size` is given if `raw` is only its beginning.
    """
    now = timezone.now()
    mail = IncomingMail(
        mailbox=mailbox,
        digest=hashlib.sha256(raw).hexdigest(),
        size=size or len(raw),
        is_whole=len(raw) >= (size or 0),
        received_at=None if from_file else received_at or now,
        due_at=now + GRACE,
    )
    try:
        writes.insert_pair(mail, Original(mail=mail, raw=raw))
    except IntegrityError:
        if (stored := IncomingMail.objects.filter(digest=mail.digest).first()) is None:
            raise
        return Result(Outcome.DUPLICATE, stored) if stored.outcome else _resume(stored)
    return read(mail, raw)


def sweep() -> None:
    """Finish what a process stored and did not live to read."""
    due = IncomingMail.objects.unread().filter(due_at__lte=timezone.now())
    for mail in due.order_by("pk")[:SWEEP_BATCH]:
        # Conditional, so that of two sweepers only one counts an attempt.
        if due.filter(pk=mail.pk).update(due_at=timezone.now() + GRACE):
            _resume(mail)


@in_english()
def read(mail: IncomingMail, raw: bytes, admitted_by: User | None = None) -> Result:
    """Give a stored mail its outcome, unless someone else does so first."""
    try:
        return _read(mail, raw, admitted_by)
    except Settled:
        return _first_of(mail)


def _resume(mail: IncomingMail) -> Result:
    """Counted beforehand, because a mail that kills its process must not do so for ever."""
    mail.attempts += 1
    IncomingMail.objects.filter(pk=mail.pk).update(attempts=mail.attempts)
    return read(mail, mail.read_original())


def _read(mail: IncomingMail, raw: bytes, admitted_by: User | None) -> Result:
    if mail.size > reading.LARGEST or not mail.is_whole:
        return _quarantine(mail, raw, Cause.TOO_LARGE)
    if mail.attempts > MOST_ATTEMPTS:
        return _quarantine(mail, b"", Cause.CRASHED)
    try:
        return _file(Arrival(mail, reading.parse(raw), admitted_by))
    except (Settled, OperationalError, InterfaceError):
        raise  # The mail is not at fault.
    except Unreachable:  # Nor here, so however long this lasts, the sweeper goes on trying.
        IncomingMail.objects.filter(pk=mail.pk).update(attempts=0)
        raise
    except Refusal as refusal:
        return _quarantine(mail, raw, Cause.UNREADABLE, refusal.cause)
    except Exception as error:
        logger.exception("Incoming mail %s could not be read", mail.pk)
        return _quarantine(mail, b"", Cause.CRASHED, type(error).__name__)


def _file(arrival: Arrival) -> Result:
    """A constraint undoes a second copy. Files are slow to write, so with any we look first."""
    has_files = bool(arrival.parsed.attachments)
    if has_files and (twin := _twin_of(arrival)):
        return twin
    try:
        with arrival.files_stored() if has_files else nullcontext(), transaction.atomic():
            _spare_the_disk()
            sorting.sort(arrival)
    except IntegrityError:
        if twin := _twin_of(arrival):
            return twin
        raise
    return Result(arrival.mail.outcome, arrival.mail, arrival.parsed)


def _twin_of(arrival: Arrival) -> Result | None:
    """The same mail by another way differs only in what servers add, so one of the two is kept."""
    twin = IncomingMail.objects.filter(fingerprint=arrival.fingerprint).first()
    if twin is None:
        return None
    IncomingMail.objects.unread().filter(pk=arrival.mail.pk).delete()
    return Result(Outcome.DUPLICATE, twin, arrival.parsed)


def _spare_the_disk() -> None:
    """Should a power cut undo this commit, the mail is unread again and the sweeper redoes it."""
    if connection.vendor == "postgresql":
        statements.run(connection, "SET LOCAL synchronous_commit = off", [])


def _quarantine(mail: IncomingMail, raw: bytes, cause: str, detail: str = "") -> Result:
    fields = {"cause": cause, "detail": detail[:300], "is_set_aside": True, **_heading_of(raw)}
    settle(mail, outcome=Outcome.QUARANTINED, **fields)
    return Result(mail.outcome, mail)


def _heading_of(raw: bytes) -> dict[str, Any]:
    """Its sender and subject, for the list, if its headers at least can be read."""
    try:
        parsed = reading.parse(raw[:HEAD].replace(b"\r\n", b"\n").partition(b"\n\n")[0] + b"\n\n")
    except Exception:  # Whatever is wrong with it has been recorded already.
        return {}
    return envelope_of(parsed, parsed.sender)


def _first_of(mail: IncomingMail) -> Result:
    return Result(Outcome.DUPLICATE, IncomingMail.objects.filter(pk=mail.pk).first() or mail)
