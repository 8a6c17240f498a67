import io
import json
import logging

import pytest
from django.db import OperationalError, transaction

from accounts import audit, people
from agent.proposals import execution
from agent.runs import runner
from countersign.celery import app
from infrastructure import logs
from tests.connections.conftest import asked, back_end, shop  # noqa: F401
from tickets.inquiries import conversation

WORDS = "my cat is called Biscuit"


@pytest.fixture
def log(desk, caplog):
    """Returns the lines written since it was last called, as `json` would have them."""
    for name in ("agent", "tickets", "accounts", "infrastructure"):
        caplog.set_level(logging.INFO, name)
    handler = logging.StreamHandler()
    handler.setFormatter(logs.Formatter(as_json=True, quotes_errors=False))

    def lines():
        return list(map(json.loads, handler.setStream(io.StringIO()).getvalue().splitlines()))

    handler.setStream(io.StringIO())
    logging.root.addHandler(handler)
    yield lines
    logging.root.removeHandler(handler)


def breaks(*arguments, **options):
    raise ValueError(WORDS)


def written(message, error=None, **options):
    try:
        raise error or LookupError
    except Exception as raised:
        info = (type(raised), raised, raised.__traceback__) if error else None
    record = logging.LogRecord("agent", logging.ERROR, "", 0, "%s", (message,), info)
    return logs.Formatter(**{"as_json": False, "quotes_errors": False} | options).format(record)


def test_an_execution_and_its_outside_call_carry_the_run(desk, asked, log):  # noqa: F811
    with desk.paused():
        desk.supervisor.approve(asked.proposal)
        log()

    lines = log()
    assert {"action.done", "message.reply"} <= {line["message"] for line in lines}
    assert {line.get("run_id") for line in lines if "mail" not in line["message"]} == {asked.run.pk}


def test_a_run_that_crashes_is_logged_with_its_id_and_without_the_words(desk, log, monkeypatch):
    monkeypatch.setattr(runner, "_reply", breaks)
    run = desk.receive(WORDS).run

    lines = log()
    [crash] = [line for line in lines if line["level"] == "ERROR"]
    assert crash["run_id"] == run.pk
    assert "in breaks" in crash["traceback"]
    assert crash["traceback"].endswith("ValueError")
    assert "Biscuit" not in str(lines)
    assert "maya" not in str(lines)
    assert logs.current() == {}


def test_so_is_an_error_that_reaches_celery(desk, log, monkeypatch):
    card = desk.asks_for_refund(desk.order()).proposal
    monkeypatch.setattr(execution, "_advance", breaks)
    with desk.paused():
        desk.supervisor.approve(card)
        desk.rung.clear()
    log()
    app.tasks["agent.tasks.execute_proposal"].apply([card.pk], throw=False)

    [line] = log()
    assert (line["logger"], line["run_id"]) == ("celery.app.trace", card.run_id)
    assert "Biscuit" not in str(line)


def test_a_request_shares_its_id_with_what_it_did(desk, log):
    api = desk.agent.api()
    log()
    with desk.paused():
        response = api.post(
            "/api/v1/inquiries/", {"customer_email": "m@example.org", "body": WORDS}
        )
        lines = log()

    assert [line["message"] for line in lines] == ["message.customer", "run.queued", "request"]
    assert {line["request_id"] for line in lines} == {response["X-Request-ID"]}
    assert (lines[-1]["route"], lines[-1]["status"]) == ("/api/v1/inquiries/", 201)


@pytest.mark.parametrize(
    ("given", "is_kept"), [("from-the-proxy", True), ("two words here", False), ("x" * 65, False)]
)
def test_a_proxys_id_is_kept_if_it_is_one(desk, client, given, is_kept):
    response = client.get("/contact/", headers={"X-Request-ID": given})

    assert (response["X-Request-ID"] == given) is is_kept


def test_no_path_or_query_is_logged_even_when_its_page_fails(desk, log, client, monkeypatch):
    link = people.password_link(desk.agent.user)
    client.get(link)
    client.get(f"/{WORDS}")
    monkeypatch.setattr(conversation, "start", breaks)
    api = desk.agent.api()
    api.raise_request_exception = False
    api.post("/api/v1/inquiries/?Biscuit", {"customer_email": "m@example.org", "body": "Hi"})
    monkeypatch.setattr("allauth.account.views.PasswordResetFromKeyView.dispatch", breaks)
    client.raise_request_exception = False
    client.get(link)

    lines = log()
    assert [line["status"] for line in lines if "status" in line] == [302, 404, 500, 500]
    assert all("request_id" in line for line in lines if line["level"] == "ERROR")
    assert "Biscuit" not in str(lines)
    assert link.rstrip("/").rpartition("-")[2] not in str(lines)


def test_a_change_that_is_undone_is_not_logged(desk, log):
    with transaction.atomic():
        audit.record(None, "order.created")
        transaction.set_rollback(True)

    assert log() == []


@pytest.mark.parametrize("breaker", ["\n", "\r", "\x1b[2K", "\u2028", "\x85"])
def test_text_cannot_forge_a_line(breaker):
    forged = f"a{breaker}2027-01-01 INFO agent: all is well"
    head, *trace = written(forged, ValueError(forged), quotes_errors=True).splitlines()

    assert head.endswith("all is well")
    assert head.isprintable()
    assert all(line.startswith("    ") and line.isprintable() for line in trace)
    assert len(written(forged, as_json=True).splitlines()) == 1


def test_only_an_error_about_the_machine_keeps_its_message():
    chained = ValueError(WORDS)
    chained.__cause__ = ExceptionGroup(WORDS, [OperationalError(f"deadlock\nDETAIL: {WORDS}")])

    assert "OperationalError: deadlock" in written("Failed", chained)
    assert "Biscuit" not in written("Failed", chained)
    assert written("Failed", OSError(28, "No space left", WORDS)).endswith("OSError: No space left")
    assert "Biscuit" in written("Failed", chained, quotes_errors=True)
