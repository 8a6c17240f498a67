"""What an outside assistant may call, and the answers. It has no way to decide a card."""

from collections.abc import Mapping
from typing import Any

from django.http import Http404
from django.utils.translation import gettext as _

from accounts import keys
from accounts.models import Resource, User
from agent import gateway
from agent.mcp_server import lookups, proposing
from agent.scope import Scope
from agent.tools import TOOLS, Tier, Tool, steering
from infrastructure.refusals import Refusal, cause_of
from tickets.inquiries.access import visible_inquiry


def scope_of(actor: User, inquiry_id: int | None) -> Scope:
    """The inquiry comes with the connection, so that the model cannot choose another."""
    assert actor.api_key  # noqa: S101
    actor.api_key.is_in_a_models_hands = True
    if inquiry_id is None:
        return Scope(actor)
    keys.require_scope(actor, Resource.INQUIRIES)
    try:
        return Scope(actor, visible_inquiry(actor, inquiry_id))
    except Http404:
        raise Refusal("no_such_inquiry", _("There is no inquiry %s.") % inquiry_id) from None


def offered_in(scope: Scope) -> list[Tool]:
    tools = {t.name: t for t in gateway.offered_in(scope) if t.name not in steering.NAMES}
    return list((tools | _lookups_in(scope)).values())


def answer(scope: Scope, name: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
    if lookup := _lookups_in(scope).get(name):
        return dict(lookup.function(scope, lookup.parse(arguments)))
    with _prepared(scope, name, arguments).admitted() as call:
        if call.tool.tier == Tier.READ:
            return call.read()
        card, is_new = proposing.propose(call)
    if is_new:
        note = "Not done yet. A person will decide, and get_proposal tells what became of it."
    else:
        note = "This was asked for already, so nothing new was proposed."
    return lookups.outcome_of(card) | {"note": note}


def _prepared(scope: Scope, name: str, arguments: Mapping[str, Any]) -> gateway.Prepared:
    if name in TOOLS and name not in steering.NAMES:
        return gateway.prepare(scope, name, arguments)
    cause = _("There is no tool called “%s”.") % name[:64]
    return gateway.Prepared(scope, outcome=Refusal("unknown_tool", cause, "List the tools again."))


def _lookups_in(scope: Scope) -> dict[str, Tool]:
    tools = [lookups.get_inquiry] if scope.inquiry else []
    if not cause_of(keys.require_scope, scope.actor, Resource.PROPOSALS):
        tools.append(lookups.get_proposal)
    return {tool.name: tool for tool in tools}
