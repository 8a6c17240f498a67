from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts import audit
from accounts.context import StaffRequest
from accounts.models import Ability


@require_safe
def evaluation_list(request: StaffRequest) -> HttpResponse:
    audit.require(request.user, Ability.OVERSEE)
    return render(request, "evaluation/list.html")
