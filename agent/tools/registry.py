"""Every tool by its name. Rows are read afresh, so that all processes agree at once."""

import re
from collections.abc import Collection, ItemsView, Iterator, MutableMapping, ValuesView
from typing import TYPE_CHECKING

from django_stubs_ext import StrOrPromise

from agent.models import CustomTool
from agent.tools import wording

if TYPE_CHECKING:
    from agent.tools.declaration import Tool

NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,63}")
"""What model providers accept."""


class Registry(MutableMapping[str, "Tool"]):
    """The built-in tools, which cost no query, and then the rows that are on."""

    def __init__(self) -> None:
        self.built_in: dict[str, Tool] = {}

    def __getitem__(self, name: str) -> "Tool":
        return self.built_in[name] if name in self.built_in else self._in_rows([name])[name]

    def __setitem__(self, name: str, tool: "Tool") -> None:
        self.built_in[name] = tool

    def __delitem__(self, name: str) -> None:
        del self.built_in[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.all())

    def __len__(self) -> int:
        return len(self.all())

    def values(self) -> ValuesView["Tool"]:
        return self.all().values()

    def items(self) -> ItemsView[str, "Tool"]:
        return self.all().items()

    def all(self) -> dict[str, "Tool"]:
        return self.built_in | self._in_rows(None)

    def among(self, names: Collection[str]) -> dict[str, "Tool"]:
        """Those that exist, in one query at most."""
        built_in = {name: tool for name, tool in self.built_in.items() if name in names}
        return built_in | self._in_rows([name for name in names if name not in built_in])

    def label(self, name: str) -> StrOrPromise:
        """Also of a tool that has been turned off or deleted since."""
        if name in self.built_in:
            return self.built_in[name].label
        return self.labels([name])[name]

    def labels(self, names: Collection[str]) -> dict[str, StrOrPromise]:
        rows = CustomTool.objects.filter(name__in=self._for_rows(names))
        known: dict[str, StrOrPromise] = dict(rows.values_list("name", "label"))
        known |= {name: tool.label for name, tool in self.built_in.items()}
        return {name: known.get(name) or wording.label(name) for name in names}

    def _in_rows(self, names: Collection[str] | None) -> dict[str, "Tool"]:
        from agent.custom.tools import RowTool  # Which is made of this package's parts.

        if names is not None and not (names := self._for_rows(names)):
            return {}
        rows = CustomTool.objects.filter(is_on=True).exclude(name__in=self.built_in)
        if names is not None:
            rows = rows.filter(name__in=names)
        return {row.name: RowTool.of(row) for row in rows}

    def _for_rows(self, names: Collection[str]) -> list[str]:
        """Django makes no query for an empty list."""
        return [name for name in names if name not in self.built_in and NAME.fullmatch(name)]
