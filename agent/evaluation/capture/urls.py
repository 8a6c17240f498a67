from django.urls import path

from agent.evaluation.capture import views

urlpatterns = [
    path("quality/cases/", views.case_list, name="cases"),
    path("quality/cases/<str:name>/", views.case_page, name="case"),
    path("quality/cases/<str:name>/download/", views.download_case, name="download_case"),
    path("quality/cases/<str:name>/delete/", views.delete_case, name="delete_case"),
    path("runs/<int:pk>/case/", views.make_case, name="make_case"),
]
