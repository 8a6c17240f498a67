"""Checked records wait in a file, a batch at a time, so that none is read or held twice."""

import hmac
import json
import pickle
import struct
from collections.abc import Iterator
from typing import IO, Any

from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from infrastructure import files
from infrastructure.refusals import Refusal
from tickets.imports.sheets.results import Fault

Batch = list[tuple[int, dict[str, Any]]]
"""Each record's first row, and its facts."""
_HEADING = struct.Struct("!Q32s")


def add_batch(spool: IO[bytes], batch: Batch) -> None:
    content = pickle.dumps(batch)
    spool.write(_HEADING.pack(len(content), _signature(content)) + content)


def batches(spool: IO[bytes], offset: int = 0) -> Iterator[tuple[Batch, int]]:
    """Each batch from `offset` on, with the offset of the next."""
    end = spool.seek(0, 2)
    spool.seek(offset)
    while spool.tell() < end:
        length, signature = _HEADING.unpack(spool.read(_HEADING.size))
        content = spool.read(length)
        # A pickle can run code, and others than the desk may be able to write to a bucket.
        if not hmac.compare_digest(signature, _signature(content)):
            raise Refusal("damaged", _("The checked file is damaged. Upload it again."))
        yield pickle.loads(content), spool.tell()  # noqa: S301 - it is signed.


def line_of(fault: Fault) -> bytes:
    return json.dumps([fault.row, fault.column, fault.cause]).encode() + b"\n"


def faults(names: list[str]) -> Iterator[list[Any]]:
    for name in names:
        with files.on_disk(name) as path, path.open() as file:
            yield from map(json.loads, file)


def _signature(content: bytes) -> bytes:
    return salted_hmac("import batch", content, algorithm="sha256").digest()
