from django.db import models


class SharedText(models.Model):
    """A version of a prompt, a policy or a tool's schema. It never holds a customer's words."""

    version = models.CharField(max_length=24, primary_key=True)
    """A hash of the text, so a row never changes."""
    text = models.TextField()
