import pytest
from django.db import connection
from django.urls import reverse

from agent.models import WebhookDelivery, WebhookEndpoint
from agent.webhooks import endpoints
from tests.support.receiver import answer

FORM = {"name": "Warehouse", "events": ["order.created"]}


def test_the_secret_is_shown_once_and_nothing_secret_is_kept_in_the_clear(desk, receiver):
    form = FORM | {"url": f"{receiver.url}/in/hush-hush"}
    first = desk.admin.browser.post(reverse("edit_webhook"), form, follow=True).text
    endpoint = WebhookEndpoint.objects.get()
    receiver.will(answer(500, f"hush-hush {endpoint.secret}".encode()))
    notice = desk.admin.clicks(reverse("test_webhook", args=[endpoint.pk]))["HX-Trigger"]

    later = [notice, desk.admin.sees(reverse("webhooks"))]
    later += [desk.admin.sees(reverse(n, args=[endpoint.pk])) for n in ("webhook", "edit_webhook")]
    later += [desk.admin.sees(reverse("webhook_delivery", args=[endpoint.deliveries.get().pk]))]
    with connection.cursor() as cursor:
        for table in ("agent_webhookendpoint", "agent_webhookdelivery", "accounts_auditentry"):
            cursor.execute(f"SELECT * FROM {table}")
            later.append(str(cursor.fetchall()))

    assert endpoint.secret in first
    assert "HTTP 500" in notice
    assert [each for each in later if "whsec_" in each or "hush-hush" in each] == []


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({"url": "https://10.0.0.1/"}, "is a private address"),
        ({"url": "http://shop.example/"}, "use https://"),
        ({"url": "https://["}, "Give an address"),
        ({"events": []}, "Choose at least one event"),
        ({"events": ["user.created"]}, "Select a valid choice"),
        ({}, "Remove one first"),
    ],
)
def test_a_refused_form_says_why_and_keeps_what_was_typed(desk, monkeypatch, wrong, cause):
    monkeypatch.setattr(endpoints, "MOST", 0)
    form = FORM | {"url": "https://shop.example/"} | wrong

    page = desk.admin.browser.post(reverse("edit_webhook"), form).text

    assert cause in page
    assert 'value="Warehouse"' in page


def test_editing_keeps_the_url_and_pausing_loses_nothing(desk, subscribe):
    hook = subscribe("run.done")
    desk.admin.browser.post(reverse("edit_webhook", args=[hook.pk]), FORM | {"url": ""})
    desk.admin.clicks(reverse("pause_webhook", args=[hook.pk]), {"to": "paused"})
    desk.order()
    assert hook.hears() == []

    desk.admin.clicks(reverse("pause_webhook", args=[hook.pk]), {"to": "resumed"})
    assert len(hook.hears()) == 1


def test_the_log_is_paged_and_filtered_and_goes_with_its_endpoint(desk, subscribe):
    endpoint = subscribe().endpoint
    rows = WebhookDelivery.objects.bulk_create(
        WebhookDelivery(endpoint=endpoint, status="delivered" if n else "failed") for n in range(52)
    )

    def shown(query):
        return desk.admin.sees(endpoint.get_absolute_url() + query).count('id="delivery-')

    queries = ["", f"?before={rows[2].pk}", "?status=failed", f"?status=x&before={'9' * 30}"]
    assert list(map(shown, queries)) == [50, 2, 1, 50]
    desk.admin.clicks(reverse("remove_webhook", args=[endpoint.pk]))
    assert not WebhookDelivery.objects.exists()
