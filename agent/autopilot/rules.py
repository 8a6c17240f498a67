"""Turning rules on and off."""

from datetime import timedelta

from django.core import signing
from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import audit
from accounts.models import Ability, User
from agent.autopilot import basis, evidence
from agent.autopilot.kinds import STATUS_REPLY, Kind
from agent.autopilot.rehearsal import Rehearsal, rehearse
from agent.models import AutopilotRule
from infrastructure.refusals import Conflict

SALT = "autopilot"
FRESH_FOR = timedelta(hours=1)
TERMS = ("per_action", "per_customer", "per_day", "sample_percent")

Ending = AutopilotRule.Ending


def require_earned(kind: str) -> None:
    if kind != STATUS_REPLY.key and not evidence.of(kind).is_earned:
        raise Conflict("not_earned", _("This kind of card has not earned autopilot yet."))


def preview(actor: User, rule: AutopilotRule) -> tuple[Rehearsal, str]:
    """What an unsaved rule would have done, and proof that this admin was shown it."""
    audit.require(actor, Ability.ADMINISTER)
    return rehearse(actor, rule), signing.dumps(_as_seen(actor, rule), salt=SALT)


def turn_on(actor: User, rule: AutopilotRule, proof: str) -> None:
    """It takes the place of any rule for its kind, and applies to cards made from now on."""
    audit.require(actor, Ability.ADMINISTER)
    with audit.refusals(actor, "access.refused"), transaction.atomic():
        rule.basis = basis.of(rule.kind)  # First, so that a change meanwhile suspends it.
        require_earned(rule.kind)
        _require_seen(actor, rule, proof)
        for old in AutopilotRule.objects.on().filter(kind=rule.kind):
            _end(actor, old, Ending.REPLACED)
        rule.turned_on_by, rule.created_at = actor, timezone.now()
        try:
            rule.save()
        except IntegrityError:
            raise Conflict("changed", _("Someone else has just changed this.")) from None
        kind = Kind.read(rule.kind)
        terms = {name: getattr(rule, name) for name in TERMS}
        terms |= {"intents": kind.intents, "tools": kind.tools, "currency": kind.currency}
        audit.record(actor, "autopilot.turned_on", rule, **terms)


def turn_off(actor: User, rule: AutopilotRule) -> None:
    """Whichever rule has its kind now, as the page may be older than a change of ceilings."""
    audit.require(actor, Ability.ADMINISTER)
    with transaction.atomic():
        while current := AutopilotRule.objects.on().filter(kind=rule.kind).first():
            _end(actor, current, Ending.TURNED_OFF)


def _end(actor: User, rule: AutopilotRule, ending: Ending) -> None:
    if AutopilotRule.objects.on().filter(pk=rule.pk).update(ended_at=timezone.now(), ending=ending):
        audit.record(actor, "autopilot.turned_off", rule, ending=ending)


def _require_seen(actor: User, rule: AutopilotRule, proof: str) -> None:
    try:
        seen = signing.loads(proof, salt=SALT, max_age=FRESH_FOR)
    except signing.BadSignature:
        seen = None
    if seen != _as_seen(actor, rule):
        cause = _("It is not on yet. First look at what these ceilings would have done.")
        raise Conflict("not_previewed", cause)


def _as_seen(actor: User, rule: AutopilotRule) -> list[object]:
    return [actor.pk, rule.kind, *(str(getattr(rule, name)) for name in TERMS)]
