"""A row as a Tool."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from agent.custom import http, running, sums
from agent.custom.arguments import PLACEHOLDER, Given, as_text, open_schema, read
from agent.custom.changes import CustomCall
from agent.models import CustomTool
from agent.models.tools import Audience, Tier
from agent.scope import Scope
from agent.tools.declaration import Arguments, Tool
from infrastructure.refusals import Forbidden
from infrastructure.text import one_line
from tickets.changes import Effect

LONGEST_IN_A_SENTENCE = 80


@dataclass(frozen=True)
class RowTool(Tool):
    row: CustomTool = field(kw_only=True)

    @classmethod
    def of(cls, row: CustomTool) -> "RowTool":
        function = partial(_read if row.tier == Tier.READ else _change, row)
        return cls(row.name, row.label, row.description, Tier(row.tier), Given, function, row=row)

    @property
    def is_outside(self) -> bool:
        return True

    @cached_property
    def schema(self) -> dict[str, Any]:
        parameters = open_schema(self.row)
        return {"name": self.name, "description": self.description, "parameters": parameters}

    def require_within(self, scope: Scope) -> None:
        hint = "Hand over to a person."
        if self.row.scope == Audience.STAFF and scope.inquiry:
            cause = _("“%s” is for staff only, and not for answering a customer.")
            raise Forbidden("staff_only", cause % self.label, hint)
        if self.row.scope == Audience.CUSTOMER and not (scope.inquiry and scope.inquiry.address):
            cause = _("“%s” needs an inquiry whose customer has an email address.")
            raise Forbidden("needs_a_customer", cause % self.label, hint)

    def parse(self, arguments: str | Mapping[str, Any]) -> Arguments:
        text = arguments if isinstance(arguments, str) else json.dumps(arguments, default=str)
        return self.recall(read(self.row, text))

    def recall(self, stored: Mapping[str, Any]) -> Arguments:
        return Given.model_construct(values=dict(stored), amount_argument=self.row.amount_argument)


def _read(row: CustomTool, scope: Scope, given: Given) -> dict[str, Any]:
    return running.read(row, _bound(row, scope) | given.values)


def _change(row: CustomTool, scope: Scope, given: Given) -> CustomCall:
    bound = _bound(row, scope)
    values = bound | given.values
    if row.kind == CustomTool.Kind.HTTP:
        http.address(row, values)  # So that nobody approves what cannot be sent.
    change = CustomCall(
        tool=row.name,
        version=row.version,
        sentence=_sentence(row, values),
        arguments=tuple(values.items()),
        effect=Effect(row.effect) if row.effect else Effect.REFUND if row.amount_argument else None,
    )
    return change.model_copy(update=sums.of(row, scope, values)) if row.amount_argument else change


def _bound(row: CustomTool, scope: Scope) -> dict[str, Any]:
    is_bound = row.scope == Audience.CUSTOMER
    return {row.bound_argument: scope.inquiry.address} if is_bound and scope.inquiry else {}


def _sentence(row: CustomTool, values: Mapping[str, Any]) -> str:
    def fill(found: re.Match[str]) -> str:
        text = one_line(as_text(values.get(found[1], "—")))
        return text if len(text) <= LONGEST_IN_A_SENTENCE else f"{text[:LONGEST_IN_A_SENTENCE]}…"

    return PLACEHOLDER.sub(fill, row.preview) or row.label
