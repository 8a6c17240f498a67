"""Grants: issuing them, and the checks when a high-risk tool is asked for, approved and run.

A refusal's words may reach a model, so they never give a grant's terms.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Count, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import audit
from accounts.models import Ability, User
from agent.models import Action, Grant, Proposal
from infrastructure.prepared import Argument, prepared
from infrastructure.refusals import Forbidden

APPROVED = (Proposal.Status.EXECUTING, Proposal.Status.EXECUTED, Proposal.Status.FAILED)
UNSPENT = (Action.Status.SKIPPED, Action.Status.FAILED)


class Left(NamedTuple):
    uses: int
    amount: Decimal


def issue(actor: User, **terms: Any) -> Grant:
    audit.require(actor, Ability.ADMINISTER)
    with transaction.atomic():
        grant = Grant.objects.create(issued_by=actor, **terms)
        audit.record(actor, "grant.issued", grant, **terms | {"holder": grant.holder_id})
    return grant


def revoke(actor: User, grant: Grant) -> None:
    audit.require(actor, Ability.ADMINISTER)
    with transaction.atomic():
        if Grant.objects.filter(pk=grant.pk, revoked_at=None).update(revoked_at=timezone.now()):
            audit.record(actor, "grant.revoked", grant)


def left_of(grant: Grant) -> Left:
    return left_of_each([grant])[grant]


def left_of_each(grants: Sequence[Grant]) -> dict[Grant, Left]:
    """Approval spends a use. Resuming that card after a failure does not spend another."""
    actions = Action.objects.filter(grant__in=grants)
    approved = actions.filter(proposal__status__in=APPROVED, proposal__resumes=None)
    uses = dict(approved.values_list("grant").annotate(Count("proposal", distinct=True)))
    spent = defaultdict(list)
    for action in actions.filter(proposal__decided_by__isnull=False).exclude(status__in=UNSPENT):
        spent[action.grant_id].append(action)
    return {
        grant: Left(grant.uses - uses.get(grant.pk, 0), grant.ceiling - _value(spent[grant.pk]))
        for grant in grants
    }


def held_by(actor: User, resuming: Proposal | None = None) -> list[Grant]:
    if actor.api_key and not actor.api_key.carries_grants:
        return []
    in_force = _in_force(actor.pk, timezone.now())
    if resuming:
        return [grant for grant in in_force if grant.actions.filter(proposal=resuming).exists()]
    return [grant for grant in in_force if left_of(grant).uses > 0]


def tools_of(actor: User, resuming: Proposal | None = None) -> set[str]:
    return {tool for grant in held_by(actor, resuming) for tool in grant.tools}


def covering(actor: User, actions: Sequence[Action], resuming: Proposal | None) -> Grant:
    """The grant under which one call's actions are asked for."""
    for grant in held_by(actor, resuming):
        if actions[0].tool in grant.tools and _covers(grant, actions):
            return grant
    cause = _("That is more money, or another currency, than %s has been granted.") % actor
    raise Forbidden("over_grant", cause)


def require_unspent(proposal: Proposal, actions: Sequence[Action], *, lock: bool = False) -> None:
    """At approval. The lock keeps two cards from both taking a grant's last use."""
    by_grant: dict[int, list[Action]] = defaultdict(list)
    for action in actions:
        if action.grant_id:
            by_grant[action.grant_id].append(action)
    for pk, granted in sorted(by_grant.items()):
        rows = Grant.objects.select_for_update(no_key=True) if lock else Grant.objects
        grant = rows.get(pk=pk)
        require_in_force(granted[0])
        if not (proposal.resumes_id or left_of(grant).uses > 0) or not _covers(grant, granted):
            raise Forbidden("grant_used_up", _("The grant behind this card has been used up."))


def require_in_force(action: Action) -> None:
    if action.grant_id and not Grant.objects.in_force().filter(pk=action.grant_id).exists():
        raise Forbidden("grant_ended", _("The grant behind this card was revoked or has expired."))


def _covers(grant: Grant, actions: Sequence[Action]) -> bool:
    currencies = {money.currency for action in actions if (money := action.change.money)}
    return currencies <= {grant.currency} and _value(actions) <= left_of(grant).amount


def _value(actions: Iterable[Action]) -> Decimal:
    return sum((money.amount for a in actions if (money := a.change.money)), Decimal(0))


@prepared
def _in_force(holder: Argument, now: Argument) -> QuerySet[Grant]:
    return Grant.objects.in_force(now).filter(holder=holder).order_by("expires_at")
