"""From the rows of one record to the record, or to what is wrong with it."""

import json
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice
from typing import Any

from django.utils.translation import gettext as _

from tickets.imports.sheets.cells import Cell, bare, shown
from tickets.imports.sheets.layouts import ROW, Facts, Misfit
from tickets.imports.sheets.results import Fault, Question, Record, Unreadable, Unsettled
from tickets.imports.sheets.rules import Rules
from tickets.imports.sheets.spool import Row
from tickets.imports.sheets.values import Values
from tickets.orders.hindsight import ASSUMED

SURPLUS = "_surplus"
"""Holds a cell that lies beyond the last column of the header."""
MOST_ROWS_A_RECORD = 5000


class Assembly:
    def __init__(self, values: Values, rules: Rules, mapping: Mapping[str, str]) -> None:
        self.values, self.rules, self.mapping, self.layout = values, rules, mapping, values.layout
        self.paths = {field.name: field.name.rpartition(".")[::2] for field in self.layout.fields}
        self.needed = [name for name in rules.required if name in ("number", "total", "name")]
        """Without these, a row is not worth a question."""
        self.found: list[Fault | Question] = []

    def of(self, group: Iterable[Row]) -> Sequence[Record | Fault | Question]:
        rows = list(islice(group, MOST_ROWS_A_RECORD + 1))
        first, self.found = rows[0][0], []
        if len(rows) > MOST_ROWS_A_RECORD:
            cause = _("More than %(limit)s rows belong to this one. Is the right column chosen?")
            return [Fault(first, "", cause % {"limit": MOST_ROWS_A_RECORD})]
        self.values.signs.clear()
        facts = self._gathered(rows)
        if not self.found:
            for name in (name for name in self.needed if name not in facts):
                self._fault(first, name, _("This is missing."))
        if "currency" in self.rules.required and not self.found:
            self._settle_currency(facts, first)
        if not self.found:
            self._finish(facts, first)
        if not self.found:
            for row, name, cause in self.rules.breaches(facts):
                self._fault(row or first, name, cause)
        return self.found or [Record(first, facts)]

    def _gathered(self, rows: list[Row]) -> Facts:
        facts: Facts = {name: [] for name in self.layout.lists}
        stated: dict[str, tuple[int, Cell]] = {}
        for number, cells in rows:
            if SURPLUS in cells:
                cause = _("It has more cells than the header. Is a comma not in quotation marks?")
                self._fault(number, "", cause)
                continue
            for name, cell in cells.items():
                if name in stated and stated[name][1] == cell:
                    continue
                if (value := self._value(number, name, cell)) is None:
                    continue
                group, leaf = self.paths[name]
                if name in self.layout.lists:
                    facts[name] += self._listed(number, name, value)
                elif group in self.layout.lists:
                    if not facts[group] or facts[group][-1][ROW] != number:
                        facts[group].append({ROW: number})
                    facts[group][-1][leaf] = value
                    continue
                else:
                    holder = facts.setdefault(f"{group}.", {}) if group else facts
                    if holder.get(leaf, value) != value and not self.layout.last_row_wins:
                        self._disagree(number, name, cell, *stated[name])
                    holder[leaf] = value
                stated[name] = number, cell
        return facts

    def _value(self, row: int, name: str, cell: Cell) -> Any:
        try:
            return self.values.readers[name](cell, name)
        except Unreadable as cause:
            self._fault(row, name, str(cause))
        except Unsettled as doubt:
            self.found.append(doubt.at(row, self._column(name)))
        return None

    def _listed(self, row: int, name: str, items: Any) -> list[Facts]:
        """Parts that one cell holds as the API takes them."""
        if not (isinstance(items, list) and all(isinstance(item, dict) for item in items)):
            self._fault(row, name, _("This is not a list in JSON, as the API takes it."))
            return []
        return [{ROW: row} | self._item(row, name, item) for item in items]

    def _item(self, row: int, name: str, item: Facts) -> Facts:
        read = {}
        for leaf, given in item.items():
            cell = given if isinstance(given, str | float) else json.dumps(given)
            if f"{name}.{leaf}" in self.paths and (cell := bare(cell)) != "":
                read[leaf] = self._value(row, f"{name}.{leaf}", cell)
        return read

    def _settle_currency(self, facts: Facts, row: int) -> None:
        signs = self.values.signs
        implied = next((min(each) for each in signs.values() if len(each) == 1), None)
        is_stated = "currency" in facts or implied or "currency" in self.layout.defaults
        currency = facts.get("currency") or self.values.answers.get("currency") or implied
        if not currency:
            text = _("which currency are the amounts in? Give its code, such as USD.")
            self.found.append(Unsettled("currency", text).at(row, ""))
            return
        facts["currency"] = currency = currency.upper()
        if not is_stated and "status" in self.rules.required:  # Of an order, not of a product.
            facts[ASSUMED] = {"currency": sorted({*chain(*signs.values())})}
        for name in (name for name, allowed in signs.items() if currency not in allowed):
            self._fault(row, name, _("Its sign is not that of %(code)s.") % {"code": currency})

    def _finish(self, facts: Facts, row: int) -> None:
        try:
            self.layout.finish(facts)
        except Misfit as misfit:
            self._fault(row, *misfit.args)
            return
        if "status" in self.rules.required and "status" not in facts:
            facts["status"] = self._value(row, "status", "")
            facts.setdefault(ASSUMED, {})["status"] = []

    def _disagree(self, row: int, name: str, cell: Cell, earlier_row: int, earlier: Cell) -> None:
        cause = _("This says “%(value)s”, but row %(row)s says “%(earlier)s” of the same one.")
        values = {"value": shown(cell), "row": earlier_row, "earlier": shown(earlier)}
        self._fault(row, name, cause % values)

    def _fault(self, row: int, name: str, cause: str) -> None:
        self.found.append(Fault(row, self._column(name), cause))

    def _column(self, name: str) -> str:
        return self.mapping.get(name, name)
