"""The worker's part in an uploaded file: checking it, applying it, and forgetting it."""

import tempfile
from contextlib import suppress
from dataclasses import asdict
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import F
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from accounts import audit
from infrastructure import doorbell, files, leases
from infrastructure.leases import Lease
from infrastructure.refusals import Refusal
from tickets.imports import applying, spools
from tickets.imports.checking import Check
from tickets.imports.sheets.reading import look_at
from tickets.imports.sheets.results import Fault, Kind, Question
from tickets.models.imports import Import

Status = Import.Status

MOST_TRIES = 5
LONGEST_SAMPLE = 60


def ring(pk: int) -> None:
    doorbell.ring("tickets.tasks.work_on_import", pk)


def work_on(pk: int) -> None:
    with leases.claim(Import.objects.for_the_worker().filter(pk=pk), tries=F("tries") + 1) as lease:
        if lease is None:
            return
        job = Import.objects.get(pk=pk)
        with translation.override(job.language), timezone.override(job.zone):
            try:
                _require_able(job)
                (_check if job.status == Status.CHECKING else _apply)(job, lease)
            except Refusal as refusal:
                with lease.fenced(status=Status.FAILED, failure=refusal.cause):
                    job.refresh_from_db()
                    applying.record(job, "import.failed")
                remove_records(job)


def sweep() -> None:
    for pk in Import.objects.for_the_worker().unheld().take_due():
        ring(pk)
    abandoned = Import.objects.filter(actor=None, status=Status.APPLYING)
    # Long after the lease, since a command that is only slow must not be called interrupted.
    for job in abandoned.filter(held_until__lt=timezone.now() - 15 * leases.LEASE):
        with transaction.atomic():
            if abandoned.filter(pk=job.pk).update(status=Status.FAILED, **leases.let_go()):
                applying.record(job, "import.failed")


def forget_old() -> None:
    """Files hold customers' data, so only the counts outlast a week."""
    before = timezone.now() - Import.KEPT
    old = Import.objects.filter(created_at__lt=before).exclude(stored_as=None)
    old.filter(status__in=Import.WAITING).update(status=Status.CANCELLED)
    old.exclude(status__in=Import.OPEN).update(stored_as=None, shown={})
    kept = {job.folder for job in Import.objects.exclude(stored_as=None).only("stored_as")}
    # An upload is stored a moment before its row.
    settled = timezone.now() - timedelta(hours=1)
    for folder in set(files.listed(Import.FOLDERS)[0]) - kept:
        with suppress(FileNotFoundError):  # Another worker is removing it.
            if all(default_storage.get_modified_time(n) < settled for n in files.names(folder)):
                files.remove_folder(folder)


def remove_records(job: Import) -> None:
    """The list of bad rows stays for a while."""
    default_storage.delete(job.upload_file)
    _remove_spools(job)


def _remove_spools(job: Import) -> None:
    for name in files.names(job.folder):
        if name.endswith(".records"):
            default_storage.delete(name)


def _require_able(job: Import) -> None:
    if job.tries > MOST_TRIES:
        cause = _("The desk tried several times and could not go on. Its log has the cause.")
        raise Refusal("import_failed", cause)
    if not (job.actor and job.actor.is_active):
        raise Refusal("not_allowed", _("Whoever started this import no longer works here."))
    audit.require(job.actor, job.right)


def _check(job: Import, lease: Lease) -> None:
    with files.on_disk(job.upload_file) as upload:
        _check_file(job, lease, upload)


def _check_file(job: Import, lease: Lease, upload: Path) -> None:
    outline = look_at(upload, Kind(job.kind), job.answers)
    if outline.question:
        lease.release(status=Status.ASKING, shown=_asking([outline.question]))
        return
    job.mapping = job.mapping or _remembered(job, outline.header)
    sample = [[cell[:LONGEST_SAMPLE] for cell in row] for row in outline.sample]
    shown = {"sample": sample, "suggested": outline.mapping}
    lease.save(format=outline.format, header=outline.header, mapping=job.mapping, shown=shown)
    if not (outline.format or job.mapping):
        lease.release(status=Status.UNMAPPED)
        return
    check = _read(job, lease, upload)
    lease.release(
        status=Status.ASKING if check.questions else Status.READY,
        shown=shown | (_asking(check.questions) if check.questions else _preview(check)),
        check_epoch=job.check_epoch,
        records=check.records,
        bad_rows=len(check.bad_rows),
    )


def _remembered(job: Import, header: list[str]) -> dict[str, str]:
    alike = Import.objects.filter(kind=job.kind, header=header, status=Status.DONE)
    return alike.order_by("-pk").values_list("mapping", flat=True).first() or {}


def _read(job: Import, lease: Lease, upload: Path) -> Check:
    _remove_spools(job)
    job.check_epoch = lease.epoch
    with tempfile.TemporaryFile() as spool, tempfile.TemporaryFile() as faults:
        check = Check(job, spool, lambda fault: faults.write(spools.line_of(fault)))
        check.run(upload, lambda records: lease.save(records=records))
        default_storage.save(job.records_file, spool)
        default_storage.save(job.faults_file(), faults)
    return check


def _asking(questions: list[Question]) -> dict[str, Any]:
    return {"questions": [asdict(question) for question in questions]}


def _preview(check: Check) -> dict[str, Any]:
    return {
        "outcomes": dict(check.outcomes),
        "totals": sorted(check.totals.items()),
        "undated": check.undated,
        "unread": check.unread,
        "first": check.first,
        "faults": [asdict(fault) for fault in check.first_faults],
    }


def _apply(job: Import, lease: Lease) -> None:
    def report(refused: list[Fault]) -> None:
        files.write(job.faults_file(refused[0].row), b"".join(map(spools.line_of, refused)))

    with files.on_disk(job.records_file) as path, path.open("rb") as spool:
        applying.apply(job, lease, spool, report)
    remove_records(job)
