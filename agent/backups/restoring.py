"""Fills an empty desk from a backup. Until that is complete, the desk refuses to start."""

import os
import shutil
import tempfile
from pathlib import Path
from typing import IO

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import connection, transaction

from accounts import sealing
from agent.backups import aftermath, archive, databases, moving, sqlite
from agent.backups.archive import Manifest
from agent.backups.making import workspace
from infrastructure import commands
from infrastructure.refusals import Refusal


def restore(path: Path) -> tuple[Manifest, aftermath.Held]:
    with workspace(settings.DATA_DIR / "restoring") as scratch:
        databases.require_empty()
        manifest, key = archive.unpack(path, database := scratch / archive.DATABASE)
        databases.require_known(manifest.migrations, str(path))
        _require_room_for(manifest, key)
        databases.require_empty()  # Again, since unpacking may have taken minutes.
        if manifest.engine == connection.vendor:
            databases.engine().load(database)
        else:
            with sqlite.held(database) as source:
                moving.copy(source)
        _take_key(key, scratch)
        _put_files(path)
        commands.migrate()
        with transaction.atomic():
            held = aftermath.make_safe(manifest.made_at)
            databases.finish()
    return manifest, held


def _require_room_for(manifest: Manifest, key: str) -> None:
    if manifest.engine == "postgresql" != connection.vendor:
        cause = "This backup is of a PostgreSQL desk. Set DATABASE_URL to an empty database."
        raise Refusal("needs_postgresql", cause)
    if key == settings.SECRET_KEY:
        return
    if os.environ.get("COUNTERSIGN_SECRET_KEY", "").strip():
        raise Refusal(
            "other_key",
            "COUNTERSIGN_SECRET_KEY is not the key of this backup. Set it to the one that "
            f"`tar -xOf ARCHIVE {archive.KEY}` prints.",
        )
    if sealing.head():
        cause = f"{settings.DATA_DIR} holds another desk's key and files. Use a new data folder."
        raise Refusal("not_empty", cause)


def _take_key(key: str, scratch: Path) -> None:
    if key != settings.SECRET_KEY:
        (draft := scratch / archive.KEY).touch(mode=0o600)
        with draft.open("w") as file:
            print(key, end="", file=file, flush=True)
            os.fsync(file.fileno())
        draft.replace(settings.DATA_DIR / archive.KEY)
        settings.SECRET_KEY = key  # A migration may read or write secrets.


def _put_files(path: Path) -> None:
    """A file that outlived its database is the same or newer. Only the head has to go back."""
    with archive.read(path) as members:
        for name, _size, content in members:
            stored, local = name.removeprefix(archive.STORED), settings.DATA_DIR / name
            if name == archive.DATABASE:
                break
            if name == archive.MCP_SERVERS and not local.exists():
                local.touch(mode=0o600)
                local.write_bytes(content.read())
            if stored == sealing.HEAD or (stored != name and not default_storage.exists(stored)):
                _store(stored, content)


def _store(name: str, content: IO[bytes]) -> None:
    # A storage may seek, and each step back would unpack the archive again from its start.
    with tempfile.SpooledTemporaryFile(archive.BLOCK, dir=str(settings.DATA_DIR)) as copy:
        shutil.copyfileobj(content, copy)
        copy.seek(0)
        default_storage.save(name, File(copy, name))
