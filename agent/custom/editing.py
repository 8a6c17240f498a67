"""What admins do with tools held in rows."""

from typing import Any

from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from accounts import audit
from accounts.models import Ability, User
from agent.models import CustomTool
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
