"""OpenID Connect: which provider the desk trusts, and whom that provider may sign in."""

from typing import Any
from urllib.parse import urlsplit

from django.db import transaction
from django.utils.translation import gettext as _

from accounts import audit
from accounts.models import Ability, OpenIDProvider, User
from infrastructure import outbound
from infrastructure.refusals import Conflict, Forbidden, Refusal

PROVIDER_ID = "openid"
DISCOVERY = "/.well-known/openid-configuration"
ENDPOINTS = ("authorization_endpoint", "token_endpoint", "userinfo_endpoint", "jwks_uri")
LOOPBACK = ("localhost", "127.0.0.1", "::1")


def save(actor: User, *, name: str, issuer: str, client_id: str, secret: str) -> None:
    """An empty secret keeps the saved one, which is never sent to another issuer."""
    audit.require(actor, Ability.ADMINISTER)
    issuer = issuer.removesuffix(DISCOVERY).rstrip("/")
    saved = OpenIDProvider.objects.filter(issuer=issuer).first()
    if not (secret := secret or (saved.secret if saved else "")):
        raise Refusal("no_secret", _("Enter the client secret that this issuer gave you."))
    _check(issuer)
    with transaction.atomic():
        fields = {"name": name, "issuer": issuer, "client_id": client_id, "secret": secret}
        provider, _is_new = OpenIDProvider.objects.update_or_create(pk=1, defaults=fields)
        audit.record(actor, "openid.saved", provider, new_issuer=saved is None)


def remove(actor: User) -> None:
    audit.require(actor, Ability.ADMINISTER)
    if not actor.has_usable_password():
        cause = _("Set a password in your profile first, or you could not sign in again.")
        raise Conflict("no_password", cause)
    with transaction.atomic():
        for provider in OpenIDProvider.objects.all():
            audit.record(actor, "openid.removed", provider)
            provider.delete()


def invited_person(address: str, *, is_verified: bool) -> User:
    """Whom the provider's word signs in. It never makes an account."""
    user = User.objects.active().filter(email=address.lower()).first()
    with audit.refusals(None, "sign_in.refused", user, method=PROVIDER_ID):
        if not is_verified:
            cause = _("The provider did not confirm your email address, so you were not signed in.")
            raise Forbidden("unverified_email", cause)
        if user is None:
            cause = _("%(address)s has no account on this desk. Ask an admin to invite you.")
            raise Forbidden("not_invited", cause % {"address": address})
    return user


def _check(issuer: str) -> None:
    _require_tls(issuer)
    described = _describe(issuer)
    if (named := str(described["issuer"]).rstrip("/")) != issuer:
        cause = _("That provider calls itself %(issuer)s. Enter that as the issuer.")
        raise Refusal("wrong_issuer", cause % {"issuer": named[:300]})
    for endpoint in ENDPOINTS:
        if not isinstance(described.get(endpoint), str):
            cause = _("That provider has no %(endpoint)s, which the desk needs.")
            raise Refusal("wrong_issuer", cause % {"endpoint": endpoint})
        _require_tls(described[endpoint])


def _describe(issuer: str) -> dict[str, Any]:
    url = issuer + DISCOVERY
    try:
        answer = outbound.request("GET", url)
    except outbound.Failed as failure:
        if failure.code == "private_address":
            raise
        cause = _("%(url)s could not be reached. Check the issuer and its certificate.")
        raise Refusal("wrong_issuer", cause % {"url": url}) from None
    try:
        described = answer.json()
    except (ValueError, RecursionError):
        described = None
    if not (answer.is_success and isinstance(described, dict) and "issuer" in described):
        cause = _("%(url)s answered with status %(status)s and no OpenID configuration.")
        raise Refusal("wrong_issuer", cause % {"url": url, "status": answer.status_code})
    return described


def _require_tls(url: str) -> None:
    """allauth trusts an ID token for having come straight from the provider, over TLS."""
    try:
        parts = urlsplit(url)
        is_safe = parts.scheme == "https" or (parts.scheme == "http" and parts.hostname in LOOPBACK)
    except ValueError:
        is_safe = False
    if not is_safe:
        cause = _("%(url)s must be an address that starts with https://.")
        raise Refusal("wrong_issuer", cause % {"url": url[:300]})
