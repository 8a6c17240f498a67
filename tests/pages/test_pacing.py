import threading
from itertools import count
from types import SimpleNamespace

import pytest
from django.db import close_old_connections, connection
from django.urls import reverse

from accounts.models import User
from agent.approvals import views as approvals
from infrastructure import pacing
from tickets.models import Notification

POLL = {"X-Stamp": ""}


@pytest.fixture
def polls_take(monkeypatch):
    """A budget of its own, and polls that each cost this many seconds."""
    monkeypatch.setattr(pacing.budget, "_paid_at", 0)
    return lambda seconds: monkeypatch.setattr(
        pacing, "time", SimpleNamespace(thread_time=count(0, seconds).__next__, monotonic=lambda: 0)
    )


def test_a_region_keeps_its_rhythm_while_polls_cost_little(desk, polls_take):
    polls_take(0.01)

    assert desk.agent.browser.get("/inbox/queue/", headers=POLL)["X-Rest"] == "0"


def test_costly_polls_are_asked_to_rest_but_never_for_long(desk, polls_take):
    polls_take(0.5)

    rests = [desk.agent.browser.get("/inbox/queue/", headers=POLL)["X-Rest"] for _ in range(5)]

    assert (rests[0], rests[-1]) == ("2", str(pacing.MOST_SKIPPED))


def test_pages_and_strangers_spend_nothing_of_the_budget(desk, client, polls_take):
    polls_take(60)

    desk.agent.sees("/inbox/")
    client.get("/inbox/queue/", headers=POLL)
    client.get("/inbox/queue/", headers={**POLL, "HX-Request": "true"})
    client.get("/contact/", headers=POLL)

    assert pacing.budget.skipped == 0


def test_a_region_is_rendered_again_in_time_although_its_pulse_is_the_same(desk):
    beat, _at, when = desk.agent.browser.get("/inbox/queue/")["X-Pulse"].partition("@")

    def status(age):
        felt = {"X-Pulse": f"{beat}@{int(when) - age}"}
        return desk.agent.browser.get("/inbox/queue/", headers=felt).status_code

    assert (status(age=-60), status(age=60)) == (204, 200)


def test_a_timed_poll_of_the_approval_queue_waits_a_turn_while_anothers_is_rendered(desk):
    browser = desk.supervisor.browser
    timed = {"X-Pulse": browser.get("/approvals/live/")["X-Pulse"]}
    desk.asks_for_refund(desk.order())

    with approvals._rendering:
        put_off = browser.get("/approvals/live/", headers=timed)
        after_own_action = browser.get("/approvals/live/")

    assert (put_off.status_code, put_off["X-Pulse"]) == (204, timed["X-Pulse"])
    assert "ORD1001" in after_own_action.text
    assert "ORD1001" in browser.get("/approvals/live/", headers=timed).text


@pytest.mark.django_db(transaction=True)
def test_threads_that_work_in_turn_share_a_connection():
    used = []

    def work():
        User.objects.count()
        used.append(connection.connection)
        close_old_connections()

    for _ in range(30):
        (thread := threading.Thread(target=work)).start()
        thread.join()

    assert len(set(used)) < 25


def test_an_unchanged_poll_only_takes_the_pulse(desk, monkeypatch, django_assert_max_num_queries):
    monkeypatch.setattr("infrastructure.pages.PULSE_SECONDS", 10**12)
    chat, browser = desk.asks_for_refund(desk.order()), desk.supervisor.browser
    urls = [reverse(name, args=[chat.pk]) for name in ("live_thread", "live_sidebar", "live_queue")]
    urls += map(reverse, ("live_inbox", "live_approvals", "approval_count"))
    felt = {url: {"X-Pulse": browser.get(url)["X-Pulse"]} for url in urls}

    for url in urls:
        with django_assert_max_num_queries(6 if "thread" in url else 4):
            assert browser.get(url, headers=felt[url]).status_code == 204
    desk.supervisor.approve(chat.proposal)

    assert {browser.get(url, headers=felt[url]).status_code for url in urls} == {200}


def test_a_notification_is_counted_at_the_next_poll(desk, monkeypatch):
    monkeypatch.setattr("infrastructure.pages.PULSE_SECONDS", 10**12)
    browser, url = desk.agent.browser, reverse("approval_count")
    felt = {"X-Pulse": browser.get(url)["X-Pulse"]}

    Notification.objects.create(user=desk.agent.user, text="Look", url="/inbox/")

    assert ">1<" in browser.get(url, headers=felt).text
