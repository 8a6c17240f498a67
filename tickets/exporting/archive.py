"""The whole desk as one zip file, made while it is read."""

import io
import json
import re
import time
import zipfile
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import date
from datetime import time as time_of_day
from functools import partial
from typing import IO, Any

from django.core.files.storage import default_storage
from django.db import connection
from django.template.loader import render_to_string
from django.utils import timezone

from accounts import audit
from accounts.models import Ability, User
from infrastructure.exports import csv_file
from tickets.exporting import contents
from tickets.exporting.paging import each
from tickets.exporting.sheets import SHEETS
from tickets.models import Attachment, Original

BLOCK = 256 * 1024
Member = tuple[str, Iterable[bytes]]
_UNFIT_FOR_A_NAME = re.compile(r'[\x00-\x1f/\\:*?"<>|]|^\.|[. ]$')


def export(actor: User | None) -> Generator[bytes, None, None]:
    """No actor means the desk's operator. It is on record before its first byte is given."""
    if actor:
        require(actor)
    audit.record(actor, "desk.exported")
    return _zipped()


def require(actor: User) -> None:
    audit.require(actor, Ability.ADMINISTER)
    audit.require(actor, Ability.ALL_TEAMS)


def file_name() -> str:
    return f"countersign-{timezone.localdate()}.zip"


class _Outlet(io.RawIOBase):
    """Takes what a zip file writes, until it is collected."""

    def __init__(self) -> None:
        self.held = bytearray()

    def write(self, data: Any) -> int:
        self.held += data
        return len(data)

    def collect(self) -> bytes:
        held, self.held = self.held, bytearray()
        return bytes(held)


def _zipped() -> Generator[bytes, None, None]:
    outlet = _Outlet()
    with _snapshot(), zipfile.ZipFile(outlet, "w") as archive, closing(_members()) as members:
        for name, blocks in members:
            entry = zipfile.ZipInfo(name, time.gmtime()[:6])
            entry.compress_type = zipfile.ZIP_DEFLATED
            with archive.open(entry, "w", force_zip64=True) as member:
                for block in blocks:
                    member.write(block)
                    if len(outlet.held) >= BLOCK:
                        yield outlet.collect()
    yield outlet.collect()


@contextmanager
def _snapshot() -> Iterator[None]:
    """The database as of one moment. Not `atomic`, which on SQLite would hold up every writer."""
    is_sqlite = connection.vendor == "sqlite"
    with connection.cursor() as cursor:
        cursor.execute("BEGIN" if is_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _members() -> Generator[Member, None, None]:
    began, kinds, lost = timezone.now(), contents.kinds(), []
    for kind in kinds:
        yield kind.file, _lines(kind)
    for name, (columns, rows) in SHEETS.items():
        cells = ([row.get(column) for column in columns] for row in rows())
        yield f"sheets/{name}.csv", csv_file(name, columns, cells)
    for attachment in each(Attachment.objects.defer("transcript")):
        try:
            file = default_storage.open(attachment.stored_name)
        except FileNotFoundError:
            lost.append(attachment.pk)
            continue
        with file:
            yield f"attachments/{attachment.pk}/{_fit(attachment.name)}", _blocks(file)
    for original in each(Original.objects.all(), at_once=1):
        yield f"mail/{original.pk}.eml", _blocks(io.BytesIO(original.raw))
    context = {"at": began, "kinds": kinds, "left_out": contents.stated("left_out"), "lost": lost}
    yield "README.md", [render_to_string("exporting/readme.md", context).encode()]


def _lines(kind: contents.Kind) -> Iterator[bytes]:
    encode = json.JSONEncoder(ensure_ascii=False, default=_as_text).encode
    names = [field.attname for field in kind.fields]
    for row in each(kind.model._base_manager.values(*names)):
        yield f"{encode(row)}\n".encode(errors="backslashreplace")


def _as_text(value: object) -> str:
    return value.isoformat() if isinstance(value, date | time_of_day) else str(value)


def _blocks(file: IO[bytes]) -> Iterator[bytes]:
    return iter(partial(file.read, BLOCK), b"")


def _fit(name: str) -> str:
    """A name that unpacks on any system, and only inside its own folder."""
    return _UNFIT_FOR_A_NAME.sub("_", name.encode()[-200:].decode(errors="ignore")) or "file"
