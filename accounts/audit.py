import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

from django.db import models, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Ability, AuditEntry, User
from infrastructure import bulk
from infrastructure.refusals import Forbidden, Refusal

logger = logging.getLogger(__name__)


def record(
    actor: User | None,
    event: str,
    subject: models.Model | None = None,
    run_id: int | None = None,
    **facts: Any,
) -> None:
    """Call inside the change's own transaction. No actor means the desk itself, or its operator."""
    keep(entry(actor, event, subject, run_id, **facts))


def entry(
    actor: User | None,
    event: str,
    subject: models.Model | None = None,
    run_id: int | None = None,
    **facts: Any,
) -> AuditEntry:
    """Unsaved, for a caller that writes it in one statement with its change."""
    if actor and actor.api_key:
        facts["api_key"] = actor.api_key.pk
    if actor and actor.autopilot_rule:
        facts |= {"autopilot_rule": actor.autopilot_rule, "turned_on_by": actor.pk}
        actor = None
    return AuditEntry(
        actor=actor,
        event=event,
        subject=name_of(subject) if subject else "",
        run_id=run_id,
        facts={name: value for name, value in facts.items() if value is not None},
    )


def keep(made: AuditEntry) -> None:
    made.save()
    log(made)


def log(saved: AuditEntry) -> None:
    # A call that was allowed is a step of its run, and the trace has those.
    if saved.event != "tool.allowed" and logger.isEnabledFor(logging.INFO):
        transaction.on_commit(partial(_log, saved))


def _log(entry: AuditEntry) -> None:
    facts = {"subject": entry.subject, "actor_id": entry.actor_id, "run_id": entry.run_id}
    facts |= {"facts": entry.facts}
    logger.info(entry.event, extra={"facts": {name: fact for name, fact in facts.items() if fact}})


def record_each(
    actor: User | None, event: str, model: type[models.Model], facts: Mapping[int, dict[str, Any]]
) -> None:
    """As `record`, for many subjects of one model. `facts` holds each one's, by its id."""
    shared = {"at": timezone.now(), "actor_id": actor and actor.pk, "event": event}
    through = {"api_key": actor.api_key.pk} if actor and actor.api_key else {}
    entries = [
        {**shared, "subject": f"{model._meta.model_name}:{pk}", "facts": own | through}
        for pk, own in facts.items()
    ]
    bulk.insert(AuditEntry, entries)


def name_of(subject: models.Model) -> str:
    return f"{subject._meta.model_name}:{subject.pk}"


@contextmanager
def refusals(
    actor: User | None,
    event: str,
    subject: models.Model | None = None,
    run_id: int | None = None,
    **facts: Any,
) -> Iterator[None]:
    """Record a refusal on its way out. Goes outside the transaction that the refusal undoes."""
    try:
        yield
    except Refusal as refusal:
        record(actor, event, subject, run_id, code=refusal.code, **facts)
        raise


def require(actor: User, ability: Ability) -> None:
    if not actor.can(ability):
        record(actor, "access.refused", ability=ability)
        raise Forbidden(
            "not_allowed",
            _("The %(role)s role does not have the right “%(ability)s”.")
            % {"role": actor.role, "ability": ability.label},
        )
