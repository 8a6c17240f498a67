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
    row = Connection.objects.filter(pk=connection.pk)
    try:
        yield of_kind(connection.kind)(connection)
    except Refusal as refusal:
        refusal.cause = Truncator(one_line(connection.masked(refusal.cause))).chars(LONGEST_CAUSE)
        refusal.args = (refusal.cause,)
        if not isinstance(refusal, Accepted | NotDone):
            row.update(fault=refusal.cause, fault_at=timezone.now())
        raise
    row.update(answered_at=timezone.now())
