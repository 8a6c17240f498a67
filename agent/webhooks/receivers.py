from typing import Any

from django.db.models import QuerySet
from django.dispatch import receiver

from accounts import warnings
from agent.models import WebhookEndpoint


@receiver(warnings.failing_webhooks)
def failing(**kwargs: Any) -> QuerySet[WebhookEndpoint]:
    return WebhookEndpoint.objects.filter(is_warned_of=True)
