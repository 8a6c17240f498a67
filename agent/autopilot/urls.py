from django.urls import path

from agent.autopilot import views

urlpatterns = [
    path("", views.kind_list, name="autopilot"),
    path("rule/", views.rule_page, name="autopilot_rule"),
    path("<int:pk>/off/", views.turn_off, name="turn_off_autopilot"),
]
