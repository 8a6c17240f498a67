import hashlib

from django.contrib.sessions.base_session import AbstractBaseSession
from django.db import models

from accounts.models.users import User


class Session(AbstractBaseSession):
    """Django's session, with what its person needs to tell it from their others."""

    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="sessions")
    browser = models.CharField(max_length=40, blank=True)
    signed_in_at = models.DateTimeField(null=True)
    seen_at = models.DateTimeField()

    @property
    def handle(self) -> str:
        """Names it on a page, where its key must never be."""
        return hashlib.sha256(self.session_key.encode()).hexdigest()[:16]
