import pytest
from django.utils import timezone

from accounts import sealing
from agent.models import WebhookDelivery, WebhookEndpoint
from agent.webhooks import endpoints, outbox
from agent.webhooks.catalogue import EVENTS
from tests.support.receiver import other_receiver, receiver  # noqa: F401


class Hook:
    """An endpoint, with the server behind it."""

    def __init__(self, desk, server, events):
        self.desk, self.server = desk, server
        url = f"{server.url}/in?token=hush"
        self.pk = endpoints.add(desk.admin.user, name="Warehouse", url=url, events=events).pk

    @property
    def endpoint(self):
        return WebhookEndpoint.objects.get(pk=self.pk)

    def sweep(self):
        sealing.seal()
        outbox.sweep()
        self.desk.work()

    def retry(self):
        """Time passes, until the next try is due."""
        WebhookDelivery.objects.update(due_at=timezone.now())
        WebhookEndpoint.objects.update(quiet_until=timezone.now())
        self.sweep()

    def hears(self):
        """The events that have arrived since it was last asked, each with a good signature."""
        self.sweep()
        events = [each.verified(self.endpoint.secret) for each in self.server.received]
        self.server.received.clear()
        return [(event["type"], event["data"]) for event in events]


@pytest.fixture
def subscribe(desk, receiver):  # noqa: F811
    return lambda *events, server=receiver: Hook(desk, server, list(events or EVENTS))
