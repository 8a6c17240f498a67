from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts import audit
from accounts.context import StaffRequest
from accounts.models import Ability
from accounts.views.access import administered
from agent.autopilot import evidence, health, overview, rehearsal, rules
from agent.autopilot.forms import RuleForm
from agent.autopilot.kinds import STATUS_REPLY
from agent.models import AutopilotRule
from infrastructure.forms import refusals_on

TERMS = {
    "bar": round(evidence.BAR * 100),
    "days": evidence.PERIOD.days,
    "fewest": evidence.Evidence().shortfall,
    "most_cards": rehearsal.MOST_CARDS,
    "samples": health.SAMPLES,
    "reopenings": health.REOPENINGS,
}


def kind_list(request: StaffRequest) -> HttpResponse:
    context = {
        "standings": overview.standings(request.user),
        "is_admin": request.user.can(Ability.ADMINISTER),
    }
    return render(request, "autopilot/list.html", context | TERMS)


def rule_page(request: StaffRequest) -> HttpResponse:
    """Any valid post shows the rehearsal. Only one that brings its proof back turns a rule on."""
    audit.require(request.user, Ability.ADMINISTER)
    standing = _standing(request)
    form = RuleForm(standing.kind, standing.rule, request.POST or None)
    context: dict[str, Any] = {"standing": standing, "form": form, **TERMS}
    if form.is_valid():
        rule = form.rule()
        if "proof" in request.POST:
            with refusals_on(form):
                rules.turn_on(request.user, rule, request.POST["proof"])
                messages.success(request, _("Autopilot is on for new cards of this kind."))
                return redirect("autopilot")
        context["rehearsal"], context["proof"] = rules.preview(request.user, rule)
    if standing.rule:
        context["faults"] = _tally(health.sample_faults(standing.rule))
        context["reopened"] = _tally(health.reopenings(standing.rule))
    return render(request, "autopilot/rule.html", context)


@require_POST
def turn_off(request: StaffRequest, pk: int) -> HttpResponse:
    rules.turn_off(request.user, administered(request.user, AutopilotRule.objects.all(), pk))
    messages.success(request, _("It is off. People decide these cards again."))
    return redirect("autopilot")


def _standing(request: StaffRequest) -> overview.Standing:
    key = request.GET.get("of", STATUS_REPLY.key)
    for standing in overview.standings(request.user):
        if standing.kind.key == key:
            return standing
    raise Http404


def _tally(faults: list[bool]) -> dict[str, int]:
    return {"bad": sum(faults), "all": len(faults)}
