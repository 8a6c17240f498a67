"""Keeps open pages from crowding out the desk's work: the more polls cost, the fewer are made."""

import threading
import time
from collections.abc import Callable
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse

SHARE = 0.2
"""Of one core, for all the polls that a process answers."""
MOST_SKIPPED = 4


class Budget:
    """Each poll adds the time that it takes to earn its cost back, and the clock pays that off."""

    def __init__(self) -> None:
        self._paid_at = 0.0
        self._lock = threading.Lock()

    def spend(self, seconds: float) -> None:
        with self._lock:
            self._paid_at = time.monotonic() + min(self._owed + seconds / SHARE, MOST_SKIPPED + 1)

    @property
    def skipped(self) -> int:
        """How many of its turns a region should let pass: one for each second owed."""
        return min(int(self._owed), MOST_SKIPPED)

    @property
    def _owed(self) -> float:
        return max(self._paid_at - time.monotonic(), 0)


budget = Budget()


class PacingMiddleware:
    """A poll that posts, to say that someone is still there, keeps its rhythm."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.method != "GET" or "HTTP_X_STAMP" not in request.META:
            return self.get_response(request)
        began = time.thread_time()
        response = self.get_response(request)
        if "X-Stamp" in response or response.status_code == HTTPStatus.NO_CONTENT:
            budget.spend(time.thread_time() - began)
            response["X-Rest"] = budget.skipped
        return response
