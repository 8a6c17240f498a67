from contextlib import contextmanager, nullcontext
from unittest.mock import patch

from django.db import transaction


@contextmanager
def undone():
    """Rolls a request back. A download would refuse to wait for its file in the transaction."""
    with transaction.atomic(), patch("tickets.attachments.views.network_call", nullcontext):
        yield
        transaction.set_rollback(True)
