"""Wrong passwords count apart in the browsers where a person has signed in before.

Otherwise a stranger could keep them out, by using up their tries every few minutes.
"""

from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse

COOKIE, KNOWN_FOR = "countersign_known", timedelta(days=365)


def remember(response: HttpResponse, email: str) -> None:
    response.set_signed_cookie(
        COOKIE,
        "known",
        salt=email,
        max_age=KNOWN_FOR,
        path="/account/",
        secure=settings.HTTPS,
        httponly=True,
        samesite="Lax",
    )


def is_known(request: HttpRequest, email: str) -> bool:
    return bool(request.get_signed_cookie(COOKIE, "", salt=email, max_age=KNOWN_FOR))
