"""What admins are warned of on every page, as expressions for a query that is made anyway."""

from typing import Any

from django.db.models import Exists
from django.dispatch import Signal

failing_mailboxes, failing_webhooks = Signal(), Signal()
"""The one receiver of each returns them as a queryset, since they are a higher app's."""


def has_any(rows_of_a_higher_app: Signal) -> Exists:
    answers: list[tuple[Any, Any]] = rows_of_a_higher_app.send(sender=None)
    [(_receiver, rows)] = answers
    return Exists(rows)
