"""Does a thing once for real, and copies the rows that it wrote, which is far quicker."""

import uuid
from contextlib import contextmanager
from itertools import count

from django.apps import apps
from django.db import connection, models, transaction

_marks = count(1_000_000, 1_000_000)


@contextmanager
def repeated(times):
    """Gives a number to put in whatever must be unique. Each copy has another in its place.

    Ids within JSON are not changed, so a copy is fit to be listed and not to be acted on.
    """
    tables = [m for m in apps.get_models(include_auto_created=True) if _is_numbered(m)]
    before, mark = {model: _last(model) for model in tables}, next(_marks)
    yield mark
    added = {model: (last, _last(model) - last) for model, last in before.items()}
    with transaction.atomic(), connection.cursor() as cursor:
        for model, (last, span) in added.items():
            if span:
                fields = [field for field in model._meta.concrete_fields if not field.generated]
                table, columns = model._meta.db_table, ", ".join(f'"{f.column}"' for f in fields)
                cursor.execute(
                    f"SELECT {columns} FROM {table} WHERE {model._meta.pk.column} > {last}"
                )
                rows = [
                    [_varied(*cell, added, mark) for cell in zip(fields, row, strict=True)]
                    for row in cursor.fetchall()
                ]
                cursor.executemany(
                    f"INSERT INTO {table} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})",
                    ([cell(n) for cell in row] for n in range(1, times) for row in rows),
                )


def _varied(field, value, added, mark):
    """The value in the nth copy, as a function of n."""
    target = field.related_model or (field.primary_key and field.model)
    if target in added and value is not None and value > added[target][0]:
        return lambda n: value + n * added[target][1]
    if isinstance(field, models.UUIDField) and value:
        return lambda n: uuid.uuid4().hex
    if isinstance(value, str) and str(mark) in value:
        return lambda n: value.replace(str(mark), str(mark + n))
    if isinstance(value, str) and value and field.unique:
        return lambda n: f"{n}{value}"
    if field.name == "subject" and field.model._meta.model_name == "auditentry":
        name, _colon, pk = value.partition(":")
        for model, (last, span) in added.items():
            if model._meta.model_name == name and int(pk) > last:
                return lambda n: f"{name}:{int(pk) + n * span}"
    return lambda n: value


def _is_numbered(model):
    key = model._meta.pk
    is_integer = isinstance(getattr(key, "target_field", key), models.IntegerField)
    is_by_trigger = model._meta.model_name == "recount"
    return is_integer and not is_by_trigger and model._meta.managed and not model._meta.proxy


def _last(model):
    return model._base_manager.aggregate(last=models.Max("pk"))["last"] or 0
