from django.urls import URLPattern, path

from tickets.inquiries import views

urlpatterns: list[URLPattern] = [
    path("inquiries/<int:pk>/", views.inquiry_page, name="inquiry"),
    path("inquiries/<int:pk>/queue/", views.live_queue, name="live_queue"),
    path("inquiries/<int:pk>/thread/", views.live_thread, name="live_thread"),
    path("inquiries/<int:pk>/next/", views.next_inquiry, name="next_inquiry"),
    path("inquiries/<int:pk>/take-over/", views.take_over, name="take_over"),
    path("inquiries/<int:pk>/merge/", views.merge, name="merge_inquiry"),
]
