"""Connects to a mailbox's IMAP server, and signs in."""

import ipaddress
import ssl
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

import imap_tools

from tickets.mail import oauth
from tickets.mail.mailboxes.faults import Fault
from tickets.mail.mailboxes.folders import Folder
from tickets.mail.mailboxes.imap_faults import asking
from tickets.models import Mailbox


@contextmanager
def opened(mailbox: Mailbox, *, timeout: float, read_only: bool) -> Iterator[Folder]:
    secret = oauth.access_token(mailbox) if mailbox.uses_oauth else mailbox.imap_password
    if not secret:
        raise Fault("no_password")
    with closing(_Session(mailbox, timeout)) as session:
        try:
            session.sign_in(mailbox, secret)
        except Fault as fault:
            if fault.code == "token":
                oauth.forget_access_token(mailbox)
            raise
        with asking("folder"):
            session.server.folder.set(mailbox.imap_folder, readonly=read_only)
        yield Folder(session.server.client)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class _Session:
    server: imap_tools.BaseMailBox

    def __init__(self, mailbox: Mailbox, timeout: float) -> None:
        where = (mailbox.imap_host, mailbox.imap_port, timeout)
        if mailbox.imap_security == Mailbox.Security.NONE and not is_loopback(mailbox.imap_host):
            raise Fault("not_loopback")
        is_upgraded = mailbox.imap_security == Mailbox.Security.STARTTLS
        with asking("no_tls" if is_upgraded else "not_imap"):
            if mailbox.imap_security == Mailbox.Security.NONE:
                self.server = imap_tools.MailBoxUnencrypted(*where)
            else:
                kind = imap_tools.MailBoxStartTls if is_upgraded else imap_tools.MailBox
                self.server = kind(*where, ssl_context=ssl.create_default_context())

    def sign_in(self, mailbox: Mailbox, secret: str) -> None:
        username, client = mailbox.imap_username, self.server.client
        with asking("token" if mailbox.uses_oauth else "password"):
            if mailbox.uses_oauth:
                # A refusal comes as a second challenge, which takes an empty answer.
                answers = iter([oauth.proof(username, secret).encode()])
                client.authenticate("XOAUTH2", lambda challenge: next(answers, b""))
            elif (username + secret).isascii():
                self.server.login(username, secret, initial_folder=None)
            else:
                self.server.login_utf8(username, secret, initial_folder=None)
        if "ID" in client.capabilities:
            with asking("server"):  # NetEase opens no folder for a client that has no name.
                client.xatom("ID", '("name" "Countersign")')

    def close(self) -> None:
        """Without LOGOUT, which would wait once more for a server that has gone silent."""
        with suppress(OSError):
            self.server.client.shutdown()
