"""What the assistant did with one message, as plain data."""

from dataclasses import dataclass, field
from typing import Any

from agent.models import Action, Proposal, Run, Step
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
    actions: list[dict[str, Any]] = field(default_factory=list)
    """Each has `tool`, `arguments` and `summary`."""
    reply: str = ""
    stop_reason: str = ""
    """Set if it was handed over."""
    stop_detail: str = ""
    steps: int = 0


def seen(says: str, run: Run | None, card: Proposal | None) -> Seen:
    found = Seen(says)
    if card:
        found.reply, found.actions = card.reply, list(map(_action, card.live_actions()))
    if run is None:
        return found
    steps = list(run.steps.all())
    found.path, found.steps = run.path, len(steps)
    for step in steps:
        if step.kind == Step.Kind.ROUTE:
            found.intents, found.routing = step.answered["intents"], step.answered["reason"]
        elif step.kind == Step.Kind.TOOL:
            found.tools.append(step.name)
        elif step.kind == Step.Kind.NOTE and step.name == "declined":
            found.declined = step.answered["text"]
    if run.status == Run.Status.HANDED_OVER:
        found.stop_reason, found.stop_detail = run.stop_reason, run.stop_detail
    return found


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
