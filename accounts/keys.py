"""API keys: issuing, revoking, and finding whose one is."""

import hashlib
import secrets
from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db import models, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import audit
from accounts.models import Ability, ApiKey, Resource, User
from infrastructure.prepared import Argument, prepared
from infrastructure.refusals import Conflict, Forbidden

PREFIX_LENGTH = 9
NOTE_USE_EVERY = timedelta(minutes=5)


def issue(
    actor: User | None,
    user: User,
    *,
    can_approve: bool,
    name: str = "",
    scopes: Sequence[str] = (ApiKey.EVERYTHING,),
    expires_at: datetime | None = None,
) -> str:
    """Return the key. Only its digest is kept."""
    if actor:
        audit.require(actor, Ability.ADMINISTER)
    secret = f"cs_{secrets.token_urlsafe(32)}"
    key = ApiKey(
        user=user,
        issued_by=actor,
        name=name,
        prefix=secret[:PREFIX_LENGTH],
        digest=_digest(secret),
        scopes=list(scopes),
        can_approve=can_approve,
        expires_at=expires_at,
    )
    with audit.refusals(actor, "access.refused"), transaction.atomic():
        if can_approve and key.is_delegated:
            cause = _(
                "A key that you issue for someone else cannot decide proposals in their name."
            )
            raise Forbidden("not_allowed", cause)
        # Held, so that a key cannot slip past the deactivation that should end it.
        if not User.objects.active().select_for_update(of=["self"]).filter(pk=user.pk):
            raise Conflict("not_active", _("%s has been deactivated.") % user)
        key.save()
        facts = {"user": user.pk, "can_approve": can_approve, "scopes": key.scopes}
        audit.record(actor, "api_key.issued", key, None, **facts)
    return secret


def revoke(actor: User, key: ApiKey) -> None:
    audit.require(actor, Ability.ADMINISTER)
    with transaction.atomic():
        if ApiKey.objects.filter(pk=key.pk).revoke():
            audit.record(actor, "api_key.revoked", key, user=key.user_id)


def holder(secret: str) -> User | None:
    key = _with_digest.first(_digest(secret))
    if key is None or not key.is_live:
        return None
    now = timezone.now()
    if not key.last_used_at or now - key.last_used_at > NOTE_USE_EVERY:
        ApiKey.objects.filter(pk=key.pk).update(last_used_at=now)
    key.user.api_key = key
    return key.user


def require_scope(actor: User, resource: Resource, *, write: bool = False) -> None:
    if actor.api_key and not actor.api_key.allows(resource, write=write):
        cause = _("This API key does not have the scope %s.") % resource.scope(write=write)
        raise Forbidden("scope_required", cause)


@prepared
def _with_digest(digest: Argument) -> models.QuerySet[ApiKey]:
    return ApiKey.objects.select_related("user__role").filter(digest=digest, user__is_active=True)


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
