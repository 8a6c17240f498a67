"""A mail that has been stored and parsed: whose it is, how old, and how far it can be believed."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.functional import cached_property

from accounts.models import User
from infrastructure.prepared import prepared
from tickets.attachments import uploads
from tickets.mail import reading
from tickets.mail.reading import Address, File, Kind, ParsedMail
from tickets.mail.sending import senders
from tickets.models import IncomingMail, Mailbox

RECENT = timedelta(days=1)
"""A mail from a file is old beyond this."""
EARLIEST = datetime(1980, 1, 1, tzinfo=UTC)
MOST_REFERENCES = 100


class Arrival:
    files: Sequence[uploads.Upload] = ()
    forwarded_files: Sequence[uploads.Upload] = ()
    """Its own, and those of a mail that is attached to it, within `files_stored`."""

    def __init__(self, mail: IncomingMail, parsed: ParsedMail, admitted_by: User | None) -> None:
        self.mail, self.parsed = mail, parsed
        self.admitted_by = admitted_by
        """Who has let it in from the quarantine, and so vouches for it."""
        self.recipients = {each.address for each in (*parsed.to, *parsed.cc)}
        self.mailbox = mail.mailbox or self._likeliest_mailbox()
        self.own = {senders.operator().address.lower()}
        self.own |= self.mailbox.own_addresses if self.mailbox else set()

    @contextmanager
    def files_stored(self) -> Iterator[None]:
        """All of them, since only the transaction that sorts the mail finds which are needed."""
        forward = self.parsed.forward
        with (
            uploads.stored(_uploads(self.parsed.attachments)) as self.files,
            uploads.stored(_uploads(forward.files if forward else ())) as self.forwarded_files,
        ):
            yield

    @cached_property
    def fingerprint(self) -> str:
        """Not the Message-ID alone, which some programs leave empty or use for every mail."""
        parsed = self.parsed
        if not (parsed.message_id or parsed.date):
            return self.mail.digest
        files = [(f.name, hashlib.sha256(f.content).digest()) for f in parsed.attachments]
        said = (parsed.subject, parsed.text.split(), files, parsed.bounce, sorted(self.recipients))
        who = (self.writer, self.reply_to)
        date = parsed.date and parsed.date.isoformat()
        return hashlib.sha256(repr((parsed.message_id, date, who, said)).encode()).hexdigest()

    @cached_property
    def references(self) -> list[str]:
        """Oldest first. Of a very long thread, the first and the nearest."""
        ids = [*self.parsed.references, *self.parsed.in_reply_to]
        ids = [*dict.fromkeys(each[: IncomingMail.LONGEST_ID] for each in ids)]
        return ids[:1] + ids[1:][-MOST_REFERENCES:]

    @cached_property
    def is_old(self) -> bool:
        """By the server's clock where there is one, because a sender can write any Date."""
        if self.mail.received_at:
            return self.mailbox is not None and self.mail.received_at < self.mailbox.connected_at
        if dated := self._dated:
            return dated < self.mail.stored_at - RECENT
        return bool(self.parsed.header("date"))  # One that makes no sense proves nothing recent.

    @cached_property
    def written_at(self) -> datetime:
        latest = self.mail.received_at or self.mail.stored_at
        return min(self._dated or latest, latest)

    @property
    def filed_at(self) -> datetime:
        return self.written_at if self.is_old else timezone.now()

    @cached_property
    def is_through_own_group(self) -> bool:
        if not (group := self.parsed.mailing_list):
            return False
        if not self.mailbox and self.parsed.original_sender:
            # With no mailbox to name the desk's groups, take the one that was written to.
            return not self.recipients.isdisjoint(group.addresses)
        ids = {address.replace("@", ".") for address in self.own}
        return not self.own.isdisjoint(group.addresses) or group.id.strip("<>").lower() in ids

    @cached_property
    def writer(self) -> Address | None:
        """From, as it was before the desk's own group rewrote it."""
        sender = self.parsed.sender
        is_rewritten = self.is_through_own_group or (sender and sender.address in self.own)
        return (self.parsed.original_sender if is_rewritten else None) or sender

    @cached_property
    def reply_to(self) -> Address | None:
        """Someone else whom answers should reach, as a web form names its customer."""
        group = self.parsed.mailing_list.addresses if self.parsed.mailing_list else ()
        taken = {*self.own, *group, self.writer and self.writer.address}
        return next((each for each in self.parsed.reply_to if each.address not in taken), None)

    @property
    def is_from_own_address(self) -> bool:
        return self.writer is not None and self.writer.address in self.own and not self.reply_to

    @property
    def kind(self) -> Kind:
        """As it was before the desk's own group added a list's headers."""
        if self.parsed.kind == Kind.LIST and self.is_through_own_group:
            is_automatic = self.parsed.header("auto-submitted").lower().startswith("auto")
            return Kind.BULK if is_automatic else Kind.ORDINARY
        return self.parsed.kind

    @property
    def is_from_a_form(self) -> bool:
        """Forms often mark their mail as automatic, but only they name another domain."""
        if not (self.writer and self.reply_to):
            return False
        # Some providers offer to unsubscribe from every mail, even the shop's own to itself.
        is_the_shops = _domain(self.writer.address) in map(_domain, self.own)
        if self.parsed.header("list-unsubscribe") and not (
            is_the_shops or self.is_through_own_group
        ):
            return False
        return _domain(self.writer.address) != _domain(self.reply_to.address)

    @cached_property
    def colleague(self) -> User | None:
        """Whom From names, which anyone can forge: see `is_proven`."""
        address = self.writer.address if self.writer else ""
        return User.objects.active().filter(email__iexact=address).first()

    @cached_property
    def is_proven(self) -> bool:
        """Surely from its writer: authenticated, vouched for, or an archive's own sent copy."""
        hops = (value for name, value in self.parsed.headers if name == "received")
        has_travelled = any(hop.lower().startswith("from") for hop in hops)
        if self.is_old and not (has_travelled or self.parsed.header("authentication-results")):
            return True
        return bool(self.admitted_by or (self.writer and self.verifies(self.writer.address)))

    @cached_property
    def outsiders(self) -> list[Address]:
        """Those in To who are neither the desk nor its staff. With no mailbox, nobody can tell."""
        others = [each for each in self.parsed.to if each.address not in self.own]
        if not (self.mailbox and others):
            return []
        ours = {*self.parsed.delivered_to, *User.objects.values_list("email", flat=True)}
        ours = ours.union(*(mailbox.own_addresses for mailbox in _all_mailboxes()))
        return [each for each in others if each.address not in ours]

    def verifies(self, address: str) -> bool:
        if self.mailbox is None:
            return False
        is_microsoft = self.mailbox.receives_by == Mailbox.Receiving.MICROSOFT
        server = reading.MICROSOFT if is_microsoft else self.mailbox.authserv_id
        return reading.is_authenticated(self.parsed, address, server)

    @cached_property
    def _dated(self) -> datetime | None:
        """Its Date if that is believable, or else when the last server stamped it."""
        dates = [self.parsed.date]
        with suppress(ValueError, OverflowError):
            stamp = parsedate_to_datetime(self.parsed.header("received").rpartition(";")[2])
            dates.append(stamp if stamp.tzinfo else stamp.replace(tzinfo=UTC))
        return next((d for d in dates if d and EARLIEST < d < self.mail.stored_at + RECENT), None)

    def _likeliest_mailbox(self) -> Mailbox | None:
        """For a mail from a file: the one that it names, or else the only one."""
        mailboxes = _all_mailboxes()
        sender = self.parsed.sender
        named = {*self.recipients, *self.parsed.delivered_to, sender and sender.address}
        only = mailboxes[0] if len(mailboxes) == 1 else None
        return next((each for each in mailboxes if each.own_addresses & named), only)


def _uploads(files: Sequence[File]) -> list[uploads.Upload]:
    return [uploads.Upload(each.name, each.content, each.content_id) for each in files]


def _domain(address: str) -> str:
    return address.rpartition("@")[2]


@prepared
def _all_mailboxes() -> QuerySet[Mailbox]:
    """Without their connections, whose secrets would be decrypted for each mail."""
    names = ("address", "aliases", "team", "receives_by", "authserv_id")
    return Mailbox.objects.only(*names, "connected_at", "is_watch_only", "sends_receipt")
