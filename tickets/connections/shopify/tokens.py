"""Newer apps exchange their secret for a token that lasts a day. Older ones have a fixed token."""

from datetime import timedelta
from urllib.parse import urlencode

from django.utils import timezone
from django.utils.translation import gettext as _
from pydantic import BaseModel, Field, ValidationError

from infrastructure import outbound
from infrastructure.refusals import Refusal
from tickets.models import Connection

MARGIN = timedelta(minutes=5)


class Grant(BaseModel):
    access_token: str = Field(pattern=r"^[!-~]+$")
    expires_in: int = Field(gt=0, lt=10**9)


def can_renew(connection: Connection) -> bool:
    return bool(connection.settings.get("client_id"))


def current(connection: Connection) -> str:
    if not can_renew(connection):
        return connection.secret
    expiry = connection.token_expires_at
    if not (connection.access_token and expiry and expiry > timezone.now() + MARGIN):
        renew(connection)
    return connection.access_token


def renew(connection: Connection) -> None:
    grant = _granted(connection)
    connection.access_token = grant.access_token
    connection.token_expires_at = timezone.now() + timedelta(seconds=grant.expires_in)
    # Not if the store was changed meanwhile, since the token would then go to another.
    Connection.objects.filter(pk=connection.pk, url=connection.url).update(
        access_token=connection.access_token, token_expires_at=connection.token_expires_at
    )


def _granted(connection: Connection) -> Grant:
    form = {
        "grant_type": "client_credentials",
        "client_id": connection.settings["client_id"],
        "client_secret": connection.secret,
    }
    try:
        answer = outbound.request(
            "POST",
            f"{connection.url}/admin/oauth/access_token",
            headers={"content-type": "application/x-www-form-urlencoded"},
            content=urlencode(form),
        )
    except outbound.NoAnswer as fault:  # No order can have been changed.
        raise Refusal(fault.code, fault.cause) from None
    try:
        return Grant.model_validate_json(answer.content)
    except ValidationError:
        cause = _(
            "Shopify gave no token (HTTP %s). Check the client ID and secret, and that the app is "
            "installed on this store."
        )
        raise Refusal("no_token", cause % answer.status_code) from None
