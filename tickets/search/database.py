"""All that differs between SQLite's FTS5 and PostgreSQL's tsvector.

Terms are made in Python and neither database parses them again, so both find the same rows.
"""

from collections.abc import Iterable
from typing import Any

from django.db import connection as default_connection
from django.db import models
from django.db.backends.base.base import BaseDatabaseWrapper

from infrastructure.prepared import Argument

# An FTS5 table with external content stores no text, and is kept in step by triggers.
_ADD = "INSERT INTO {table}_fts (rowid, terms) VALUES (new.{key}, new.terms);"
_REMOVE = (
    "INSERT INTO {table}_fts ({table}_fts, rowid, terms) VALUES ('delete', old.{key}, old.terms);"
)
_SQLITE = [
    "CREATE VIRTUAL TABLE IF NOT EXISTS {table}_fts USING fts5 (terms, content={table},"
    " content_rowid={key}, detail=none, columnsize=0, tokenize=\"ascii tokenchars '@.+-_'\")",
    "CREATE TRIGGER IF NOT EXISTS {table}_insert AFTER INSERT ON {table} BEGIN " + _ADD + " END",
    "CREATE TRIGGER IF NOT EXISTS {table}_delete AFTER DELETE ON {table} BEGIN " + _REMOVE + " END",
    "CREATE TRIGGER IF NOT EXISTS {table}_update AFTER UPDATE ON {table} BEGIN "
    + f"{_REMOVE} {_ADD} END",
]
_POSTGRESQL = [
    # Every search reads the whole pending list, so it is kept far below the default 4 MB.
    "CREATE INDEX IF NOT EXISTS {table}_gin ON {table} USING gin (terms)"
    " WITH (gin_pending_list_limit = 256)",
]


def install(connection: BaseDatabaseWrapper, model: type[models.Model]) -> None:
    """Give a model's `terms` their full-text index, unless they have it."""
    names = {"table": model._meta.db_table, "key": model._meta.pk.column}
    with connection.cursor() as cursor:
        for statement in _POSTGRESQL if connection.vendor == "postgresql" else _SQLITE:
            cursor.execute(statement.format(**names))


class TermsField(models.Field[Iterable[str], set[str]]):
    """A set of terms from tickets.search.words, which hold no spaces, quotes or colons."""

    def db_type(self, connection: BaseDatabaseWrapper) -> str:
        return "tsvector" if connection.vendor == "postgresql" else "text"

    def get_prep_value(self, value: Any) -> str:
        return " ".join(sorted(value))

    def from_db_value(self, value: str, *context: Any) -> set[str]:
        return set(value.replace("'", "").split())


@TermsField.register_lookup
class HasAll(models.Lookup[Any]):
    lookup_name = "has_all"
    prepare_rhs = False
    fts5_operator, tsquery_operator = " AND ", " & "

    def as_sqlite(self, compiler: Any, connection: BaseDatabaseWrapper) -> tuple[str, Any]:
        meta = self.lhs.target.model._meta
        key, _params = compiler.compile(meta.pk.get_col(self.lhs.alias))
        index = f"{meta.db_table}_fts"
        query = self._params(compiler)
        return f"{key} IN (SELECT rowid FROM {index} WHERE {index} MATCH %s)", query  # noqa: S608

    def as_postgresql(self, compiler: Any, connection: BaseDatabaseWrapper) -> tuple[str, Any]:
        column, _params = compiler.compile(self.lhs)
        return f"{column} @@ %s::tsquery", self._params(compiler)

    @classmethod
    def query_for(cls, terms: Iterable[str]) -> str:
        """A prepared query takes this as its argument, in place of the terms."""
        if default_connection.vendor == "postgresql":
            return cls.tsquery_operator.join(f"'{term}'" for term in sorted(terms))
        return cls.fts5_operator.join(f'"{term}"' for term in sorted(terms))

    def _params(self, compiler: Any) -> Any:
        is_prepared = isinstance(self.rhs, Argument)
        return compiler.compile(self.rhs)[1] if is_prepared else [self.query_for(self.rhs)]


@TermsField.register_lookup
class HasAny(HasAll):
    lookup_name = "has_any"
    fts5_operator, tsquery_operator = " OR ", " | "
