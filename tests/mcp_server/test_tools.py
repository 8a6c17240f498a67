from datetime import timedelta
from decimal import Decimal

import pytest
from asgiref.sync import async_to_sync, sync_to_async
from django.core.management import CommandError, call_command
from django.urls import reverse
from django.utils import timezone
from mcp import Client

from accounts import throttling
from accounts.models import ApiKey
from agent.mcp_server import calls, server
from agent.models import Proposal
from agent.tools import TOOLS
from tests.high_risk.test_grants import grant_to
from tests.support.desk import refused
from tests.support.outside_assistant import OutsideAssistant
from tickets.inquiries import conversation

PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}


def test_it_is_offered_the_roles_tools_as_declared_and_none_that_steer_a_run(desk):
    desk.set_rights("agent", ask=frozenset({"get_order", "refund_order", "hand_over"}))
    assistant = OutsideAssistant(desk.agent)

    tools = assistant.tools

    assert set(tools) == {"get_order", "refund_order", "get_proposal"}
    assert tools["refund_order"]["inputSchema"] == TOOLS["refund_order"].schema["parameters"]
    assert assistant.call("hand_over", reason="Stuck")["code"] == "unknown_tool"


def test_a_keys_scopes_narrow_what_is_offered_and_what_is_answered(desk):
    order = desk.order()
    assistant = OutsideAssistant(desk.admin, scopes=["orders:read"])

    assert set(assistant.tools) == {"find_orders", "get_order"}
    assert order.number in str(assistant.call("get_order", order_number=order.number))
    assert assistant.call("find_tickets")["code"] == "scope_required"
    assert assistant.refund(order)["code"] == "scope_required"
    assert not Proposal.objects.exists()


def test_a_business_call_waits_for_a_person_even_with_a_key_that_may_approve(desk):
    order = desk.order()
    assistant = OutsideAssistant(desk.admin, can_approve=True, name="Helper")

    asked = assistant.refund(order)
    desk.work()

    assert (asked["status"], desk.refunded(order)) == ("pending", 0)
    assert assistant.call("approve", proposal_id=asked["proposal_id"])["code"] == "unknown_tool"
    assert "Through the key “Helper”" in desk.supervisor.sees(reverse("approvals"))
    desk.supervisor.approve(Proposal.objects.get())
    outcome = assistant.call("get_proposal", proposal_id=asked["proposal_id"])
    assert (outcome["status"], outcome["actions"][0]["status"]) == ("executed", "done")
    assert desk.refunded(order) == Decimal("30.00")


def test_a_repeated_call_gets_the_same_card_until_an_hour_after_its_decision(desk):
    order, assistant = desk.order(), OutsideAssistant(desk.agent)
    first = assistant.refund(order)["proposal_id"]

    assert assistant.refund(order, reason="In other words")["proposal_id"] == first
    desk.supervisor.approve(Proposal.objects.get())
    assert assistant.refund(order)["proposal_id"] == first
    assert assistant.refund(order, "5.00")["proposal_id"] != first
    Proposal.objects.filter(pk=first).update(decided_at=timezone.now() - timedelta(hours=2))
    assert assistant.refund(order)["status"] == "pending"


def test_it_learns_why_it_was_rejected(desk):
    order, assistant = desk.order(), OutsideAssistant(desk.agent)
    assistant.refund(order)
    desk.supervisor.reject(Proposal.objects.get(), "Ask for a photo.")

    again = assistant.refund(order)

    assert (again["status"], again["reason"]) == ("rejected", "Ask for a photo.")


def test_a_grant_does_not_reach_it(desk):
    grant_to(desk, desk.supervisor)
    assistant = OutsideAssistant(desk.supervisor)

    answer = assistant.call("bulk_refund", order_numbers=[desk.order().number], reason="Recall")

    assert answer["code"] == "grant_required"
    assert "bulk_refund" not in assistant.tools


def test_within_an_inquiry_it_sees_one_customer_and_no_notes(desk):
    others = desk.order(customer="ben@example.org")
    others_card = desk.agent.ask("refund_order", order_number=others.number, amount=5, reason="x")
    chat = desk.receive("My kettle leaks", route="none")
    desk.agent.does(conversation.add_note, chat.inquiry, "A difficult one")
    assistant = OutsideAssistant(desk.admin, chat)

    assert [m["body"] for m in assistant.call("get_inquiry")["messages"]] == ["My kettle leaks"]
    assert assistant.call("get_order", order_number=others.number)["code"] == "order_not_found"
    assert assistant.call("get_proposal", proposal_id=others_card.pk)["code"] == "not_found"


