"""Answers calls from the record, and stops at the first that the record cannot answer."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from accounts.models import AuditEntry
from agent import gateway
from agent.models import Run, Step
from agent.runs import results
from agent.runs.work import Result, Stop, Work
from agent.tools import Tier
from agent.tools.orders import FindOrders, find_orders, find_products
from agent.tools.tickets import LISTED, find_tickets
from agent.whatif.past import Past
from infrastructure.leases import Lease
from infrastructure.refusals import Refusal
from tickets.models import Product, Ticket, Variant

TOOL_KIND = "recorded"
SEARCHES = (find_orders.name, find_products.name, find_tickets.name)
"""They reach beyond the rows that a record holds."""
LONGEST_CALL = 500


def on_record(past: Past) -> dict[str, Any]:
    steps = past.record.run.steps.filter(kind=Step.Kind.TOOL)
    problems = Ticket.objects.exclude(public_title="").filter(created_at__lte=past.began_at)
    has_seen_all = any(len(listing) < LISTED for listing in ticket_listings(past))
    return {
        "calls": [
            (step.name, step.sent["arguments"], step.answered)
            for step in steps
            if step.sent.get("read_outside") or (step.name in SEARCHES and not step.failed)
        ],
        "has_every_order": past.has_every_order,
        "has_every_ticket": has_seen_all or not problems.exists(),
        "has_every_product": not Product.objects.exists(),
    }


def ticket_listings(past: Past) -> list[list[dict[str, Any]]]:
    steps = past.record.run.steps.filter(kind=Step.Kind.TOOL, name=find_tickets.name, failed=False)
    return [step.answered["tickets"] for step in steps]


def leave_to_the_record(*call: object) -> None:
    """The runner of every outside tool in the sandbox. `FromRecord` answers in its place."""


class FromRecord(Work):
    def __init__(self, run: Run, lease: Lease, known: dict[str, Any]) -> None:
        super().__init__(run, lease)
        self._known = known
        self._is_at_a_loss = False
        self.unanswered = ""

    def call(
        self, name: str, arguments: str | Mapping[str, Any], *args: Any, **kwargs: Any
    ) -> Result:
        result = super().call(name, arguments, *args, **kwargs)
        if self._is_at_a_loss:
            given = arguments if isinstance(arguments, str) else results.as_text(arguments)
            self.unanswered = f"{name} {given}"[:LONGEST_CALL]
            raise Stop(Run.Stop.HANDED_OVER)
        return result

    def _result(self, prepared: gateway.Prepared, verdicts: list[AuditEntry]) -> Result:
        call = prepared.outcome
        if isinstance(call, gateway.Call) and call.tool.tier == Tier.READ:
            if (recorded := self._recorded(call)) is not None:
                return recorded
            self._is_at_a_loss = not self._is_within_the_rows(call)
        result = super()._result(prepared, verdicts)
        wanting = {"order_not_found": "has_every_order", "ticket_not_found": "has_every_ticket"}
        if (whole := wanting.get(result.get("code", ""))) and not self._known[whole]:
            self._is_at_a_loss = True
        return result

    def _recorded(self, call: gateway.Call) -> Result | None:
        """A call that was made several times gets its answers in turn, and then the last again."""
        same = []
        for each in self._known["calls"]:
            name, arguments, _answer = each
            with suppress(Refusal):  # The tool may have other arguments today.
                if name == call.tool.name and [call.tool.parse(arguments)] == call.parts:
                    same.append(each)
        if len(same) > 1:
            self._known["calls"].remove(same[0])
        return same[0][2] if same else None

    def _is_within_the_rows(self, call: gateway.Call) -> bool:
        asked: Any = call.parts[0]
        if call.tool is find_orders:
            return bool(self._known["has_every_order"] or asked == FindOrders())
        if call.tool is find_tickets:
            return bool(self._known["has_every_ticket"])
        if call.tool is find_products:
            is_bought = Variant.objects.filter(sku=asked.query).exists()
            return bool(self._known["has_every_product"] or is_bought)
        return not call.tool.is_outside
