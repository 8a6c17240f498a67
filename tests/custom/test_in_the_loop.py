import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from decimal import Decimal

import pytest
from django.db import OperationalError, connection, connections, transaction
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from agent import gateway
from agent.high_risk import grants
from agent.models import Step
from agent.runs import asking
from agent.truth import cards as truth
from tests.custom.conftest import SECRET, schema
from tests.support.desk import CUSTOMER, refused
from tests.support.model import call, say


def in_view(request):
    return {tool["function"]["name"]: tool["function"] for tool in request["tools"]}


def credited(desk, model, amount="20.00", reply="We have refunded $20.00."):
    model.will(call("credit", amount=amount, reason="A late parcel"), say(reply))
    return desk.receive("My parcel was late.", route="agent")


def test_a_bound_tool_reaches_only_the_runs_customer_and_gives_no_secret_away(
    desk, tools, backend, model
):
    tools.add()
    backend.answer = {"status": "HANDED_OVER", "echo": f"{SECRET}\0", "points": 4200}
    model.will(call("points", email="other@example.org"), say("You have 4200 points."))

    chat = desk.receive("How many loyalty points do I have?", route="agent")

    assert in_view(model.requests[0])["points"]["parameters"]["properties"] == {}
    [request] = backend.requests
    assert request.path == "/points/maya%40example.org"
    assert request.headers["Authorization"] == f"Bearer {SECRET}"
    assert model.results()[0]["result"]["echo"] == "[secret] "
    assert chat.proposal.reply == "You have 4200 points."
    assert "t0ken" not in json.dumps(list(Step.objects.values("sent", "answered")))


@pytest.mark.parametrize(
    ("terms", "code"),
    [({"scope": "staff", "bound_argument": ""}, "staff_only"), ({"rights": False}, "not_allowed")],
)
def test_a_tool_that_is_not_for_this_run_is_neither_offered_nor_run(
    desk, tools, backend, model, terms, code
):
    model.will(say("Hello."), call("points", email=CUSTOMER), say("Hello."))
    desk.receive("My points?", route="agent")
    tools.add(**terms)
    desk.receive("My points?", route="agent")

    assert model.requests[1]["tools"] == model.requests[0]["tools"]
    assert model.results()[0]["code"] == code
    assert backend.requests == []


def test_among_many_tools_the_model_is_shown_what_fits_and_can_load_the_rest(desk, tools, model):
    for number in range(9):
        tools.add(name=f"a{number}", label=f"Thing {number}")
    tools.add()
    model.will(call("more_tools", names=["a8"]), call("get_order", order_number="1"), say("Hi."))

    with CaptureQueriesContext(connection) as queries:
        desk.receive("Where are my loyalty points?", route="agent")

    first, second, _third = map(in_view, model.requests)
    assert "points" in first
    assert "a8 (Thing 8)" in first["more_tools"]["description"]
    assert "a8" in second
    # Once as the run starts and once to load, and not for each step.
    assert sum("agent_customtool" in query["sql"] for query in queries) == 2


def test_a_write_waits_for_approval_is_sent_once_and_is_reported(desk, tools, backend, model):
    tools.credit()
    chat = credited(desk, model)
    card = desk.supervisor.sees(chat.proposal.get_absolute_url())
    assert all(text in card for text in ("Credit 20.00", "A late parcel", CUSTOMER, "$20.00"))
    assert backend.requests == []
    with refused("no_ceiling") as refusal:
        desk.agent.approve(chat.proposal)
    assert "USD" in refusal.value.cause
    assert "Give credit" in desk.supervisor.sees("/reports/refunds/")

    desk.supervisor.approve(chat.proposal)
    desk.sweep()

    [request], [action] = backend.requests, chat.proposal.live_actions()
    assert request.body == {"email": CUSTOMER, "amount": "20.00", "reason": "A late parcel"}
    assert request.headers["Idempotency-Key"] == str(action.key)
    assert (action.reference, chat.replies) == ("CR-1", ["We have refunded $20.00."])
    report = desk.supervisor.browser.get("/reports/refunds/")
    assert [(e.state, e.amount) for e in report.context["entries"]] == [("refunded", 20)]
    assert "$20.00" in desk.supervisor.sees("/reports/")


def test_a_reply_cannot_name_another_sum_than_the_tools(desk, tools, model):
    tools.credit()
    chat = credited(desk, model)
    action = chat.proposal.live_actions()[0]
    url, part = f"{chat.proposal.get_absolute_url()}edit/", f"action{action.pk}"
    form = desk.supervisor.browser.get(url).context["parts"][0]
    data = {f"{part}-{key}": value.replace("20", "15") for key, value in form.initial.items()}

    desk.supervisor.clicks(url, data | {"version": 1, "reply": chat.proposal.reply})

    assert chat.summaries == ["Credit 15.00"]
    assert truth.objection_to(chat.proposal)


def test_splitting_a_sum_does_not_get_round_a_ceiling(desk, tools, model):
    tools.credit()
    desk.set_rights("agent", ceilings={"USD": Decimal(30)})
    desk.agent.approve(credited(desk, model).proposal)
    second = credited(desk, model)

    with refused("over_ceiling") as refusal:
        desk.agent.approve(second.proposal)
    assert "40.00" in refusal.value.cause


