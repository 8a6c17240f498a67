from typing import Any

from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts import audit
from accounts.context import StaffRequest
from accounts.models import Ability, User
from agent.evaluation.comparison.wording import Wording
from agent.models import Rerun, Run, WhatIf
from agent.providers import client
from agent.whatif import control, showing
from agent.whatif.forms import WhatIfForm
from infrastructure import pages
from infrastructure.forms import refusals_on

Verdict = Rerun.Verdict
RESULTS_A_PAGE = 25


def what_if_list(request: StaffRequest) -> HttpResponse:
    audit.require(request.user, Ability.OVERSEE)
    what_ifs = WhatIf.objects.visible_to(request.user).select_related("started_by")
    page = pages.page_of(request, what_ifs.order_by("-pk"), 20)
    counted = (
        Rerun.objects.visible_to(request.user)
        .filter(what_if__in=list(page))
        .values("what_if")
        .annotate(
            runs=Count("pk"),
            **{v.name.lower(): Count("pk", Q(verdict=v)) for v in showing.ALWAYS_COUNTED},
        )
    )
    counts, wording = {row["what_if"]: row for row in counted}, Wording()
    rows = [(each, list(showing.changes(each, wording)), counts.get(each.pk)) for each in page]
    return render(request, "whatif/list.html", {"page": page, "rows": rows})


def new_what_if(request: StaffRequest, pk: int | None = None) -> HttpResponse:
    actor = request.user
    audit.require(actor, Ability.OVERSEE)
    run = None if pk is None else get_object_or_404(Run.objects.visible_to(actor), pk=pk)
    form = WhatIfForm(request.POST or None, is_for_one_run=bool(run))
    if form.is_valid():
        data = form.cleaned_data
        intent = data["intent"].key if data.get("intent") else ""
        runs = [run.pk] if run else control.latest_runs(actor, data["inquiries"], intent)
        with refusals_on(form):
            caps = data["most_cost"], data["most_tokens"]
            return redirect(control.start(actor, runs, form.changes(), *caps))
    context = {"form": form, "run": run, "most": control.MOST_INQUIRIES}
    return render(request, "whatif/new.html", context)


def what_if_page(request: StaffRequest, pk: int) -> HttpResponse:
    return render(request, "whatif/what_if.html", _results(request, pk))


def live_what_if(request: StaffRequest, pk: int) -> HttpResponse:
    return pages.live(request, "whatif/_results.html", _results(request, pk))


@require_POST
def cancel_what_if(request: StaffRequest, pk: int) -> HttpResponse:
    control.cancel(request.user, _visible(request.user, pk))
    return pages.notice(_("Cancelled. What it has found so far is kept."))


def _visible(actor: User, pk: int) -> WhatIf:
    audit.require(actor, Ability.OVERSEE)
    what_if: WhatIf = get_object_or_404(WhatIf.objects.visible_to(actor), pk=pk)
    return what_if


def _results(request: StaffRequest, pk: int) -> dict[str, Any]:
    what_if = _visible(request.user, pk)
    reruns = Rerun.objects.visible_to(request.user).filter(what_if=what_if)
    done = reruns.exclude(verdict=None).select_related("run__inquiry")
    only = next((v for v in Verdict if v.name.lower() == request.GET.get("only")), None)
    chosen = done.filter(verdict=only) if only else done
    page = pages.page_of(request, chosen.order_by("verdict", "is_as_then", "pk"), RESULTS_A_PAGE)
    return {
        "what_if": what_if,
        "changes": list(showing.changes(what_if, Wording())),
        "totals": showing.totals(reruns),
        "cost": client.format_cost(what_if.cost),
        "most_cost": client.format_cost(what_if.most_cost),
        "only": only,
        "page": page,
        "rows": showing.side_by_side(list(page)),
    }
