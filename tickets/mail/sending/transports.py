from contextlib import closing

from tickets.mail.mailboxes.credentials import PROVIDERS
from tickets.mail.sending.providers import Provider
from tickets.mail.sending.smtp import Smtp
from tickets.models import Mailbox


def of(mailbox: Mailbox | None, timeout: int) -> closing[Smtp | Provider]:
    """`prepare` a letter, by which nothing leaves, then `send` it. See `outcomes` for the rest."""
    if mailbox and mailbox.sends_by in PROVIDERS:
        return closing(Provider(mailbox, timeout))
    return closing(Smtp(mailbox, timeout))
