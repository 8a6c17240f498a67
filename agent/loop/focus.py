"""Which tools are in view. That is for focus: a call to any other still goes to the gateway."""

from itertools import zip_longest
from typing import Any

from agent import gateway
from agent.loop import planning, specialists
from agent.loop.transcript import Transcript, is_call_of
from agent.models import Step
from agent.router import intents
from agent.runs.work import Work
from agent.tools import TOOLS, Tier, Tool, steering
from agent.tools import order_changes as changes
from agent.tools.knowledge import search_knowledge
from agent.tools.orders import find_orders, find_products, get_order
from agent.tools.tickets import create_ticket, find_tickets, update_ticket
from infrastructure.text import terms

MOST_IN_VIEW, MOST_LIKELY = 8, 2

FOR_INTENT = {
    intents.ORDER_STATUS: [get_order, find_orders],
    intents.CANCEL_ORDER: [changes.cancel_order, get_order],
    intents.REFUND: [changes.refund_order, get_order, changes.cancel_order, changes.return_items],
    intents.RETURN_OR_EXCHANGE: [
        *(changes.return_items, changes.exchange_items, get_order),
        *(find_products, changes.replace_items),
    ],
    intents.CHANGE_ADDRESS: [changes.change_address, get_order],
    intents.TECHNICAL_FAULT: [find_tickets, create_ticket, update_ticket, search_knowledge],
    intents.COMPLAINT: [create_ticket, find_tickets, update_ticket, get_order],
    intents.QUESTION: [search_knowledge, find_products],
}
FOR_ANYTHING = [get_order, changes.refund_order, search_knowledge, create_ticket, find_orders]
FOR_STAFF = [find_orders, get_order, find_tickets, search_knowledge, create_ticket]
ON_DEMAND = (steering.withdraw_actions, steering.finish_subtask, steering.ask_ticket_specialist)


def at_the_start(work: Work, wanted: list[str]) -> list[str]:
    """Most wanted first. `wanted` are the intents of the conversation."""
    if work.scope.inquiry:
        # In turns, so that a second request's first tool comes before the first's fourth.
        in_turns = zip_longest(*(FOR_INTENT.get(intent, []) for intent in wanted))
        tools = [tool for turn in in_turns for tool in turn if tool] or FOR_ANYTHING
    else:
        tools = [
            *(tool for tool in TOOLS.built_in.values() if tool.tier == Tier.HIGH_RISK),
            *FOR_STAFF,
        ]
    names = [tool.name for tool in tools]
    if work.settings.has_ticket_specialist:
        hand_off = steering.ask_ticket_specialist.name
        names = [hand_off if name in specialists.TICKET_TOOLS else name for name in names]
    if work.draft.actions:
        names.insert(0, steering.withdraw_actions.name)
    return list(dict.fromkeys(names))


def on_record(work: Work, first: list[str], request: str | None) -> dict[str, Any]:
    """For the context step. It keeps the schemas of tools in rows, so later steps read no row.

    A specialist, whose tools are fixed, has no `request`.
    """
    offered = gateway.offered_in(work.scope)
    record = {"tools": first, "allowed": [tool.name for tool in offered]}
    if not (outside := [tool for tool in offered if tool.is_outside]) or request is None:
        return record
    fit = {tool.name: _fit(tool, request) for tool in outside}
    ranked = sorted(fit, key=lambda name: -fit[name])
    likely = [name for name in ranked[:MOST_LIKELY] if fit[name]]
    return record | {
        "tools": list(dict.fromkeys([*first[:1], *likely, *first, *ranked])),
        "outside": {t.name: {"label": t.label, "schema": t.schema} for t in outside},
    }


def in_view(transcript: Transcript, *, has_stored: bool) -> list[dict[str, Any]]:
    context = transcript.context.sent
    if transcript.specialist.tools is not None:
        return [TOOLS[name].schema for name in context["tools"] if name in context["allowed"]]
    always = [steering.hand_over.name, steering.more_tools.name]
    always += [steering.finish_subtask.name] * bool(planning.current(transcript))
    always += [steering.read_result.name] * has_stored
    wanted = dict.fromkeys([*always, *_asked_for(transcript), *context["tools"]])
    names = [name for name in wanted if name in context["allowed"]][:MOST_IN_VIEW]
    on_demand = [tool.name for tool in ON_DEMAND]
    loadable = (name for name in context["allowed"] if name in wanted or name not in on_demand)
    hidden = [name for name in loadable if name not in names]
    # In the order of declaration, so that the same choice makes the same cacheable prefix.
    outside = context.get("outside", {})
    declared = [*TOOLS.built_in, *sorted(outside)]
    return [_schema(name, hidden, outside) for name in declared if name in names]


def _asked_for(transcript: Transcript) -> list[str]:
    """Newest first: what the model has loaded, or has called without having it in view."""
    names: list[str] = []
    for step in reversed(transcript.of_kind(Step.Kind.TOOL)):
        names += step.answered["loaded"] if is_call_of(steering.more_tools, step) else [step.name]
    return names


def _schema(name: str, hidden: list[str], outside: dict[str, Any]) -> dict[str, Any]:
    schema: dict[str, Any] = outside[name]["schema"] if name in outside else TOOLS[name].schema
    if name == steering.more_tools.name:
        listed = (f"{n} ({outside[n]['label']})" if n in outside else n for n in hidden)
        return schema | {"description": f"Load any of: {', '.join(listed)}"}
    return schema


def _fit(tool: Tool, request: str) -> int:
    """How many words they share. One in its name or label counts for three in its description."""
    asked = _stems(request)
    named, described = _stems(f"{tool.name} {tool.label}"), _stems(tool.description)
    return 3 * len(asked & named) + len(asked & described)


def _stems(text: str) -> set[str]:
    """Roughly. Short Latin words are left out, since they are mostly grammar."""
    words = (word for word in terms(text[:5000]) if len(word) > 3 or not word.isascii())
    return {word.removesuffix("s")[:5] for word in words}
