"""What SQLite keeps of deleted rows: terms in the search index, slack in pages, and its log.

`secure_delete` is on for every connection, so what a deletion frees has been overwritten already.
"""

import time

from django.db import connection

from tickets.search import index

SMALL_FILE = 64 * 2**20
"""Up to this size, rewriting the file holds other writers up for about a second."""
PATIENCE_MS = 500
PAGES_A_MERGE = 1000
LONGEST_STRUCTURE = 3000
"""In bytes, two for each level. In SQLite 3.40 each merge of everything adds two levels, and an
index with 2,000 can no longer be read. Rebuilding it starts again from one."""


def remove() -> bool:
    """False if it has to be tried again, because someone is still reading from before."""
    if not _empty_log():
        return False
    is_small = _asked("page_count") * _asked("page_size") <= SMALL_FILE
    for kind in index.KINDS.values():
        _drop_deleted_terms(kind.entry._meta.db_table, at_once=is_small)
    if is_small:
        with connection.cursor() as cursor:
            cursor.execute("VACUUM")
    return _empty_log()


def _drop_deleted_terms(table: str, *, at_once: bool) -> None:
    """FTS5 only notes a deletion, and keeps the terms until its index is written afresh."""
    fts = f"{table}_fts"
    command = f"INSERT INTO {fts} ({fts}, rank) VALUES (%s, %s)"  # noqa: S608
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT length(block) FROM {fts}_data WHERE id = 10")  # noqa: S608
        if at_once or cursor.fetchone()[0] > LONGEST_STRUCTURE:
            cursor.execute(command, ["rebuild", None])
            return
        cursor.execute(command, ["usermerge", 2])  # Or new rows could make it pause for good.
        pages = -PAGES_A_MERGE  # Below zero, it begins to merge everything into one.
        while True:
            before = connection.connection.total_changes
            cursor.execute(command, ["merge", pages])
            if connection.connection.total_changes - before < 2:
                return
            pages = PAGES_A_MERGE
            time.sleep(0.1)  # As long as the longest nap of a writer that is waiting.


def _empty_log() -> bool:
    """It waits only briefly for readers, since no writer can begin meanwhile."""
    usual = _asked("busy_timeout")
    _asked(f"busy_timeout = {PATIENCE_MS}")
    try:
        return not _asked("wal_checkpoint(TRUNCATE)")
    finally:
        _asked(f"busy_timeout = {usual}")


def _asked(pragma: str) -> int:
    with connection.cursor() as cursor:
        return int(cursor.execute(f"PRAGMA {pragma}").fetchone()[0])
