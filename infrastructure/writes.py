"""Writes that every inquiry makes. Their SQL is written once, as `prepared` does for reads.

They take plain values, not expressions. Only `OftenSaved` can be relied on to send signals.
"""

from collections.abc import Mapping, Sequence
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
    (models.PositiveBigIntegerField, int),
    (models.PositiveIntegerField, int),
    (models.TextField, str),
}


class OftenSaved(models.Model):
    class Meta:
        abstract = True

    def _do_insert(self, manager: Any, using: str, fields: Any, returned: Any, raw: bool) -> Any:
        database = connections[using]
        values = [_stored(each, each.pre_save(self, True), database) for each in fields]
        statement = _insert(self._meta.db_table, _columns(fields), _columns(returned))
        return statements.run(database, statement, values).rows

    def _do_update(self, rows: Any, using: Any, pk: Any, values: Any, *others: Any) -> Any:
        changes = {field.name: value for field, _model, value in values}
        if not changes or any(hasattr(value, "resolve_expression") for value in changes.values()):
            return super()._do_update(rows, using, pk, values, *others)
        return update_where(type(self), {self._meta.pk.name: pk}, changes)


def insert_pair(row: models.Model, dependant: models.Model) -> None:
    """Both or neither. The second is keyed by the first."""
    database = connections[DEFAULT_DB_ALIAS]
    if database.vendor != "postgresql" or database.in_atomic_block:
        with transaction.atomic():
            row.save()
            dependant.save(force_insert=True)
        return
    values = _values([row, dependant], database)
    [(row.pk,)] = statements.run(database, _pair(type(row), type(dependant)), values).rows
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS


def update_if(row: models.Model, expected: Mapping[str, Any], changes: Mapping[str, Any]) -> bool:
    """A conditional update of one row. No expected value may be None."""
    return update_where(type(row), {**expected, "id": row.pk}, changes)


def update_where(
    model: type[models.Model],
    expected: Mapping[str, Any],
    changes: Mapping[str, Any],
    inserting: Sequence[models.Model] = (),
) -> bool:
    """Update the one row that matches and insert the others, or do neither if none matches."""
    database = connections[DEFAULT_DB_ALIAS]
    fields, update = _update(model, tuple(changes), tuple(expected))
    values = [
        _stored(field, value.pk if isinstance(value, models.Model) else value, database)
        for field, value in zip(fields, [*changes.values(), *expected.values()], strict=True)
    ]
    if not inserting:
        return bool(statements.run(database, update, values).changed)
    if database.vendor != "postgresql":
        with transaction.atomic(savepoint=False):
            if found := update_where(model, expected, changes):
                for row in inserting:
                    row.save()
        return found
    statement = _then_insert(update, *map(type, inserting))
    made = statements.run(database, statement, values + _values(inserting, database)).rows
    for row, pk in zip(inserting, made[0], strict=True) if made else ():
        row.pk, row._state.adding, row._state.db = pk, False, DEFAULT_DB_ALIAS
    return bool(made)


def _values(rows: Sequence[models.Model], database: Any) -> list[Any]:
    return [
        _stored(field, field.pre_save(row, True), database)
        for row in rows
        for field in _given(type(row))
    ]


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
    fields = model._meta.concrete_fields
    return [field for field in fields if not (field.primary_key or field.generated)]


def _insert_after(earlier: str, model: Any, *, with_its_id: bool = False) -> str:
    """One row if the earlier part of the statement gave one, and otherwise none."""
    quoted, key, given = connection.ops.quote_name, model._meta.pk, _given(model)
    columns = ", ".join(map(quoted, _columns([key] * with_its_id + given)))
    values = ", ".join(["id"] * with_its_id + ["%s"] * len(given))
    insert = f"INSERT INTO {quoted(model._meta.db_table)} ({columns})"
    return f"{insert} SELECT {values} FROM {earlier} RETURNING {quoted(key.column)}"  # noqa: S608


@cache
def _pair(model: Any, dependant: Any) -> str:
    first = _insert(model._meta.db_table, _columns(_given(model)), ("id",))
    return f"WITH made AS ({first}) {_insert_after('made', dependant, with_its_id=True)}"


@cache
def _update(model: Any, changed: Names, expected: Names) -> tuple[list[Any], str]:
    quoted = connection.ops.quote_name
    fields = [model._meta.get_field(name) for name in (*changed, *expected)]
    terms = [f"{quoted(column)} = %s" for column in _columns(fields)]
    settings, conditions = ", ".join(terms[: len(changed)]), " AND ".join(terms[len(changed) :])
    return fields, f"UPDATE {quoted(model._meta.db_table)} SET {settings} WHERE {conditions}"  # noqa: S608


@cache
def _then_insert(update: str, *inserted: Any) -> str:
    parts = {f"new{at}": _insert_after("found", model) for at, model in enumerate(inserted)}
    inserts = ", ".join(f"{name} AS ({insert})" for name, insert in parts.items())
    # Read one by one, so that they are made in this order. A join's order is the planner's.
    ids = ", ".join(f"(TABLE {name})" for name in parts)
    return f"WITH found AS ({update} RETURNING 1), {inserts} SELECT {ids} FROM found"  # noqa: S608
