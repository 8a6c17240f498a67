"""A report is data: one table, from which its page, its chart and its export are all made."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from agent.reports import units
from agent.reports.charts import Chart, bar_lengths


class Figure(NamedTuple):
    label: Any
    value: str
    definition: str


class Column(NamedTuple):
    label: Any
    unit: units.Unit = units.NUMBER

    @property
    def is_number(self) -> bool:
        return self.unit.is_number


class Cell(NamedTuple):
    text: str
    is_number: bool
    links_to: str


@dataclass(frozen=True)
class Report:
    title: str
    definition: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Any]]
    figures: Sequence[Figure] = ()
    chart: Chart | None = None
    bars: Sequence[str] = ()
    """For each row, the length of a bar beside its name."""
    if_empty: str = ""
    """What having no rows means, where that is more than having nothing to count."""

    @property
    def headings(self) -> list[str]:
        return [column.unit.heading % {"label": column.label} for column in self.columns]

    @property
    def lines(self) -> list[tuple[list[Cell], str]]:
        return [
            (self._cells(row), self.bars[at] if self.bars else "")
            for at, row in enumerate(self.rows)
        ]

    def _cells(self, row: Sequence[Any]) -> list[Cell]:
        pairs = zip(self.columns, row, strict=True)
        return [Cell(unit(value), unit.is_number, unit.links_to) for (_label, unit), value in pairs]


def shares(
    title: str,
    definition: str,
    heads: tuple[str, str],
    counts: Sequence[tuple[Any, int]],
    figures: Sequence[Figure] = (),
) -> Report:
    """Names and their counts, each with its share of the sum and a bar."""
    numbers = [count for _name, count in counts]
    total = sum(numbers)
    columns = [Column(heads[0], units.TEXT), Column(heads[1]), Column(_("Share"), units.PERCENT)]
    rows = [(name, count, units.percent(count, total)) for name, count in counts if total]
    return Report(title, definition, columns, rows, figures, bars=bar_lengths(numbers))
