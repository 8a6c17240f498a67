from collections.abc import Callable
from typing import Any, cast

from django.conf import settings
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import translation
from django.utils.cache import patch_vary_headers
from django_htmx.http import HttpResponseClientRedirect

from accounts.models import User
from accounts.signin import two_factor
from accounts.signin.sessions import SessionStore
from infrastructure.pages import is_htmx

TWO_FACTOR_SET_UP = {"mfa_activate_totp", "account_reauthenticate", "openid_reauthenticate"}


class LanguageMiddleware:
    """Pages speak the person's language, or else the browser's. The API stays in English."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.path_info.startswith("/api/"):
            return self.get_response(request)
        chosen = request.user.language if isinstance(request.user, User) else ""
        with translation.override(chosen or translation.get_language_from_request(request)):
            response = self.get_response(request)
        patch_vary_headers(response, ["Accept-Language"])
        return response


class SessionUseMiddleware:
    """An open page keeps its session alive by its polls, so that loading one costs nothing more."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if is_htmx(request) and request.user.is_authenticated:
            cast(SessionStore, request.session).note_use()
        return self.get_response(request)


class SignInRequiredMiddleware(LoginRequiredMiddleware):
    """Nothing opens before signing in, nor before setting up a second factor that a role requires.

    In either case the whole window moves, not the region that happened to be polling.
    """

    def process_view(self, request: HttpRequest, view_func: Callable[..., Any], *args: Any) -> Any:
        if not isinstance(request.user, User):
            return super().process_view(request, view_func, *args)
        is_public = not getattr(view_func, "login_required", True)
        is_set_up = request.resolver_match and request.resolver_match.url_name in TWO_FACTOR_SET_UP
        if is_public or is_set_up or not two_factor.is_owed_by(request.user):
            return None
        url = reverse("mfa_activate_totp")
        return HttpResponseClientRedirect(url) if is_htmx(request) else redirect(url)

    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> Any:
        if not is_htmx(request):
            return super().handle_no_permission(request, view_func)
        page = request.htmx.current_url_abs_path or "/"  # type: ignore[attr-defined]
        return HttpResponseClientRedirect(redirect_to_login(page, settings.LOGIN_URL).url)
