"""For the few jobs that are no row, and so have no lease. A lock goes when its process does."""

import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf

from django.conf import settings
from django.db import connection
from filelock import FileLock


@contextmanager
def alone(job: str, wait: float = inf) -> Iterator[None]:
    """Among all of the desk's processes. Raises TimeoutError after `wait` seconds."""
    if connection.vendor == "sqlite":
        with FileLock(settings.DATA_DIR / f"{job}.lock", timeout=wait):
            yield
        return
    key, deadline = zlib.crc32(f"countersign {job}".encode()), time.monotonic() + wait
    with connection.cursor() as cursor:
        # Asked again and again: a statement that waited would hold up the building of an index.
        while not cursor.execute("SELECT pg_try_advisory_lock(%s)", [key]).fetchone()[0]:
            if time.monotonic() >= deadline:
                raise TimeoutError(f"Another process is still at this: {job}")
            time.sleep(0.05)
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [key])
