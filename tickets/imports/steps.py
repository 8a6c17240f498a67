"""What a person does with a file: uploads it, says how to read it, and starts or cancels it."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from accounts import audit
from accounts.models import User
from infrastructure import leases
from infrastructure.refusals import Conflict, Refusal
from infrastructure.text import one_line
from tickets.imports import working
from tickets.models.imports import Import

Status = Import.Status

NEVER_ASKED = ("encoding", "time-zone")


def upload(
    actor: User, kind: str, file: "File[bytes]", answers: Mapping[str, str], source: str = ""
) -> Import:
    job = Import(
        kind=kind,
        name=one_line(file.name or "")[-200:],
        actor=actor,
        answers=answers,
        source=source,
        language=translation.get_language() or "",
        zone=timezone.get_current_timezone_name(),
    )
    audit.require(actor, job.right)
    default_storage.save(job.upload_file, file)
    with transaction.atomic():
        job.save()
        audit.record(actor, "import.uploaded", job)
        working.ring(job.pk)
    return job


def choose_columns(actor: User, job: Import, mapping: Mapping[str, str]) -> None:
    """Answers about the old columns may not hold for the new."""
    _check_again(actor, job, mapping=mapping, answers=_only(job, (*NEVER_ASKED, "sheet")))


def answer(actor: User, job: Import, answers: Mapping[str, str]) -> None:
    _check_again(actor, job, answers=job.answers | answers)


def forget_answers(actor: User, job: Import) -> None:
    mapping = {} if "sheet" in job.answers else job.mapping
    _check_again(actor, job, mapping=mapping, answers=_only(job, NEVER_ASKED))


def start(actor: User, job: Import, previewed: int, *, skips_bad_rows: bool) -> None:
    audit.require(actor, job.right)
    if job.bad_rows and not skips_bad_rows:
        cause = _("Nothing was imported. Correct the file, or choose to leave its bad rows out.")
        raise Refusal("bad_rows", cause)
    if previewed != job.check_epoch:
        raise _moved_on()
    with transaction.atomic():
        _move(job, [Status.READY], status=Status.APPLYING, actor=actor)
        audit.record(actor, "import.started", job, records=job.records, left_out=job.bad_rows)
        working.ring(job.pk)


def cancel(actor: User, job: Import) -> None:
    """The batch under way is finished, and what has been imported stays."""
    audit.require(actor, job.right)
    with transaction.atomic():
        if not Import.objects.filter(pk=job.pk, status__in=Import.OPEN).update(
            status=Status.CANCELLED, **leases.let_go()
        ):
            raise _moved_on()
        audit.record(actor, "import.cancelled", job)
    working.remove_records(job)


def _check_again(actor: User, job: Import, **fields: Any) -> None:
    audit.require(actor, job.right)
    with transaction.atomic():
        _move(job, Import.WAITING, status=Status.CHECKING, actor=actor, records=0, **fields)
        working.ring(job.pk)


def _move(job: Import, expected: Iterable[str], **fields: Any) -> None:
    as_seen = Import.objects.filter(pk=job.pk, epoch=job.epoch, status__in=expected)
    if not as_seen.update(tries=0, **leases.let_go(), **fields):
        raise _moved_on()


def _moved_on() -> Conflict:
    return Conflict("import_moved_on", _("This import has moved on since you opened its page."))


def _only(job: Import, keys: Iterable[str]) -> dict[str, str]:
    return {key: job.answers[key] for key in keys if key in job.answers}
