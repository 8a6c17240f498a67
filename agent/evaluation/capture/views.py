from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from accounts import audit
from accounts.context import StaffRequest
from accounts.models import Ability
from agent.evaluation.capture import keeping, making
from agent.evaluation.capture.keeping import CaseFile
from agent.models import Run
from infrastructure.forms import refusals_on


class CaseForm(forms.Form):
    text = forms.CharField(
        label=gettext_lazy("The case, as TOML"),
        widget=forms.Textarea({"rows": 28, "class": "code", "spellcheck": "false"}),
    )


@require_safe
def case_list(request: StaffRequest) -> HttpResponse:
    page = Paginator(CaseFile.visible_to(request.user), 100).get_page(request.GET.get("page"))
    return render(request, "cases/list.html", {"page": page})


def case_page(request: StaffRequest, name: str) -> HttpResponse:
    file = CaseFile.named(request.user, name)
    form = CaseForm(request.POST or None, initial={"text": file.text})
    if form.is_valid():
        with refusals_on(form):
            stamp = request.POST.get("stamp", "")
            keeping.save(request.user, file, form.cleaned_data["text"], stamp)
            messages.success(request, _("Saved."))
            return redirect("case", name)
    return render(request, "cases/case.html", {"file": file, "form": form})


@require_safe
def download_case(request: StaffRequest, name: str) -> HttpResponse:
    file = CaseFile.named(request.user, name)
    headers = {"Content-Disposition": content_disposition_header(True, file.path.name)}
    return HttpResponse(file.text, "application/toml; charset=utf-8", headers=headers)


@require_POST
def delete_case(request: StaffRequest, name: str) -> HttpResponse:
    keeping.delete(request.user, CaseFile.named(request.user, name))
    return HttpResponseClientRedirect(reverse("cases"))


@require_POST
def make_case(request: StaffRequest, pk: int) -> HttpResponse:
    audit.require(request.user, Ability.OVERSEE)
    run = get_object_or_404(Run.objects.visible_to(request.user), pk=pk)
    return HttpResponseClientRedirect(reverse("case", args=[making.from_run(request.user, run)]))
