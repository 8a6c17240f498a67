from typing import Any

from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from accounts import audit
from accounts.context import StaffRequest
from accounts.models import Ability
from agent.evaluation import control
from agent.evaluation.comparison import measures
from agent.evaluation.comparison.cases import compare
from agent.evaluation.pages import finding, totals
from agent.evaluation.pages.forms import CasesForm, StartForm
from agent.evaluation.pages.story import Story
from agent.evaluation.scoring import marking
from agent.evaluation.scoring.tally import Tally
from agent.models import Evaluation
from agent.providers import service
from infrastructure import pages
from infrastructure.forms import cleaned, refusals_on
from infrastructure.refusals import Refusal


@require_safe
def evaluation_list(request: StaffRequest) -> HttpResponse:
    page = pages.page_of(request, finding.evaluations(request.user), size=20)
    finding.load_results(*page)
    context: dict[str, Any] = {"page": page}
    if under_way := next((each for each in page if each.is_live), None):
        context |= totals.progress(under_way)
    return render(request, "evaluation/list.html", context)


def start(request: StaffRequest) -> HttpResponse:
    audit.require(request.user, Ability.OVERSEE)
    is_sent = request.method == "POST"
    form = StartForm(request.POST if is_sent else None, initial=request.GET.dict())
    if form.is_valid():
        with refusals_on(form):
            evaluation = control.start(request.user, form.cases(), **form.options())
            return redirect("evaluation", evaluation.pk)
    context = _outlook(CasesForm(request.POST if is_sent else request.GET))
    return render(request, "evaluation/start.html", {"form": form, **context})


@require_safe
def outlook(request: StaffRequest) -> HttpResponse:
    audit.require(request.user, Ability.OVERSEE)
    return render(request, "evaluation/_outlook.html", _outlook(CasesForm(request.GET)))


@require_safe
def evaluation_page(request: StaffRequest, pk: int) -> HttpResponse:
    evaluation = finding.evaluation(request.user, pk)
    if evaluation.is_live:
        return render(request, "evaluation/under_way.html", totals.progress(evaluation))
    baseline = _baseline(request, evaluation)
    finding.load_results(*filter(None, [evaluation, baseline]))
    context = {
        "evaluation": evaluation,
        "totals": totals.Totals(evaluation),
        "comparison": baseline and compare(baseline, evaluation),
        "tally": Tally.of(request.user, evaluation),
        "can_be_scored": marking.scorable(request.user).filter(evaluation=evaluation).exists(),
    }
    return render(request, "evaluation/evaluation.html", context)


@require_safe
def live_progress(request: StaffRequest, pk: int) -> HttpResponse:
    evaluation = finding.evaluation(request.user, pk)
    if not evaluation.is_live:
        return HttpResponseClientRefresh()
    return pages.live(request, "evaluation/_progress.html", totals.progress(evaluation))


@require_POST
def cancel(request: StaffRequest, pk: int) -> HttpResponse:
    control.cancel(request.user, finding.evaluation(request.user, pk))
    return pages.notice(_("Cancelled."))


@require_safe
def comparison_page(request: StaffRequest, pk: int) -> HttpResponse:
    evaluation = finding.evaluation(request.user, pk)
    earlier = finding.evaluations(request.user).filter(pk__lt=pk)
    try:
        chosen = forms.IntegerField(required=False).clean(request.GET.get("with"))
    except forms.ValidationError:
        raise Http404 from None
    if chosen is None:
        baseline = _baseline(request, evaluation)
    elif not (baseline := earlier.filter(pk=chosen).first()):
        raise Http404
    finding.load_results(*filter(None, [evaluation, baseline]))
    context = {"evaluation": evaluation, "earlier": earlier}
    comparison = baseline and compare(baseline, evaluation)
    return render(request, "evaluation/comparison.html", {**context, "comparison": comparison})


@require_safe
def attempt_page(request: StaffRequest, pk: int) -> HttpResponse:
    attempt = finding.attempt(request.user, pk)
    context = {
        "attempt": attempt,
        "story": Story(attempt),
        "measures": measures.totals([attempt]),
        "siblings": attempt.evaluation.attempts.filter(case=attempt.case).defer("turns"),
        "scores": attempt.scores.given().select_related("scorer"),
        "can_be_scored": attempt.outcome in marking.JUDGED,
    }
    return render(request, "evaluation/attempt.html", context)


def _baseline(request: StaffRequest, evaluation: Evaluation) -> Evaluation | None:
    """The last that ran to its end, or else the last of all."""
    earlier = finding.evaluations(request.user).filter(pk__lt=evaluation.pk)
    return earlier.filter(status=Evaluation.Status.DONE).first() or earlier.first()


def _outlook(form: CasesForm) -> dict[str, Any]:
    """What starting would do."""
    current = service.current()
    model = current.model if current.provider.is_on else ""
    try:
        cleaned(form)
        cases = form.cases().values()
    except Refusal as refusal:
        return {"model": model, "fault": refusal.cause}
    left_out = 0 if model else sum(any(map(c.is_for_a_model, c.turns)) for c in cases)
    return {"model": model, "chosen": len(cases), "left_out": left_out}
