"""Copies of an SQLite database. `postgresql` has the same functions."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.db import connection, connections

from infrastructure.commands import UNFINISHED
from infrastructure.refusals import Refusal

SNAPSHOT = "snapshot"


@contextmanager
def dump(file: Path) -> Iterator[str]:
    """Gives the alias of a database that reads as the copy does."""
    with connection.cursor() as cursor:
        # It holds up no writer, and leaves out the free pages, where deleted text lingers.
        cursor.execute("VACUUM INTO %s", [str(file)])
    copy = connections[SNAPSHOT] = connection.copy(SNAPSHOT)
    copy.settings_dict |= {"NAME": file, "OPTIONS": {}}
    try:
        yield SNAPSHOT
    finally:
        copy.close()
        del connections[SNAPSHOT]


def require_unused() -> None:
    connection.close()
    with held(Path(connection.settings_dict["NAME"])):
        pass


def load(file: Path) -> None:
    """The database is left marked as unfinished."""
    with closing(sqlite3.connect(file)) as copy:
        copy.execute(f"CREATE TABLE {UNFINISHED} (id integer)")
    with file.open("rb+") as written:
        os.fsync(written.fileno())
    connection.close()
    file.replace(connection.settings_dict["NAME"])


def skip_ids(table: str, count: int) -> None:
    with connection.cursor() as cursor:
        cursor.execute("UPDATE sqlite_sequence SET seq = seq + %s WHERE name = %s", [count, table])
        if not cursor.rowcount:
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, count])


@contextmanager
def held(file: Path) -> Iterator[sqlite3.Connection]:
    """The only connection to a database, for the length of the block."""
    with closing(sqlite3.connect(file, timeout=1)) as database:
        try:
            database.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise Refusal("in_use", f"{file} is in use. Stop the desk first.") from error
            raise Refusal("damaged", f"{file} cannot be used: {error}.") from error
        yield database
