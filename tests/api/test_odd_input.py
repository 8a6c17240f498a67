"""Whatever is sent, the answer is JSON with a cause, and never a server error."""

import json
from base64 import b64encode
from io import StringIO

from django.core.management import call_command

ODD = [
    *("null", "true", "-1", "1.5", "1e999999", "NaN", "9" * 40, "[]", "[null]", "{}", '""'),
    *('"\\u0000"', '"\\ud800"', '{"\\ud800": "\\u0000"}', json.dumps("ﷺ" * 60)),
    *('"0001-01-01T00:00:00Z"', '"9999-12-31T23:59:59-12:00"'),
    *("[" * depth + "]" * depth for depth in (500, 900, 50_000)),
]
LISTS = ["orders", "inquiries", "proposals", "runs", "tickets"]


def variants(value):
    """The body as JSON, with each odd value in each of its places in turn."""
    yield from ODD
    keys = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else []
    )
    for key in keys:
        marked = value.copy()
        marked[key] = "HERE"
        yield from (json.dumps(marked).replace('"HERE"', odd) for odd in variants(value[key]))


def breaking(api, method, url, body):
    api.raise_request_exception = False
    return [
        text[:300]
        for text in variants(body)
        if (response := api.generic(method, url, text, "application/json")).status_code >= 500
        or (response.status_code >= 400 and not response.json()["detail"])
    ]


def test_odd_orders(desk, api, new_order):
    new_order |= {"source": "ledger", "placed_at": "2024-01-01T00:00Z", "shipping_address": "Here"}
    new_order |= {"customer_name": "Maya", "shipments": [{"url": "https://t.example/1"}]}

    assert breaking(api, "POST", "/api/v1/orders/", new_order) == []


def test_a_date_that_no_time_zone_could_show_is_refused(api, new_order):
    response = api.post("/api/v1/orders/", new_order | {"placed_at": "0001-01-01T00:00:00Z"})

    assert "placed_at" in response.json()["fields"]


def test_odd_inquiries_and_messages(desk, api):
    new = {"customer_email": "a@example.org", "subject": "s", "body": "b", "route": "none"}
    messages = f"/api/v1/inquiries/{desk.receive('Hi', route='none').pk}/messages/"

    assert breaking(api, "POST", "/api/v1/inquiries/", new | {"verified": True}) == []
    assert breaking(api, "POST", messages, {"kind": "note", "body": "b"}) == []


def test_odd_decisions_and_edits(desk, api):
    order = desk.order()
    chat = desk.asks_for_refund(order)
    url = f"/api/v1/proposals/{chat.proposal.pk}/"
    # The last action is always refused, so that the card stays at its first version.
    arguments = {"order_number": order.number, "amount": "5", "reason": "x"}
    api.raise_request_exception = False

    assert breaking(api, "POST", f"{url}approve/", {"version": 7}) == []
    for text in variants({"tool": "refund_order", "arguments": arguments}):
        body = f'{{"version": 1, "actions": [{text}, {{"tool": "x"}}]}}'
        assert api.generic("PATCH", url, body, "application/json").status_code == 400, text[:200]
    assert breaking(api, "POST", f"{url}reject/", {"version": 7, "reason": "r"}) == []
    assert (chat.proposal.version, desk.refunded(order)) == (1, 0)


def test_odd_queries_and_ids(desk, api):
    desk.asks_for_refund(desk.order())
    cursors = [b64encode(text).decode() for text in (b"p=x", b"p=%00", b"p=" + b"9" * 40, b"o=-1")]

    for kind in LISTS:
        for name in ("inquiry", "number", "status", "source", "intent", "limit", "cursor"):
            for value in ("\0", "9" * 40, "-1", "1.5", "é", *cursors):
                response = api.get(f"/api/v1/{kind}/", {name: value})
                assert response.status_code in (200, 400, 404), (kind, name, value)
        for pk in ("0", "9" * 18, "9" * 40, "x"):
            assert api.get(f"/api/v1/{kind}/{pk}/").json()["code"] == "not_found"


def test_every_call_needs_a_key_and_a_session_is_not_one(desk, client):
    for kind in LISTS:
        assert desk.admin.browser.get(f"/api/v1/{kind}/").status_code == 401
    assert client.get("/healthz").status_code == 200


def test_other_bodies_and_methods_are_refused_in_json(api):
    url = "/api/v1/inquiries/"

    assert api.generic("POST", url, b"\xff{", "application/json").json()["code"] == "parse_error"
    assert api.generic("POST", url, "a=b", "text/plain").status_code == 415
    assert "limit" in api.post(url, {"body": "x" * 32 * 2**20}).json()["detail"]
    assert "limit" in api.post("/api/v1/orders/", {"number": "x" * 6 * 2**20}).json()["detail"]
    assert api.delete(url).status_code == 405
    assert "slash" in api.post(url.rstrip("/"), {}).json()["detail"]


def test_the_schema_is_valid_and_generates_with_no_warnings(api):
    call_command("spectacular", "--fail-on-warn", "--validate", stdout=StringIO())

    assert "/api/v1/proposals/{id}/approve/" in api.get("/api/v1/schema/").text
