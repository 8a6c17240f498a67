"""The ways in. allauth does the work; these add the desk's provider, and its way of saying no."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import requests
from allauth.account.utils import get_next_redirect_url
from allauth.account.views import LoginView
from allauth.mfa.base import views as mfa
from allauth.socialaccount.adapter import get_adapter
from allauth.socialaccount.providers.openid_connect import views as provider
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET

from accounts.models import OpenIDProvider
from accounts.signin import openid
from infrastructure import outbound
from infrastructure.refusals import Refusal

View = Callable[..., HttpResponse]

sign_in = LoginView.as_view(extra_context={"provider": OpenIDProvider.objects.first})


@login_not_required
def second_factor(request: HttpRequest) -> HttpResponse:
    # allauth takes a post with no code for a security key's, and the desk offers none.
    if request.method == "POST" and "code" not in request.POST:
        return redirect("mfa_authenticate")
    response: HttpResponse = mfa.authenticate(request)
    return response


def _through_provider(view: View) -> View:
    @login_not_required
    @require_GET
    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        if not OpenIDProvider.objects.exists():
            raise Http404
        try:
            try:
                return view(request, **kwargs)
            # Down, or left something out.
            except (outbound.Failed, requests.RequestException, KeyError) as fault:
                get_adapter().on_authentication_error(request, exception=fault)
                raise
        except Refusal as refusal:
            context = {"cause": refusal.cause}
            return render(request, "account/refused.html", context, status=refusal.status)

    return guarded


@_through_provider
def to_provider(request: HttpRequest) -> HttpResponse:
    """Reached by a link: `form-action` would stop a form at each host the provider sends it to."""
    chosen = get_adapter().get_provider(request, openid.PROVIDER_ID)
    response: HttpResponse = chosen.redirect(request, "login", get_next_redirect_url(request))
    return response


from_provider = _through_provider(provider.callback)


def reauthenticate_at_provider(request: HttpRequest) -> HttpResponse:
    context = {"provider": OpenIDProvider.objects.first()}
    return render(request, "account/reauthenticate_at_provider.html", context)
