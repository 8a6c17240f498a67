"""Every call to a shop passes here, so that its faults are on record and hold no secret."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.utils import timezone
from django.utils.text import Truncator

from infrastructure.refusals import Refusal
from infrastructure.text import one_line
from tickets.changes import Accepted, NotDone
from tickets.connections.shop import Shop, of_kind
from tickets.models import Connection

LONGEST_CAUSE = 500


@contextmanager
def reach(connection: Connection) -> Iterator[Shop]:
    try:
        yield of_kind(connection.kind)(connection)
    except Refusal as refusal:
        refusal.cause = _fit_to_show(connection, refusal.cause)
        refusal.args = (refusal.cause,)
        if not isinstance(refusal, Accepted | NotDone):
            note_fault(connection, refusal.cause)
        raise
    Connection.objects.filter(pk=connection.pk).update(answered_at=timezone.now())


def note_fault(connection: Connection, cause: str) -> None:
    row = Connection.objects.filter(pk=connection.pk)
    row.update(fault=_fit_to_show(connection, cause), fault_at=timezone.now())


def _fit_to_show(connection: Connection, cause: str) -> str:
    return Truncator(one_line(connection.masked(cause))).chars(LONGEST_CAUSE)
