from django.conf import settings
from django.urls import include, path, re_path
from django.views.generic import RedirectView

from infrastructure.api import errors

handler400, handler500 = errors.bad_request, errors.server_error

urlpatterns = [
    # First, so that a call does not try the pattern of every page.
    path("api/v1/", include("countersign.api")),
    re_path("^api/", errors.no_such_call),
    path("", RedirectView.as_view(pattern_name="inbox")),
    path("", include("accounts.urls")),
    path("", include("tickets.urls")),
    path("", include("agent.urls")),
]
if settings.DEMO:
    urlpatterns.insert(0, path("", include("agent.demo.urls")))
