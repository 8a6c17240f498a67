from django.db import models
from django.utils import timezone


class SharedText(models.Model):
    """A version of a prompt, a policy or a tool's schema. It never holds a customer's words."""

    version = models.CharField(max_length=24, primary_key=True)
    """A hash of the text, which therefore never changes."""
    text = models.TextField()
    used_at = models.DateTimeField(default=timezone.now)
    """Its last use was at most `texts.TRUSTED_FOR` after this."""
