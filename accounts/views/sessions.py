from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.context import StaffRequest
from accounts.models import User
from accounts.signin import browsers
from accounts.views.access import administered, done


def own(request: StaffRequest) -> HttpResponse:
    sessions = browsers.of(request.user)
    others = [each for each in sessions if each.pk != request.session.session_key]
    if request.method == "POST":
        chosen = request.POST.get("session")
        browsers.sign_out(request.user, [s for s in others if chosen in (s.handle, "others")])
        messages.success(request, _("Signed out there."))
        return redirect("sessions")
    here = [each for each in sessions if each not in others]
    return render(request, "accounts/sessions.html", {"sessions": here + others, "others": others})


@require_POST
def end_all(request: StaffRequest, pk: int) -> HttpResponse:
    person = administered(request.user, User.objects.people(), pk)
    browsers.sign_out_everywhere(request.user, person)
    return done(request, _("%(name)s is signed out everywhere.") % {"name": person}, "person", pk)
