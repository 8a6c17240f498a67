import re
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone
from rest_framework.test import APIClient

from accounts import keys, people, roles
from accounts.models import ApiKey, AuditEntry, Resource, Role
from countersign.api import router
from tests.high_risk.test_grants import grant_to


def issue(desk, person, **fields):
    return desk.admin.clicks(reverse("issue_api_key"), {"name": "Shop", "user": person.pk} | fields)


def secret_in(response):
    return re.search(r"cs_[\w-]{40,}", response.text)[0]


def client_with(secret):
    client = APIClient(headers={"Authorization": f"Bearer {secret}"})
    client.default_format = "json"
    return client


def test_a_key_is_shown_once_and_does_only_what_it_was_given(desk):
    issued = issue(desk, desk.agent, orders="write", tickets="read", days=30)
    secret, page = secret_in(issued), desk.admin.sees(reverse("api_keys"))
    api = client_with(secret)

    assert "no-store" in issued["Cache-Control"]
    assert secret[:9] in page
    assert "Reads and changes: Orders" in page
    assert "Only reads: Tickets" in page
    assert (
        secret not in f"{page} {list(ApiKey.objects.values())} {list(AuditEntry.objects.values())}"
    )
    assert api.get("/api/v1/orders/").status_code == 200
    assert api.get("/api/v1/inquiries/").json()["code"] == "scope_required"
    order = {"number": "1", "status": "pending", "currency": "USD", "total": "1", "lines": []}
    assert api.post("/api/v1/orders/", order).json()["code"] == "not_allowed"  # As for the agent.


def test_a_read_only_key_is_refused_every_call_that_is_not_a_read(desk):
    api = client_with(secret_in(issue(desk, desk.admin, **dict.fromkeys(Resource.values, "read"))))
    calls = [
        (method, reverse(url.name, kwargs=dict.fromkeys(url.pattern.regex.groupindex, 1)))
        for url in router.urls
        for method in url.callback.actions
        if method not in ("get", "head") and url.name != "tool-call"
    ]
    calls.append(("post", reverse("tool-call", args=["refund_order"])))

    codes = {call: getattr(api, call[0])(call[1], {}).json()["code"] for call in calls}

    assert len(codes) > 8
    assert codes == dict.fromkeys(calls, "scope_required")


def test_a_key_for_tickets_can_ask_for_one_and_for_nothing_else(desk):
    api = client_with(secret_in(issue(desk, desk.admin, tickets="write")))

    assert api.post("/api/v1/tickets/", {"title": "Leak", "description": "Lid"}).status_code == 202
    offered = {tool["name"] for tool in api.get("/api/v1/tools/").json()["results"]}
    assert offered == {"find_tickets", "create_ticket", "update_ticket"}


def test_a_key_ends_when_it_is_revoked_or_expires(desk):
    revoked = secret_in(issue(desk, desk.agent, orders="read"))
    expired = keys.issue(None, desk.agent.user, can_approve=False, expires_at=timezone.now())
    assert keys.holder(revoked) == desk.agent.user

    desk.admin.clicks(reverse("revoke_api_key", args=[ApiKey.objects.get(name="Shop").pk]))

    assert (keys.holder(revoked), keys.holder(expired)) == (None, None)
    assert desk.audited("api_key.revoked") == [{"user": desk.agent.pk}]


def test_deactivating_someone_ends_for_good_every_key_that_they_have_seen(desk):
    leaver = desk.hire("admin", "leaver")
    own = keys.issue(None, leaver.user, can_approve=True)
    issued = keys.issue(leaver.user, desk.agent.user, can_approve=False)
    unseen = keys.issue(None, desk.agent.user, can_approve=False)

    desk.admin.does(people.deactivate, leaver.user)
    desk.admin.does(people.reactivate, leaver.user)

    assert list(map(keys.holder, (own, issued, unseen))) == [None, None, desk.agent.user]


@pytest.mark.parametrize("how", ["another role", "fewer rights", "role removed"])
def test_whoever_stops_being_an_admin_loses_the_keys_that_act_as_colleagues(desk, how):
    deputy = desk.admin.does(roles.add, "Deputy", like=Role.objects.get(key="admin"))
    former, agent = desk.hire(deputy.key, "former"), Role.objects.get(key="agent")
    secrets = [
        keys.issue(issuer and issuer.user, holder.user, can_approve=False)
        for issuer, holder in [
            *((former, desk.admin), (former, former)),
            *((desk.admin, former), (None, desk.agent)),
        ]
    ]

    if how == "another role":
        desk.admin.does(people.update, former.user, role=agent)
    elif how == "fewer rights":
        desk.set_rights(deputy.key, abilities=frozenset())
    else:
        desk.admin.does(roles.remove, deputy, agent)

    assert list(map(keys.holder, secrets)) == [None, former.user, former.user, desk.agent.user]
    assert desk.audited("api_key.revoked") == [{"user": desk.admin.pk}]


def test_an_admin_cannot_approve_as_a_colleague(desk):
    response = issue(desk, desk.supervisor, proposals="write", can_approve="on")

    assert "cannot decide proposals in their name" in response.text
    assert 'value="Shop"' in response.text
    assert not ApiKey.objects.exists()


def test_an_admin_cannot_ask_as_a_colleague_to_be_the_second_person(desk):
    grant_to(desk, desk.supervisor)
    arguments = {"order_numbers": [desk.order().number], "reason": "Recall"}
    call = {"tool": "bulk_refund", "arguments": arguments}
    delegated = client_with(secret_in(issue(desk, desk.supervisor, proposals="write")))

    assert delegated.post("/api/v1/proposals/", call).json()["code"] == "grant_required"
    assert "Select a valid choice" in issue(desk, desk.supervisor, runs="write").text
    assert delegated.post("/api/v1/runs/", {"instruction": "Refund"}).status_code == 403
    assert desk.supervisor.api().post("/api/v1/proposals/", call).status_code == 201


def test_a_key_that_could_do_nothing_is_not_issued(desk):
    assert "access to something" in issue(desk, desk.admin).text
    assert "To decide proposals" in issue(desk, desk.admin, orders="read", can_approve="on").text
    assert not ApiKey.objects.exists()


def test_a_busy_key_costs_one_query_and_its_use_is_noted_now_and_then(
    desk, django_assert_num_queries
):
    secret = keys.issue(None, desk.agent.user, can_approve=False)
    earlier = timezone.now() - timedelta(minutes=6)
    ApiKey.objects.update(last_used_at=earlier)

    keys.holder(secret)

    assert ApiKey.objects.get().last_used_at > earlier
    with django_assert_num_queries(1):
        assert keys.holder(secret).role.key == "agent"


def test_a_key_with_fewer_rights_is_not_given_another_keys_answer(desk):
    def post(path, body, **terms):
        api = client_with(keys.issue(None, desk.supervisor.user, **{"can_approve": True} | terms))
        return api.post(f"/api/v1/{path}/", body, headers={"Idempotency-Key": path})

    order = desk.order()
    card = desk.asks_for_refund(order).proposal
    calls = [
        ("tools/get_order/call", {"arguments": {"order_number": order.number}}, {"scopes": []}),
        (f"proposals/{card.pk}/approve", {"version": card.version}, {"can_approve": False}),
    ]

    for path, body, fewer in calls:
        assert post(path, body).status_code == 200
        assert post(path, body, **fewer).json()["code"] == "idempotency_key_reused"
        assert post(path, body)["Idempotent-Replayed"] == "true"  # A key may be replaced.
