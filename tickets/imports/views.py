from typing import Any

from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import pgettext
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import HttpResponseClientRefresh

from accounts import audit
from accounts.context import StaffRequest
from accounts.models import Ability, User
from infrastructure import exports, large_bodies, pages
from infrastructure.forms import cleaned, refusals_on
from tickets.imports import previews, spools, steps
from tickets.imports.forms import ColumnsForm, QuestionsForm, StartForm, UploadForm
from tickets.imports.sheets.limits import MOST_BYTES
from tickets.imports.sheets.results import Kind
from tickets.models.imports import RIGHTS, Import, kinds_for


@require_GET
def history(request: StaffRequest) -> HttpResponse:
    if not (kinds := kinds_for(request.user)):
        audit.require(request.user, Ability.WRITE_ORDERS)
    jobs = Import.objects.visible_to(request.user).select_related("actor").defer("shown")
    page = pages.page_of(request, jobs.order_by("-pk"))
    return render(request, "imports/history.html", {"page": page, "kinds": kinds})


def upload(request: StaffRequest, kind: Kind) -> HttpResponse:
    audit.require(request.user, RIGHTS[kind])
    form = UploadForm(kind, *([request.POST, request.FILES] if request.method == "POST" else []))
    if form.is_valid():
        file, source = form.cleaned_data["file"], form.cleaned_data.get("source") or ""
        return redirect(steps.upload(request.user, kind, file, form.answers, str(source)))
    action = large_bodies.permitted(request.path, MOST_BYTES)
    return render(request, "imports/upload.html", {"form": form, "kind": kind, "action": action})


@require_GET
def import_page(request: StaffRequest, pk: int) -> HttpResponse:
    job = _job(request.user, pk)
    if job.status == Import.Status.UNMAPPED:
        return redirect("import_columns", pk)
    if job.status == Import.Status.ASKING:
        return redirect("import_questions", pk)
    context: dict[str, Any] = {"job": job}
    if job.status == Import.Status.READY:
        context |= {"table": previews.table(job), "totals": previews.totals(job)}
    return render(request, "imports/import.html", context)


@require_GET
def progress(request: StaffRequest, pk: int) -> HttpResponse:
    job = _job(request.user, pk)
    if not job.is_at_work:
        return HttpResponseClientRefresh()
    return pages.live(request, "imports/_progress.html", {"job": job})


def columns(request: StaffRequest, pk: int) -> HttpResponse:
    job = _job(request.user, pk)
    if job.status not in Import.WAITING:
        return redirect(job)
    form = ColumnsForm(job, request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            steps.choose_columns(request.user, job, form.mapping)
            return redirect(job)
    return render(request, "imports/columns.html", {"job": job, "form": form})


def questions(request: StaffRequest, pk: int) -> HttpResponse:
    job = _job(request.user, pk)
    if job.status != Import.Status.ASKING:
        return redirect(job)
    form = QuestionsForm(job, request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            steps.answer(request.user, job, form.answers)
            return redirect(job)
    return render(request, "imports/questions.html", {"job": job, "form": form})


@require_POST
def ask_again(request: StaffRequest, pk: int) -> HttpResponse:
    job = _job(request.user, pk)
    steps.forget_answers(request.user, job)
    return redirect(job)


@require_POST
def start(request: StaffRequest, pk: int) -> HttpResponse:
    job = _job(request.user, pk)
    steps.start(request.user, job, **cleaned(StartForm(request.POST)))
    return redirect(job)


@require_POST
def cancel(request: StaffRequest, pk: int) -> HttpResponse:
    job = _job(request.user, pk)
    steps.cancel(request.user, job)
    return redirect(job)


@require_GET
def bad_rows(request: StaffRequest, pk: int) -> HttpResponseBase:
    job = _job(request.user, pk)
    if not (names := job.faults_files):
        raise Http404
    header = [_("Row"), _("Column"), pgettext("of a row", "Fault")]
    return exports.csv_file("bad-rows", header, spools.faults(names))


def _job(actor: User, pk: int) -> Import:
    job = get_object_or_404(Import, pk=pk)
    audit.require(actor, job.right)
    return job
