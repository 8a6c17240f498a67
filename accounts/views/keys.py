from datetime import timedelta
from typing import Any

from django import forms
from django.db.models import F
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts import audit, keys
from accounts.context import StaffRequest
from accounts.models import Ability, ApiKey, Desk, Resource, User
from accounts.views.access import administered, done
from infrastructure import pages
from infrastructure.forms import refusals_on

ACCESS = [("", _("No access")), ("read", _("Read")), ("write", _("Read and change"))]


class KeyForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=60, help_text=_("What will use it."))
    user = forms.ModelChoiceField(
        User.objects.active(),
        label=_("Acts as"),
        empty_label=None,
        help_text=_("A key can never do more than this person can."),
    )
    days = forms.TypedChoiceField(
        label=_("Expires"),
        choices=[
            ("", _("Never")),
            (30, _("In 30 days")),
            (90, _("In 90 days")),
            (365, _("In a year")),
        ],
        coerce=int,
        required=False,
    )
    can_approve = forms.BooleanField(
        label=_("It may approve and reject proposals"),
        required=False,
        help_text=_("Only a key that acts as you, and never over MCP."),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for resource in Resource:
            choices = ACCESS if resource.is_writable else ACCESS[:2]
            field = forms.ChoiceField(label=resource.label, choices=choices, required=False)
            self.fields[resource.value] = field

    @property
    def access(self) -> list[forms.BoundField]:
        return [self[resource] for resource in Resource.values]

    def clean(self) -> None:
        if not any(map(self.cleaned_data.get, Resource.values)):
            raise forms.ValidationError(_("Give the key access to something."))
        if self.cleaned_data["can_approve"] and self.cleaned_data.get("proposals") != "write":
            cause = _("To decide proposals, a key must be able to read and change them.")
            self.add_error("can_approve", cause)

    def terms(self) -> dict[str, Any]:
        data = self.cleaned_data
        return {name: data[name] for name in ("name", "user", "can_approve")} | {
            "scopes": [r.scope(write=data[r] == "write") for r in Resource if data[r]],
            "expires_at": timezone.now() + timedelta(data["days"]) if data["days"] else None,
        }


def key_list(request: StaffRequest) -> HttpResponse:
    audit.require(request.user, Ability.ADMINISTER)
    rows = ApiKey.objects.select_related("user", "issued_by")
    page = pages.page_of(request, rows.order_by(F("revoked_at").desc(nulls_first=True), "-pk"))
    return render(request, "accounts/keys.html", {"page": page})


@never_cache
def issue(request: StaffRequest) -> HttpResponse:
    """The key is in this answer alone: a message would put it in a cookie or the session."""
    audit.require(request.user, Ability.ADMINISTER)
    form = KeyForm(request.POST or None, initial={"user": request.user})
    if form.is_valid():
        with refusals_on(form):
            secret = keys.issue(request.user, **form.terms())
            context = {"secret": secret, "url": Desk.objects.get().url}
            return render(request, "accounts/_key_issued.html", context)
    return render(request, "accounts/_key_form.html", {"form": form})


@require_POST
def revoke(request: StaffRequest, pk: int) -> HttpResponse:
    keys.revoke(request.user, administered(request.user, ApiKey.objects.all(), pk))
    return done(request, _("Key revoked."), "api_keys")
