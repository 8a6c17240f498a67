"""What every call shares: errors, filters, pages, limits and safe repeats."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from unittest.mock import patch

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone
from waitress.adjustments import Adjustments

from accounts import idempotency, throttling
from accounts.models import KeptCall
from agent.models import Proposal
from countersign.api import router
from infrastructure.large_bodies import Parser
from tests.access import rows
from tickets.inquiries import conversation
from tickets.models import Inquiry

V1 = "/api/v1/"
NEW = {"customer_email": "maya@example.org", "body": "Hello", "route": "none"}
ONCE = {"Idempotency-Key": "once"}
LISTS = [prefix for prefix, view, _name in router.registry if hasattr(view, "list")]


def crash(*args, **kwargs):
    raise RuntimeError("a private detail")


def test_every_status_has_the_one_shape_of_error(desk, api, client, monkeypatch):
    monkeypatch.setattr(conversation, "start", crash)
    api.raise_request_exception = False

    answers = [
        api.get(f"{V1}orders/", headers={"Host": "elsewhere.example"}),
        client.get(f"{V1}orders/"),
        desk.agent.api().get(f"{V1}audit/"),
        api.get(V1),
        api.put(f"{V1}orders/"),
        api.get(f"{V1}orders/", HTTP_ACCEPT="text/html"),
        api.post(f"{V1}orders/", {"number": "x" * 6 * 2**20}),
        api.generic("POST", f"{V1}orders/", "a", "text/plain"),
        api.post(f"{V1}inquiries/", NEW),
    ]

    assert [each.status_code for each in answers] == [400, 401, 403, 404, 405, 406, 413, 415, 500]
    assert all(each.json().keys() == {"code", "detail"} for each in answers)
    assert "private" not in answers[-1].text


def test_a_call_to_no_known_version_has_that_shape_too(api):
    for path in ("/api/", "/api/v1", "/api/orders/", "/api/v2/orders/"):
        assert api.post(path).json()["code"] == "not_found"


def test_the_web_servers_own_refusal_of_a_large_body_has_that_shape_too():
    parser = Parser(Adjustments(max_request_body_size=2**20))

    parser.received(b"POST /api/v1/orders/ HTTP/1.1\r\nContent-Length: 9999999\r\n\r\n")

    status, _headers, body = parser.error.to_response()
    assert (status[:3], body[:21]) == ("413", b'{"code": "too_large",')


def test_a_filter_that_is_not_understood_is_refused(api):
    queries = ["statsu=open", "limit=0", "limit=x", "cursor=x", "cursor="]
    calls = [(kind, query) for kind in LISTS for query in queries[: 3 if kind == "tools" else 5]]
    calls += [("orders", query) for query in ("number=", "source=shop", "updated_since=today")]
    calls += [("inquiries", query) for query in ("status=open&status=closed", "owner=1.5")]

    for kind, query in calls:
        error = api.get(f"{V1}{kind}/?{query}").json()
        assert [*error["fields"]] == [query.partition("=")[0]], (kind, query)


def test_pages_hold_each_row_once_while_rows_arrive_and_never_use_an_offset(
    desk, api, django_assert_max_num_queries
):
    made = [desk.receive("Hi", route="none").pk for _ in range(5)]
    seen, url = [], f"{V1}inquiries/?limit=2"

    while url:
        with django_assert_max_num_queries(4) as queries:
            page = api.get(url).json()
        assert not any("OFFSET" in q["sql"] or "COUNT" in q["sql"] for q in queries)
        seen, url = seen + [row["id"] for row in page["results"]], page["next"]
        desk.receive("Meanwhile", route="none")

    assert seen == made[::-1]


def test_no_lists_queries_grow_with_its_rows(desk, api, django_assert_max_num_queries):
    rows.make(desk)
    api.get(f"{V1}teams/")  # The first call notes the key's use.

    for kind in set(LISTS) - {"tools"}:
        with django_assert_max_num_queries(9) as one:
            assert api.get(f"{V1}{kind}/?limit=1").json()["results"], kind
        with django_assert_max_num_queries(len(one)):
            api.get(f"{V1}{kind}/")


def test_a_key_over_its_limit_is_told_when_to_come_back(desk, api, monkeypatch):
    monkeypatch.setattr(throttling, "CALLS", throttling.PerMinute(2, "calls"))

    *allowed, refused = (api.get(f"{V1}teams/") for _ in range(3))

    assert [each.status_code for each in (*allowed, refused)] == [200, 200, 429]
    assert (refused.json()["code"], 0 < int(refused["Retry-After"]) <= 60) == ("throttled", True)
    assert desk.supervisor.api().get(f"{V1}teams/").status_code == 200
    later = throttling.monotonic() + int(refused["Retry-After"])
    monkeypatch.setattr(throttling, "monotonic", lambda: later)
    assert api.get(f"{V1}teams/").status_code == 200


def test_bad_keys_are_limited_and_lock_no_good_one_out(api, monkeypatch):
    monkeypatch.setattr(throttling, "BAD_KEYS", throttling.PerMinute(1, "bad keys"))
    stranger = Client(headers={"Authorization": "Bearer wrong"})

    statuses = [who.get(f"{V1}teams/").status_code for who in (stranger, stranger, api)]

    assert statuses == [401, 429, 200]


@pytest.mark.parametrize("kind", ["inquiries", "proposals"])
def test_simultaneous_repeats_are_done_once_and_all_get_the_answer(desk, kind):
    refund = {"order_number": desk.order().number, "amount": "5", "reason": "Late"}
    body = NEW if kind == "inquiries" else {"tool": "refund_order", "arguments": refund}
    together = threading.Barrier(4)

    def post(api):
        together.wait()
        try:
            return api.post(f"{V1}{kind}/", body, headers=ONCE)
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(post, [desk.supervisor.api() for _ in range(4)]))

    assert [(each.status_code, each.json()) for each in answers] == [(201, answers[0].json())] * 4
    assert sum("Idempotent-Replayed" in each for each in answers) == 3
    assert Inquiry.objects.count() + Proposal.objects.count() == 1


def test_a_refusal_stays_on_record_and_leaves_the_key_free(desk, new_order):
    api = desk.agent.api()

    assert api.post(f"{V1}orders/", new_order, headers=ONCE).status_code == 403
    assert len(desk.audited("access.refused")) == 1
    assert api.post(f"{V1}inquiries/", NEW, headers=ONCE).status_code == 201
    assert api.post(f"{V1}customers/", NEW, headers=ONCE).json()["code"] == "idempotency_key_reused"


def test_a_crash_before_the_answer_is_kept_undoes_the_work_too(api):
    with patch.object(idempotency, "update_if", crash), pytest.raises(RuntimeError):
        api.post(f"{V1}inquiries/", NEW, headers=ONCE)

    assert api.post(f"{V1}inquiries/", NEW, headers=ONCE).status_code == 201
    assert Inquiry.objects.count() == 1


def test_a_call_that_may_have_reached_outside_is_not_repeated_after_a_crash(api, monkeypatch):
    def post():
        return api.post(f"{V1}tools/find_orders/call/", {}, headers=ONCE)

    monkeypatch.setattr(idempotency, "sleep", lambda seconds: None)
    with patch.object(idempotency, "update_if", crash), pytest.raises(RuntimeError):
        post()

    assert post().json()["code"] == "in_progress"
    KeptCall.objects.update(created_at=timezone.now() - timedelta(days=29))
    idempotency.forget_old()
    assert post().json()["code"] == "outcome_unknown"
    KeptCall.objects.update(created_at=timezone.now() - timedelta(days=31))
    idempotency.forget_old()
    assert post().status_code == 200
