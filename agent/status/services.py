"""The model and the webhook endpoints. Neither is called to find out: their last answers tell."""

from datetime import timedelta

from django.db.models import Count, Min
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from agent.models import Run, WebhookDelivery, WebhookEndpoint
from agent.models.runs import WORKING
from agent.providers import service, spending
from agent.status.readings import Gauge, Reading, Row, State, dated, seconds_since
from infrastructure.languages import retold

LATEST, LATELY = 200, timedelta(hours=1)
FAILURES_IN_A_ROW = 3


def model() -> Reading:
    current, spent = service.current(), spending.today()
    facts = {"model": current.model, "cost": spending.format_cost(spent)}
    summary = _("%(model)s is in use, and has cost %(cost)s today.") % facts
    reading = Reading("model", _("Model"), summary, page="model")
    reading.gauges = [Gauge("model_spent_today_dollars", "Since midnight in UTC.", spent)]
    if (cap := current.provider.daily_cap) is not None:
        reading.gauges.append(Gauge("model_daily_cap_dollars", "Absent if there is no cap.", cap))
    advice = _("Use “Test connection” in the model's settings. Meanwhile its work goes to people.")
    if not (current.provider.is_on and current.model):
        reading.state = State.UNUSED
        reading.summary = _("No model is in use. Workflows and people do the work.")
    elif current.provider.fault:
        reading.ails(State.DOWN, retold(current.provider.fault), advice)
        reading.warns_by_itself = True
    elif (error := _error_that_lasts()) is not None:
        reading.ails(State.WARNING, _("The last three runs got no usable answer."), advice)
        reading.rows = [Row(_("Last error"), retold(error), is_unwell=True)]
    return reading


def _error_that_lasts() -> str | None:
    latest = Run.objects.order_by("-pk").only("path", "status", "stop_reason", "created_at")
    since, over = timezone.now() - LATELY, (*WORKING, Run.Status.SUPERSEDED)
    asked = [
        run
        for run in latest[:LATEST]
        if run.path == Run.Path.AGENT and run.status not in over and run.created_at > since
    ]
    failed = [run for run in asked[:FAILURES_IN_A_ROW] if run.stop_reason == Run.Stop.MODEL_FAILED]
    return failed[0].stop_detail if len(failed) == FAILURES_IN_A_ROW else None


def webhooks() -> Reading:
    reading = Reading("webhooks", _("Webhooks"), _("Events are being delivered."), page="webhooks")
    endpoints = list(WebhookEndpoint.objects.only("name", "state", "failing_since").order_by("pk"))
    on = [each.pk for each in endpoints if each.state == WebhookEndpoint.State.ON]
    waiting = WebhookDelivery.objects.filter(
        endpoint__in=on, status=WebhookDelivery.Status.WAITING
    ).aggregate(count=Count("pk"), due=Min("due_at"))
    reading.rows = [_row_of(each) for each in endpoints]
    failing, overdue = sum(row.is_unwell for row in reading.rows), seconds_since(waiting["due"])
    reading.gauges = [
        Gauge("webhook_endpoints_failing", "Endpoints that fail, or were stopped for it.", failing),
        Gauge("webhook_deliveries_waiting", "To endpoints that are on.", waiting["count"]),
        Gauge("webhook_overdue_seconds", "How long ago the earliest of them was due.", overdue),
    ]
    reading.warns_by_itself = True
    if failing:
        advice = _("Open the endpoint to see its answers. Once it is mended, resend what failed.")
        reading.ails(State.WARNING, _("Some events are not arriving."), advice)
    elif not on:
        reading.state, reading.summary = State.UNUSED, _("No endpoint is on.")
    return reading


def _row_of(endpoint: WebhookEndpoint) -> Row:
    if endpoint.state == WebhookEndpoint.State.ON and endpoint.failing_since:
        return Row(
            endpoint.name, dated(_("It began to fail %(when)s."), endpoint.failing_since), True
        )
    is_stopped = endpoint.state in (WebhookEndpoint.State.GONE, WebhookEndpoint.State.DEAD)
    return Row(endpoint.name, endpoint.get_state_display(), is_stopped)
