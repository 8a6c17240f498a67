"""Queries that are turned into SQL once. On a busy page that costs more than running them."""

import json
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.models.expressions import ExpressionList
from django.db.models.sql.compiler import SQLCompiler
from django.db.transaction import TransactionManagementError

from infrastructure import statements

Row = TypeVar("Row")
Related = TypeVar("Related", bound=models.Model)
Given = int | str | datetime | list[int] | list[str]
MOST_SHAPES = 512


class prepared(Generic[Row]):  # noqa: N801 - a decorator.
    """Decorates a function that returns a queryset. A call runs that queryset and returns its rows.

    Positional arguments are ids, text or times, which the function may only pass to lookups, or
    lists of ids or text for `Among`. Keyword arguments may shape the query, which is built again
    for each new set of them. Nothing else may vary, so the time and the viewer's rights have to be
    arguments.
    """

    def __init__(self, build: Callable[..., models.QuerySet[Any, Row]]) -> None:
        self._build = build
        self._compiled = lru_cache(MOST_SHAPES)(self._compile)

    def __call__(self, *values: Given, **shape: Hashable) -> list[Row]:
        sql, blanks, rows_from = self._compiled(len(values), **shape)
        if any(isinstance(v, int) and abs(v) > models.BigIntegerField.MAX_BIGINT for v in values):
            return []  # As Django answers, where SQLite would raise.
        database = connections[DEFAULT_DB_ALIAS]
        given = [_adapted(value, database) for value in values]
        found = statements.run(database, sql, [given[each.position] for each in blanks]).rows
        return rows_from(found) if found else []

    def first(self, *values: Given, **shape: Hashable) -> Row | None:
        return next(iter(self(*values, **shape)), None)

    def _compile(
        self, count: int, /, **shape: Hashable
    ) -> tuple[str, Any, Callable[[list[Any]], list[Row]]]:
        queryset = self._build(*map(Argument, range(count)), **shape)
        compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS, elide_empty=False)
        sql, params = _with_constants(compiler.connection, *compiler.as_sql())
        return sql, params, _reader(queryset, compiler)


def _adapted(value: Given, database: Any) -> Any:
    if isinstance(value, datetime):
        return database.ops.adapt_datetimefield_value(value)
    return json.dumps(value) if isinstance(value, list) and database.vendor == "sqlite" else value


def _with_constants(database: Any, sql: str, params: Any) -> tuple[str, Any]:
    """Its one plan is made without the arguments, but should know all that does not vary.

    SQLite would plan again at each use if a parameter could decide on a partial index.
    """
    editor = database.schema_editor()

    def written(param: Any) -> str:
        return "%s" if isinstance(param, _Blank) else editor.quote_value(param).replace("%", "%%")

    whole = sql.replace("%%", "%%%%") % tuple(map(written, params))
    return whole, [each for each in params if isinstance(each, _Blank)]


def _reader(queryset: Any, compiler: SQLCompiler) -> Callable[[list[Any]], list[Any]]:
    """Has Django make rows into objects, as if it had just fetched them."""
    fetched: ContextVar[list[Any]] = ContextVar("fetched")
    converters = compiler.get_converters([column for column, _sql, _alias in compiler.select])
    vars(compiler).update(
        get_converters=lambda columns: converters,
        has_composite_fields=lambda columns: False,
        execute_sql=lambda *args, **kwargs: [fetched.get()],
    )
    vars(queryset.query).update(get_compiler=lambda using: compiler)

    def read(found: list[Any]) -> list[Any]:
        token = fetched.set([row[: compiler.col_count] for row in found])
        try:
            rows = list(queryset._iterable_class(queryset))
        finally:
            fetched.reset(token)
        models.prefetch_related_objects(rows, *queryset._prefetch_related_lookups)
        return rows

    return read


class Argument(models.Expression):
    """Stands for a positional argument while the query is built."""

    def __init__(self, position: int) -> None:
        super().__init__(output_field=models.Field())
        self.position = position

    def as_sql(self, compiler: SQLCompiler, connection: Any) -> tuple[str, Any]:
        return "%s", [_Blank(self.position)]


class Among(models.Func):
    """A filter like `__in`, for an argument that is a list. One query serves for any length."""

    template, arg_joiner, output_field = "%(expressions)s)", " = ANY(", models.BooleanField()

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> tuple[str, Any]:
        joiner = " IN (SELECT value FROM json_each("
        return self.as_sql(compiler, connection, template="%(expressions)s))", arg_joiner=joiner)


def listed(arguments: Sequence[Argument]) -> Any:
    """For `__in` on a foreign key, which would take a plain list's items for ids."""
    return ExpressionList(*arguments) if arguments else []


def fill(related: Any, rows: list[Any]) -> None:
    """Have a reverse foreign key's `all()` give these rows, as `prefetch_related` would."""
    for row in rows:
        setattr(row, related.field.name, related.instance)
    known = related.get_queryset()
    known._result_cache, known._prefetch_done = rows, True
    cache = vars(related.instance).setdefault("_prefetched_objects_cache", {})
    cache[related.field.remote_field.cache_name] = known


@dataclass(frozen=True)
class _Blank:
    position: int


@prepared
def only_row(*, model: type[models.Model]) -> models.QuerySet[Any]:
    """Of a table that holds one row of settings."""
    return model._default_manager.all()


class OnlyRow(models.Manager[Related]):
    """For a table that always holds one row of settings."""

    def get(self, *args: Any, **kwargs: Any) -> Related:
        row: Related | None = None if args or kwargs else only_row.first(model=self.model)
        return row or super().get(*args, **kwargs)


def lock(row: Any) -> None:
    """Reload a row and hold it until the transaction ends."""
    database = connections[DEFAULT_DB_ALIAS]
    if database.features.has_select_for_update and not database.in_atomic_block:
        raise TransactionManagementError("A row can only be held within a transaction.")
    if (fresh := _locked.first(row.pk, model=row._meta.model)) is None:
        raise row.DoesNotExist(f"{row._meta.label} {row.pk} is gone.")
    vars(row).update(vars(fresh), _prefetched_objects_cache={})


@prepared
def _locked(pk: Argument, *, model: type[models.Model]) -> models.QuerySet[Any]:
    return model._base_manager.filter(pk=pk).select_for_update(no_key=True)


def related(rows: "models.Manager[Related]") -> list[Related]:
    """All the rows of a reverse foreign key, read afresh."""
    manager: Any = rows
    return _pointing_at(manager.instance.pk, field=manager.field)


@prepared
def _pointing_at(target: Argument, *, field: Any) -> models.QuerySet[Any]:
    return field.model._default_manager.filter(**{field.name: target})  # type: ignore[no-any-return]


def prefetch(rows: list[Related], name: str) -> list[Related]:
    """As `prefetch_related`, for one reverse foreign key."""
    if rows:
        field, found = getattr(type(rows[0]), name).field, defaultdict(list)
        for each in _pointing_at_any([row.pk for row in rows], field=field):
            found[getattr(each, field.attname)].append(each)
        for row in rows:
            fill(getattr(row, name), found[row.pk])
    return rows


@prepared
def _pointing_at_any(targets: Argument, *, field: Any) -> models.QuerySet[Any]:
    return field.model._default_manager.filter(Among(field.name, targets))  # type: ignore[no-any-return]
