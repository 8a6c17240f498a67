"""What reports need of the database that Django does not have, or has only slowly on SQLite."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

from django.db.models import Func, IntegerField
from django.db.models.expressions import RawSQL


def listed(ids: Collection[int]) -> Any:
    """For `__in`. Django takes longer over thousands of parameters than the database does."""
    return RawSQL(",".join(f"{pk:d}" for pk in ids), []) if ids else []  # noqa: S611


class Bucket(Func):
    """How many of these moments, which are in order, are not after the field's."""

    output_field = IntegerField()

    def __init__(self, field: str, moments: Sequence[datetime]) -> None:
        super().__init__(field)
        self.moments = list(moments)

    def as_postgresql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        column, _params = compiler.compile(self.source_expressions[0])
        return f"width_bucket({column}, %s::timestamptz[])", [self.moments]

    def as_sqlite(self, compiler: Any, connection: Any, **extra: Any) -> tuple[str, Any]:
        column, _params = compiler.compile(self.source_expressions[0])
        params = []

        def bisect(low: int, high: int) -> str:
            if low == high:
                return str(low)
            middle = (low + high) // 2
            params.append(connection.ops.adapt_datetimefield_value(self.moments[middle]))
            earlier, later = bisect(low, middle), bisect(middle + 1, high)
            return f"CASE WHEN {column} < %s THEN {earlier} ELSE {later} END"

        return f"CAST({bisect(0, len(self.moments))} AS integer)", params


class SecondsBetween(Func):
    """Takes the later moment first."""

    arity = 2
    output_field = IntegerField()
    template = "round(date_part('epoch', %(expressions)s))::bigint"
    arg_joiner = " - "

    def as_sqlite(self, compiler: Any, connection: Any, **extra: Any) -> tuple[str, Any]:
        template = "CAST(round((julianday(%(expressions)s)) * 86400) AS integer)"
        return self.as_sql(compiler, connection, template=template, arg_joiner=") - julianday(")


class ToTheMinute(Func):
    """Seconds, rounded as `units.DURATION` writes them."""

    arity = 1
    output_field = IntegerField()

    def as_sql(self, compiler: Any, connection: Any, *args: Any, **extra: Any) -> tuple[str, Any]:
        seconds, params = compiler.compile(self.source_expressions[0])
        sql = f"CASE WHEN {seconds} < 60 THEN {seconds} ELSE ({seconds} + 30) / 60 * 60 END"
        return sql, [*params] * 3
