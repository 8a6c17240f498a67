import hashlib
import time
from datetime import timedelta

from django.core.cache import cache
from django.db import connection


def allow(key: str, *, times: int, every: timedelta) -> bool:
    return take(key, times=times, every=every) is not None


def take(key: str, *, times: int, every: timedelta) -> str | None:
    """Count one more use of `key` and name it, unless it has had its share in this period."""
    seconds = int(every.total_seconds())
    name = f"{_name(key)}{int(time.time()) // seconds}"
    slots = [f"{name}:{number}" for number in range(times)]
    taken = cache.get_many(slots)
    # A slot for each use, because adding a key is atomic and counting in one is not.
    free = (slot for slot in slots if slot not in taken)
    return next((slot for slot in free if cache.add(slot, True, seconds)), None)


def give_back(uses: list[str]) -> None:
    cache.delete_many(uses)


def forget(*keys: str) -> None:
    """Those of past periods too, which stay in the cache's table until it is full."""
    with connection.cursor() as cursor:
        for key in keys:
            start = cache.make_key(_name(key))
            cursor.execute("DELETE FROM cache WHERE cache_key LIKE %s", [f"{start}%"])


def _name(key: str) -> str:
    return f"rate:{hashlib.sha256(key.encode()).hexdigest()}:"
