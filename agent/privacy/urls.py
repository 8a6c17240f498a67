from django.urls import path

from agent.privacy import views

urlpatterns = [
    path("settings/privacy/", views.settings_page, name="privacy_settings"),
    path("customers/<int:pk>/export/", views.export_page, name="export_customer"),
    path("customers/<int:pk>/erase/", views.erasure_page, name="erase_customer"),
]
