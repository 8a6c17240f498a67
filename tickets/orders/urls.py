from django.urls import URLPattern, path

from tickets.orders import policy, views

urlpatterns: list[URLPattern] = [
    path("orders/", views.order_list, name="orders"),
    path("orders/<int:pk>/", views.order_page, name="order"),
    path("orders/<int:pk>/live/", views.live_order, name="live_order"),
    path("products/", views.product_list, name="products"),
    path("settings/policy/", policy.policy_page, name="policy"),
]
