from django.urls import path

from agent.mcp_client import views

app_name = "mcp_client"
urlpatterns = [
    path("", views.server_list, name="servers"),
    path("live/", views.live_servers, name="live_servers"),
    path("new/", views.edit, name="edit"),
    path("<int:pk>/", views.server_page, name="server"),
    path("<int:pk>/live/", views.live_server, name="live_server"),
    path("<int:pk>/edit/", views.edit, name="edit"),
    path("<int:pk>/check/", views.check, name="check"),
    path("<int:pk>/remove/", views.remove, name="remove"),
    path("tools/<int:pk>/", views.review, name="review"),
    path("tools/<int:pk>/off/", views.turn_off, name="turn_off"),
]
