from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from accounts import audit
from accounts.context import StaffRequest
from accounts.models import Ability
from agent.models import Retention
from agent.privacy import erasure, export, retention, rights
from agent.privacy.wording import COUNTED, LISTED
from infrastructure.forms import refusals_on
from infrastructure.refusals import cause_of
from tickets.customers.access import visible_customer
from tickets.exporting import zipping


class RetentionForm(forms.ModelForm[Retention]):
    trace_days = forms.IntegerField(
        label=_("Days to keep a trace"),
        help_text=_("From 7 to 3,650. Leave it empty to keep traces for ever."),
        min_value=Retention.FEWEST_DAYS,
        max_value=Retention.MOST_DAYS,
        required=False,
    )

    class Meta:
        model = Retention
        fields = ["trace_days"]


class ExportForm(forms.Form):
    notes = forms.BooleanField(
        label=_("Include internal notes"),
        help_text=_("Notes may name other people. Read them before you pass the file on."),
        required=False,
    )


class ErasureForm(forms.Form):
    confirm = forms.CharField(
        max_length=300, widget=forms.TextInput({"autocomplete": "off", "spellcheck": "false"})
    )

    def __init__(self, data: Any, word: str) -> None:
        super().__init__(data)
        self.fields["confirm"].label = _("To erase this customer, type “%s”.") % word


def settings_page(request: StaffRequest) -> HttpResponse:
    audit.require(request.user, Ability.ADMINISTER)
    form = RetentionForm(_posted(request), instance=Retention.current())
    if form.is_valid():
        retention.set_days(request.user, form.cleaned_data["trace_days"])
        messages.success(request, _("Saved."))
        return redirect("privacy_settings")
    return render(request, "privacy/settings.html", {"form": form})


def export_page(request: StaffRequest, pk: int) -> HttpResponseBase:
    rights.require_to_export(request.user)
    customer, form = visible_customer(request.user, pk), ExportForm(_posted(request))
    if form.is_valid():
        blocks = export.export(request.user, customer, **form.cleaned_data)
        return zipping.download(blocks, export.file_name(customer))
    return render(request, "privacy/export.html", {"customer": customer, "form": form})


def erasure_page(request: StaffRequest, pk: int) -> HttpResponse:
    rights.require_to_preview(request.user)
    customer = visible_customer(request.user, pk)
    form = ErasureForm(_posted(request), erasure.word_for(customer))
    if form.is_valid():
        with refusals_on(form):
            erasure.erase(request.user, customer, form.cleaned_data["confirm"])
            messages.success(request, _("The customer has been erased."))
            return redirect("customers")
    preview = erasure.Erasure(customer)
    counts = preview.counts()
    context = {
        "customer": customer,
        "form": form,
        "counts": counts,
        "rows": [(label, counts[name]) for name, label in COUNTED.items() if counts[name]],
        "marks": preview.own.marks.words,
        "excerpts": preview.excerpts(LISTED),
        "left": preview.left(LISTED),
        "refusal": cause_of(preview.require_possible),
    }
    return render(request, "privacy/erase.html", context)


def _posted(request: StaffRequest) -> Any:
    return request.POST if request.method == "POST" else None
