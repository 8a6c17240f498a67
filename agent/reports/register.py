"""The register of refunds: a row for each, newest first."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from itertools import islice
from typing import Any

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.utils.translation import gettext as _

from agent.models import Action
from agent.reports import refunds
from agent.reports.refunds import State
from agent.reports.selection import Selection
from agent.tools import TOOLS
from infrastructure import exports
from infrastructure.money import rounded
from tickets.models import Order

TONES = {
    State.REFUNDED: "good",
    State.TO_DO: "warning",
    State.UNKNOWN: "warning",
    State.FAILED: "danger",
}


@dataclass(frozen=True)
class Entry:
    at: datetime
    order: Order | None
    """None for a custom tool's money."""
    state: State
    amount: Decimal
    currency: str
    action: Action | None
    """None if the desk had no part in it."""
    how: str

    @property
    def tone(self) -> str:
        return TONES.get(self.state, "")

    def cells(self) -> list[object]:
        money = [self.amount, self.currency, self.state.label]
        order = [self.order.number, self.order.source_id] if self.order else ["", ""]
        cells = [self.at, *order, *money, self.how]
        if not (self.action and (card := self.action.proposal)):
            return [*cells, *[""] * 5]
        reason = self.action.arguments.get("reason", "")
        return [*cells, reason, card.decider, self.action.reference, self.action.error, card.pk]


def rows(selection: Selection) -> QuerySet[Any]:
    first, *others = (part.values_list(*refunds.SHAPE) for part in refunds.everything(selection))
    return first.union(*others, all=True).order_by("-at", "order_pk", "action_key")


def entries(some_rows: Iterable[Any]) -> list[Entry]:
    found = list(some_rows)
    orders = Order.objects.only("number", "source").in_bulk({row[1] for row in found})
    with_cards = Action.objects.defer("preview").select_related("proposal__decided_by")
    actions = with_cards.in_bulk({row[2] for row in found}, field_name="key")
    labels = TOOLS.labels({action.tool for action in actions.values()})
    how = {key: str(labels[action.tool]) for key, action in actions.items()}
    return [
        Entry(
            at,
            orders.get(pk),
            State(state),
            rounded(money, currency),
            currency,
            actions.get(key),
            how.get(key, ""),
        )
        for at, pk, key, state, money, currency in found
    ]


def export(selection: Selection) -> StreamingHttpResponse:
    header = [
        *(_("Date"), _("Order"), _("Source"), _("Amount"), _("Currency"), _("State")),
        *(_("Action"), _("Reason"), _("Approver"), _("Shop's reference"), _("Error"), _("Card")),
    ]
    return exports.csv_file(selection.file_name("refunds"), header, _all_cells(selection))


def _all_cells(selection: Selection) -> Iterator[list[object]]:
    remaining = rows(selection).iterator(exports.ROWS_A_CHUNK)
    while chunk := entries(islice(remaining, exports.ROWS_A_CHUNK)):
        yield from (entry.cells() for entry in chunk)
