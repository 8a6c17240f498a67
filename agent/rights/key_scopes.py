"""Which of an API key's scopes a tool needs, by whatever route it is asked for."""

from accounts import keys
from accounts.models import Resource, User
from agent.tools import Tier, Tool

ABOUT = {
    "find_orders": Resource.ORDERS,
    "get_order": Resource.ORDERS,
    "find_products": Resource.PRODUCTS,
    "find_tickets": Resource.TICKETS,
    "create_ticket": Resource.TICKETS,
    "update_ticket": Resource.TICKETS,
    "search_knowledge": Resource.KNOWLEDGE,
}


def allows(actor: User, tool: Tool) -> bool:
    if not (key := actor.api_key):
        return True
    write = tool.tier != Tier.READ
    resources = [_resource(tool), *[Resource.PROPOSALS] * write]
    return any(key.allows(resource, write=write) for resource in resources)


def require(actor: User, tool: Tool) -> None:
    if not allows(actor, tool):
        keys.require_scope(actor, _resource(tool), write=tool.tier != Tier.READ)


def _resource(tool: Tool) -> Resource:
    return ABOUT.get(tool.name, Resource.TOOLS if tool.tier == Tier.READ else Resource.PROPOSALS)
