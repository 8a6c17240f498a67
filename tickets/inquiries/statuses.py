"""A status that nobody set, and that follows from something else, such as a mail that bounced."""

from accounts import audit
from tickets.models import Inquiry


def follow(inquiry: Inquiry, status: str) -> None:
    """Take the lock first. A status that follows from a message is on that message's entry."""
    if status != inquiry.status:
        audit.record(None, "inquiry.status_followed", inquiry, status=status)
    inquiry.change(status=status)
