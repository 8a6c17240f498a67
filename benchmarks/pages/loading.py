"""Writes the history straight into the tables, several times as fast as `bulk_create`."""

import json
import time
from contextlib import contextmanager
from datetime import datetime, timedelta
from decimal import Decimal

import corpus
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, connections, transaction
from django.db.models import JSONField
from django.utils import timezone

from agent.reports.summaries import keeping
from benchmarks.pages.history import History
from tickets.models import Inquiry
from tickets.models.search import InquiryEntry
from tickets.search import index

BATCH, SPAN = 5000, timedelta(days=28)
PLAIN = {int, str, bool, type(None)}
NATIVE = {"sqlite": PLAIN, "postgresql": PLAIN | {datetime, Decimal}}


class Table:
    """Rows of one model. A field that is not given has its default."""

    def __init__(self, model):
        self.meta, self.rows, self.count = model._meta, [], 0
        self.connection = connections["default"]
        self.native = NATIVE[self.connection.vendor]
        self.fields = {f.attname: f for f in self.meta.concrete_fields if not f.generated}
        self.last_id = model._base_manager.order_by("pk").values_list("pk", flat=True).last() or 0
        self.own_defaults = [f for f in self.fields.values() if f.unique and f.has_default()]
        blank = model()
        self.defaults = {
            name: self._stored(field, field.pre_save(blank, add=True))
            for name, field in self.fields.items()
        }

    def add(self, **values):
        self.last_id += 1
        for field in self.own_defaults:
            values.setdefault(field.attname, field.get_default())
        row = self.defaults | values
        if "id" in row:
            row["id"] = self.last_id
        for name, value in values.items():
            if type(value) not in self.native:
                row[name] = self._stored(self.fields[name], value)
        self.rows.append(tuple(row.values()))
        return self.last_id

    def write(self, cursor):
        columns = ", ".join(f'"{field.column}"' for field in self.fields.values())
        table = f"{self.meta.db_table} ({columns})"
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {table} FROM STDIN") as copy:
                for row in self.rows:
                    copy.write_row(row)
        else:
            places = ", ".join(["%s"] * len(self.fields))
            cursor.executemany(f"INSERT INTO {table} VALUES ({places})", self.rows)
        self.count += len(self.rows)
        self.rows.clear()

    def _stored(self, field, value):
        if isinstance(field, JSONField) and value is not None:
            return json.dumps(value, cls=field.encoder)
        return field.get_db_prep_save(value, self.connection)


class Tables(dict):
    def __missing__(self, model):
        return self.setdefault(model, Table(model))


def load(count):
    began, tables = time.monotonic(), Tables()
    call_command("migrate", verbosity=0)
    call_command("createcachetable")
    history, start = History(tables), timezone.now() - SPAN - timedelta(hours=12)
    with connection.cursor() as cursor:
        with _hurrying(cursor), transaction.atomic():
            for number, conversation in enumerate(corpus.conversations(count)):
                history.add(number, conversation, start + SPAN * number / count)
                if (number + 1) % BATCH == 0 or number + 1 == count:
                    for table in tables.values():
                        table.write(cursor)
        for statement in connection.ops.sequence_reset_sql(no_style(), list(tables)):
            cursor.execute(statement)
        _check_search_entries()
        summarise()
        if connection.vendor == "postgresql":
            cursor.execute("VACUUM ANALYZE")  # As the peer does, and autovacuum would have.
    rows = sum(table.count for table in tables.values())
    return f"{rows:,} rows in {time.monotonic() - began:.0f} s"


def summarise():
    """As the desk's task does every ten seconds, but in larger batches."""
    while keeping.count_some(BATCH):
        pass


@contextmanager
def _hurrying(cursor):
    """For this connection alone. SQLite still checks the foreign keys of the same rows."""
    if connection.vendor == "sqlite":
        cursor.execute("PRAGMA synchronous = OFF")
        cursor.execute("PRAGMA cache_size = -400000")
        yield
        return
    cursor.execute("SET maintenance_work_mem = '1GB'")
    if connection.connection.info.parameter_status("is_superuser") == "on":
        cursor.execute("SET session_replication_role = replica")
    # Indexes are quicker to build at the end.
    cursor.execute(
        "SELECT indexname, indexdef FROM pg_indexes WHERE schemaname = current_schema"
        " AND indexname NOT IN (SELECT conname FROM pg_constraint)"
    )
    indexes = dict(cursor.fetchall())
    cursor.execute(f"DROP INDEX {', '.join(map(connection.ops.quote_name, indexes))}")
    yield
    for definition in indexes.values():
        cursor.execute(definition)


def _check_search_entries():
    """They were written directly, so they must be what the desk itself would write."""
    some = Inquiry.objects.filter(pk__lte=50)
    entries = InquiryEntry.objects.filter(of__in=some).values_list("pk", "terms")
    written = dict(entries.all())
    index.rebuild(some)
    assert dict(entries.all()) == written, "The loader and the search index disagree."
