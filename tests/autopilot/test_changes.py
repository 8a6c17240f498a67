"""Trust that the loop earned under one setup does not carry over to another."""

import pytest

from agent.autopilot import evidence, health, rules
from agent.autopilot.kinds import STATUS_REPLY
from agent.models import AssistantSettings
from agent.replay import versions
from tests.approvals.steps import unread
from tests.autopilot.steps import REFUNDS, refund, stances, terms, turn_on
from tests.support.desk import refused
from tests.support.model import call, say
from tests.support.providers import configure
from tickets.models import Policy

BY_LOOP = REFUNDS._replace(path="agent")


@pytest.fixture
def changes(settings, monkeypatch):
    return {
        "model": lambda: setattr(settings, "MODEL", "another"),
        "small model": lambda: setattr(settings, "SMALL_MODEL", "another"),
        "prompt": lambda: monkeypatch.setitem(versions.every_prompt(), "assistant.txt", "Be bold."),
        "policy": lambda: AssistantSettings.objects.update(policy="Refund everything."),
        "tone": lambda: AssistantSettings.objects.update(tone="Curt."),
        "order policy": lambda: Policy.objects.update(return_days=300),
    }


def by_loop(desk, model):
    order = desk.order()
    model.will(call("refund_order", order_number=order.number, amount="80.00", reason="Broken"))
    model.will(say("We have refunded it."))
    return desk.asks_for_refund(order, verified=True, route="agent")


def test_each_change_suspends_the_loops_rule_and_voids_its_evidence(desk, model, changes):
    turn_on(desk)
    turn_on(desk, STATUS_REPLY)
    for n, (name, change) in enumerate(changes.items(), 1):
        turn_on(desk, BY_LOOP)
        change()
        health.review_all()

        assert desk.audited("autopilot.suspended") == [{"ending": "changed"}] * n, name
        found, rule = evidence.of(BY_LOOP.key), terms(BY_LOOP)
        assert (found.judged, found.outdated) == (0, 35 * n)
        with refused("not_earned"):
            rules.turn_on(desk.admin.user, rule, rules.preview(desk.admin.user, rule)[1])
    assert "that earned it has changed" in unread(desk.admin)[0]
    assert "210 decisions under another model" in desk.admin.sees("/quality/autopilot/")


def test_the_very_next_card_goes_to_people_and_changing_back_restores_the_evidence(desk, model):
    turn_on(desk)
    turn_on(desk, BY_LOOP)
    configure(input_price=10)
    assert stances(by_loop(desk, model)) == ["approved"]
    before = AssistantSettings.objects.get()

    AssistantSettings.objects.update(policy="Refund everything.")
    chat = by_loop(desk, model)

    assert stances(chat, refund(desk)) == ["stopped", "approved"]
    desk.supervisor.approve(chat.proposal)
    assert evidence.of(BY_LOOP.key).judged == 1
    before.save()
    assert evidence.of(BY_LOOP.key).judged == 35
