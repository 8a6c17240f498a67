import pytest
from django.db import connection

from accounts.models import ToolRight
from agent import gateway
from agent.models import CustomTool, Proposal
from agent.scope import Scope
from tests.custom.conftest import SECRET, schema
from tests.support.desk import refused


def test_a_description_that_is_unsafe_or_unsound_is_refused_by_its_field(tools, backend):
    for field, fields in [
        ("name", {"name": "refund_order"}),
        ("schema", {"schema": "{"}),
        ("url", {"url": "https://{email}.example/"}),
        ("url", {"url": backend.url + "/{missing}"}),
        ("url", {"url": backend.url + "/?{email}=1"}),
        ("headers", {"headers": "Host: {email}"}),
        ("secrets", {"secrets": SECRET}),
        ("bound_argument", {"bound_argument": ""}),
        ("scope", {"tier": "high_risk", "method": "POST"}),
        ("method", {"tier": "business"}),
        ("currency", {"amount_argument": "email"}),
        ("preview", {"preview": "{email.__class__}"}),
    ]:
        response = tools.post(**fields)
        assert field in response.context["form"].errors, fields
        assert "t0ken" not in response.text
    assert not CustomTool.objects.exists()


def test_a_secret_is_encrypted_kept_and_never_follows_a_tool_to_another_host(desk, tools):
    row = tools.add()
    url = f"/settings/tools/{row.pk}/"
    with connection.cursor() as cursor:
        cursor.execute("SELECT * FROM agent_customtool")
        stored = cursor.fetchall()
    assert "t0ken" not in f"{stored}{desk.admin.sees(url)}"

    moved = tools.post(url, secrets="", url="https://other.example/{email}")
    assert "secrets" in moved.context["form"].errors
    assert tools.post(url, secrets="", label="Points").status_code == 302
    assert SECRET in CustomTool.objects.get(label="Points").secret_headers


def test_rights_pass_neither_to_another_tier_nor_to_a_namesake(desk, tools):
    rights = ToolRight.objects.filter(tool="points")
    row = tools.add()
    tools.post(f"/settings/tools/{row.pk}/", label="Points")
    assert rights.exists()
    tools.post(f"/settings/tools/{row.pk}/", tier="business", method="POST")
    assert not rights.exists()

    desk.set_rights("agent", ask=frozenset(["points"]))
    desk.admin.clicks(f"/settings/tools/{row.pk}/delete/")
    tools.add(rights=False)
    assert not rights.exists()


def test_arguments_stay_data(desk, tools, backend):
    tools.for_staff(
        schema=schema(id="string", q="string", note="string", rest="string"),
        url=backend.url + "/a/{id}/b?q={q}",
        headers="X-Note: {note}",
    )
    scope, odd = Scope(desk.agent.user), "a&b=#?%2F\r\nX: é"

    gateway.ask(scope, "points", dict.fromkeys(["id", "q", "note", "rest", "unknown"], odd))
    for path in ("..", ".", "", "../x", "a/b", "a\\b", "..;x"):
        with refused("invalid_arguments"):
            gateway.ask(scope, "points", {"id": path})

    [request], sent = backend.requests, "a%26b%3D%23%3F%252F%0D%0AX%3A%20%C3%A9"
    assert request.path == f"/a/{sent}/b?q={sent}&rest={sent}"
    assert request.headers["X-Note"] == sent.replace("%3A", ":")


@pytest.mark.parametrize("amount", ["-5", "0", "1.005", "1e3", "NaN", "1_0"])
def test_only_a_plain_sum_is_an_amount(desk, tools, amount):
    tools.credit(scope="staff", bound_argument="")
    with pytest.raises(Exception, match=r"amount must|decimals"):
        desk.agent.ask("credit", amount=amount)


def test_a_test_of_a_write_must_be_meant_and_is_audited(desk, tools, backend):
    row = tools.credit(rights=False)
    url = f"/settings/tools/{row.pk}/test/"
    names = desk.admin.browser.get(url).context["form"].names
    values = {"email": "a@example.org", "amount": "3", "reason": ""}
    data = {f"call-{key}": values[name] for key, name in names.items()}
    data["call-version"] = row.version

    assert "really happens" in desk.admin.clicks(url, data).text
    assert backend.requests == []
    answer = desk.admin.clicks(url, data | {"call-is_meant": "on"}).text
    assert "CR-1" in answer
    assert "checked" not in answer
    assert [facts["amount"] for facts in desk.audited("custom_tool.tested")] == ["3.00"]


def test_staff_read_from_a_button_and_a_write_joins_a_waiting_card(desk, tools):
    chat = desk.asks_for_refund(desk.order())
    assert "Use a tool" not in desk.agent.sees(chat.inquiry.get_absolute_url())
    tools.add()
    tools.credit(schema=schema(email="string", amount="number"))
    assert "Use a tool" in desk.agent.sees(chat.inquiry.get_absolute_url())
    url = f"/inquiries/{chat.pk}/tools/"

    assert "4200" in desk.agent.clicks(f"{url}points/").text
    shown = desk.agent.clicks(f"{url}credit/", {"call-a0": "5"}).context["shown"]
    desk.agent.clicks(f"{url}credit/", {"call-a0": "5", "shown": shown})

    assert Proposal.objects.count() == 1
    assert chat.summaries[1:] == ["Credit 5"]
