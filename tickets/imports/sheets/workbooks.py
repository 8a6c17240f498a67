"""The sheets of an Excel or OpenDocument file, and their rows."""

import json
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from infrastructure import shutdown
from infrastructure.refusals import Refusal
from tickets.imports.sheets import limits, unpacker
from tickets.imports.sheets.cells import Rows

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) in (ZIP, OLD_EXCEL)


def sheets_of(path: Path) -> list[str]:
    if _unpacked_size(path) > limits.MOST_UNPACKED:
        raise limits.too_large(limits.MOST_UNPACKED // limits.MEGABYTE)
    return list(_unpacked(path))


def rows(path: Path, sheet: str) -> Rows:
    printed = _unpacked(path, sheet)
    if next(printed) > limits.MOST_ROWS + 1:
        raise limits.too_many_rows()
    yield from enumerate(printed, 1)


def _unpacked_size(path: Path) -> int:
    try:
        with zipfile.ZipFile(path) as archive:
            return sum(part.file_size for part in archive.infolist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return 0  # Not zipped, or so damaged that it cannot be read either.


def _unpacked(path: Path, *sheet: str) -> Iterator[Any]:
    command = [
        sys.executable,
        "-P",
        unpacker.__file__,
        str(limits.MOST_UNPACKED),
        str(path),
        *sheet,
    ]
    with shutdown.child(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        # A line without its end is that of a process that died.
        yield from (json.loads(line) for line in process.stdout or () if line.endswith(b"\n"))
        process.wait()
    if process.returncode == unpacker.LOCKED:
        raise Refusal("locked_workbook", _("The workbook has a password. Save a copy without it."))
    if process.returncode == unpacker.UNREADABLE:
        raise limits.not_a_table()
    if process.returncode:
        cause = _("The workbook is damaged, or too large to unpack. Save the sheet as CSV.")
        raise Refusal("workbook_too_large", cause)
