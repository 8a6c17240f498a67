"""Writes a backup while the desk runs."""

import logging
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from itertools import chain
from pathlib import Path

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection, connections, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone
from django.utils.crypto import salted_hmac
from filelock import FileLock

from accounts import audit, sealing
from accounts.models import AuditSeal, Desk
from agent.backups import archive, databases
from agent.backups.archive import Manifest, Member
from infrastructure import files
from infrastructure.refusals import Refusal
from tickets.exporting.paging import each
from tickets.models import Attachment

logger = logging.getLogger(__name__)

WHOLE_FOLDERS = [folder for folder in files.KEPT if folder != "attachments"]
"""Of attachments, it takes exactly those that the copy of the database names."""


def back_up(folder: Path, keep: int | None = None) -> Path:
    # Otherwise a job with the wrong settings would report backups of nothing, night after night.
    if not databases.has_data():
        name = connection.settings_dict["NAME"]
        raise Refusal("no_desk", f"There is nothing to back up: the database {name} has no data.")
    # Desks may share a folder, and none may remove another's archives.
    desk = f"countersign-{salted_hmac('backups', '').hexdigest()[:8]}"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with workspace(folder / f".{desk}") as scratch:
        made_at = _write(scratch / "archive", scratch).made_at
        path = (scratch / "archive").replace(folder / f"{desk}-{made_at:%Y%m%dT%H%M%SZ}.tar.gz")
        with transaction.atomic():
            Desk.objects.update(backed_up_at=made_at)
            audit.record(None, "desk.backed_up", bytes=path.stat().st_size)
        earlier = set(folder.glob(f"{desk}-{'[0-9]' * 8}T{'[0-9]' * 6}Z.tar.gz")) - {path}
        for old in sorted(earlier, reverse=True)[keep - 1 :] if keep else []:
            old.unlink()
    return path


@contextmanager
def workspace(folder: Path) -> Iterator[Path]:
    """A private folder for one process at a time. Each clears what a killed one left there."""
    with FileLock(folder.with_suffix(".lock")):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(mode=0o700)
        try:
            yield folder
        finally:
            shutil.rmtree(folder)


def _write(path: Path, scratch: Path) -> Manifest:
    # The head is read before the snapshot, whose chain then holds it. Files are read after it.
    head, made_at = _head(), timezone.now()
    database = scratch / archive.DATABASE
    with (scratch / "attachments").open("w+") as attached:
        with databases.engine().dump(database) as snapshot:
            migrations = list(MigrationRecorder(connections[snapshot]).applied_migrations())
            rows = each(Attachment.objects.using(snapshot).only("stored_as"), at_once=2000)
            attached.writelines(f"{attachment.stored_name}\n" for attachment in rows)
        attached.seek(0)
        manifest = Manifest(
            format=archive.FORMAT,
            version=version("countersign-desk"),
            made_at=made_at,
            engine="sqlite" if connection.vendor == "sqlite" else "postgresql",
            migrations=migrations,
        )
        members = chain(
            [archive.member(archive.MANIFEST, manifest.model_dump_json(indent=1))],
            [archive.member(archive.KEY, settings.SECRET_KEY)],
            [archive.member(archive.STORED + sealing.HEAD, head)],
            _stored(chain(map(str.strip, attached), *map(files.names, WHOLE_FOLDERS))),
            _local(settings.DATA_DIR / archive.MCP_SERVERS),
            _local(database),
        )
        archive.write(path, members, made_at.timestamp())
    return manifest


def _head() -> str:
    is_sealed, head = AuditSeal.objects.exists(), sealing.head()
    if is_sealed and not head:
        raise Refusal(
            "wrong_folder",
            f"The file {sealing.HEAD} is missing, so {settings.DATA_DIR} and its secret key may "
            "not be this desk's. Give the command the same settings as the desk.",
        )
    return head


def _stored(names: Iterable[str]) -> Iterator[Member]:
    for name in names:
        try:
            file = default_storage.open(name)
        except FileNotFoundError:
            logger.warning("%s is left out: it has just been deleted, or was lost before.", name)
            continue
        with file:
            yield Member(archive.STORED + name, file.size, file)


def _local(path: Path) -> Iterator[Member]:
    if path.exists():
        with path.open("rb") as file:
            yield Member(path.name, path.stat().st_size, file)
