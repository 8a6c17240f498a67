"""What admins do with tools held in rows."""

from typing import Any
from uuid import uuid4

from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from accounts import audit, roles
from accounts.models import Ability, User
from agent.custom import running
from agent.custom.tools import money_in
from agent.models import CustomTool
from agent.tools import Tier
from infrastructure.refusals import Conflict


def save(actor: User, row: CustomTool) -> None:
    audit.require(actor, Ability.ADMINISTER)
    try:
        with transaction.atomic():
            row.save()
            terms: dict[str, Any] = {"tier": row.tier, "scope": row.scope, "is_on": row.is_on}
            audit.record(actor, "custom_tool.saved", row, tool=row.name, **terms)
    except IntegrityError:
        raise Conflict("name_taken", _("There is already a tool with this name.")) from None


def delete(actor: User, row: CustomTool) -> None:
    audit.require(actor, Ability.ADMINISTER)
    with transaction.atomic():
        audit.record(actor, "custom_tool.deleted", row, tool=row.name)
        row.delete()


def try_out(actor: User, row: CustomTool, arguments: dict[str, Any]) -> dict[str, Any]:
    """A real call with no card, even of a tool that is off. It is on record before it is made."""
    audit.require(actor, Ability.ADMINISTER)
    facts: dict[str, Any] = {"tool": row.name, "tier": row.tier}
    with audit.refusals(actor, "custom_tool.test_failed", row, **facts):
        if money := money_in(row, arguments):
            roles.require_ceiling(actor.role, money)
            facts |= {"amount": money.amount, "currency": money.currency}
        audit.record(actor, "custom_tool.tested", row, **facts)
        if row.tier == Tier.READ:
            return running.read(row, arguments)
        return running.bounded(running.write(row, arguments, uuid4()))
