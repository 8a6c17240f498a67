from django.urls import path

from agent.replay import views

urlpatterns = [
    path("runs/<int:pk>/replay/<int:number>/", views.replay, name="replay"),
    path("runs/<int:pk>/replay/<int:number>/request.json", views.download, name="replay_request"),
]
