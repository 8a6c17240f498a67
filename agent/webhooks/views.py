import json
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from accounts import audit
from accounts.context import StaffRequest
from accounts.models import Ability
from accounts.views.access import administered, done
from agent.models import WebhookDelivery, WebhookEndpoint
from agent.webhooks import endpoints, log
from agent.webhooks.attempts import Attempt
from agent.webhooks.forms import EndpointForm, RotationForm
from infrastructure import pages
from infrastructure.forms import refusals_on

REVEALS = "reveals_signing_secret"
"""In the session: the endpoint whose new secret its page shows, once."""


def endpoint_list(request: StaffRequest) -> HttpResponse:
    audit.require(request.user, Ability.ADMINISTER)
    rows = WebhookEndpoint.objects.order_by("name", "pk")
    return render(request, "webhooks/list.html", {"endpoints": rows})


@sensitive_post_parameters()
def edit(request: StaffRequest, pk: int | None = None) -> HttpResponse:
    audit.require(request.user, Ability.ADMINISTER)
    endpoint = None if pk is None else _find(request, pk)
    form = EndpointForm(request.POST or None, endpoint)
    if form.is_valid():
        with refusals_on(form):
            if endpoint:
                endpoints.edit(request.user, endpoint, **form.cleaned_data)
            else:
                endpoint = endpoints.add(request.user, **form.cleaned_data)
                request.session[REVEALS] = endpoint.pk
            messages.success(request, _("Saved."))
            return redirect(endpoint)
    return render(request, "webhooks/edit.html", {"form": form, "endpoint": endpoint})


@never_cache
def endpoint_page(request: StaffRequest, pk: int) -> HttpResponse:
    context = _state(request, pk)
    if request.session.get(REVEALS) == pk:
        del request.session[REVEALS]
        context["secret"] = context["endpoint"].secret
    return render(request, "webhooks/endpoint.html", context)


def live_endpoint(request: StaffRequest, pk: int) -> HttpResponse:
    return pages.live(request, "webhooks/_endpoint.html", _state(request, pk))


@require_POST
def send_test(request: StaffRequest, pk: int) -> HttpResponse:
    attempt = endpoints.send_test(request.user, _find(request, pk))
    if attempt.succeeded:
        return pages.notice(_("The test event was delivered."))
    return pages.notice(_("The test event failed: %(cause)s") % {"cause": attempt.outcome})


@require_POST
def pause(request: StaffRequest, pk: int) -> HttpResponse:
    is_paused = request.POST.get("to") == "paused"
    endpoints.pause(request.user, _find(request, pk), is_paused=is_paused)
    return pages.notice(_("Paused.") if is_paused else _("Resumed."))


def rotate(request: StaffRequest, pk: int) -> HttpResponse:
    endpoint = _find(request, pk)
    form = RotationForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return pages.dialog(request, form, title=_("Replace the secret"), button=_("Replace"))
    endpoints.rotate(request.user, endpoint, **form.cleaned_data)
    request.session[REVEALS] = pk
    return done(request, _("Saved."), "webhook", pk)


def remove(request: StaffRequest, pk: int) -> HttpResponse:
    endpoint = _find(request, pk)
    if request.method != "POST":
        return render(request, "webhooks/_remove.html", {"endpoint": endpoint})
    endpoints.remove(request.user, endpoint)
    return done(request, _("Removed."), "webhooks")


@require_POST
def resend_failed(request: StaffRequest, pk: int) -> HttpResponse:
    endpoint = _find(request, pk)
    failed = endpoint.deliveries.filter(status=WebhookDelivery.Status.FAILED)
    return pages.notice(_resent(endpoints.resend(request.user, endpoint, failed)))


def delivery_dialog(request: StaffRequest, pk: int) -> HttpResponse:
    delivery = administered(request.user, WebhookDelivery.objects.all(), pk)
    if request.method == "POST":
        one = WebhookDelivery.objects.filter(pk=pk)
        count = endpoints.resend(request.user, delivery.endpoint, one)
        return done(request, _resent(count), "webhook", delivery.endpoint_id)
    context = {
        "delivery": delivery,
        "attempts": [Attempt.from_log(each) for each in reversed(delivery.attempts)],
        "body": json.dumps(json.loads(delivery.body), indent=2, ensure_ascii=False),
    }
    return render(request, "webhooks/_delivery.html", context)


def _find(request: StaffRequest, pk: int) -> WebhookEndpoint:
    return administered(request.user, WebhookEndpoint.objects.all(), pk)


def _state(request: StaffRequest, pk: int) -> dict[str, Any]:
    endpoint = _find(request, pk)
    return {"endpoint": endpoint, "log": log.page(endpoint, request.GET)}


def _resent(count: int) -> str:
    text = ngettext(
        "%(count)s event will be sent again.", "%(count)s events will be sent again.", count
    )
    return text % {"count": count}
