from django.urls import include, path, re_path

from agent.events import views as events
from agent.high_risk import views as high_risk
from agent.loop.settings import settings_page
from agent.mcp_server.views import McpView
from agent.proposals import buttons, returns
from agent.runs import views as runs
from agent.workflows import views as replies

urlpatterns = [
    path("", include("agent.approvals.urls")),
    path("", include("agent.custom.urls")),
    path("", include("agent.privacy.urls")),
    path("", include("agent.proposals.urls")),
    path("", include("agent.providers.urls")),
    path("", include("agent.replay.urls")),
    path("", include("agent.reports.urls")),
    path("", include("agent.rights.urls")),
    path("", include("agent.setup.urls")),
    path("", include("agent.staff.urls")),
    path("", include("agent.status.urls")),
    path("", include("agent.ticketing.urls")),
    path("", include("agent.translation.urls")),
    path("", include("agent.router.urls")),
    re_path("^mcp/?$", McpView.as_view(), name="mcp"),
    path("settings/webhooks/", include("agent.webhooks.urls")),
    path("settings/mcp/", include("agent.mcp_client.urls")),
    path("quality/autopilot/", include("agent.autopilot.urls")),
    path("memory/", include("agent.memory.urls")),
    path("quality/what-if/", include("agent.whatif.urls")),
    path("quality/", include("agent.evaluation.pages.urls")),
    path("", include("agent.evaluation.capture.urls")),
    path("inquiries/<int:pk>/ask/", runs.ask_assistant, name="ask_assistant"),
    path("inquiries/<int:pk>/link/<int:order_id>/", runs.link_order, name="link_order"),
    path("orders/<int:pk>/ask/<slug:tool>/", buttons.on_order, name="order_button"),
    path("runs/<int:pk>/", runs.run_page, name="run"),
    path("runs/<int:pk>/live/", runs.live_run, name="live_run"),
    path("inquiries/<int:pk>/account/", buttons.on_customer, name="customer_button"),
    path("orders/bulk-refund/", buttons.on_orders, name="bulk_button"),
    path("returns/", returns.queue, name="returns"),
    path("returns/live/", returns.live_queue, name="live_returns"),
    path("returns/<int:pk>/record/", returns.record, name="record_return"),
    path("returns/<int:pk>/close/", returns.close, name="close_return"),
    path("assistant/", events.assistant_page, name="assistant"),
    path("assistant/live/", events.live_work, name="live_work"),
    path("assistant/request/", events.make_request, name="make_request"),
    path("settings/assistant/", settings_page, name="assistant_settings"),
    path("settings/grants/", high_risk.grants_page, name="grants"),
    path("settings/grants/<int:pk>/revoke/", high_risk.revoke, name="revoke_grant"),
    path("settings/replies/", replies.reply_list, name="replies"),
    path("settings/replies/live/", replies.live_replies, name="live_replies"),
    path("settings/replies/<slug:key>/edit/", replies.edit_reply, name="edit_reply"),
    path("settings/schedules/", events.schedule_list, name="schedules"),
    path("settings/schedules/live/", events.live_schedules, name="live_schedules"),
    path("settings/schedules/new/", events.edit_schedule, name="edit_schedule"),
    path("settings/schedules/<int:pk>/", events.edit_schedule, name="edit_schedule"),
    path("settings/schedules/<int:pk>/run/", events.run_schedule, name="run_schedule"),
]
