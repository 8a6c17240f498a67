"""Both reach every team's conversations. No actor means the desk's operator."""

from django.utils.translation import gettext as _

from accounts import audit, keys
from accounts.models import Ability, Resource, User
from infrastructure.refusals import Forbidden

REACHED = (Resource.CUSTOMERS, Resource.INQUIRIES, Resource.ORDERS, Resource.TICKETS)


def require_to_export(actor: User | None) -> None:
    if actor:
        _require(actor, Ability.OVERSEE, write=False)


def require_to_preview(actor: User | None) -> None:
    if actor:
        _require(actor, Ability.ADMINISTER, write=False)


def require_to_erase(actor: User | None) -> None:
    """A key that merely keeps customers in step with another system must not be able to."""
    if actor:
        _require(actor, Ability.ADMINISTER, write=True)
        with audit.refusals(actor, "access.refused"):
            if actor.api_key and not actor.api_key.can_approve:
                cause = _("Only a key that may approve can erase a customer.")
                raise Forbidden("key_cannot_approve", cause)


def _require(actor: User, ability: Ability, *, write: bool) -> None:
    audit.require(actor, ability)
    audit.require(actor, Ability.ALL_TEAMS)
    with audit.refusals(actor, "access.refused"):
        for resource in REACHED:
            keys.require_scope(actor, resource, write=write)
