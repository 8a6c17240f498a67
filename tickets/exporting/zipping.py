"""A zip file of rows and files, made while it is read."""

import io
import json
import re
import tempfile
import time
import zipfile
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import date
from datetime import time as time_of_day
from functools import partial
from pathlib import Path
from typing import IO, Any

from django.core.files.storage import default_storage
from django.db import connection
from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from infrastructure.refusals import Refusal
from tickets.exporting.paging import each
from tickets.models import Attachment, Original

BLOCK = 256 * 1024
Member = tuple[str, Iterable[bytes]]
_UNFIT_FOR_A_NAME = re.compile(r'[\x00-\x1f/\\:*?"<>|]|^\.|[. ]$')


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


def zipped(members: Generator[Member, None, None]) -> Generator[bytes, None, None]:
    outlet = _Outlet()
    with _snapshot(), zipfile.ZipFile(outlet, "w") as archive, closing(members):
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


def download(blocks: Iterable[bytes], name: str) -> StreamingHttpResponse:
    disposition = content_disposition_header(True, name) or ""
    headers = {"Content-Disposition": disposition, "Cache-Control": "no-store"}
    return StreamingHttpResponse(blocks, "application/zip", headers=headers)


def save(export: Callable[[], Generator[bytes, None, None]], file: Path) -> None:
    if file.exists():
        raise Refusal("file_exists", f"{file} exists already. Name another file.")
    try:
        # Under another name until it is whole, and for its owner's eyes only.
        with tempfile.TemporaryDirectory(dir=file.parent, prefix=".export-") as folder:
            draft = Path(folder, "draft")
            draft.touch(mode=0o600)
            with draft.open("wb") as out, closing(export()) as blocks:
                out.writelines(blocks)
            draft.rename(file)
    except OSError as error:
        raise Refusal(
            "not_written", f"{file} could not be written: {error.strerror or error}."
        ) from error


def json_lines(rows: Iterable[dict[str, Any]]) -> Iterator[bytes]:
    encode = json.JSONEncoder(ensure_ascii=False, default=_as_text).encode
    return (f"{encode(row)}\n".encode(errors="backslashreplace") for row in rows)


def attached(attachments: QuerySet[Attachment], lost: list[int]) -> Iterator[Member]:
    """Those whose file is missing are added to `lost`."""
    for attachment in each(attachments.defer("transcript")):
        try:
            file = default_storage.open(attachment.stored_name)
        except FileNotFoundError:
            lost.append(attachment.pk)
            continue
        with file:
            yield f"attachments/{attachment.pk}/{_fit(attachment.name)}", _blocks(file)


def originals(mails: QuerySet[Original]) -> Iterator[Member]:
    for original in each(mails, at_once=1):
        yield f"mail/{original.pk}.eml", _blocks(io.BytesIO(original.raw))


def _as_text(value: object) -> str:
    return value.isoformat() if isinstance(value, date | time_of_day) else str(value)


def _blocks(file: IO[bytes]) -> Iterator[bytes]:
    return iter(partial(file.read, BLOCK), b"")


def _fit(name: str) -> str:
    """A name that unpacks on any system, and only inside its own folder."""
    return _UNFIT_FOR_A_NAME.sub("_", name.encode()[-200:].decode(errors="ignore")) or "file"
