"""A file as checked records. Nothing here touches the desk's database."""

import zoneinfo
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from django.utils.translation import gettext as _

from infrastructure import money
from infrastructure.languages import in_english
from infrastructure.refusals import Refusal
from tickets.imports.sheets import dates, figures
from tickets.imports.sheets.assembly import Assembly
from tickets.imports.sheets.formats.known import LAYOUTS, SERIALIZERS
from tickets.imports.sheets.layouts import Field, Layout, title_of
from tickets.imports.sheets.picking import picked, units
from tickets.imports.sheets.results import Answers, Fault, Question, Record
from tickets.imports.sheets.rules import Rules
from tickets.imports.sheets.spool import Spool
from tickets.imports.sheets.tables import Table, tables_in
from tickets.imports.sheets.values import Values
from tickets.models import Order

MOST_QUESTIONS = 30


@dataclass(frozen=True)
class Outline:
    header: list[str]
    sample: list[list[str]]
    format: str
    """Empty if none is recognised."""
    mapping: dict[str, str]
    """For each of `fields_of` that the format has, the column that seems to hold it, if any."""
    question: Question | None
    """Which sheet is meant, where that is not plain. Until then the rest is of the first."""


def fields_of(kind: str) -> list[Field]:
    return [field for field in _plain(kind).fields if field.label]


def look_at(path: Path, kind: str, answers: Answers | None = None) -> Outline:
    table, question = _table(path, kind, _checked(answers or {}))
    layout = _recognised(table, kind)
    suggested = (layout or _plain(kind)).mapping(table.header)
    mapping = {name: suggested.get(name, "") for name in _to_choose(layout or _plain(kind), kind)}
    with in_english():
        name = str(layout.name if layout else "")
    return Outline(table.header, table.sample, name, mapping, question)


def read(
    path: Path,
    kind: str,
    chosen: Mapping[str, str] | None = None,
    answers: Answers | None = None,
    pass_over: Callable[[list[str]], object] = lambda columns: None,
) -> Iterator[Record | Fault | Question]:
    """Unless its columns are chosen, the file must be of a format that is recognised.

    `pass_over` is told which columns of a plain sheet are not read.
    """
    answers = _checked(answers or {})
    table, question = _table(path, kind, answers)
    if question:
        yield question
        return
    recognised = _recognised(table, kind)
    layout = recognised or _plain(kind)
    mapping = _mapping(layout, kind, table.header, chosen)
    _require(layout, mapping, table.header)
    if not (recognised or chosen):
        cause = _("The file is of no known format. Say which column holds what. It has: %(names)s.")
        raise Refusal("unknown_columns", cause % {"names": ", ".join(table.header[:30])})
    if layout is _plain(kind):
        unread = (name for name in table.header if name not in mapping.values())
        pass_over([name for name in unread if not title_of(name).isdecimal()])
    asked: set[str] = set()
    with closing(Spool()) as spool:
        spool.fill(picked(table, layout, mapping))
        values = Values(
            layout, {**layout.defaults, **answers}, spool, units(table, layout, mapping)
        )
        assembly = Assembly(values, Rules(SERIALIZERS[kind]()), mapping)
        for group in spool.groups():
            for result in assembly.of(group):
                if not isinstance(result, Question):
                    yield result
                elif result.key not in asked and len(asked) < MOST_QUESTIONS:
                    asked.add(result.key)
                    yield result


def _plain(kind: str) -> Layout:
    return LAYOUTS[kind][-1]


def _to_choose(layout: Layout, kind: str) -> list[str]:
    names = {field.name for field in layout.fields}
    return [field.name for field in fields_of(kind) if field.name in names]


def _mapping(
    layout: Layout, kind: str, header: list[str], chosen: Mapping[str, str] | None
) -> dict[str, str]:
    """A shop's export keeps the columns that only it has, such as those of its refunds."""
    usual = layout.mapping(header)
    if not chosen:
        return usual
    own = set() if layout is _plain(kind) else usual.keys() - _to_choose(layout, kind)
    return {name: usual[name] for name in usual if name in own} | {
        name: column for name, column in chosen.items() if column
    }


def _recognised(table: Table, kind: str) -> Layout | None:
    header = table.header
    fitting = (layout for layout in LAYOUTS[kind] if layout.fits(header))
    return next((each for each in fitting if not _missing(each, each.mapping(header))), None)


def _table(path: Path, kind: str, answers: Answers) -> tuple[Table, Question | None]:
    known = {name for layout in LAYOUTS[kind] for each in layout.fields for name in each.gists}
    tables = tables_in(path, known, answers)
    tables = [table for table in tables if _recognised(table, kind)] or tables
    if len(tables) == 1:
        return tables[0], None
    choices = tuple((table.sheet, table.sheet) for table in tables)
    return tables[0], Question("sheet", _("Which sheet of the workbook is meant?"), choices)


def _missing(layout: Layout, mapping: Mapping[str, str]) -> list[str]:
    return [each.name for each in layout.fields if each.is_required and each.name not in mapping]


def _require(layout: Layout, mapping: Mapping[str, str], header: Sequence[str]) -> None:
    names = {field.name for field in layout.fields}
    if wrong := [f"{n}={c}" for n, c in mapping.items() if n not in names or c not in header]:
        cause = _("There is no such field or column: %(names)s.")
        raise Refusal("unknown_columns", cause % {"names": ", ".join(wrong)})
    if missing := _missing(layout, mapping):
        cause = _("No single column was found for: %(missing)s. The file has: %(names)s.")
        values = {"missing": ", ".join(missing), "names": ", ".join(header[:30])}
        raise Refusal("unknown_columns", cause % values)


def _checked(answers: Answers) -> Answers:
    given = {key: value for key, value in answers.items() if value}
    for key, value in given.items():
        if not _is_answer(key.partition(":")[0], value):
            cause = _("“%(value)s” is not a possible answer for %(question)s.")
            raise Refusal("invalid_answer", cause % {"value": value, "question": key})
    return given


def _is_answer(question: str, value: str) -> bool:
    match question:
        case "dates":
            return value in dates.ORDERS
        case "decimal":
            return value in (figures.POINT, figures.COMMA)
        case "currency":
            return money.is_currency(value.upper())
        case "status":
            return value in Order.Status.values
        case "time-zone":
            return value in zoneinfo.available_timezones()
        case "encoding":
            try:
                "a".encode(value)
            except (LookupError, ValueError):
                return False
    return True
