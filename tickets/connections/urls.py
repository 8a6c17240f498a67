from django.urls import path

from tickets.connections import views

urlpatterns = [
    path("settings/connections/", views.connection_list, name="connections"),
    path("settings/connections/live/", views.live_list, name="live_connections"),
    path("settings/connections/new/<slug:kind>/", views.add, name="new_connection"),
    path("settings/connections/<int:pk>/", views.edit, name="connection"),
    path("settings/connections/<int:pk>/test/", views.test, name="test_connection"),
    path("settings/connections/<int:pk>/remove/", views.remove, name="remove_connection"),
    path("orders/find/", views.find_orders, name="find_in_shop"),
    path("orders/<int:pk>/refresh/", views.refresh_order, name="refresh_order"),
]
