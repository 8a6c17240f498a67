"""From SQLite to PostgreSQL. Values pass as they are stored, so secrets stay encrypted."""

import sqlite3
from pathlib import Path

from django.conf import settings
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, models, transaction
from django.db.migrations.executor import MigrationExecutor

from agent.backups import databases, postgresql, sqlite
from agent.backups.making import workspace
from infrastructure import commands
from infrastructure.refusals import Refusal


def move() -> tuple[int, Path]:
    """Returns how many rows were copied, and the new name of the SQLite file."""
    file: Path = settings.DATA_DIR / "desk.sqlite3"
    if connection.vendor != "postgresql":
        raise Refusal("needs_postgresql", "Set DATABASE_URL to an empty PostgreSQL database.")
    if not file.exists():
        raise Refusal("no_desk", f"There is nothing to move: {file} does not exist.")
    with workspace(settings.DATA_DIR / "restoring"):
        with sqlite.held(file) as source:
            databases.require_empty()
            rows = copy(source)
            commands.migrate()
            databases.finish()
        # Or a process that lacked DATABASE_URL would carry out the same work a second time.
        return rows, file.replace(file.with_name("desk.sqlite3.moved"))


def copy(source: sqlite3.Connection) -> int:
    """Into tables of the source's own version. The database is left marked as unfinished."""
    applied = _migrations_of(source)
    postgresql.clear()
    executor = MigrationExecutor(connection)
    steps = executor.migration_plan(executor.loader.graph.leaf_nodes())
    plan = [step for step in steps if (step[0].app_label, step[0].name) in applied]
    tables = executor.migrate([], plan).apps.get_models(include_auto_created=True)
    try:
        with transaction.atomic():
            names = [model._meta.db_table for model in tables]
            connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), names))
            rows = sum(_copy_table(source, model) for model in tables)
    except (DataError, IntegrityError) as error:
        raise Refusal("bad_row", f"PostgreSQL refused a row: {error}") from error
    postgresql.analyze()
    return rows


def _migrations_of(source: sqlite3.Connection) -> set[tuple[str, str]]:
    tables = {name for (name,) in source.execute("SELECT name FROM sqlite_master")}
    if "django_migrations" not in tables or commands.UNFINISHED in tables:
        raise Refusal("no_desk", "There is nothing to move: the SQLite database holds no desk.")
    applied = set(source.execute("SELECT app, name FROM django_migrations"))
    databases.require_known(applied, "The SQLite database")
    return applied


def _copy_table(source: sqlite3.Connection, model: type[models.Model]) -> int:
    table, quoted = model._meta.db_table, connection.ops.quote_name
    stored = [field for field in model._meta.local_concrete_fields if not field.generated]
    columns = ", ".join(quoted(str(field.column)) for field in stored)
    with connection.cursor() as cursor, connection.wrap_database_errors:
        with cursor.copy(f"COPY {quoted(table)} ({columns}) FROM STDIN") as target:
            for row in source.execute(f"SELECT {columns} FROM {quoted(table)}"):  # noqa: S608
                target.write_row(row)
        count: int = cursor.rowcount
        # SQLite's own counter and not the highest id, so that a deleted row's is not used again.
        for (last,) in source.execute("SELECT seq FROM sqlite_sequence WHERE name = ?", [table]):
            if last:
                cursor.execute("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", [table, last])
    return count
