import re
from pathlib import Path

import pytest
from django.db import OperationalError, connection
from django.test.utils import CaptureQueriesContext
from prometheus_client.parser import text_string_to_metric_families

from accounts import keys
from agent.models import Provider, WebhookEndpoint
from agent.status import metrics

AS_PROMETHEUS = "application/openmetrics-text;version=1.0.0;q=0.5,text/plain;version=0.0.4;q=0.4"
GROWING = re.compile("agent_(run|proposal|action|replycheck|webhookdelivery)|auditentry|mail$")


def scrape(client, person, *scopes):
    key = keys.issue(None, person.user, can_approve=False, scopes=scopes)
    headers = {"Authorization": f"Bearer {key}", "Accept": AS_PROMETHEUS}
    return client.get("/metrics", headers=headers)


def test_a_scrape_gives_the_desks_figures(desk, heart, client):
    desk.asks_for_refund(desk.order())
    with desk.paused():
        desk.receive("Hello?", sender="else@example.org")
        response = scrape(client, desk.admin, "metrics:read")

    figures = {
        (sample.name.removeprefix("countersign_"), *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(response.text)
        for sample in family.samples
    }
    assert response["Content-Type"].startswith("text/plain; version=0.0.4")
    assert figures["unwell", "workers"] == 0
    assert figures["workers", "alive"] == figures["queue_length", "runs"] == 1
    assert figures["cards_pending",] == 1
    assert figures["recent_events", "run.queued"] == 2
    assert "example" not in response.text


def test_it_takes_an_admins_key_with_the_scope_which_opens_nothing_else(desk, client):
    narrow = keys.issue(None, desk.admin.user, can_approve=False, scopes=["metrics:read"])

    assert client.get("/metrics").status_code == 401
    assert desk.admin.browser.get("/metrics").status_code == 401
    assert scrape(client, desk.admin, "audit:read").json()["code"] == "scope_required"
    assert scrape(client, desk.supervisor, "metrics:read").json()["code"] == "not_allowed"
    headers = {"Authorization": f"Bearer {narrow}"}
    assert client.get("/api/v1/inquiries/", headers=headers).status_code == 403


def test_the_manual_names_every_metric_and_no_other(desk):
    Provider.objects.create(pk=1, daily_cap=5)
    manual = Path(__file__).parents[2].joinpath("docs/monitoring.md").read_text()
    families = text_string_to_metric_families(metrics.as_text().decode())

    assert set(re.findall(r"countersign_\w+", manual)) == {family.name for family in families}


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL scans any small table.")
def test_no_reading_walks_a_table_that_grows_with_the_past(desk, heart, model):
    WebhookEndpoint.objects.create(name="Depot")
    with CaptureQueriesContext(connection) as queries:
        metrics.as_text()

    walked = []
    for sql in (each["sql"] for each in queries if not each["sql"].endswith("DESC LIMIT 200")):
        plan = connection.cursor().execute(f"EXPLAIN QUERY PLAN {sql}").fetchall()
        tables = {alias: table for table, alias in re.findall(r'"(\w+)" ([UV]\d)', sql)}
        steps = [step for *_ids, step in plan if not step.endswith("INDEX unread_mail")]  # Partial.
        scans = [step.split()[1] for step in steps if step.startswith("SCAN ")]
        walked += [tables.get(name, name) for name in scans]
    assert "agent_worker" in walked
    assert [table for table in walked if GROWING.search(table)] == []


def test_probes_answer_under_any_host_name_and_only_readiness_needs_the_database(desk, client):
    def statuses():
        headers = {"Host": "10.1.2.3:8000"}
        return [client.get(path, headers=headers).status_code for path in ("/livez", "/healthz")]

    def refuse(*call):
        raise OperationalError

    assert statuses() == [200, 200]
    with connection.execute_wrapper(refuse):
        assert statuses() == [200, 503]
