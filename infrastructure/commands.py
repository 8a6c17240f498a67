from typing import Any

import psycopg
from django.core.management import BaseCommand, CommandError, call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from infrastructure.locks import alone
from infrastructure.refusals import Refusal

UNFINISHED = "countersign_unfinished"
"""A table that a database has for as long as it is being restored or moved into."""


class DeskCommand(BaseCommand):
    """Works on an empty data folder, and reports a refusal as one line on standard error."""

    requires_system_checks = []
    migrates = True

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            _knock()
            if self.migrates:
                _require_finished()
                migrate()
            return super().execute(*args, **options)
        except Refusal as refusal:
            raise CommandError(refusal.cause) from refusal
        except OperationalError as error:
            raise CommandError(f"The database cannot be used: {error}") from error

    def say(self, line: str) -> None:
        self.stdout.write(line)
        self.stdout.flush()


def _knock() -> None:
    """Connect once past the pool, which would wait, and then report a time-out for any cause."""
    if connection.vendor == "postgresql":
        with connection.wrap_database_errors:
            psycopg.connect(**{"connect_timeout": 10, **connection.get_connection_params()}).close()


def _require_finished() -> None:
    if UNFINISHED in connection.introspection.table_names():
        raise CommandError("A restore or a move has not finished. If it has stopped, run it again.")


def migrate() -> None:
    with alone("migrate"):  # Processes that start together must not migrate together.
        executor = MigrationExecutor(connection)
        unapplied = executor.migration_plan(executor.loader.graph.leaf_nodes())
        # The cache table comes last, so its absence also reveals a first start that was cut short.
        if unapplied or "cache" not in connection.introspection.table_names():
            call_command("migrate", verbosity=0, skip_checks=True)
            call_command("createcachetable")
    connection.close()
