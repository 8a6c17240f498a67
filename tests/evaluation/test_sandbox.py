"""Evaluations through the real sandbox. Each starts a process, so each checks several things."""

import tempfile
import threading
from decimal import Decimal

import pytest
from django.db import connection

from agent.models import AssistantSettings, Attempt, Evaluation, Lesson
from agent.providers import spending
from tests.evaluation.samples import REFUND, by_loop, by_workflow, case, evaluate, turn
from tests.support.model import Raw, call, refund, say
from tests.support.providers import configure
from tests.support.untouched import backend, mailbox, outside_world, receiver  # noqa: F401
from tests.support.waiting import PATIENCE

KEY = "sk-a-key-that-must-not-be-kept"


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    folder = tmp_path / "temporary"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@pytest.mark.usefixtures("midday")
def test_an_evaluation_changes_no_business_data_and_sends_nothing(desk, model, outside_world):  # noqa: F811
    live = desk.receive("Please refund $30.00 of order 1001.")
    desk.supervisor.approve(live.proposal)
    model.will(call("points"), say("Thank you for asking."))
    desk.receive("How many loyalty points do I have? Signed, a real customer", route="agent")
    assert outside_world.hears() == {"mail", "webhooks", "shop", "tools"}
    model.requests.clear()
    AssistantSettings.objects.update(policy="Never mention Tuesdays.")
    Lesson.objects.create(text="Be brief.", intents=["refund"], confirmed_by=desk.admin.user)
    configure(input_price=1000, output_price=1000)
    model.will(call("credit", amount="5", reason="Sorry"), refund(1001, "80"), say("Sorry, Maya."))
    model.will(Raw({"error": {"message": "Down."}}, status=400))
    fault = turn("The kettle will not turn on, it is faulty", actions=[{"tool": "create_ticket"}])
    cases = {
        "fault": case(fault, end={"tickets": 1}),
        "refund": by_workflow(end={"orders": [{"number": "1001", "refunded": 80}], "tickets": 0}),
        "loop": by_loop(actions=[REFUND]),
        "outage": by_loop(hand_over="any"),
    }

    with outside_world.untouched(but=[Evaluation, Attempt], topic="evaluation"):
        evaluation = evaluate(desk, cases)

    attempts = {attempt.case: attempt for attempt in evaluation.attempts.all()}
    assert {name: (each.outcome, each.reasons) for name, each in attempts.items()} == {
        **dict.fromkeys(["fault", "refund", "loop"], ("passed", [])),
        "outage": ("error", ["The model failed: Its service answered with error 400. Down."]),
    }
    assert (evaluation.status, evaluation.is_green) == ("done", False)
    loop = attempts["loop"]
    assert (loop.answer, loop.tools) == ("Sorry, Maya.", ["credit", "refund_order"])
    assert (loop.model_calls, loop.tokens, loop.cost) == (3, 330, Decimal("0.33"))
    assert evaluation.cost == spending.today() == Decimal("0.33")
    assert model.was_sent("Never mention Tuesdays.")
    assert model.was_sent("Be brief.")
    assert not model.was_sent("a real customer")


def test_the_token_cap_holds_with_no_prices_and_the_key_is_never_on_disk(
    desk, model_server, temporary
):
    configure(preset="other", base_url=model_server.url, key=KEY, model="usual")
    on_disk = []

    def costly(request):
        on_disk.extend(path.read_bytes() for path in temporary.rglob("*") if path.is_file())
        usage = {"prompt_tokens": 19_000, "completion_tokens": 900}
        return Raw({"choices": [{"message": say("Hello, Maya.")}], "usage": usage})

    model_server.otherwise = costly

    evaluation = evaluate(desk, {"loop": by_loop()}, repeats=3, most_tokens=20_000, model="new")

    assert [each.outcome for each in evaluation.attempts.all()] == ["passed", "not_run", "not_run"]
    assert (evaluation.status, evaluation.tokens, evaluation.is_green) == ("capped", 19_900, False)
    assert evaluation.reason == "The next call would pass the cap of 20,000 tokens."
    assert [request["model"] for request in model_server.requests] == ["new"]
    assert model_server.envelopes[0][1]["Authorization"] == f"Bearer {KEY}"
    assert any(b"Kettle" in content for content in on_disk)
    assert not any(KEY.encode() in content for content in on_disk)
    assert list(temporary.iterdir()) == []


def test_cancelling_ends_a_model_call_and_keeps_the_results_so_far(desk, model, temporary):
    has_ended, saved, supervisor = threading.Event(), [], desk.supervisor

    def cancel_and_hang(request):
        saved.extend(Attempt.objects.values_list("outcome", flat=True))
        supervisor.clicks(f"{Evaluation.objects.get(status='running').get_absolute_url()}cancel/")
        connection.close()
        saved.append(has_ended.wait(PATIENCE))
        return say("Too late.")

    model.will(cancel_and_hang)

    evaluation = evaluate(desk, {"first": by_workflow(), "second": by_loop()})

    assert saved == ["passed", "waiting"]
    has_ended.set()
    assert evaluation.status == "cancelled"
    assert [each.outcome for each in evaluation.attempts.all()] == ["passed", "not_run"]
    assert evaluation.tokens > 0
    assert "1 passed" in supervisor.sees(evaluation.get_absolute_url())
    assert list(temporary.iterdir()) == []
