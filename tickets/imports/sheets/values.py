"""From cells to values. Where a cell can be read two ways, the rest of the file decides."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import datetime
from decimal import Decimal
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

from django.utils import timezone
from django.utils.translation import gettext as _

from tickets.imports.sheets import cells, dates, figures
from tickets.imports.sheets.cells import Cell, gist, shown
from tickets.imports.sheets.layouts import Holds, Layout
from tickets.imports.sheets.results import Answers, Unreadable, Unsettled
from tickets.imports.sheets.spool import Spool
from tickets.models import Order

T = TypeVar("T")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:\.\d{3})+")
MEANINGS: dict[str, tuple[set[Holds], Callable[[Cell], Mapping[str, object]]]] = {
    "decimal": ({Holds.AMOUNT, Holds.COUNT}, lambda cell: figures.amounts(cell)[0]),
    "dates": ({Holds.MOMENT}, dates.moments),
}


class Values:
    def __init__(
        self, layout: Layout, answers: Answers, spool: Spool, units: Mapping[str, str]
    ) -> None:
        self.layout, self.answers, self.spool = layout, answers, spool
        self.units = {name: figures.currencies(unit) for name, unit in units.items()}
        zone = answers.get("time-zone")
        self.zone = ZoneInfo(zone) if zone else timezone.get_current_timezone()
        given = {key[7:]: value for key, value in answers.items() if key.startswith("status:")}
        self.statuses = {**layout.statuses, **{gist(word): given[word] for word in given}}
        self.evidence: dict[str, dict[str, set[str]]] = {}
        self.signs: dict[str, frozenset[str]] = {}
        """The currencies that each signed amount of the present record allows."""
        readers: dict[Holds, Callable[[Cell, str], Any]] = {
            Holds.TEXT: lambda cell, name: cells.text(cell),
            Holds.CODE: lambda cell, name: cells.identifier(cell),
            Holds.ORDER_NUMBER: self.order_number,
            Holds.YES_OR_NO: lambda cell, name: cells.yes_or_no(cell),
            Holds.AMOUNT: self.amount,
            Holds.COUNT: self.count,
            Holds.CURRENCY: self.currency,
            Holds.MOMENT: self.moment,
            Holds.STATUS: self.status,
            Holds.TEXT_OR_JSON: self.text_or_json,
        }
        self.readers = {field.name: readers[field.holds] for field in layout.fields}

    def amount(self, cell: Cell, name: str) -> Decimal:
        meanings, currencies = figures.amounts(cell)
        for allowed in filter(None, (currencies, self.units.get(name))):
            self.signs[name] = self.signs.get(name, allowed) & allowed
        return self._by_decimal_mark(meanings, cell, name)

    def order_number(self, cell: Cell, name: str) -> str:
        """1.001 is 1001 where points group thousands."""
        number = cells.order_number(cell)
        if not (isinstance(cell, str) and _GROUPED.fullmatch(number)):
            return number
        meanings = {figures.POINT: number, figures.COMMA: number.replace(".", "")}
        return self._by_decimal_mark(meanings, cell, name)

    def count(self, cell: Cell, name: str) -> int:
        number = self.amount(cell, name)
        if number != int(number):
            raise Unreadable(_("“%(value)s” is not a whole number.") % {"value": shown(cell)})
        return int(number)

    def currency(self, cell: Cell, name: str) -> str | None:
        """None for a sign that several currencies share."""
        if len(currencies := figures.currencies(str(cell))) > 1:
            self.signs[name] = currencies
            return None
        return next(iter(currencies), cells.text(cell))

    def moment(self, cell: Cell, name: str) -> datetime:
        if moment := self._meant("dates", dates.moments(cell), name):
            return moment if moment.tzinfo else moment.replace(tzinfo=self.zone)
        text = _("does “%(value)s” begin with the day or the month?") % {"value": shown(cell)}
        day, month = _("The day: 31/12/2024"), _("The month: 12/31/2024")
        raise Unsettled("dates", text, ((dates.DAY_FIRST, day), (dates.MONTH_FIRST, month)))

    def status(self, cell: Cell, name: str) -> str:
        if status := self.statuses.get(gist(cell)):
            return status
        text = _("what does the status “%(value)s” mean?") % {"value": shown(cell)}
        text = text if cell else _("what is the status of orders that have none?")
        choices = tuple((value, str(label)) for value, label in Order.Status.choices)
        raise Unsettled(f"status:{cells.text(cell).lower()}", text, choices)

    def text_or_json(self, cell: Cell, name: str) -> Any:
        text = cells.text(cell)
        if text[:2] in ("[{", "[]", '{"', "{}"):
            with suppress(ValueError, RecursionError):
                return json.loads(text)
        return text

    def _by_decimal_mark(self, meanings: Mapping[str, T], cell: Cell, name: str) -> T:
        if (meant := self._meant("decimal", meanings, name)) is not None:
            return meant
        text = _("is the decimal mark in “%(value)s” a point or a comma?") % {"value": shown(cell)}
        choices = (figures.POINT, _("A point: 1,234.50")), (figures.COMMA, _("A comma: 1.234,50"))
        raise Unsettled("decimal", text, choices)

    def _meant(self, question: str, meanings: Mapping[str, T], name: str) -> T | None:
        first, *others = meanings.values()
        if not others or others[0] == first:
            return first
        if question in self.answers:
            return meanings[self.answers[question]]
        evidence = self.evidence.get(question) or self._gather(question)
        ways = evidence[name] or evidence[""]
        return meanings[next(iter(ways))] if len(ways) == 1 else None

    def _gather(self, question: str) -> dict[str, set[str]]:
        """The ways that some cell of each column, and under "" of any, can only be read."""
        kinds, meanings_of = MEANINGS[question]
        names = [field.name for field in self.layout.fields if field.holds in kinds]
        evidence = self.evidence[question] = defaultdict(set, {"": set()})
        for row in self.spool.cells():
            for name in names & row.keys():
                with suppress(Unreadable):
                    if len(ways := meanings_of(row[name])) == 1:
                        evidence[name].update(ways)
                        evidence[""].update(ways)
        return evidence
