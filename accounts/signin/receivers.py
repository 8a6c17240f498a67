"""Puts what allauth does in the audit log, and keeps the session in step with it."""

from typing import Any

from allauth.account import signals as account
from allauth.account.authentication import get_authentication_records
from allauth.mfa import signals as mfa
from allauth.mfa.models import Authenticator
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.signals import user_logged_in, user_login_failed
from django.dispatch import receiver
from django.http import HttpRequest

from accounts import audit
from accounts.models import User
from accounts.signin import browsers, openid


@receiver(user_logged_in)
def session_began(request: Any, **kwargs: Any) -> None:
    request.session.begin(browsers.named(request.headers.get("User-Agent", "")))


@receiver(account.authentication_step_completed)
def proved_again(request: HttpRequest, reauthenticated: bool = False, **kwargs: Any) -> None:
    """A copy of the session's cookie must not gain from it."""
    if reauthenticated:
        request.session.cycle_key()


@receiver(account.user_logged_in)
def signed_in(request: HttpRequest, user: User, **kwargs: Any) -> None:
    names = {"socialaccount": openid.PROVIDER_ID}
    records = get_authentication_records(request, user)
    steps = [step.get("type", step["method"]) for step in records]
    audit.record(user, "user.signed_in", user, methods=[names.get(step, step) for step in steps])


@receiver(user_login_failed)
def wrong_password(credentials: dict[str, Any], **kwargs: Any) -> None:
    if user := User.objects.active().filter(email=credentials.get("email", "").lower()).first():
        audit.record(None, "sign_in.refused", user, code="wrong_password")


@receiver(mfa.authentication_failed)
def wrong_code(user: User, **kwargs: Any) -> None:
    audit.record(None, "sign_in.refused", user, code="wrong_code")


@receiver([account.password_set, account.password_changed, account.password_reset])
def password_changed(user: User, **kwargs: Any) -> None:
    audit.record(user, "user.password_changed", user)


@receiver(mfa.authenticator_added)
def turned_on(request: HttpRequest, authenticator: Authenticator, **kwargs: Any) -> None:
    if authenticator.type == Authenticator.Type.TOTP:
        user = authenticator.user
        # Their other sessions never gave a code.
        user.end_sessions()
        update_session_auth_hash(request, user)
        audit.record(user, "two_factor.turned_on", user)


@receiver(mfa.authenticator_removed)
def turned_off(user: User, authenticator: Authenticator, **kwargs: Any) -> None:
    if authenticator.type == Authenticator.Type.TOTP:
        audit.record(user, "two_factor.turned_off", user)


@receiver(mfa.authenticator_reset)
def codes_replaced(user: User, **kwargs: Any) -> None:
    audit.record(user, "two_factor.codes_replaced", user)
