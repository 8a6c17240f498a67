"""The one rule for whether mail is set up: the operator has a server, or some mailbox can send."""

from django.conf import settings
from django.db.models import Exists, Value
from django.dispatch import Signal

from accounts.models import Desk
from accounts.warnings import has_any

mailboxes_that_send = Signal()
"""Its one receiver returns them as a queryset, since mailboxes are a higher app's."""


def set_up() -> Value | Exists:
    """For a query that is made anyway."""
    return Value(True) if settings.SMTP else has_any(mailboxes_that_send)


def is_set_up() -> bool:
    return Desk.objects.filter(set_up()).exists()
