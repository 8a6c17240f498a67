"""Staff's own work on tickets. It passes the gateway, and what they typed is their preview."""

from typing import Any

from django.utils.translation import gettext as _

from accounts.models import Team, User
from agent.models import Action, Proposal
from agent.proposals import decisions, edits, execution
from agent.rights import approval
from agent.tools import Tool
from agent.tools.tickets import create_ticket, update_ticket
from infrastructure.languages import retold
from infrastructure.refusals import Conflict, cause_of
from tickets.models import Ticket


def usual_team(actor: User) -> Team:
    return actor.teams.order_by("-is_default", "pk").first() or Team.objects.get(is_default=True)


def open_ticket(actor: User, **arguments: Any) -> Ticket | Proposal:
    """Its card, if it waits for someone else's approval."""
    action = _preview(actor, create_ticket, arguments)
    return _carry_out(actor, action) or Ticket.objects.get(key=action.key)


def update(actor: User, ticket: Ticket, *, comment: str, status: str, seen: str) -> Proposal | None:
    """`seen` is the status that the actor saw. Returns its card, if that waits for approval."""
    if status == ticket.status and not comment:
        return None
    arguments = {"ticket_id": ticket.pk, "comment": comment, "status": status or None}
    action = _preview(actor, update_ticket, arguments)
    # The gateway read the ticket afresh, and from here on holds to what it read.
    if status and action.change.model_dump()["before"] != seen:
        ticket.refresh_from_db()
        cause = _("This ticket has just been set to “%(status)s”, so your click changed nothing.")
        raise Conflict("changed_meanwhile", cause % {"status": ticket.get_status_display()})
    return _carry_out(actor, action)


def _preview(actor: User, tool: Tool, arguments: dict[str, Any]) -> Action:
    [action] = edits.previews(actor, None, [edits.Wanted(tool.name, arguments)])
    return action


def _carry_out(actor: User, action: Action) -> Proposal | None:
    proposal = edits.request(actor, [action])
    if cause_of(approval.require_approver, actor, proposal, [action]):
        return proposal
    decisions.approve(actor, proposal, proposal.version)
    # It calls no one outside, so the page need not wait for a worker.
    execution.execute(proposal.pk)
    proposal.refresh_from_db()
    if proposal.status != Proposal.Status.EXECUTED:
        raise Conflict(proposal.status, retold(proposal.reason))
    return None
