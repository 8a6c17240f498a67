"""What a backup, a restore and a move need to know of the desk's database, whichever it is."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Protocol

from django.apps import apps
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from accounts.models import AuditEntry, User
from agent.backups import postgresql, sqlite
from infrastructure.commands import UNFINISHED
from infrastructure.refusals import Refusal
from tickets.models import Customer, IncomingMail, Order

ROWS_OF_A_NEW_DESK = {AuditEntry: 0, Customer: 0, IncomingMail: 0, Order: 0, User: 1}


class Engine(Protocol):
    def dump(self, file: Path) -> AbstractContextManager[str]: ...
    def require_unused(self) -> None: ...
    def load(self, file: Path) -> None: ...
    def skip_ids(self, table: str, count: int) -> None: ...


def engine() -> Engine:
    if connection.vendor == "sqlite":
        return sqlite
    return postgresql


def has_data() -> bool:
    """A desk that has only been started has none. It asks nothing of columns, which may be old."""
    tables = connection.introspection.table_names()
    return UNFINISHED not in tables and any(
        model._meta.db_table in tables and model._base_manager.all()[rows:].exists()
        for model, rows in ROWS_OF_A_NEW_DESK.items()
    )


def require_empty() -> None:
    name = connection.settings_dict["NAME"]
    engine().require_unused()
    if has_data():
        raise Refusal("not_empty", f"The database {name} has data, and is never written over.")
    tables = set(connection.introspection.table_names())
    # Those of SQLite's search are named after a model's.
    ours = (*(m._meta.db_table for m in apps.get_models(include_auto_created=True)),)
    others = [t for t in sorted(tables - {"cache", "django_migrations"}) if not t.startswith(ours)]
    if others and UNFINISHED not in tables:
        raise Refusal("not_empty", f"The database {name} has another program's table, {others[0]}.")


def require_known(migrations: Iterable[tuple[str, str]], source: str) -> None:
    on_disk = MigrationLoader(None).disk_migrations
    known = {*on_disk, *(old for each in on_disk.values() for old in each.replaces)}
    if unknown := sorted(set(migrations) - known):
        cause = f"{source} is from a newer Countersign: it has {'.'.join(unknown[0])}."
        raise Refusal("newer", f"{cause} Upgrade first.")


def finish() -> None:
    """From here on the desk may start."""
    with connection.cursor() as cursor:
        cursor.execute(f"DROP TABLE {UNFINISHED}")
