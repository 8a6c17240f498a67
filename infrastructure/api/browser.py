from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render


@login_not_required
def api_browser(request: HttpRequest) -> HttpResponse:
    """Swagger UI, from our own static files. Its calls need a key, like anyone's."""
    return render(request, "api/browser.html")
