"""Sending through a provider's API, by django-anymail."""

from http import HTTPStatus

from anymail.exceptions import AnymailAPIError, AnymailError
from django.core.mail import EmailMessage, get_connection
from django.utils.translation import gettext as _

from infrastructure import outbound
from infrastructure.outbound.sessions import Session
from tickets.mail.sending.outcomes import Accepted, MaybeSent, NotSent
from tickets.models import Mailbox

Sending = Mailbox.Sending
IN_EUROPE: dict[str, str] = {
    Sending.MAILGUN: "https://api.eu.mailgun.net/v3",
    Sending.SPARKPOST: "https://api.eu.sparkpost.com/api/v1",
}
TRY_LATER = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)
REFUSED = ("invalid", "rejected", "failed")


class Provider:
    def __init__(self, mailbox: Mailbox, timeout: int) -> None:
        key = "server_token" if mailbox.sends_by == Sending.POSTMARK else "api_key"
        options = {key: mailbox.api_key, "ignore_recipient_status": True}
        if mailbox.is_in_eu and mailbox.sends_by in IN_EUROPE:
            options["api_url"] = IN_EUROPE[mailbox.sends_by]
        if not mailbox.api_key:
            raise NotSent(_("The mailbox has no API key."), is_final=True)
        path = f"anymail.backends.{mailbox.sends_by}.EmailBackend"
        self.backend = get_connection(path, fail_silently=False, **options)
        self.backend.create_session = lambda: Session(timeout)  # type: ignore[attr-defined]

    def prepare(self, letter: EmailMessage) -> None:
        self.letter, headers = letter, letter.extra_headers
        # Providers set their own Message-ID. An answer repeats References, and so still names ours.
        ours, earlier = headers.pop("Message-ID"), headers.get("References", "").split()
        headers["References"] = " ".join([*earlier[:-1], ours, *earlier[-1:]])

    def send(self) -> Accepted:
        try:
            self.backend.send_messages([self.letter])
        except outbound.NotSent as failure:
            cause = _("The provider could not be reached.")
            raise NotSent(f"{cause} {failure.cause}", is_final=False) from failure
        except outbound.NoAnswer as failure:
            cause = _("The connection was lost before the provider had answered.")
            raise MaybeSent(cause) from failure
        except AnymailAPIError as error:
            raise _outcome_of(error) from error
        except (AnymailError, UnicodeError) as error:
            raise NotSent(str(error), is_final=True) from error
        return self._accepted()

    def close(self) -> None:
        self.backend.close()

    def _accepted(self) -> Accepted:
        answers = vars(self.letter)["anymail_status"].recipients
        cause = _("The provider refused the address.")
        refused = {each: cause for each in answers if answers[each].status in REFUSED}
        if self.letter.to[0] in refused:
            raise NotSent(cause, is_final=True)
        theirs = next((each.message_id for each in answers.values() if each.message_id), "")
        return Accepted(refused, str(theirs)[:255])


def _outcome_of(error: AnymailAPIError) -> NotSent | MaybeSent:
    status = error.status_code
    answer = f"{status} {error.response.text}"
    if status in TRY_LATER or HTTPStatus.BAD_REQUEST <= status < HTTPStatus.INTERNAL_SERVER_ERROR:
        cause = _("The provider refused it.")
        return NotSent(f"{cause} {answer}", is_final=status not in TRY_LATER)
    cause = _("The provider's answer does not say whether it has gone.")
    return MaybeSent(f"{cause} {answer}")
