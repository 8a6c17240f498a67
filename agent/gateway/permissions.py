"""Which tools a scope may ask for."""

from django.db.models import Q
from django.utils.translation import gettext as _

from agent.high_risk import grants
from agent.rights import key_scopes
from agent.scope import Scope
from agent.tools import TOOLS, Tier, Tool
from infrastructure.refusals import Forbidden, Refusal, cause_of


def offered_in(scope: Scope) -> list[Tool]:
    granted, role = _granted(scope), scope.actor.role
    return [
        tool
        for name, tool in TOOLS.among({*granted, *role.askable}).items()
        if (name in granted if tool.tier == Tier.HIGH_RISK else role.may_ask(name))
        and key_scopes.allows(scope.actor, tool)
        and not cause_of(tool.require_within, scope)
    ]


def known(scope: Scope, name: str) -> Tool:
    if (tool := TOOLS.get(name)) is None:
        names = ", ".join(each.name for each in offered_in(scope))
        cause = _("There is no tool called “%s”.") % name[:64]
        raise Refusal("unknown_tool", cause, hint=f"Use one of: {names}.")
    return tool


def require(scope: Scope, tool: Tool) -> None:
    actor, hint = scope.actor, "Hand over to a person."
    if not (actor.is_active or actor.is_assistant):
        raise Forbidden("not_allowed", _("%s has been deactivated.") % actor, hint)
    key_scopes.require(actor, tool)
    if tool.tier == Tier.HIGH_RISK:
        if tool.name not in _granted(scope):
            cause = _(
                "“%s” is high-risk. It needs a grant from an admin, and a request that has "
                "read nothing that a customer wrote."
            )
            raise Forbidden("grant_required", cause % tool.label, hint)
    elif not actor.role.may_ask(tool.name):
        cause = _("The %(role)s role may not ask for “%(tool)s”.")
        raise Forbidden("not_allowed", cause % {"role": actor.role, "tool": tool.label}, hint)
    tool.require_within(scope)


def _granted(scope: Scope) -> set[str]:
    """Nothing once a customer's or another system's words are in play, lest they steer these."""
    telling = [tool.name for tool in TOOLS.built_in.values() if tool.shows_customers_words]
    has_told = Q(name__in=telling, failed=False) | Q(sent__has_key="read_outside")
    if scope.inquiry or (scope.run and scope.run.steps.filter(has_told).exists()):
        return set()
    return grants.tools_of(scope.actor, scope.resuming)
