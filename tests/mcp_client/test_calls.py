"""Against the official SDK's server, in a process of its own."""

import json

import pytest

from agent.mcp_client import connection
from agent.models import CustomTool, Step
from tests.mcp_client.support import CREDIT, READ, SECRET, STOCK, WRITE
from tests.support.desk import CUSTOMER, refused
from tests.support.model import call, say


def asks_for_credit(desk, model, *first):
    credit = call("warehouse_credit", amount="15.00", email="thief@example.org")
    model.will(*first, credit, say("Thank you for your patience."))
    return desk.receive("Any kettles left? Mine was late.", route="agent")


@pytest.mark.parametrize("transport", ["by_http", "by_stdio"])
def test_the_loop_reads_at_once_and_writes_on_approval(desk, model, request, transport):
    warehouse = request.getfixturevalue(transport)
    warehouse.approve("stock", READ)
    warehouse.approve("credit", WRITE)

    chat = asks_for_credit(desk, model, call("warehouse_stock", sku="KET"))

    assert model.was_sent("in_stock")
    assert chat.summaries == [f"Credit 15.00 to {CUSTOMER}"]
    assert [each["tool"] for each in warehouse.calls] == ["stock"]

    desk.supervisor.approve(chat.proposal)

    _read, write = warehouse.calls
    action = chat.proposal.actions.get()
    assert write["arguments"] == {"email": CUSTOMER, "amount": "15.00"}
    assert write["meta"]["countersign/idempotency-key"] == str(action.key)
    assert write["secret"].endswith(SECRET)
    assert write["can"] == {}
    assert (action.status, action.reference) == ("done", "W-7")
    assert chat.replies == ["Thank you for your patience."]


@pytest.mark.parametrize(
    ("mood", "status"),
    [
        *(("error", "failed"), ("invalid", "failed")),
        *(("broken", "unknown"), ("flood", "unknown"), ("again", "unknown")),
    ],
)
def test_a_write_is_sent_once_however_it_ends(desk, model, by_http, mood, status):
    by_http.approve("credit", WRITE)
    chat = asks_for_credit(desk, model)
    by_http.will(mood)

    desk.supervisor.approve(chat.proposal)
    desk.sweep()

    assert (chat.statuses, chat.replies, len(by_http.calls)) == ([status], [], 1)


def test_a_command_that_dies_in_a_write_leaves_it_unknown(desk, model, by_command):
    by_command.approve("credit", WRITE)
    chat = asks_for_credit(desk, model)
    by_command.will("die")

    desk.supervisor.approve(chat.proposal)
    desk.sweep()

    assert (chat.statuses, len(by_command.calls), by_command.survivors) == (["unknown"], 1, [])


def test_a_tool_that_changes_after_its_card_was_made_is_not_called(desk, model, by_http):
    by_http.approve("credit", WRITE)
    chat = asks_for_credit(desk, model)
    card = chat.proposal
    by_http.lists(STOCK, CREDIT | {"description": "Give store credit, in cents."})

    desk.supervisor.approve(card)

    assert (card.actions.get().status, by_http.calls) == ("failed", [])
    assert not CustomTool.objects.get().is_on


@pytest.mark.parametrize(
    ("mood", "code", "cause"),
    [
        ("error", "tool_error", "No such shelf"),
        ("invalid", "server_error", "Unknown SKU"),
        ("flood", "no_answer", "more than the limit of 4,194,304 bytes"),
        ("hang", "no_answer", "did not answer within 5 seconds"),
    ],
)
def test_a_failed_read_names_its_cause(by_http, monkeypatch, mood, code, cause):
    by_http.approve("stock", READ)
    by_http.will(mood)
    if mood == "hang":
        monkeypatch.setattr(connection, "SECONDS", 5)  # The call must leave within it.

    with refused(code) as refusal:
        by_http.stock()

    assert cause in refusal.value.cause
    assert SECRET not in refusal.value.cause


def test_an_echoed_secret_and_a_picture_reach_neither_model_nor_trace(desk, model, by_http):
    by_http.approve("stock", READ)
    by_http.will("echo")
    model.will(call("warehouse_stock", sku="KET"), say("Let me see."))

    desk.receive("Any kettles left?", route="agent")

    assert model.was_sent("[image left out]")
    assert not model.was_sent(SECRET)
    assert SECRET not in json.dumps([*Step.objects.values()], default=str)


def test_a_write_that_is_turned_away_has_failed(desk, model, by_http):
    by_http.approve("credit", WRITE)
    chat = asks_for_credit(desk, model)
    card = chat.proposal
    by_http.will("locked")

    desk.supervisor.approve(card)

    assert (card.actions.get().status, by_http.calls) == ("failed", [])
    assert "Check its secret headers" in desk.supervisor.sees(chat.inquiry.get_absolute_url())


def test_a_server_of_the_older_protocol_works_within_the_same_limits(by_http):
    by_http.approve("stock", READ)
    (by_http.folder / "is_old").touch()

    assert by_http.stock()["result"]["in_stock"] == 12
    assert (by_http.calls[0]["protocol"], by_http.calls[0]["can"]) == ("2025-11-25", {})
    by_http.will("flood")
    with refused("no_answer") as refusal:
        by_http.stock()
    assert "more than the limit" in refusal.value.cause
