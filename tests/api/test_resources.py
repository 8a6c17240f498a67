"""An integration's day, with the rights and the audit entries of the pages."""

from datetime import timedelta

from django.utils import timezone

from accounts.models import Team
from tickets.attachments.uploads import Upload
from tickets.models import Order, Ticket

V1 = "/api/v1/"


def ids(api, kind, **query):
    return [row["id"] for row in api.get(f"{V1}{kind}/", query).json()["results"]]


def test_a_new_inquirys_answer_is_what_reading_it_back_gives(api):
    made = api.post(f"{V1}inquiries/", {"customer_email": "A@example.org", "body": "Hi"}).json()

    assert made == api.get(f"{V1}inquiries/{made['id']}/").json()


def test_an_inquiry_is_moved_assigned_tagged_and_snoozed_in_one_call(desk, api):
    pk, team = desk.receive("Hi", route="none").pk, Team.objects.create(name="Trade")
    url, until = f"{V1}inquiries/{pk}/", timezone.now() + timedelta(days=1)
    change = {"team": team.pk, "owner": desk.agent.pk, "priority": "urgent", "status": "snoozed"}

    now = api.patch(url, change | {"snoozed_until": until, "tags": ["VIP", "old"]}).json()
    later = api.patch(url, {"owner": None, "add_tags": ["new"], "remove_tags": ["old"]}).json()

    assert now == now | change | {"tags": ["old", "vip"]}
    assert (later["owner"], later["tags"]) == (None, ["new", "vip"])
    assert ids(api, "inquiries", tag="VIP", team=team.pk) == [pk]
    assert desk.audited("inquiry.moved")[0]["api_key"]
    assert desk.agent.api().patch(url, {"status": "closed"}).status_code == 404


def test_a_change_is_refused_whole_if_it_is_misspelt_outdated_or_over_a_limit(desk, api):
    chat = desk.receive("Hi", route="none")
    url = f"{V1}inquiries/{chat.pk}/"
    seen = api.patch(url, {"tags": [str(number) for number in range(20)]}).json()["revision"]
    chat.writes("And another thing", route="none")

    assert api.patch(url, {"status": "closed", "revision": seen}).status_code == 409
    assert "asignee" in api.patch(url, {"status": "closed", "asignee": 1}).json()["fields"]
    assert api.patch(url, {"priority": "urgent", "add_tags": ["x"]}).status_code == 400
    assert (chat.inquiry.status, chat.inquiry.priority) == ("open", "normal")


def test_a_sync_finds_what_has_changed_since_it_last_looked(desk, api):
    noted, tagged, _still = (desk.receive("Hi", route="none").pk for _ in range(3))
    order, _other = desk.order(), desk.order()
    looked = timezone.now().isoformat()

    api.post(f"{V1}inquiries/{noted}/messages/", {"kind": "note", "body": "Hm"})
    api.patch(f"{V1}inquiries/{tagged}/", {"tags": ["vip"]})
    desk.supervisor.refund(order, "5.00")

    assert ids(api, "inquiries", updated_since=looked) == [tagged, noted]
    assert ids(api, "orders", updated_since=looked) == [order.pk]


def test_a_relay_fetches_files_and_unsent_replies_and_marks_them_sent(desk, api):
    chat = desk.receive("Hi", route="none", attachments=[Upload("a.html", b"<b>Hi</b>")])
    desk.agent.reply(chat, "Hello")
    [reply] = ids(api, "messages", delivery="no_mail")
    [first] = api.get(f"{V1}messages/", {"kind": "customer"}).json()["results"]

    file = api.get(f"{V1}attachments/{first['attachments'][0]['id']}/", HTTP_ACCEPT="image/*")

    assert (file.getvalue(), file["Content-Type"]) == (b"<b>Hi</b>", "application/octet-stream")
    assert api.post(f"{V1}messages/{reply}/sent/").json()["delivery"] == "copied"
    assert [api.post(f"{V1}messages/{pk}/sent/").status_code for pk in (reply, first["id"])] == [
        409
    ] * 2
    assert ids(api, "messages", delivery="no_mail") == []


def test_another_teams_work_is_in_no_list(desk):
    chat = desk.asks_for_refund(desk.order())
    outsider = desk.hire("agent", "outsider")
    outsider.user.teams.clear()

    for kind in ("inquiries", "messages", "proposals", "actions", "runs"):
        assert (bool(ids(desk.agent.api(), kind)), ids(outsider.api(), kind)) == (True, []), kind
    ticket = {"title": "Lid", "description": "Cracks", "inquiries": [chat.pk]}
    assert outsider.api().post(f"{V1}tickets/", ticket).json()["code"] == "inquiry_not_found"


