from datetime import timedelta
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from accounts import audit
from accounts.context import StaffRequest
from accounts.models import Ability, Desk, User
from agent.high_risk import grants
from agent.models import Grant
from agent.tools import TOOLS, Tier
from infrastructure import money
from infrastructure.forms import refusals_on

SHOWN = 50


class GrantForm(forms.Form):
    holder = forms.ModelChoiceField(User.objects.active(), label=_("Holder"))
    tools = forms.MultipleChoiceField(
        label=_("Tools"),
        choices=lambda: [(t.name, t.label) for t in TOOLS.values() if t.tier == Tier.HIGH_RISK],
        widget=forms.CheckboxSelectMultiple,
    )
    ceiling = forms.DecimalField(label=_("Ceiling, for all its uses together"), initial=0)
    currency = forms.CharField(label=_("Currency"), max_length=3)
    uses = forms.IntegerField(label=_("Uses"), min_value=1, max_value=1000, initial=1)
    hours = forms.IntegerField(label=_("Hours it lasts"), min_value=1, max_value=2160, initial=24)

    def clean_currency(self) -> str:
        currency: str = self.cleaned_data["currency"].upper()
        if not money.is_currency(currency):
            raise forms.ValidationError(_("Give an ISO 4217 code, such as USD."))
        return currency

    def terms(self) -> dict[str, Any]:
        terms = dict(self.cleaned_data)
        terms["ceiling"] = money.exact(terms["ceiling"], terms["currency"])
        terms["expires_at"] = timezone.now() + timedelta(hours=terms.pop("hours"))
        return terms


def grants_page(request: StaffRequest) -> HttpResponse:
    audit.require(request.user, Ability.ADMINISTER)
    form = GrantForm(request.POST or None, initial={"currency": Desk.objects.get().currency})
    if form.is_valid():
        with refusals_on(form):
            grants.issue(request.user, **form.terms())
            messages.success(request, _("Grant issued."))
            return redirect("grants")
    labels = {name: tool.label for name, tool in TOOLS.items()}
    in_force = Grant.objects.in_force()
    live = list(in_force.select_related("holder"))
    ended = Grant.objects.exclude(pk__in=in_force).select_related("holder").order_by("-pk")[:SHOWN]
    rows = [
        {
            "grant": grant,
            "left": left,
            "tools": [labels.get(name, name) for name in grant.tools],
            "is_live": grant in live,
        }
        for grant, left in grants.left_of_each([*live, *ended]).items()
    ]
    return render(request, "accounts/grants.html", {"form": form, "rows": rows})


@require_POST
def revoke(request: StaffRequest, pk: int) -> HttpResponse:
    grants.revoke(request.user, get_object_or_404(Grant, pk=pk))
    messages.success(request, _("Grant revoked."))
    return redirect("grants")
