"""What a mail says. Every string in it can be stored: none holds a null or half a character."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


class Kind(StrEnum):
    ORDINARY = "ordinary"
    BOUNCE = "bounce"
    AUTO_REPLY = "auto_reply"
    """An out-of-office note, another desk's acknowledgement or a read receipt."""
    LIST = "list"
    """From a mailing list or a group, which may be the desk's own: see `MailingList`."""
    BULK = "bulk"
    """A newsletter or a program's notice. A shop's contact form can look like one."""


@dataclass(frozen=True)
class Address:
    address: str
    """In lower case."""
    name: str = ""


@dataclass(frozen=True)
class File:
    name: str
    media_type: str
    """As the sender labelled it."""
    content: bytes
    content_id: str = ""
    """What the HTML calls it, if it is shown there."""


@dataclass(frozen=True)
class Bounce:
    message_id: str = ""
    """Of the mail that failed."""
    recipient: str = ""
    reason: str = ""
    is_delay: bool = False
    """The server is still trying."""
    is_complaint: bool = False
    """It arrived, and its reader reported it as spam (RFC 5965)."""


@dataclass(frozen=True)
class MailingList:
    id: str
    addresses: tuple[str, ...]
    """Where one writes to it."""


@dataclass(frozen=True)
class Forward:
    """The mail that this one passes on, inline or attached. Only the forwarder vouches for it."""

    sender: Address
    subject: str
    text: str
    """Its own new part."""
    files: tuple[File, ...] = ()
    """Of an attached mail, its own and itself. Inline, they are among the forwarder's."""


@dataclass(frozen=True)
class ParsedMail:
    sender: Address | None
    """From. None where it holds no address, as in some bounces."""
    reply_to: tuple[Address, ...]
    to: tuple[Address, ...]
    cc: tuple[Address, ...]
    delivered_to: tuple[str, ...]
    original_sender: Address | None
    """Who wrote it, according to a group that has rewritten From."""
    subject: str
    date: datetime | None
    message_id: str
    """Like every id here, with its angle brackets. Empty if there is none."""
    in_reply_to: tuple[str, ...]
    references: tuple[str, ...]
    """Oldest first."""
    text: str
    """The whole body, plain."""
    new_text: str
    """Without quoted history and signature, unless there is nothing else."""
    html: str
    """As it was sent, so not safe to show."""
    attachments: tuple[File, ...]
    kind: Kind
    bounce: Bounce | None
    mailing_list: MailingList | None
    forward: Forward | None
    headers: tuple[tuple[str, str], ...]
    """Names in lower case, with their unfolded values, topmost first."""

    def header(self, name: str) -> str:
        return next((value for key, value in self.headers if key == name.lower()), "")