def test_a_customer_is_made_found_changed_and_merged(desk, api):
    new = {"name": "Ada", "email": "Ada@example.org", "phone": "555 0100"}
    pk = api.post(f"{V1}customers/", new).json()["id"]
    url, twin = f"{V1}customers/{pk}/", desk.order().customer_id
    address = {"kind": "email", "value": "other@example.org"}

    assert api.post(f"{V1}customers/", new).json()["code"] == "contact_taken"
    assert ids(api, "customers", email="ADA@example.org", phone="555-0100") == [pk]
    assert desk.agent.api().post(f"{url}contacts/", address).status_code == 403
    added = api.post(f"{url}contacts/", address).json()["contacts"][-1]["id"]
    api.post(f"{url}contacts/{added}/remove/")
    api.post(f"{url}notes/", {"body": "Kind"})
    api.patch(url, {"name": "Ada L"})
    ada = api.post(f"{url}merge/", {"duplicate": twin}).json()

    assert (ada["name"], ada["notes"][0]["body"], ids(api, "customers")) == ("Ada L", "Kind", [pk])
    assert [c["value"] for c in ada["contacts"]] == [
        "ada@example.org",
        "5550100",
        "maya@example.org",
    ]


def test_a_ticket_is_opened_linked_and_resolved_through_the_gateway(desk, api):
    first, second = (desk.receive("Hi", route="none").pk for _ in range(2))
    new = {"title": "Lid", "description": "Cracks", "inquiries": [first]}
    pk = api.post(f"{V1}tickets/", new).json()["id"]
    url = f"{V1}tickets/{pk}/"

    api.post(f"{url}inquiries/", {"inquiries": [second]})
    api.post(f"{url}inquiries/{first}/remove/")
    api.patch(url, {"owner": desk.agent.pk})
    done = api.post(f"{url}comments/", {"body": "Fixed", "status": "resolved"}).json()

    assert (done["status"], done["owner"], done["comments"][0]["body"]) == (
        "resolved",
        desk.agent.pk,
        "Fixed",
    )
    assert ids(api, "inquiries", ticket=pk) == [second]
    assert [facts["tool"] for facts in desk.audited("tool.allowed")] == [
        "create_ticket",
        "update_ticket",
    ]


def test_a_key_that_cannot_approve_leaves_its_ticket_on_a_card(desk):
    api = desk.supervisor.api(can_approve=False)

    answer = api.post(f"{V1}tickets/", {"title": "Lid", "description": "Cracks"})

    assert (answer.status_code, answer.json()["status"]) == (202, "pending")
    assert not Ticket.objects.exists()


def test_an_article_changes_only_from_the_version_that_was_read(desk, api):
    new = {"title": "Returns", "body": "Free.", "is_public": True}
    pk = api.post(f"{V1}articles/", new).json()["id"]
    url = f"{V1}articles/{pk}/"

    edited = api.patch(url, {"version": 1, "body": "Xylophones too."}).json()

    assert edited == edited | {"title": "Returns", "is_public": True, "version": 2}
    assert ids(api, "articles", search="xylophones") == [pk]
    assert desk.agent.api().patch(url, {"version": 2, "title": "x"}).status_code == 403
    assert [api.delete(f"{url}?version={version}").status_code for version in (1, 2)] == [409, 204]


def test_each_of_many_orders_has_its_own_result(desk, api, new_order):
    known = desk.order()
    orders = [new_order, new_order | {"number": "2", "total": "1.234"}, "order", new_order]
    orders.append(new_order | {"number": known.number})

    results = api.post(f"{V1}orders/bulk/", {"orders": orders}).json()["results"]

    assert [each["status"] for each in results] == [201, 400, 400, 400, 200]
    assert ([*results[1]["error"]["fields"]], results[4]["id"]) == (["total"], known.pk)
    assert "500" in api.post(f"{V1}orders/bulk/", {"orders": [new_order] * 501}).json()["detail"]
    assert desk.agent.api().post(f"{V1}orders/bulk/", {"orders": []}).status_code == 403
    assert Order.objects.count() == 2


def test_a_run_shows_its_steps_and_the_log_its_entries(desk, api):
    run = desk.asks_for_refund(desk.order()).run.pk

    steps = api.get(f"{V1}runs/{run}/").json()["steps"]
    entries = api.get(f"{V1}audit/", {"run": run, "event": "tool"}).json()["results"]

    assert {("tool", "refund_order"), ("permission", "tool.allowed")} <= {
        (s["kind"], s["name"]) for s in steps
    }
    assert {entry["event"] for entry in entries} == {"tool.allowed"}


def test_read_tools_are_called_and_others_need_a_card(desk, api):
    number = desk.order().number
    arguments = {"order_number": number, "amount": "5", "reason": "Late"}

    def call(name):
        return api.post(f"{V1}tools/{name}/call/", {"arguments": arguments})

    tiers = {tool["name"]: tool["tier"] for tool in api.get(f"{V1}tools/").json()["results"]}

    assert (tiers["get_order"], tiers["refund_order"], "hand_over" in tiers) == (
        "read",
        "business",
        False,
    )
    assert number in call("get_order").json()["result"].values()
    assert call("refund_order").json()["code"] == "needs_a_proposal"
    assert call("nothing").json()["code"] == "unknown_tool"
