from django.urls import path

from agent.evaluation.pages import views

urlpatterns = [
    path("evaluations/", views.evaluation_list, name="evaluations"),
]
