"""Zeroes the unused middle of each page of an SQLite file, where moved rows leave old copies.

`secure_delete` misses those, and VACUUM would stop all writers for as long as it takes. SQLite
gives these bytes no meaning. They lie between the list of cells and the cells.

Only run it as a program. A process that closes the file loses all of SQLite's locks on it.
"""

import os
import sqlite3
import sys
import time
from contextlib import closing
from pathlib import Path
from typing import BinaryIO

PAGES_A_TURN = 4096
PAUSE = 0.1
MOST_WAITS = 20
HEADERS = {2: 12, 5: 12, 10: 8, 13: 8}
"""The length of a page's header, by the first byte of each kind of page that holds rows."""
MOST_PAGES = 2**25
"""Other pages begin with a page's number, which from here on could pass for such a byte."""
LOCKED_OFFSET = 2**30
"""SQLite keeps nothing in this page, and Windows lets nobody read it."""


def clear(path: Path) -> bool:
    """False if a long reader was in the way."""
    with (
        path.open("r+b", buffering=0) as file,
        closing(sqlite3.connect(path, timeout=30, isolation_level=None)) as writer,
        closing(sqlite3.connect(path, timeout=30, isolation_level=None)) as other,
    ):
        first, waits = 1, 0  # Page 0 holds only the schema.
        while waits < MOST_WAITS:
            writer.execute("BEGIN IMMEDIATE")
            size, count = _asked(writer, "page_size"), _asked(writer, "page_count")
            if first >= count or not _is_laid_out_as_usual(writer, file):
                return True
            if _is_all_in_the_file(other):
                last = min(first + PAGES_A_TURN, count)
                for offset in range(first * size, last * size, size):
                    _clear_page(file, offset, size)
                os.fsync(file.fileno())
                # Any write makes other connections drop the pages that they have cached.
                writer.execute(f"PRAGMA user_version = {_asked(writer, 'user_version')}")
                first, waits = last, 0
            else:
                waits += 1
            writer.execute("COMMIT")
            time.sleep(PAUSE)
    return False


def _is_laid_out_as_usual(database: sqlite3.Connection, file: BinaryIO) -> bool:
    """Auto-vacuum adds pages that could pass for rows, and an extension may keep checksums."""
    file.seek(20)
    reserves_bytes = file.read(1) != b"\0"
    is_huge = _asked(database, "page_count") >= MOST_PAGES
    return not (reserves_bytes or is_huge or _asked(database, "auto_vacuum"))


def _is_all_in_the_file(database: sqlite3.Connection) -> bool:
    """Then, while we hold the write lock, no checkpoint has anything to write to it."""
    is_busy, logged, copied = database.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
    return not is_busy and logged == copied


def _clear_page(file: BinaryIO, offset: int, size: int) -> None:
    if offset == LOCKED_OFFSET:
        return
    file.seek(offset)
    page = file.read(size)
    if page[0] in HEADERS:
        start = HEADERS[page[0]] + 2 * int.from_bytes(page[3:5])
        unused = page[start : int.from_bytes(page[5:7]) or size]
        if unused != (zeros := bytes(len(unused))):
            file.seek(offset + start)
            file.write(zeros)


def _asked(database: sqlite3.Connection, pragma: str) -> int:
    return int(database.execute(f"PRAGMA {pragma}").fetchone()[0])


if __name__ == "__main__":
    sys.exit(0 if clear(Path(sys.argv[1])) else 1)
