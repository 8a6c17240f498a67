"""What the assistant did with one message, as plain data."""

from dataclasses import dataclass, field
from typing import Any

from agent.models import Action, Proposal, Run, Step
from agent.runs import results, trace
from infrastructure import money
from tickets.models import Order, Ticket
from tickets.orders.changes import OrderChange


@dataclass
class Seen:
    says: str
    """The customer's words."""
    path: str = ""
    """Empty if the message started no run."""
    intents: list[str] = field(default_factory=list)
    routing: str = ""
    """Why it was routed so."""
    declined: str = ""
    """Why its workflow gave it up, if it did."""
    tools: list[str] = field(default_factory=list)
    """Those that it chose to call, so not those that filled its first prompt."""
    actions: list[dict[str, Any]] = field(default_factory=list)
    """Each has `tool`, `arguments` and `summary`."""
    reply: str = ""
    stop_reason: str = ""
    """Set if it was handed over."""
    stop_detail: str = ""
    steps: list[dict[str, Any]] = field(default_factory=list)


def seen(says: str, run: Run | None, card: Proposal | None) -> Seen:
    found = Seen(says)
    if card:
        found.reply, found.actions = card.reply, list(map(_action, card.live_actions()))
    if run is None:
        return found
    steps = list(run.steps.all())
    found.path, found.steps = run.path, list(map(_step, steps))
    for step in steps:
        if step.kind == Step.Kind.ROUTE:
            found.intents, found.routing = step.answered["intents"], step.answered["reason"]
        elif step.kind == Step.Kind.TOOL and not step.sent.get("prefetched"):
            found.tools.append(step.name)
        elif step.kind == Step.Kind.NOTE and step.name == "declined":
            found.declined = step.answered["text"]
    if run.status == Run.Status.HANDED_OVER:
        found.stop_reason, found.stop_detail = run.stop_reason, run.stop_detail
    return found


def end_state() -> dict[str, Any]:
    orders = [
        {
            "number": order.number,
            "status": order.status,
            "refunded": str(money.rounded(order.refunded, order.currency)),
            "currency": order.currency,
            "shipping_address": ", ".join(results.values_in(order.shipping_address)),
        }
        for order in Order.objects.order_by("pk")
    ]
    return {"orders": orders, "tickets": Ticket.objects.count()}


def _step(step: Step) -> dict[str, Any]:
    return {
        "kind": step.kind,
        "name": step.name,
        "text": trace.describe(step),
        "arguments": step.sent.get("arguments"),
        "failed": step.failed,
        "duration_ms": round(step.duration_ms, 1),
        "tokens": step.prompt_tokens + step.completion_tokens,
    }


def _action(action: Action) -> dict[str, Any]:
    """With the order, amount and items of its preview, since that is what would be done."""
    arguments, change = dict(action.arguments), action.change
    if isinstance(change, OrderChange):
        arguments["order_number"] = change.before.number
        if change.money:
            arguments["amount"] = str(change.money.amount)
        if change.items:
            arguments["items"] = [
                {"item": f"{each.sku} ({each.name})", "quantity": each.quantity}
                | ({"new_item": f"{each.new_sku} ({each.new_name})"} if each.new_sku else {})
                for each in change.items
            ]
    return {"tool": action.tool, "arguments": arguments, "summary": action.summary}
