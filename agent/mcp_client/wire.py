from dataclasses import dataclass

from django.utils.translation import gettext as _

from infrastructure.refusals import Refusal

MOST_BYTES = 4 * 2**20


@dataclass
class Wire:
    """What a transport saw of one connection. The SDK reports most faults only as "closed"."""

    received: int = 0
    fault: Refusal | None = None

    def count(self, piece: bytes) -> None:
        self.received += len(piece)
        if self.received > MOST_BYTES:
            cause = _("The server sent more than the limit of %s bytes.") % f"{MOST_BYTES:,}"
            self.fault = Refusal("too_large", cause)
            raise self.fault