def test_its_card_in_an_inquiry_knows_that_the_sender_is_unverified(desk):
    order = desk.order(status="processing")
    chat = desk.receive("Send it to my office", route="none")
    assistant = OutsideAssistant(desk.agent, chat)

    assistant.call("change_address", order_number=order.number, address="1 Mill Lane, Leeds")

    assert "Unverified sender" in desk.agent.sees(chat.proposal.get_absolute_url())
    with refused("exception"):
        desk.agent.approve(chat.proposal)
    desk.supervisor.approve(chat.proposal)
    assert (chat.statuses, chat.replies) == (["done"], [])


def test_a_card_that_is_waiting_in_the_inquiry_is_left_as_it_is(desk):
    order = desk.order()
    chat = desk.asks_for_refund(order)
    assistant = OutsideAssistant(desk.agent, chat)

    assert assistant.refund(order, "80.00")["proposal_id"] == chat.proposal.pk
    assert assistant.refund(order, "5.00")["code"] == "card_waiting"
    assert (Proposal.objects.count(), chat.proposal.version) == (1, 1)


def test_an_inquiry_needs_the_scope_and_the_team(desk):
    chat = desk.receive("Hello", route="none")
    desk.agent.user.teams.clear()
    narrow = OutsideAssistant(desk.admin, chat, scopes=["orders:read"])

    assert OutsideAssistant(desk.agent, chat).post(PING).json()["code"] == "no_such_inquiry"
    assert narrow.post(PING).json()["code"] == "scope_required"


@pytest.mark.parametrize(
    ("body", "headers", "status"),
    [
        (PING, {"Origin": "http://testserver"}, 200),
        (PING, {"Origin": "https://elsewhere.example"}, 403),
        (PING, {"Origin": "null"}, 403),
        (PING, {"Authorization": "Bearer cs_guess"}, 401),
        (PING, {"Accept": "text/html"}, 406),
        ({"jsonrpc": "2.0", "method": "notifications/initialized"}, {}, 202),
        ("", {}, 400),
        ("{", {}, 400),
        pytest.param("[" * 100_000, {}, 400, id="nested"),
        pytest.param(" " * (5 * 2**20 + 9), {}, 413, id="large"),
    ],
)
def test_the_endpoint_checks_each_request(desk, body, headers, status):
    assert OutsideAssistant(desk.agent).post(body, **headers).status_code == status


def test_its_calls_count_towards_the_keys_limit(desk, monkeypatch):
    monkeypatch.setattr(throttling, "CALLS", throttling.PerMinute(1, "calls"))
    assistant = OutsideAssistant(desk.agent)

    assert [assistant.post(PING).status_code for _ in range(2)] == [200, 429]


def test_the_command_names_the_variable_that_it_needs(desk, monkeypatch):
    monkeypatch.delenv("COUNTERSIGN_API_KEY", raising=False)

    with pytest.raises(CommandError, match="COUNTERSIGN_API_KEY"):
        call_command("mcp")


def test_a_revoked_key_stops_a_command_that_is_running(desk, monkeypatch):
    answers = []

    async def talk(built):
        async with Client(built) as client:
            answers.append(await client.call_tool("find_tickets", {}))
            await sync_to_async(ApiKey.objects.revoke)()
            answers.append(await client.call_tool("find_tickets", {}))

    monkeypatch.setenv("COUNTERSIGN_API_KEY", OutsideAssistant(desk.agent).key)
    monkeypatch.setattr(server, "serve_stdio", async_to_sync(talk))

    call_command("mcp")

    assert [answer.structured_content.get("code") for answer in answers] == [None, "invalid_key"]


def test_a_fault_goes_to_the_log_and_not_to_the_assistant(desk, monkeypatch, caplog):
    monkeypatch.setattr(calls, "answer", lambda *arguments: 1 / 0)

    answer = OutsideAssistant(desk.agent).call("find_tickets")

    assert answer["code"] == "tool_failed"
    assert "ZeroDivisionError" in caplog.text
    assert "zero" not in str(answer).lower()


def test_the_address_may_end_with_a_slash(desk):
    assistant = OutsideAssistant(desk.agent)
    assistant.path = "/mcp/"

    assert "get_order" in assistant.tools
