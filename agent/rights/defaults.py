from typing import Any

from django.db import transaction

from accounts.models import Role, ToolRight
from agent.models import AssistantSettings
from agent.tools import TOOLS, Tier


@transaction.atomic
def set_up(**kwargs: Any) -> None:
    """Rights for a new desk. A tool that arrives later has none until an admin gives them."""
    AssistantSettings.objects.get_or_create(pk=1)
    if ToolRight.objects.exists():
        return
    ToolRight.objects.bulk_create(
        ToolRight(
            role=role,
            tool=tool.name,
            can_ask=tool.tier != Tier.HIGH_RISK,
            can_approve=_approves(role, tool.tier),
        )
        for role in Role.objects.all()
        for tool in TOOLS.built_in.values()
    )


def _approves(role: Role, tier: Tier) -> bool:
    # Agents have no ceiling at first, which is what keeps them from giving anything back.
    if tier == Tier.BUSINESS:
        return not role.is_assistant
    return tier == Tier.HIGH_RISK and role.key in (Role.SUPERVISOR, Role.ADMIN)
