"""A stored mail is given its outcome once, by whichever process comes first."""

from typing import Any

from infrastructure import writes
from tickets.mail.reading import Address, ParsedMail
from tickets.models import IncomingMail


class Settled(Exception):
    """Another process has given this mail its outcome. Raising it undoes our own."""


def settle(mail: IncomingMail, **fields: Any) -> None:
    changed = {name: value for name, value in fields.items() if value != getattr(mail, name)}
    if not writes.update_if(mail, {"outcome": ""}, changed | {"outcome": fields["outcome"]}):
        raise Settled
    for name, value in fields.items():
        setattr(mail, name, value)


def envelope_of(parsed: ParsedMail, sender: Address | None) -> dict[str, Any]:
    return {
        "sender": sender.address[:254] if sender else "",
        "sender_name": sender.name[:200] if sender else "",
        "subject": parsed.subject[:255],
    }
