from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone
from standardwebhooks.webhooks import WebhookVerificationError

from agent.models import WebhookDelivery, WebhookEndpoint
from agent.webhooks import delivery, endpoints, outbox
from infrastructure import leases
from tests.support.receiver import answer
from tickets.models import Notification

WARNING = "A webhook endpoint is failing"


@pytest.fixture
def hook(desk, subscribe):
    hook = subscribe("order.created")
    desk.order()
    return hook


def failing_for(**span):
    WebhookEndpoint.objects.update(failing_since=timezone.now() - timedelta(**span))


def test_a_delivery_is_tried_ten_times_on_the_schedule_and_can_be_resent(desk, hook, receiver):
    receiver.will(answer(302, location="/elsewhere"), lambda handler: None, *[answer(500)] * 8)
    for wait in delivery.WAITS:
        began = timezone.now()
        hook.retry()
        due_at = WebhookDelivery.objects.get().due_at
        assert began + timedelta(seconds=wait) <= due_at
        assert due_at <= timezone.now() + timedelta(seconds=wait * 1.1)
    hook.retry()
    hook.retry()
    assert (WebhookDelivery.objects.get().status, len(receiver.received)) == ("failed", 10)

    desk.admin.clicks(reverse("resend_webhooks", args=[hook.pk]))

    assert WebhookDelivery.objects.get().status == "delivered"
    assert len({(r.path, r.headers["webhook-id"], r.body) for r in receiver.received}) == 1


@pytest.mark.parametrize(
    ("busy", "seconds"),
    [(answer(429), 60), (answer(429, retry_after=900), 900), (answer(503, retry_after=30), 30)],
)
def test_a_busy_endpoint_is_spared_all_its_events_for_a_while(desk, hook, receiver, busy, seconds):
    desk.order()
    receiver.will(busy)
    began = timezone.now()
    hook.sweep()

    assert len(hook.hears()) == 1
    assert began <= hook.endpoint.quiet_until - timedelta(seconds=seconds) <= timezone.now()
    hook.retry()
    assert len(hook.hears()) == 2


def test_one_refused_event_does_not_hold_up_the_next(desk, hook, receiver):
    desk.order()
    receiver.will(answer(400))
    hook.sweep()

    statuses = WebhookDelivery.objects.order_by("pk").values_list("status", flat=True)
    assert list(statuses) == ["waiting", "delivered"]


def test_410_stops_the_endpoint_and_its_events_wait_until_it_is_resumed(desk, hook, receiver):
    receiver.will(answer(410))
    hook.sweep()
    desk.order()
    hook.retry()
    assert (len(hook.hears()), hook.endpoint.state) == (1, "gone")
    assert WARNING in desk.admin.sees(reverse("inbox"))

    desk.admin.clicks(reverse("pause_webhook", args=[hook.pk]), {"to": "resumed"})

    assert len(hook.hears()) == 2
    assert WARNING not in desk.admin.sees(reverse("inbox"))


def test_admins_alone_are_warned_of_lasting_failure_until_it_works(desk, hook, receiver):
    receiver.will(*[answer(500)] * 3)
    hook.sweep()
    assert WARNING not in desk.admin.sees(reverse("inbox"))

    failing_for(minutes=6)
    hook.retry()
    hook.retry()
    assert WARNING in desk.admin.sees(reverse("inbox"))
    assert WARNING not in desk.supervisor.sees(reverse("inbox"))
    assert [each.text for each in Notification.objects.unread()] == [
        "Webhooks to Warehouse are failing."
    ]

    hook.retry()
    assert WARNING not in desk.admin.sees(reverse("inbox"))
    assert not Notification.objects.unread()


def test_three_days_of_failure_stop_the_endpoint(hook, receiver):
    receiver.will(answer(500))
    failing_for(days=3)
    hook.sweep()

    assert hook.endpoint.state == "dead"


def test_a_dead_workers_endpoint_is_taken_up_once_its_lease_lapses(hook):
    with leases.claim(WebhookEndpoint.objects.all()):
        assert hook.hears() == []
    WebhookEndpoint.objects.update(held_until=timezone.now())

    assert len(hook.hears()) == 1


def test_both_secrets_sign_for_a_day_after_a_rotation(desk, hook, receiver):
    old = hook.endpoint.secret
    desk.admin.clicks(reverse("rotate_webhook", args=[hook.pk]), {"keeps_old": "on"})
    hook.sweep()
    WebhookEndpoint.objects.update(old_secret_until=timezone.now())
    endpoints.send_test(desk.admin.user, hook.endpoint)

    during, after = receiver.received
    assert old != hook.endpoint.secret
    assert during.verified(old) == during.verified(hook.endpoint.secret)
    assert after.verified(hook.endpoint.secret)["type"] == "webhook.test"
    with pytest.raises(WebhookVerificationError):
        after.verified(old)


def test_the_log_is_kept_for_thirty_days(desk, hook):
    hook.sweep()
    WebhookDelivery.objects.update(created_at=timezone.now() - timedelta(days=30))
    recent = desk.order()
    hook.sweep()

    outbox.forget_old()

    assert recent.number in WebhookDelivery.objects.get().body
