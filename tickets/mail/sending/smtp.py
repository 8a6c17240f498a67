"""SMTP, a step at a time, so that what has not left is told apart from what may have."""

import smtplib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from email.utils import parseaddr
from typing import Any, cast

from django.conf import settings
from django.core.mail import EmailMessage
from django.core.mail.backends.smtp import EmailBackend
from django.utils.translation import gettext as _

from infrastructure.turns import network_call
from tickets.mail import oauth
from tickets.mail.sending import wire
from tickets.mail.sending.outcomes import Accepted, MaybeSent, NotSent
from tickets.models import Mailbox

PERMANENT = 500


class Smtp:
    def __init__(self, mailbox: Mailbox | None, timeout: int) -> None:
        self.mailbox = mailbox
        self.backend = EmailBackend(**{"timeout": timeout, **_options(mailbox)})
        self.content = b""
        self.refused: dict[str, str] = {}

    def prepare(self, letter: EmailMessage) -> None:
        """Everything short of the letter itself. If its reader is refused, no copy goes either."""
        sender = parseaddr(letter.from_email)[1]
        with _nothing_has_left():
            self.content = wire.as_bytes(letter)
            self._sign_in()
            with network_call():
                self._name_sender(sender, letter.recipients())
                for address in letter.recipients():
                    self._name_recipient(address, is_copy=address in letter.cc)

    def send(self) -> Accepted:
        try:
            with network_call():
                code, words = self.server.data(self.content)
        except smtplib.SMTPResponseException as error:
            code, words = error.smtp_code, _text(error.smtp_error).encode()
        except OSError as error:
            raise MaybeSent(_lost(error)) from error
        if code < 0:  # What smtplib makes of an answer that is not SMTP.
            raise MaybeSent(_text(words))
        _require_yes(code, words)
        return Accepted(self.refused)

    def close(self) -> None:
        with suppress(OSError), network_call():
            self.backend.close()

    @property
    def server(self) -> smtplib.SMTP:
        return cast("smtplib.SMTP", self.backend.connection)

    def _sign_in(self) -> None:
        mailbox = self.mailbox
        uses_token = mailbox and mailbox.sends_by == Mailbox.Sending.OAUTH
        token = oauth.access_token(mailbox) if mailbox and uses_token else ""
        with network_call():
            self.backend.open()
            self.server.ehlo_or_helo_if_needed()
        if mailbox and token:
            proof = oauth.proof(mailbox.smtp_username or mailbox.address, token)
            try:
                with network_call():
                    # A challenge only describes a failure, and wants an empty answer.
                    self.server.auth("XOAUTH2", lambda challenge=None: "" if challenge else proof)
            except smtplib.SMTPAuthenticationError as error:
                oauth.forget_access_token(mailbox)  # So the next attempt has a fresh one.
                raise NotSent(_not_signed_in(error), is_final=False) from error

    def _name_sender(self, sender: str, recipients: list[str]) -> None:
        options = ["BODY=8BITMIME"] if self.server.has_extn("8bitmime") else []
        if foreign := [each for each in (sender, *recipients) if not each.isascii()]:
            if not self.server.has_extn("smtputf8"):
                cause = _("The mail server cannot write to an address such as %(address)s.")
                raise NotSent(cause % {"address": foreign[0]}, is_final=True)
            options.append("SMTPUTF8")
        _require_yes(*self.server.mail(sender, options))

    def _name_recipient(self, address: str, *, is_copy: bool) -> None:
        try:
            _require_yes(*self.server.rcpt(address))
        except NotSent as refusal:
            if not (is_copy and refusal.is_final):
                raise
            self.refused[address] = str(refusal)


def _options(mailbox: Mailbox | None) -> dict[str, Any]:
    if mailbox is None or mailbox.sends_by == Mailbox.Sending.OPERATOR:
        if not settings.SMTP:
            raise NotSent(_("The desk has no mail server of its own (EMAIL_URL)."), is_final=True)
        return dict(settings.SMTP)
    has_password = mailbox.sends_by == Mailbox.Sending.SMTP
    return {
        "host": mailbox.smtp_host,
        "port": mailbox.smtp_port,
        "use_ssl": mailbox.smtp_security == Mailbox.Security.TLS,
        "use_tls": mailbox.smtp_security == Mailbox.Security.STARTTLS,
        "username": mailbox.smtp_username or mailbox.address,
        "password": mailbox.smtp_password if has_password else "",
    }


@contextmanager
def _nothing_has_left() -> Iterator[None]:
    try:
        yield
    except oauth.NoToken as refusal:
        raise NotSent(refusal.cause, is_final=refusal.is_final) from refusal
    except smtplib.SMTPAuthenticationError as error:
        raise NotSent(_not_signed_in(error), is_final=error.smtp_code >= PERMANENT) from error
    except smtplib.SMTPResponseException as error:
        raise _refusal(error.smtp_code, error.smtp_error) from error
    except (smtplib.SMTPNotSupportedError, ValueError) as error:
        raise NotSent(str(error), is_final=True) from error
    except OSError as error:
        cause = _("The mail server could not be reached.")
        raise NotSent(f"{cause} {error}", is_final=False) from error


def _require_yes(code: int, words: bytes) -> None:
    if code // 100 != 2:
        raise _refusal(code, words)


def _refusal(code: int, words: bytes | str) -> NotSent:
    cause = _("The mail server refused it.")
    return NotSent(f"{cause} {code} {_text(words)}", is_final=code >= PERMANENT)


def _not_signed_in(error: smtplib.SMTPAuthenticationError) -> str:
    cause = _("The mail server did not accept the sign-in.")
    return f"{cause} {error.smtp_code} {_text(error.smtp_error)}"


def _lost(error: OSError) -> str:
    cause = _("The connection was lost before the mail server had answered.")
    return f"{cause} {error}"


def _text(words: bytes | str) -> str:
    return words.decode(errors="replace") if isinstance(words, bytes) else words