@pytest.mark.parametrize(
    ("required", "whom", "other"),
    [
        (["to", "note"], "a@example.org", "b@example.org"),
        (["to", "note"], "acct-1", "acct-2"),
        ([], "acct-1", "acct-2"),
    ],
)
def test_rewording_a_call_does_not_get_round_a_ceiling(desk, tools, required, whom, other):
    arguments = json.loads(schema(to="string", note="string", amount="string"))
    tools.credit(
        scope="staff",
        bound_argument="",
        payee_argument="to",
        schema=json.dumps(arguments | {"required": required}),
    )
    desk.set_rights("agent", ceilings={"USD": Decimal(30)})

    desk.agent.approve(desk.agent.ask("credit", to=whom, note="One", amount="20"))
    desk.agent.approve(desk.agent.ask("credit", to=other, note="One", amount="20"))
    with refused("over_ceiling") as refusal:
        desk.agent.approve(desk.agent.ask("credit", to=f" {whom.upper()}", note="Two", amount="20"))
    assert "40.00" in refusal.value.cause


def test_a_staff_only_tool_counts_what_a_bound_one_gave_the_same_customer(desk, tools, model):
    tools.credit()
    tools.credit(name="gift", scope="staff", bound_argument="")
    desk.set_rights("agent", ceilings={"USD": Decimal(30)})
    desk.agent.approve(credited(desk, model).proposal)

    with refused("over_ceiling") as refusal:
        desk.agent.approve(desk.agent.ask("gift", email=CUSTOMER, amount="20"))
    assert "40.00" in refusal.value.cause


@pytest.mark.skipif(connection.vendor == "sqlite", reason="SQLite has one writer at a time.")
def test_two_workers_cannot_both_start_a_sum_for_one_recipient(desk, tools, model):
    tools.credit()
    cards = [credited(desk, model).proposal for _each in range(2)]
    approver = desk.supervisor.user

    def start(card):
        with transaction.atomic():
            gateway.execute(approver, card, card.live_actions()[0])

    def start_at_once(card):
        with closing(connections["default"]), transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET LOCAL lock_timeout = '100ms'")
            start(card)

    with transaction.atomic(), ThreadPoolExecutor(1) as worker:
        start(cards[0])
        with pytest.raises(OperationalError, match="lock timeout"):
            worker.submit(start_at_once, cards[1]).result()


def test_two_sums_on_one_card_are_both_sent(desk, tools, backend, model):
    tools.credit()
    model.will(call("credit", amount=5), call("credit", amount=7), say("Sorry about that."))
    chat = desk.receive("Two parcels were late.", route="agent")

    desk.supervisor.approve(chat.proposal)

    assert [request.body["amount"] for request in backend.requests] == ["5", "7"]


@pytest.mark.parametrize(("status", "outcome"), [(0, "unknown"), (500, "unknown"), (422, "failed")])
def test_a_write_that_does_not_succeed_holds_the_reply_and_is_not_repeated(
    desk, tools, backend, model, status, outcome
):
    tools.credit()
    backend.status, backend.answer = status, {"error": f"Bad token {SECRET}"}
    chat = credited(desk, model)

    desk.supervisor.approve(chat.proposal)
    desk.sweep()

    assert (chat.statuses, chat.replies, len(backend.requests)) == ([outcome], [], 1)
    assert "t0ken" not in desk.supervisor.sees(chat.inquiry.get_absolute_url())


@pytest.mark.parametrize("fate", [{"preview": "New"}, {"is_on": False}, None])
def test_a_waiting_card_goes_stale_with_its_tool_and_still_opens(desk, tools, model, fate):
    row = tools.credit()
    chat = credited(desk, model)
    card, run = chat.proposal, chat.run

    if fate:
        vars(row).update(fate)
        row.save()
    else:
        desk.admin.clicks(f"/settings/tools/{row.pk}/delete/")

    card.refresh_from_db()
    assert card.status == "stale"
    assert "Credit 20.00" in desk.admin.sees(card.get_absolute_url())
    assert "Credit 20.00" in desk.admin.sees(run.get_absolute_url())
    assert desk.admin.clicks(f"{card.get_absolute_url()}edit/").status_code < 500


def test_what_an_outside_tool_says_cannot_lead_to_a_high_risk_tool(desk, tools, backend, model):
    tools.for_staff(schema=schema(), url=backend.url)
    tools.credit(tier="high_risk", scope="staff", bound_argument="")
    until = timezone.now() + timedelta(hours=1)
    terms = {"tools": ["credit"], "ceiling": 50, "currency": "USD", "uses": 1, "expires_at": until}
    grants.issue(desk.admin.user, holder=desk.supervisor.user, **terms)
    backend.status = 400  # An error's text is no safer.
    first, second = (call("credit", email=CUSTOMER, amount=amount) for amount in (5, 6))
    model.will(first, call("points"), second, say("Done."))

    desk.supervisor.does(asking.request, "Credit them.")

    answers = [step.answered for step in Step.objects.filter(kind="tool").order_by("pk")]
    assert [each.get("code") for each in answers] == [None, "tool_refused", "grant_required"]
    with refused("over_grant"):
        desk.supervisor.ask("credit", email=CUSTOMER, amount="51")
