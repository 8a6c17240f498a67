from django.urls import path

from agent.evaluation.pages import views
from agent.evaluation.scoring import views as scoring

urlpatterns = [
    path("evaluations/", views.evaluation_list, name="evaluations"),
    path("evaluations/new/", views.start, name="start_evaluation"),
    path("evaluations/new/outlook/", views.outlook, name="evaluation_outlook"),
    path("evaluations/<int:pk>/", views.evaluation_page, name="evaluation"),
    path("evaluations/<int:pk>/live/", views.live_progress, name="live_evaluation"),
    path("evaluations/<int:pk>/cancel/", views.cancel, name="cancel_evaluation"),
    path("evaluations/<int:pk>/comparison/", views.comparison_page, name="compare_evaluation"),
    path("evaluations/attempts/<int:pk>/", views.attempt_page, name="attempt"),
    path("scoring/", scoring.newest, name="scoring"),
    path("scoring/<int:pk>/", scoring.next_attempt, name="score_evaluation"),
    path("scoring/attempts/<int:pk>/", scoring.score, name="score_attempt"),
    path("scoring/attempts/<int:pk>/skip/", scoring.skip, name="skip_attempt"),
    path("scoring/attempts/<int:pk>/undo/", scoring.undo, name="undo_score"),
]
