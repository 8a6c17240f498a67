"""Copies of a PostgreSQL database, by its own programs. `sqlite` has the same functions."""

import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

from django.db import DEFAULT_DB_ALIAS, connection, transaction

from agent.reports.summaries import triggers
from infrastructure.commands import UNFINISHED
from infrastructure.refusals import Refusal

NOT_FOR_PROGRAMS = {"password", "context", "cursor_factory", "prepare_threshold"}
OTHERS = """
    SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND usename = current_user AND pid <> pg_backend_pid()
"""
LOOKS = 10


@contextmanager
def dump(file: Path) -> Iterator[str]:
    """Gives the alias of a database that reads as the copy does."""
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        cursor.execute("SELECT pg_export_snapshot()")
        (moment,) = cursor.fetchone()
        _run("pg_dump", f"--snapshot={moment}", "--format=custom", "--compress=0", f"--file={file}")
        yield DEFAULT_DB_ALIAS


def require_unused() -> None:
    import psycopg  # Slow to import, and SQLite never needs it.

    connection.close()
    cast(Any, connection).close_pool()
    with psycopg.connect(**connection.get_connection_params(), autocommit=True) as database:
        for _look in range(LOOKS):  # A connection lingers for a moment after it is closed.
            if database.execute(OTHERS).fetchone() == (0,):
                return
            time.sleep(0.2)
    name = connection.settings_dict["NAME"]
    raise Refusal("in_use", f"The database {name} is in use. Stop the desk first.")


def load(file: Path) -> None:
    """The database is left marked as unfinished."""
    clear()
    _run("pg_restore", "--single-transaction", "--no-owner", "--no-acl", "--no-comments", str(file))
    analyze()


def skip_ids(table: str, count: int) -> None:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT setval(ids, nextval(ids) + %s) FROM pg_get_serial_sequence(%s, 'id') AS ids",
            [count, table],
        )


@transaction.atomic
def clear() -> None:
    """Drop every table, and mark the database as unfinished."""
    triggers.drop(connection)  # Their functions would outlast the tables.
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f"DROP TABLE {connection.ops.quote_name(table)} CASCADE")
        cursor.execute(f"CREATE TABLE {UNFINISHED} (id integer)")


def analyze() -> None:
    """Until this is done, queries are planned as if the tables were empty."""
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")


def _run(program: str, *arguments: str) -> None:
    from psycopg.conninfo import make_conninfo

    given = connection.get_connection_params()
    target = make_conninfo(**{name: given[name] for name in given.keys() - NOT_FOR_PROGRAMS})
    # Not among the arguments, which every user of the machine can read.
    password = {"PGPASSWORD": given["password"]} if given.get("password") else {}
    try:
        subprocess.run(  # noqa: S603 - the arguments are the operator's own.
            [program, "--no-password", f"--dbname={target}", *arguments],
            env=os.environ | password,
            capture_output=True,
            text=True,
            errors="replace",
            check=True,
        )
    except FileNotFoundError as error:
        cause = f"{program} is not installed. It comes with PostgreSQL's client programs."
        raise Refusal("no_program", cause) from error
    except subprocess.CalledProcessError as error:
        raise Refusal("program_failed", f"{program} failed: {error.stderr.strip()}") from error
