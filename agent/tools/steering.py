"""Tools that touch only the run itself. The run acts on the result once it is saved."""

import re
from typing import Any

from django.utils.translation import gettext_lazy as _
from pydantic import Field

from agent.models import AssistantSettings, Step
from agent.providers.privacy import masked
from agent.runs import results
from agent.scope import Scope
from agent.tools.declaration import TOOLS, Arguments, Line, Text, Tier, Tool, tool
from infrastructure.refusals import Refusal
from tickets.models import Message


class Reason(Arguments):
    reason: Text


@tool(tier=Tier.READ, label=_("Hand over to a person"))
def hand_over(scope: Scope, arguments: Reason) -> dict[str, Any]:
    """Stop and pass this to a person. Say why, and what you found."""
    return {"status": "HANDED_OVER", "reason": arguments.reason}


@tool(tier=Tier.READ, label=_("Withdraw waiting actions"))
def withdraw_actions(scope: Scope, arguments: Reason) -> dict[str, Any]:
    """Take back everything that is staged, because the customer has changed their request."""
    return {"status": "WITHDRAWN"}


class ReadResult(Arguments):
    result_id: Line
    field: str = Field(default="", max_length=200, description="Such as items.3")
    find: str = Field(default="", max_length=200, description="Only lines with this")
    offset: int = Field(default=0, ge=0)


@tool(tier=Tier.READ, label=_("Read a stored result"))
def read_result(scope: Scope, arguments: ReadResult) -> dict[str, Any]:
    """Read a result or a message that was shortened."""
    whole = _stored(scope, arguments.result_id.lower())
    return results.part_of(whole, arguments.field, arguments.find, arguments.offset)


class MoreTools(Arguments):
    names: list[Line] = Field(min_length=1, max_length=4)


@tool(tier=Tier.READ, label=_("Bring more tools into view"))
def more_tools(scope: Scope, arguments: MoreTools) -> dict[str, Any]:
    """Load other tools."""
    if unknown := set(arguments.names) - set(TOOLS.among(arguments.names)):
        raise Refusal("unknown_tool", f"There is no tool called {min(unknown)}.")
    return {"loaded": arguments.names}


class Conclusion(Arguments):
    conclusion: str = Field(min_length=1, max_length=1000, description="With its ids and amounts")


@tool(tier=Tier.READ, label=_("Finish a step of the plan"))
def finish_subtask(scope: Scope, arguments: Conclusion) -> dict[str, Any]:
    """End the current step of the plan. Only the conclusion is kept for the next."""
    return {"conclusion": arguments.conclusion}


class TicketHandOff(Arguments):
    problem: Text = Field(description="One fault or complaint, in full: it sees nothing else")
    is_urgent: bool = False


@tool(tier=Tier.READ, label=_("Hand off to the ticket specialist"))
def ask_ticket_specialist(scope: Scope, arguments: TicketHandOff) -> dict[str, Any]:
    """Have a specialist find, open or update the ticket for one problem. Call it once for each."""
    if not AssistantSettings.objects.get().has_ticket_specialist:
        raise Refusal("switched_off", "There is no ticket specialist.", "Use the ticket tools.")
    return {"status": "HANDED_OFF", "brief": arguments.model_dump()}


NAMES = frozenset(each.name for each in list(globals().values()) if isinstance(each, Tool))
"""They mean nothing outside a run, so neither REST nor MCP offers them."""


def _stored(scope: Scope, result_id: str) -> Any:
    """Only this run's results and this inquiry's messages, and never a note."""
    said = Message.objects.filter(inquiry=scope.inquiry).exclude(kind=Message.Kind.NOTE)
    number = int(result_id[1:]) if re.fullmatch(r"[rm][0-9]{1,15}", result_id) else 0
    if result_id == "conversation":
        return [f"m{message.pk} {message.kind}: {masked(message.words)}" for message in said]
    if result_id.startswith("m") and (message := said.filter(pk=number).first()):
        return masked(message.words)
    steps = Step.objects.filter(run=scope.run, kind=Step.Kind.TOOL, number=number)
    if result_id.startswith("r") and (step := steps.first()):
        return step.answered
    raise Refusal(
        "result_not_found", f"Nothing is stored as {result_id}.", "Use an id you were given."
    )
