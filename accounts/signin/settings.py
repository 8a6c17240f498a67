"""The admin's page: who needs a second factor, and which provider may sign people in."""

from allauth.utils import build_absolute_uri
from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from accounts import audit
from accounts.context import StaffRequest
from accounts.forms import PEOPLES_ROLES
from accounts.models import Ability, OpenIDProvider
from accounts.signin import openid, two_factor
from accounts.views.access import done
from infrastructure.forms import RowsField, cleaned, refusals_on


class TwoFactorForm(forms.Form):
    roles = RowsField(PEOPLES_ROLES, label=_("Required for"), required=False)


class ProviderForm(forms.Form):
    name = forms.CharField(
        label=_("Name"), max_length=50, help_text=_("Shown on the sign-in page's button.")
    )
    issuer = forms.CharField(
        label=_("Issuer"),
        max_length=300,
        help_text=_("For example https://accounts.google.com. It is checked when you save."),
    )
    client_id = forms.CharField(label=_("Client ID"), max_length=190)
    secret = forms.CharField(
        label=_("Client secret"),
        max_length=2000,
        required=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}, render_value=True),
        help_text=_("Stored encrypted. Leave it empty to keep the saved one."),
    )


@sensitive_post_parameters("secret")
def page(request: StaffRequest) -> HttpResponse:
    audit.require(request.user, Ability.ADMINISTER)
    saved = OpenIDProvider.objects.values("name", "issuer", "client_id").first()
    form = ProviderForm(request.POST or None, initial=dict(saved or {}))
    if form.is_valid():
        with refusals_on(form):
            openid.save(request.user, **form.cleaned_data)
            messages.success(request, _("Saved. The sign-in page now offers this provider."))
            return redirect("sign_in_settings")
    requiring = PEOPLES_ROLES.filter(requires_two_factor=True)
    context = {
        "form": form,
        "is_saved": saved is not None,
        "callback": build_absolute_uri(request, reverse("openid_connect_callback")),
        "two_factor_form": TwoFactorForm(initial={"roles": requiring}),
    }
    return render(request, "accounts/sign_in.html", context)


@require_POST
def require_two_factor(request: StaffRequest) -> HttpResponse:
    two_factor.require_of(request.user, cleaned(TwoFactorForm(request.POST))["roles"])
    messages.success(request, _("Saved."))
    return redirect("sign_in_settings")


@require_POST
def remove_provider(request: StaffRequest) -> HttpResponse:
    openid.remove(request.user)
    return done(request, _("Removed. People now sign in with their passwords."), "sign_in_settings")
