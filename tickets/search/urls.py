from django.urls import URLPattern, path

from tickets.search.views import search

urlpatterns: list[URLPattern] = [
    path("search/", search, name="search"),
]
