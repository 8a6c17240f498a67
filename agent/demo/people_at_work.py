"""Gives the sample shop its teams, its targets and some work that people have done."""

from typing import Any

from accounts import people, teams
from accounts.models import Role, Team, User
from agent.ticketing import acting
from tickets.composer import saved_replies
from tickets.customers import notes, opening
from tickets.inquiries import conversation
from tickets.mail import unsent
from tickets.models import Inquiry, SavedReply, Ticket
from tickets.portal import following
from tickets.queues import labels
from tickets.targets import editing as targets
from tickets.ticketing import linking


def organise(admin: User, sample: dict[str, Any]) -> None:
    colleague = people.create(admin, role=Role.objects.get(key=Role.AGENT), **sample["colleague"])
    for name in sample["teams"]:
        fields = {"is_default": False, "assigns_in_turn": True}
        teams.save(admin, Team(), name=name, members=[colleague], **fields)
    targets.save(admin, allowed=sample["targets"])
    for reply in sample["saved_replies"]:
        saved_replies.save(admin, SavedReply(**reply), is_shared=True)


def begin(agent: User, sample: dict[str, Any]) -> None:
    for case in sample["handled"]:
        _handle(agent, case)
    call = dict(sample["call"])
    caller = opening.Party(name=call.pop("name"), phone=call.pop("phone"))
    opening.log_call(agent, caller, route=conversation.Route.NONE, **call)
    _open_incident(agent, **sample["incident"])


def _open_incident(agent: User, reports: list[dict[str, str]], **fields: str) -> None:
    ticket = acting.open_ticket(agent, kind=Ticket.Kind.INCIDENT, **fields)
    if isinstance(ticket, Ticket):
        linking.link(agent, ticket, [_receive(report).pk for report in reports])


def _receive(case: dict[str, Any]) -> Inquiry:
    message = {key: case.get(key, "") for key in ("address", "name", "subject", "body")}
    return conversation.start(
        None, channel=Inquiry.Channel.API, verified=True, route=conversation.Route.NONE, **message
    )


def _handle(agent: User, case: dict[str, Any]) -> None:
    inquiry = _receive(case)
    unsent.mark_sent(agent, conversation.reply(agent, inquiry, case["reply"]))
    if "note" in case:
        conversation.add_note(agent, inquiry, case["note"])
    if "tags" in case:
        labels.tag(agent, inquiry, case["tags"], [])
    if "customer_note" in case:
        notes.add(agent, inquiry.customer, case["customer_note"])
    if "rating" in case:
        conversation.set_status(agent, inquiry, Inquiry.Status.CLOSED)
        following.rate(inquiry, **case["rating"])
