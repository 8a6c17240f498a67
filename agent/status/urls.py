from django.urls import path

from agent.status import views

urlpatterns = [
    path("metrics", views.MetricsView.as_view(), name="metrics"),
    path("settings/status/", views.status_page, name="status"),
    path("settings/status/live/", views.live_status, name="live_status"),
]
