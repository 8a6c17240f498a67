"""Runs SQL that is used again and again. The database keeps its plan, and psycopg its adapters."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import psycopg
from django.db.backends.signals import connection_created
from django.dispatch import receiver
from psycopg.pq import Format

MOST_KEPT = 200
"""For each connection."""
# Django's own is written in Python, and differs only where the connection is not in UTC.
_TIME_LOADER: Any = psycopg.adapters.get_loader(
    psycopg.postgres.types["timestamptz"].oid, Format.TEXT
)


class Outcome(NamedTuple):
    rows: list[tuple[Any, ...]]
    changed: int


def run(database: Any, sql: str, params: Sequence[Any]) -> Outcome:
    if database.queries_logged or database.execute_wrappers:  # These need Django's cursor.
        with database.cursor() as cursor:
            cursor.execute(sql, params)
            return Outcome(cursor.fetchall() if cursor.description else [], cursor.rowcount)
    database.close_if_health_check_failed()
    database.ensure_connection()
    database.validate_no_broken_transaction()
    execute = _on_postgresql if database.vendor == "postgresql" else _on_sqlite
    with database.wrap_database_errors:
        return execute(database.connection, sql, params)


@lru_cache(4 * MOST_KEPT)
def _numbered(sql: str, params: int, sign: str) -> str:
    """In the database's own form, which the driver would work out again at each use."""
    return sql % tuple(f"{sign}{number + 1}" for number in range(params))


def _on_sqlite(driver: Any, sql: str, params: Sequence[Any]) -> Outcome:
    cursor = driver.execute(_numbered(sql, len(params), "?"), params)
    return Outcome(cursor.fetchall(), cursor.rowcount)


def _on_postgresql(driver: Any, sql: str, params: Sequence[Any]) -> Outcome:
    kept = driver.cursor_for(sql).execute(_numbered(sql, len(params), "$"), params)
    outcome = Outcome(kept.fetchall() if kept.pgresult.nfields else [], kept.rowcount)
    # Either may be as large as a mail.
    kept.pgresult.clear()
    kept._query = None
    return outcome


@receiver(connection_created)
def _set_up(connection: Any, **kwargs: Any) -> None:
    """Sent each time that the pool lends a connection."""
    driver = connection.connection
    if connection.vendor == "postgresql" and not hasattr(driver, "cursor_for"):
        # Or the first five uses are each planned afresh. Django's own queries are not affected.
        driver.execute("SET plan_cache_mode = force_generic_plan")
        driver.execute("SET jit = off")  # Compiling a report's query takes longer than running it.
        driver.prepared_max = MOST_KEPT
        driver.cursor_for = lru_cache(MOST_KEPT)(lambda sql: _cursor(driver))


def _cursor(driver: Any) -> psycopg.RawCursor[Any]:
    cursor = psycopg.RawCursor(driver)
    cursor.adapters.register_loader("timestamptz", _TIME_LOADER)
    return cursor
