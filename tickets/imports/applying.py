"""Applies checked records. A batch and the note of how far it got are one transaction."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO

from django.db import connection
from django.db.models import F

from accounts import audit
from infrastructure.leases import Lease
from infrastructure.refusals import Refusal
from tickets.imports import spools
from tickets.imports.kinds import IMPORTERS
from tickets.imports.sheets.results import Fault
from tickets.models.imports import Import

# SQLite's waiting writers are not queued: each sleeps, for up to about a quarter of the time that
# it has waited, and tries again. A shorter gap between batches could be missed every time.
PAUSE = 0.25


def apply(
    job: Import, lease: Lease, spool: IO[bytes], report: Callable[[list[Fault]], object]
) -> None:
    for batch, offset in spools.batches(spool, job.offset):
        with _leaving_a_gap(), lease.fenced(offset=offset, tries=0):
            records = [facts for _row, facts in batch]
            outcomes = IMPORTERS[job.kind].apply(job.actor, records, job.created_at)
            counts = Counter("refused" if isinstance(o, Refusal) else o.value for o in outcomes)
            totals = {name: F(name) + count for name, count in counts.items()}
            Import.objects.filter(pk=job.pk).update(**totals)
        rows = zip((row for row, _facts in batch), outcomes, strict=True)
        if refused := [Fault(row, "", o.cause) for row, o in rows if isinstance(o, Refusal)]:
            report(refused)
    with lease.fenced(status=Import.Status.DONE):
        job.refresh_from_db()
        record(job, "import.finished")


def record(job: Import, event: str) -> None:
    counts = {name: getattr(job, name) for name in ("new", "changed", "same", "left_out")}
    counts |= {"older": job.older} if job.older else {}
    audit.record(job.actor, event, job, None, **counts)


@contextmanager
def _leaving_a_gap() -> Iterator[None]:
    began = time.monotonic()
    yield
    if connection.vendor == "sqlite":
        time.sleep(min(PAUSE * (time.monotonic() - began), 0.1))
