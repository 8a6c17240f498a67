from django.urls import path

from agent.webhooks import views

urlpatterns = [
    path("", views.endpoint_list, name="webhooks"),
    path("new/", views.edit, name="edit_webhook"),
    path("<int:pk>/", views.endpoint_page, name="webhook"),
    path("<int:pk>/live/", views.live_endpoint, name="live_webhook"),
    path("<int:pk>/edit/", views.edit, name="edit_webhook"),
    path("<int:pk>/test/", views.send_test, name="test_webhook"),
    path("<int:pk>/pause/", views.pause, name="pause_webhook"),
    path("<int:pk>/secret/", views.rotate, name="rotate_webhook"),
    path("<int:pk>/resend/", views.resend_failed, name="resend_webhooks"),
    path("<int:pk>/remove/", views.remove, name="remove_webhook"),
    path("deliveries/<int:pk>/", views.delivery_dialog, name="webhook_delivery"),
]
