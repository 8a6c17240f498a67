import socket
import threading
import time

import pytest
from django.utils.http import http_date

from agent.providers import client
from tests.support.model import Raw, say
from tests.support.providers import ask, error
from tests.support.waiting import PATIENCE, eventually


def test_a_passing_fault_is_retried_after_ever_longer_waits(model, waits):
    model.will(error(429), error(500), Raw("<html>Down</html>", 503, {}), say("Hello."))

    answer = ask()

    assert (answer.message["content"], answer.retries) == ("Hello.", 3)
    assert 0 < waits[0] < waits[1] < waits[2]


@pytest.mark.parametrize(("status", "least", "most"), [(503, 2, 10), (429, 20, 60)])
def test_patience_is_bounded_and_longer_for_a_rate_limit(model, waits, status, least, most):
    model.otherwise = error(status)

    with pytest.raises(client.ModelFailed, match="was tried"):
        ask()

    assert least < sum(waits) <= most
    assert len(model.requests) == len(waits) + 1


@pytest.mark.parametrize(
    ("headers", "wait"),
    [
        ({"Retry-After": "20"}, 20),
        ({"Retry-After": "2", "Retry-After-Ms": "1500"}, 1.5),
        *(({"Retry-After": senseless}, 0.44) for senseless in ("soon", "-3", "nan", "inf")),
    ],
)
def test_the_wait_that_is_asked_for_is_honoured(model, waits, headers, wait):
    model.will(error(429, headers), say("Hello."))

    ask()

    assert waits == [pytest.approx(wait, abs=0.07)]


def test_the_wait_may_be_given_as_a_date(model, waits, stopped_clock):
    model.will(lambda _: error(429, {"Retry-After": http_date(time.time() + 30)}), say("Hello."))

    ask()

    assert waits == [30]


def test_a_wait_beyond_our_patience_is_not_begun(model, waits):
    model.otherwise = error(429, {"Retry-After": "3600"})

    with pytest.raises(client.ModelFailed, match="3600 seconds"):
        ask()

    assert waits == []


def test_a_model_that_never_answers_is_waited_for_once(model, settings):
    settings.MODEL_TIMEOUT, over = 0.2, threading.Event()
    model.otherwise = lambda _: over.wait(PATIENCE) and say("Too late.")

    with pytest.raises(client.ModelFailed, match="did not answer in"):
        ask()

    over.set()
    assert len(eventually(lambda: model.requests)) == 1


def test_a_model_that_is_down_puts_the_inquiry_before_a_person(desk, settings, waits):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        settings.MODEL = "absent"
        settings.MODEL_BASE_URL = f"http://127.0.0.1:{not_listening.getsockname()[1]}/v1"
        chat = desk.receive("Help.", route="agent")

    assert (chat.run.status, chat.inquiry.status) == ("handed_over", "open")
    assert "could not be reached" in desk.agent.sees(chat.inquiry.get_absolute_url())
    assert 0 < sum(waits) < 10


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (error(401), "refused the API key"),
        (Raw([{"error": {"message": "API key not valid."}}], 400), "refused the API key"),
        (error(402), "out of credit"),
        (error(429, code="insufficient_quota"), "out of credit"),
        (error(400, message="Your credit balance is too low."), "out of credit"),
    ],
)
def test_key_and_quota_errors_are_final_and_shown_to_admins(desk, model, answer, cause):
    model.will(answer, say("Hello."))

    with pytest.raises(client.ModelFailed, match=cause):
        ask()

    assert len(model.requests) == 1
    assert cause in desk.admin.sees("/inbox/")
    assert cause not in desk.agent.sees("/inbox/")
    ask()
    assert cause not in desk.admin.sees("/inbox/")


@pytest.mark.parametrize("status", [400, 401, 500])
def test_a_key_that_the_service_quotes_goes_no_further(desk, model, settings, caplog, status):
    settings.MODEL_API_KEY = "sk-secret"
    model.otherwise = error(status, message="What is sk-secret?")

    run = desk.receive("Help.", route="agent").run

    assert run.stop_reason == "model_failed"
    assert "sk-secret" not in f"{run.stop_detail} {list(run.steps.values())} {caplog.text}"
