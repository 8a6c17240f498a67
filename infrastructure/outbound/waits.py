from collections.abc import Mapping
from contextlib import suppress
from time import time

from django.utils.http import parse_http_date_safe


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that an answer asks for before the next request, if it does."""
    date = parse_http_date_safe(headers.get("retry-after", ""))
    seconds = date - time() if date else 0
    for name, unit in (("retry-after", 1), ("retry-after-ms", 0.001)):
        with suppress(ValueError):
            seconds = float(headers.get(name, "")) * unit
    return seconds if 0 < seconds < 10**9 else None
