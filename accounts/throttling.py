"""Stops a runaway program. Each web process counts by itself, so that a call costs no query."""

import threading
from collections import Counter
from collections.abc import Hashable
from time import monotonic

from rest_framework.exceptions import Throttled


class PerMinute:
    def __init__(self, most: int, what: str) -> None:
        self.most, self._what = most, what
        self._lock = threading.Lock()
        self._counts: Counter[Hashable] = Counter()
        self._ends_at = 0.0

    def count(self, who: Hashable) -> None:
        with self._lock:
            if (now := monotonic()) >= self._ends_at:
                self._counts, self._ends_at = Counter(), now + 60
            self._counts[who] += 1
            if self._counts[who] > self.most:
                cause = f"This is over the limit of {self.most} {self._what} a minute."
                raise Throttled(self._ends_at - now, cause)


CALLS = PerMinute(12_000, "calls with one key")
BAD_KEYS = PerMinute(600, "bad keys from one address")
