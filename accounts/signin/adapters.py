"""Where allauth asks the desk what to do."""

import base64
import logging
import secrets
import time
from typing import Any, NoReturn

from allauth.account import app_settings
from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.authentication import get_authentication_records
from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.mfa.models import Authenticator
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialApp, SocialLogin
from cryptography.fernet import InvalidToken
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts import audit
from accounts.models import Desk, OpenIDProvider, User
from accounts.signin import known_browsers, openid
from infrastructure import encryption
from infrastructure.outbound.sessions import Session
from infrastructure.refusals import Forbidden

logger = logging.getLogger(__name__)


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def respond_user_inactive(self, request: HttpRequest, user: User) -> HttpResponse:
        audit.record(None, "sign_in.refused", user, code="deactivated")
        messages.error(request, _("Your account is deactivated. An admin can reactivate it."))
        return redirect("account_login")

    def post_login(self, request: HttpRequest, user: User, **details: Any) -> HttpResponse:
        response: HttpResponse = super().post_login(request, user, **details)
        known_browsers.remember(response, user.email)
        return response

    def _get_login_attempts_cache_key(self, request: HttpRequest, **credentials: Any) -> str:
        key: str = super()._get_login_attempts_cache_key(request, **credentials)
        is_known = known_browsers.is_known(request, credentials.get("email", "").lower())
        return f"known:{key}" if is_known else key

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("profile")

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        super().send_mail(template_prefix, email, {**context, "desk": Desk.objects.get()})

    def is_reauthentication_required(self, *, app: str) -> bool:
        """Someone who has only just signed in is not asked to prove it again."""
        since = time.time() - app_settings.REAUTHENTICATION_TIMEOUT
        steps = get_authentication_records(self.request, self.request.user)
        is_fresh = any(step["at"] > since for step in steps)
        return not is_fresh and bool(super().is_reauthentication_required(app=app))

    def get_reauthentication_methods(self, user: User) -> list[dict[str, str]]:
        """Someone with neither a password nor a second factor has only the provider."""
        provider = {"id": "openid", "description": "", "url": reverse("openid_reauthenticate")}
        return super().get_reauthentication_methods(user) or [provider]


class TwoFactorAdapter(DefaultMFAAdapter):  # type: ignore[misc]
    error_messages = DefaultMFAAdapter.error_messages | {
        "cannot_delete_authenticator": gettext_lazy("Your role requires two-factor sign-in.")
    }

    def get_totp_issuer(self) -> str:
        return Desk.objects.get().name

    def can_delete_authenticator(self, authenticator: Authenticator) -> bool:
        return not authenticator.user.role.requires_two_factor

    def encrypt(self, text: str) -> str:
        return encryption.encrypt(text)

    def decrypt(self, encrypted_text: str) -> str:
        try:
            return encryption.decrypt(encrypted_text)
        except InvalidToken:
            logger.warning("A second factor has another secret key. Use reset_two_factor.")
            # A secret that nobody has. Anyone could work out the codes of an empty one.
            return base64.b32encode(secrets.token_bytes(20)).decode()


class OpenIDAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def list_apps(self, request: HttpRequest, **filters: Any) -> list[SocialApp]:
        """From the desk's own row, because allauth's would hold the secret in the clear."""
        return [
            SocialApp(
                provider="openid_connect",
                provider_id=openid.PROVIDER_ID,
                name=provider.name,
                client_id=provider.client_id,
                secret=provider.secret,
                settings={"server_url": provider.issuer, "oauth_pkce_enabled": True},
            )
            for provider in OpenIDProvider.objects.all()
        ]

    def get_requests_session(self) -> Session:
        return Session()

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        if sociallogin.account.extra_data.get("id_token", {}).get("sub") != sociallogin.account.uid:
            self.on_authentication_error(request, exception="No ID token for this subject")
        address = next(iter(sociallogin.email_addresses), None)
        sociallogin.user = openid.invited_person(
            address.email if address else "", is_verified=bool(address and address.verified)
        )

    def on_authentication_error(self, request: HttpRequest, *args: Any, **details: Any) -> NoReturn:
        # With no exception the visitor cancelled or came with an old link, which is not news.
        if fault := details.get("exception"):
            logger.warning("Signing in with OpenID Connect failed: %r", fault)
            audit.record(None, "sign_in.refused", method=openid.PROVIDER_ID, code="provider_failed")
        cause = _("Signing in with the provider did not finish. Try again, or tell an admin.")
        raise Forbidden("provider_failed", cause)
