"""Routed only when the demo's settings are in force."""

from django.contrib import auth
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.models import User
from agent.demo import shop
from infrastructure.refusals import Conflict
from tickets.portal import contact as desk_contact


@login_not_required
def welcome(request: HttpRequest) -> HttpResponse:
    return render(request, "demo/welcome.html")


@login_not_required
def contact(request: HttpRequest) -> HttpResponse:
    return desk_contact.contact(request, samples=shop.sample()["samples"])


@login_not_required
@require_POST
def become(request: HttpRequest, role: str) -> HttpResponse:
    person = get_object_or_404(User, email=shop.address_of(role))
    if not person.is_active:
        raise Conflict(
            "deactivated", _("%s has been deactivated. An admin can undo that.") % person
        )
    auth.login(request, person)
    return redirect({"supervisor": "approvals", "admin": "roles"}.get(role, "inbox"))
