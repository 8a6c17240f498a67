"""Writes that every inquiry makes. Their SQL is written once, as `prepared` does for reads.

They take plain values, not expressions.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections, models, transaction

from infrastructure import statements

Names = tuple[str, ...]
_READY = {
    (models.BooleanField, bool),
    (models.CharField, str),
    (models.EmailField, str),
    (models.ForeignKey, int),
    (models.PositiveIntegerField, int),
    (models.TextField, str),
}


class OftenInserted(models.Model):
    class Meta:
        abstract = True

    def _do_insert(self, manager: Any, using: str, fields: Any, returned: Any, raw: bool) -> Any:
        database = connections[using]
        values = [_stored(each, each.pre_save(self, True), database) for each in fields]
        statement = _insert(self._meta.db_table, _columns(fields), _columns(returned))
        return statements.run(database, statement, values).rows


def insert_pair(row: models.Model, dependant: models.Model) -> None:
    """Both or neither, for models that no receiver listens to. The second is keyed by the first."""
    database = connections[DEFAULT_DB_ALIAS]
    if database.vendor != "postgresql" or database.in_atomic_block:
        with transaction.atomic():
            row.save()
            dependant.save(force_insert=True)
        return
    values = [
        _stored(field, field.pre_save(each, True), database)
        for each in (row, dependant)
        for field in _given(type(each))
    ]
    [(row.pk,)] = statements.run(database, _pair(type(row), type(dependant)), values).rows
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS


def update_if(row: models.Model, expected: Mapping[str, Any], changes: Mapping[str, Any]) -> bool:
    """A conditional update of one row. No expected value may be None."""
    database = connections[DEFAULT_DB_ALIAS]
    pairs = [*changes.items(), *expected.items(), ("id", row.pk)]
    fields: list[Any] = [row._meta.get_field(name) for name, _value in pairs]
    values = [
        _stored(field, value.pk if isinstance(value, models.Model) else value, database)
        for field, (_name, value) in zip(fields, pairs, strict=True)
    ]
    statement = _update(row._meta.db_table, _columns(fields), len(changes))
    return bool(statements.run(database, statement, values).changed)


def _stored(field: Any, value: Any, database: Any) -> Any:
    is_ready = value is None or (type(field), type(value)) in _READY
    return value if is_ready else field.get_db_prep_save(value, database)


def _columns(fields: Any) -> Names:
    return tuple(field.column for field in fields)


@cache
def _insert(table: str, columns: Names, returned: Names) -> str:
    quoted = connection.ops.quote_name
    target = f"{quoted(table)} ({', '.join(map(quoted, columns))})"
    insert = f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(columns))})"  # noqa: S608
    return f"{insert} RETURNING {', '.join(map(quoted, returned))}" if returned else insert


@cache
def _given(model: Any) -> list[Any]:
    return [field for field in model._meta.concrete_fields if not field.primary_key]


@cache
def _pair(model: Any, dependant: Any) -> str:
    quoted = connection.ops.quote_name
    first = _insert(model._meta.db_table, _columns(_given(model)), ("id",))
    key, *others = map(quoted, _columns([dependant._meta.pk, *_given(dependant)]))
    target = f"{quoted(dependant._meta.db_table)} ({', '.join([key, *others])})"
    second = f"INSERT INTO {target} SELECT id{', %s' * len(others)} FROM made"  # noqa: S608
    return f"WITH made AS ({first}) {second} RETURNING {key}"


@cache
def _update(table: str, columns: Names, changed: int) -> str:
    quoted = connection.ops.quote_name
    terms = [f"{quoted(column)} = %s" for column in columns]
    settings, conditions = ", ".join(terms[:changed]), " AND ".join(terms[changed:])
    return f"UPDATE {quoted(table)} SET {settings} WHERE {conditions}"  # noqa: S608
