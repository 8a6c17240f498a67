from django.urls import URLPattern, path

from agent.proposals import confirmation, views

urlpatterns: list[URLPattern] = [
    path("cards/<int:pk>/", views.card_page, name="card"),
    path("cards/<int:pk>/live/", views.live_card, name="live_card"),
    path("cards/<int:pk>/approve/", views.approve, name="approve"),
    path("cards/<int:pk>/reject/", views.reject, name="reject"),
    path("cards/<int:pk>/edit/", views.edit, name="edit_card"),
    path("cards/<int:pk>/reply/", views.edit_reply, name="edit_draft"),
    path("cards/<int:pk>/raise/", views.raise_again, name="raise_again"),
    path("cards/<int:pk>/ask-to-confirm/", views.ask_to_confirm, name="ask_to_confirm"),
    path("confirm/<str:token>/", confirmation.confirm_page, name="confirm"),
    path("cards/<int:pk>/approve-alone/", views.approve_alone, name="approve_alone"),
]
