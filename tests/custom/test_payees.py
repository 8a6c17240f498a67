"""Whom a tool pays: ceilings count by it, and a card says when it is not the customer."""

from decimal import Decimal

import pytest

from agent.autopilot.kinds import Kind
from agent.models import CustomTool
from tests.autopilot.steps import stances, turn_on
from tests.custom.conftest import schema
from tests.support.desk import CUSTOMER, refused
from tests.support.model import call, say

ARGUMENTS = schema(email="string", to="string", amount="string", memo="string")
STRANGER = "who is not known to be this customer"


@pytest.fixture
def pays(desk, tools, model):
    def pays(*payees, sender=CUSTOMER, amount="20.00"):
        calls = [call("credit", to=to, amount=amount, memo=sender, email=sender) for to in payees]
        model.will(*calls, say("Sorry for the wait."))
        return desk.receive("My parcel was late.", sender=sender, route="agent", verified=True)

    tools.credit(scope="public", bound_argument="", payee_argument="to", schema=ARGUMENTS)
    desk.set_rights("agent", ceilings={"USD": Decimal(30)})
    return pays


def test_a_tool_that_moves_money_must_say_whom_it_pays(tools):
    terms = {"tier": "business", "method": "POST", "amount_argument": "amount", "currency": "USD"}
    for scope, payee in [("staff", ""), ("public", ""), ("staff", "amount"), ("customer", "x")]:
        whom = {"payee_argument": payee, "bound_argument": "email" if scope == "customer" else ""}
        response = tools.post(schema=ARGUMENTS, scope=scope, secrets="", **terms, **whom)
        assert list(response.context["form"].errors) == ["payee_argument"]


def test_a_call_must_say_whom_it_pays(desk, pays):
    for to in ("", " ", None):
        with refused("invalid_arguments"):
            desk.agent.ask("credit", to=to, amount="5", memo="", email=CUSTOMER)


@pytest.mark.parametrize(
    ("to", "sender"), [("ACCT-1", "b@example.org"), ("acct-2", CUSTOMER), (CUSTOMER, CUSTOMER)]
)
def test_neither_another_sender_nor_another_payee_gets_round_a_ceiling(desk, pays, to, sender):
    desk.agent.approve(pays("acct-1").proposal)
    desk.agent.approve(pays("acct-9", sender="unrelated@example.org").proposal)

    with refused("over_ceiling") as refusal:
        desk.agent.approve(pays(to, sender=sender).proposal)
    assert "40.00" in refusal.value.cause


def test_two_payees_on_one_card_count_once_each_and_are_both_paid(desk, pays):
    chat = pays("acct-1", "acct-2", amount="15.00")
    desk.agent.approve(chat.proposal)
    assert chat.statuses == ["done", "done"]


@pytest.mark.parametrize(
    "terms", [{"scope": "public"}, {"scope": "customer", "bound_argument": "email"}]
)
def test_a_stranger_is_named_on_the_card_and_never_paid_by_autopilot(desk, backend, pays, terms):
    CustomTool.objects.update(**terms)
    own = pays(CUSTOMER.upper())
    assert STRANGER not in desk.agent.sees(own.inquiry.get_absolute_url())
    turn_on(desk, Kind.read(own.proposal.kind))

    for name, to in [("a", CUSTOMER), ("b", "acct-1"), ("k", "\N{KELVIN SIGN}@example.org")]:
        chat = pays(to, sender=f"{name}@example.org")
        assert f"This pays “{to}”, {STRANGER}" in desk.agent.sees(chat.inquiry.get_absolute_url())
        assert stances(chat) == ["warning"]

    assert stances(pays("c@example.org", sender="c@example.org")) == ["approved"]
    assert [request.body["to"] for request in backend.requests] == ["c@example.org"]
