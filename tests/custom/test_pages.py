from decimal import Decimal

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.html import strip_tags

from accounts.models import ToolRight
from agent import gateway
from agent.models import CustomTool, Proposal
from agent.scope import Scope
from infrastructure.refusals import Refusal
from tests.custom.conftest import SECRET, schema
from tests.support.desk import CUSTOMER, refused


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
    with pytest.raises(Refusal, match=r"amount must|decimals"):
        desk.agent.ask("credit", email=CUSTOMER, amount=amount)


def presses_test(person, row, **typed):
    """Fills in the Test dialog, and confirms whatever it previews."""
    url = f"/settings/tools/{row.pk}/test/"
    form = person.browser.get(url).context["form"]
    data = {field.html_name: typed.get(field.label.split()[0].lower(), "") for field in form}
    answer = person.clicks(url, data)
    shown = answer.context.get("shown")
    return person.clicks(url, data | {"shown": shown}) if shown else answer


@pytest.mark.parametrize(
    ("terms", "code"),
    [
        (
            {
                "tier": "read",
                "amount_argument": "",
                "currency": "",
                "payee_argument": "",
                "rights": False,
            },
            "not_allowed",
        ),
        ({"rights": False}, "not_allowed"),
        ({"tier": "high_risk"}, "grant_required"),
        ({"is_on": ""}, "unknown_tool"),
    ],
)
def test_the_test_button_gets_the_gateways_verdict(desk, tools, backend, terms, code):
    row = tools.credit(scope="staff", bound_argument="", **terms)

    answer = presses_test(desk.admin, row, email=CUSTOMER, amount="3")
    assert answer.context["form"].non_field_errors()

    assert [facts["code"] for facts in desk.audited("tool.refused")] == [code]
    assert (backend.requests, Proposal.objects.count()) == ([], 0)


def test_a_test_of_a_write_is_a_card_and_counts_towards_the_ceiling(desk, tools, backend):
    row = tools.credit()
    desk.set_rights("admin", is_unlimited=False, ceilings={"USD": Decimal(5)})
    chat = desk.receive("A test.", route="none")
    for wrong in ("", "x", "9" * 30, chat.pk + 1):
        answer = presses_test(desk.admin, row, inquiry=wrong, amount="3")
        assert "inquiry" in answer.context["form"].errors

    first, second = (presses_test(desk.admin, row, inquiry=chat.pk, amount="3") for _each in "12")

    assert "CR-1" in desk.admin.sees(first["HX-Redirect"])
    assert Proposal.objects.pending().get().get_absolute_url() == second["HX-Redirect"]
    assert [request.body for request in backend.requests] == [{"email": CUSTOMER, "amount": "3"}]


def test_a_test_of_a_read_shows_its_answer(desk, tools):
    chat = desk.receive("A test.", route="none")

    assert "4200" in presses_test(desk.admin, tools.add(), inquiry=chat.pk).text
    assert [facts["tool"] for facts in desk.audited("tool.allowed")] == ["points"]


def test_history_calls_tools_by_their_labels_at_no_cost_for_each(desk, tools):
    def read_after_adding(*names):
        for name in names:
            tools.add(name=name, label=f"Label of {name}", rights=False)
        desk.set_rights("agent", ask=frozenset(names))
        with CaptureQueriesContext(connection) as queries:
            return desk.admin.sees("/audit/"), sum("customtool" in q["sql"] for q in queries)

    (_page, for_one), (page, for_four) = read_after_adding("a"), read_after_adding("b", "c", "d")

    assert "saved the tool “Label of d”" in strip_tags(page)
    assert "ask for “Label of b”" in page
    assert for_four == for_one


@pytest.mark.parametrize(
    "header", ["Cookie: a=b; session={}; c=d", 'Authorization: Token token="{}"', "X-Key: {}"]
)
def test_a_secret_is_hidden_even_if_it_is_echoed_without_its_wrapping(desk, tools, backend, header):
    tools.for_staff(secrets=header.format(SECRET))
    backend.answer = {"you": SECRET}

    answer = gateway.ask(Scope(desk.agent.user), "points", {"email": CUSTOMER})

    assert answer == {"result": {"you": "[secret]"}}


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
