"""The cells that are wanted from each row, and the record that the row belongs to."""

import re
from collections.abc import Iterator, Mapping, Sequence

from django.utils.translation import gettext as _

from infrastructure.refusals import Refusal
from tickets.imports.sheets.assembly import SURPLUS
from tickets.imports.sheets.cells import Cell, bare
from tickets.imports.sheets.figures import currencies
from tickets.imports.sheets.layouts import Holds, Layout, unit_of
from tickets.imports.sheets.spool import Row
from tickets.imports.sheets.tables import Table

LONGEST_FOOTER = 10
BLANKS = {"-", "--", "–", "—", "#N/A"}
"""Empty cells, except among figures: there a dash is zero, and a failed look-up is a fault."""
_TOTALS = re.compile(r"\s*((grand |sub)?totals?|sum|summe|gesamt|totaal|[合总小]计|汇总)\W*", re.I)
_FIGURE = re.compile(r"\D{0,4}[\d.,'\s]*\D{0,4}")
_REMARK = re.compile(r"\W*$|#\s|.*[:：]|[^\W\d]+\s+\S+\s+\S")


def units(table: Table, layout: Layout, mapping: Mapping[str, str]) -> dict[str, str]:
    """Those of the amounts, as in “Total (EUR)” or in a row of their own under the header."""
    below = _row_of_units(table, layout, mapping)
    amounts = [f.name for f in layout.fields if f.holds is Holds.AMOUNT and f.name in mapping]
    for name in amounts:
        if below.get(name) and not currencies(below[name]):
            cause = _(
                "Under “%(column)s” the file gives the unit “%(unit)s”, which is no currency."
            )
            raise Refusal("unknown_unit", cause % {"column": mapping[name], "unit": below[name]})
    return {name: below.get(name) or unit_of(mapping[name]) for name in amounts}


def picked(table: Table, layout: Layout, mapping: Mapping[str, str]) -> Iterator[tuple[str, Row]]:
    key = ""
    rows = _rows(table, layout, mapping)
    if _row_of_units(table, layout, mapping):
        next(rows, None)
    for number, cells in rows:
        if own := layout.key(cells):
            key = own
        elif not all(name.partition(".")[0] in layout.lists for name in cells):
            key = f"\n{number}"  # Otherwise it is a further line of the record above.
        yield key, (number, cells)


def _row_of_units(table: Table, layout: Layout, mapping: Mapping[str, str]) -> dict[str, str]:
    """The first row, if it has no digit and says nothing except under figures."""
    first = dict(zip(table.header, next(iter(table.sample), ()), strict=False))
    cells = {name: first[column] for name, column in mapping.items() if first.get(column)}
    said = {name: "" if cell in BLANKS else cell.strip("()[]（）") for name, cell in cells.items()}
    worded = {name for name in said if said[name]}
    is_units = worded <= _figures(layout) and not re.search(r"\d", "".join(said.values()))
    return said if is_units and said.keys() & _figures(layout) else {}


def _figures(layout: Layout) -> set[str]:
    return {each.name for each in layout.fields if each.holds in (Holds.AMOUNT, Holds.COUNT)}


def _rows(table: Table, layout: Layout, mapping: Mapping[str, str]) -> Iterator[Row]:
    """Without totals, and without a footer of bare sums or remarks such as “Exported on 1 May”."""
    header, width = table.header, len(table.titles)
    columns = [(name, header.index(column)) for name, column in mapping.items()]
    summed = _figures(layout)
    margin = next(at for at, title in enumerate(table.titles) if bare(title) != "")
    footer: list[Row] = []
    for number, row in table.rows():
        if len(row) < width:
            row = [*row, *[""] * width]
        cells = {name: cell for name, at in columns if row[at] and (cell := bare(row[at])) != ""}
        if not BLANKS.isdisjoint(cells.values()):
            cells = {n: cell for n, cell in cells.items() if n in summed or cell not in BLANKS}
        if not cells or (summed and _is_totals(row)):
            continue
        if len(row) > width and any(map(bare, row[width:])):
            cells[SURPLUS] = ""
        footer.append((number, cells))
        could_end_it = cells.keys() <= summed or (len(cells) == 1 and _is_remark(row, margin))
        if not could_end_it or len(footer) > LONGEST_FOOTER:
            yield from footer
            footer.clear()


def _is_totals(row: Sequence[Cell]) -> bool:
    filled = filter(None, row)
    if not _TOTALS.fullmatch(str(next(filled))):
        return False
    return all(_FIGURE.fullmatch(str(cell)[:50]) for cell in filled)


def _is_remark(row: Sequence[Cell], margin: int) -> bool:
    """A sentence further right than the first column is a record that lacks its other cells."""
    (at, first), *others = ((at, cell) for at, cell in enumerate(map(bare, row)) if cell != "")
    return at <= margin and not others and bool(_REMARK.match(str(first)[:200]))
