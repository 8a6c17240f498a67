"""Adding, testing and removing connections."""

from copy import copy
from itertools import count

from django.db import transaction
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext as _

from accounts import audit
from accounts.models import Ability, User
from infrastructure.refusals import Refusal
from tickets.connections.forms import ConnectionForm
from tickets.connections.reaching import reach
from tickets.connections.refresh import Unreachable
from tickets.models import Connection, OrderSource


def save(actor: User, form: ConnectionForm) -> Connection:
    """Only what works is saved: every run waits on a connection, so a typo would stop them all."""
    audit.require(actor, Ability.ADMINISTER)
    if form.redirects_the_secret:
        raise Refusal("secret_needed", _("For a new address, enter the secret again."))
    connection: Connection = form.instance
    connection.access_token, connection.token_expires_at = "", None
    trial = copy(connection)
    trial.pk = None  # So that its faults and its token stay off the saved one.
    operations = _operations(trial)
    with transaction.atomic():
        event = "connection.changed" if connection.pk else "connection.added"
        key = connection.source_id if connection.pk else _free_key(connection)
        connection.source, is_new = OrderSource.objects.update_or_create(
            key=key, defaults={"kind": OrderSource.Kind.CONNECTION, "operations": operations}
        )
        connection.answered_at = timezone.now()
        if form.has_new_url and not is_new:
            connection.moved_at = connection.answered_at
        connection.save()
        audit.record(actor, event, connection)
    return connection


def test(actor: User, connection: Connection) -> None:
    """It also learns anew what the shop can do."""
    audit.require(actor, Ability.ADMINISTER)
    audit.record(actor, "connection.tested", connection)
    operations = _operations(connection)
    OrderSource.objects.filter(connection=connection).update(operations=operations)


def remove(actor: User, connection: Connection) -> None:
    """Its orders stay, and each change to them becomes a to-do."""
    audit.require(actor, Ability.ADMINISTER)
    with transaction.atomic():
        source = OrderSource.objects.filter(connection=connection)
        source.update(kind=OrderSource.Kind.MANUAL, operations=[])
        audit.record(actor, "connection.removed", connection)
        connection.delete()


def _operations(connection: Connection) -> list[str]:
    try:
        with reach(connection) as shop:
            return sorted(operation.value for operation in shop.test())
    except Refusal as refusal:
        raise Unreachable(refusal.code, refusal.cause) from None


def _free_key(connection: Connection) -> str:
    """A shop that is connected again under its old name gets its orders back."""
    name = slugify(connection.name)[:40]
    sources = OrderSource.objects.filter(connection__isnull=False) if name else OrderSource.objects
    taken = {OrderSource.LEDGER, OrderSource.MANUAL, *sources.values_list("pk", flat=True)}
    stem = name or connection.kind
    keys = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(key for key in keys if key not in taken)
