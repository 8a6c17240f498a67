from django.urls import URLPattern, path

from agent.reports import views


def _page(route: str, name: str) -> URLPattern:
    return path(route, views.page, {"name": name}, name=name)


urlpatterns: list[URLPattern] = [
    _page("reports/", "reports"),
    _page("reports/inquiries/", "inquiry_reports"),
    _page("reports/times/", "time_reports"),
    _page("reports/approvals/", "approval_reports"),
    _page("reports/assistant/", "assistant_reports"),
    _page("reports/paths/", "path_reports"),
    path("reports/refunds/", views.refunds, name="refund_register"),
    path("reports/refunds.csv", views.export_refunds, name="export_refunds"),
    path("reports/<slug:name>.csv", views.export, name="export_report"),
]
