"""Which of an API key's scopes a tool needs, by whatever route it is asked for."""

from accounts import keys
from accounts.models import Resource, User
from agent.tools import Tier, Tool

READS = {
    "find_orders": Resource.ORDERS,
    "get_order": Resource.ORDERS,
    "find_products": Resource.PRODUCTS,
    "find_tickets": Resource.TICKETS,
    "search_knowledge": Resource.KNOWLEDGE,
}


def allows(actor: User, tool: Tool) -> bool:
    return not actor.api_key or actor.api_key.allows(_resource(tool), write=tool.tier != Tier.READ)


def require(actor: User, tool: Tool) -> None:
    keys.require_scope(actor, _resource(tool), write=tool.tier != Tier.READ)


def _resource(tool: Tool) -> Resource:
    return READS.get(tool.name, Resource.TOOLS) if tool.tier == Tier.READ else Resource.PROPOSALS
