from django.urls import path

from agent.whatif import views

urlpatterns = [
    path("", views.what_if_list, name="what_ifs"),
    path("new/", views.new_what_if, name="new_what_if"),
    path("runs/<int:pk>/", views.new_what_if, name="what_if_of_run"),
    path("<int:pk>/", views.what_if_page, name="what_if"),
    path("<int:pk>/live/", views.live_what_if, name="live_what_if"),
    path("<int:pk>/cancel/", views.cancel_what_if, name="cancel_what_if"),
]
