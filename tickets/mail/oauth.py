"""OAuth for Google and Microsoft: the authorisation-code flow with PKCE, and tokens for XOAUTH2."""

import hashlib
from dataclasses import dataclass, field
from datetime import timedelta
from http import HTTPStatus
from urllib.parse import quote, urlencode

from django.db import transaction
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode
from pydantic import BaseModel, Field, ValidationError

from infrastructure import outbound
from tickets.mail.mailboxes.faults import Fault
from tickets.models import Mailbox

TIMEOUT_SECONDS = 8
RENEW_BEFORE = timedelta(minutes=5)
SIGNED_OUT = {"refresh_token": "", "access_token": "", "access_expires_at": None}
CODES = {
    "invalid_grant": "signed_out",
    "interaction_required": "signed_out",
    "invalid_client": "client",
    "unauthorized_client": "client",
}


@dataclass(frozen=True)
class Service:
    authorise_url: str
    token_url: str
    scope: str
    asks: dict[str, str] = field(default_factory=dict)


SERVICES: dict[str, Service] = {
    Mailbox.Receiving.GOOGLE: Service(
        "https://accounts.google.com/o/oauth2/v2/auth",
        "https://oauth2.googleapis.com/token",
        "https://mail.google.com/",
        # Without both, an account that has agreed before gets no refresh token.
        {"access_type": "offline", "prompt": "consent"},
    ),
    Mailbox.Receiving.MICROSOFT: Service(
        "https://login.microsoftonline.com/{tenant}/oauth2/v2.0/authorize",
        "https://login.microsoftonline.com/{tenant}/oauth2/v2.0/token",
        "offline_access https://outlook.office.com/IMAP.AccessAsUser.All "
        "https://outlook.office.com/SMTP.Send",
        # A shared mailbox is opened by one of its members.
        {"prompt": "select_account"},
    ),
}


class NoToken(Fault):
    @property
    def is_final(self) -> bool:
        """Asking again is of no use until an admin has acted."""
        return self.code != "no_token"


class Answer(BaseModel):
    access_token: str = Field("", pattern=r"^[!-~]*$")
    refresh_token: str | None = None
    expires_in: int = Field(3600, ge=0, le=10**9)
    error: str = ""
    error_description: str = ""


def authorise_url(mailbox: Mailbox, redirect_uri: str, state: str, verifier: str) -> str:
    service = SERVICES[mailbox.receives_by]
    query = {
        "response_type": "code",
        "client_id": mailbox.oauth_client_id,
        "redirect_uri": redirect_uri,
        "scope": service.scope,
        "state": state,
        "code_challenge": urlsafe_base64_encode(hashlib.sha256(verifier.encode()).digest()),
        "code_challenge_method": "S256",
        "login_hint": mailbox.imap_username,
        **service.asks,
    }
    return f"{_for_tenant(service.authorise_url, mailbox)}?{urlencode(query)}"


def redeem(mailbox: Mailbox, code: str, redirect_uri: str, verifier: str) -> dict[str, object]:
    """The fields that sign the mailbox in."""
    grant = {"code": code, "redirect_uri": redirect_uri, "code_verifier": verifier}
    answer = _ask(mailbox, grant_type="authorization_code", **grant)
    if not answer.refresh_token:
        raise NoToken("no_token", "no refresh_token")
    return _fields(answer)


def access_token(mailbox: Mailbox) -> str:
    """A token that is good for some minutes yet. Raises NoToken."""
    mailbox.refresh_from_db(fields=list(SIGNED_OUT))
    if not mailbox.refresh_token:
        raise NoToken("signed_out")
    expiry = mailbox.access_expires_at
    if mailbox.access_token and expiry and expiry > timezone.now() + RENEW_BEFORE:
        return mailbox.access_token
    try:
        answer = _ask(mailbox, grant_type="refresh_token", refresh_token=mailbox.refresh_token)
    except NoToken as refusal:
        if refusal.code == "signed_out" and not _keep(mailbox, **SIGNED_OUT):
            return access_token(mailbox)  # Another thread has rotated it meanwhile.
        raise
    _keep(mailbox, **_fields(answer))
    return answer.access_token


def proof(username: str, token: str) -> str:
    """What XOAUTH2 tells an IMAP or SMTP server."""
    return f"user={username}\1auth=Bearer {token}\1\1"


def forget_access_token(mailbox: Mailbox) -> None:
    """After a server has refused it: the next refresh tells whether access was withdrawn."""
    Mailbox.objects.filter(pk=mailbox.pk).update(access_token="")


def _ask(mailbox: Mailbox, **grant: str) -> Answer:
    url = _for_tenant(SERVICES[mailbox.receives_by].token_url, mailbox)
    form = {"client_id": mailbox.oauth_client_id, "client_secret": mailbox.oauth_client_secret}
    headers = {"content-type": "application/x-www-form-urlencoded"}
    try:
        reply = outbound.request(
            "POST", url, headers=headers, content=urlencode(form | grant), seconds=TIMEOUT_SECONDS
        )
        answer = Answer.model_validate_json(reply.content)
    except outbound.Failed as failure:
        raise NoToken("no_token", failure.cause) from failure
    except ValidationError:
        # Its own message is left out, because it may quote a token.
        raise NoToken("no_token", f"HTTP {reply.status_code}") from None
    if reply.status_code != HTTPStatus.OK or not answer.access_token:
        raise NoToken(CODES.get(answer.error, "no_token"), answer.error_description or answer.error)
    return answer


def _fields(answer: Answer) -> dict[str, object]:
    expiry = timezone.now() + timedelta(seconds=answer.expires_in)
    rotated = {"refresh_token": answer.refresh_token} if answer.refresh_token else {}
    return {"access_token": answer.access_token, "access_expires_at": expiry, **rotated}


@transaction.atomic
def _keep(mailbox: Mailbox, **fields: object) -> bool:
    """Unless the refresh token has been replaced since `mailbox` was read."""
    row = Mailbox.objects.filter(pk=mailbox.pk)
    stored = row.select_for_update().values_list("refresh_token", flat=True).first()
    return stored == mailbox.refresh_token and bool(row.update(**fields))


def _for_tenant(url: str, mailbox: Mailbox) -> str:
    return url.format(tenant=quote(mailbox.oauth_tenant or "common", safe=""))
