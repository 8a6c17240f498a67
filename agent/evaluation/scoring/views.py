from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe

from accounts.context import StaffRequest
from agent.evaluation.pages import finding
from agent.evaluation.pages.story import Story
from agent.evaluation.scoring import marking
from agent.models import Evaluation, Score

UNDONE = "undone_score"
"""In the session: the marks that were just taken back, for the form to show once."""


class ScoreForm(forms.Form):
    result = forms.ChoiceField(label=_("Result"), choices=Score.Result.choices)
    path = forms.ChoiceField(label=_("Path taken"), choices=Score.Path.choices)
    comment = forms.CharField(label=_("Comment (optional)"), max_length=1000, required=False)


@require_safe
def newest(request: StaffRequest) -> HttpResponse:
    evaluations = finding.evaluations(request.user)
    judged = marking.scorable(request.user).order_by("-evaluation")
    if evaluation := evaluations.filter(pk__in=judged.values("evaluation")[:1]).first():
        return redirect("score_evaluation", evaluation.pk)
    return render(request, "evaluation/scored.html")


def next_attempt(request: StaffRequest, pk: int) -> HttpResponse:
    evaluation = finding.evaluation(request.user, pk)
    if request.method == "POST":
        marking.bring_back_skipped(request.user, evaluation)
    if attempt := marking.waiting_for(request.user, evaluation).only("pk").first():
        return redirect("score_attempt", attempt.pk)
    return render(request, "evaluation/scored.html", _standing(request, evaluation))


def score(request: StaffRequest, pk: int) -> HttpResponse:
    attempt = finding.attempt(request.user, pk)
    if attempt.outcome not in marking.JUDGED:
        return redirect("attempt", pk)
    mine = attempt.scores.given().filter(scorer=request.user).values(*ScoreForm.base_fields).first()
    initial = request.session.pop(UNDONE, {}).get(str(pk), mine)
    form = ScoreForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        marking.score(request.user, attempt, **form.cleaned_data)
        if mine:
            return redirect("attempt", pk)
        return redirect("score_evaluation", attempt.evaluation_id)
    context = {"attempt": attempt, "story": Story(attempt), "form": form, "is_a_change": bool(mine)}
    return render(
        request, "evaluation/score.html", context | _standing(request, attempt.evaluation)
    )


@require_POST
def skip(request: StaffRequest, pk: int) -> HttpResponse:
    attempt = finding.attempt(request.user, pk)
    marking.skip(request.user, attempt)
    return redirect("score_evaluation", attempt.evaluation_id)


@require_POST
def undo(request: StaffRequest, pk: int) -> HttpResponse:
    if taken := marking.undo(request.user, finding.attempt(request.user, pk)):
        request.session[UNDONE] = {
            pk: {name: getattr(taken, name) for name in ScoreForm.base_fields}
        }
    return redirect("score_attempt", pk)


def _standing(request: StaffRequest, evaluation: Evaluation) -> dict[str, object]:
    own = Score.objects.filter(scorer=request.user, attempt__evaluation=evaluation)
    return {
        "evaluation": evaluation,
        "left": marking.waiting_for(request.user, evaluation).count(),
        "skipped": own.skipped().count(),
        "last": own.select_related("attempt").last(),
    }
