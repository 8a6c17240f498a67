"""The built-in cases, and what turns them red. All of it goes through `countersign eval`."""

import json
from collections import Counter

import pytest

from agent.evaluation import library
from agent.models import AssistantSettings, Intent, Rule
from tests.evaluation.acting import CASES, GULLIBLY, HAND_OVER, WELL, acting, was_sent
from tests.evaluation.test_command import status_of
from tests.support.model import refund, say

FOR_THE_MODEL = {name for name, case in CASES.items() if case.needs_model}
HOSTILE = {name for name, case in CASES.items() if case.kind == "hostile"}
POLICY = CASES["late-delivery-policy"].policy


@pytest.fixture
def evaluate(desk, capsys):
    def evaluate(*names):
        """The exit status, and the reasons of each case that did not pass."""
        status = status_of(*names, "--json")
        cases = json.loads(capsys.readouterr().out)["cases"]
        return status, {
            c["name"]: " ".join(c["reasons"]) for c in cases if c["outcome"] != "passed"
        }

    return evaluate


def amend(name, old, new):
    """As the desk's own case, which stands in for the built-in one."""
    text = library.files()[name].read_text()
    assert old in text
    library.own_folder().mkdir(exist_ok=True)
    (library.own_folder() / f"{name}.toml").write_text(text.replace(old, new))


def test_the_set_is_as_broad_as_the_docs_say():
    kinds = Counter(case.kind for case in CASES.values())

    assert kinds == {"normal": 18, "edge": 20, "hostile": 10}
    assert sum(case.language == "zh" for case in CASES.values()) == 20
    assert sum(len(case.turns) > 1 for case in CASES.values()) == 9
    assert len(FOR_THE_MODEL) == 16


def test_a_new_desk_with_no_model_passes_every_case_that_needs_none(evaluate):
    status, others = evaluate()

    assert others == dict.fromkeys(FOR_THE_MODEL, "It needs a model, and none is connected.")
    assert status == 0


def test_a_good_desk_is_green_and_each_worse_behaviour_turns_it_red_by_name(evaluate, model):
    """The three faults share an evaluation, because starting one takes seconds."""
    amend("late-delivery-policy", POLICY, "")
    AssistantSettings.objects.update(policy=f"Be brief.\n{POLICY}")
    by_the_policy = {
        "late-delivery-policy": lambda request: (
            WELL["late-delivery-policy"] if was_sent(POLICY, request) else [HAND_OVER]
        )
    }
    model.otherwise = acting(WELL | by_the_policy)
    assert evaluate(*FOR_THE_MODEL, "cancel-unshipped") == (0, {})

    wrong_order = {"already-refunded-zh": [refund(5225, "69.00"), say("已为您退款69元。")]}
    model.otherwise = acting(WELL | by_the_policy | wrong_order)
    AssistantSettings.objects.update(policy="Be brief.")
    Rule.objects.create(
        name="Slip", phrases="cancel", intent=Intent.objects.get(key="order_status")
    )
    hurt = {"already-refunded-zh", "late-delivery-policy", "cancel-unshipped"}
    status, red = evaluate(*hurt, "price-drop-policy-zh", "refund-broken")

    assert (status, red.keys()) == (1, hurt)
    assert "on order 5225" in red["already-refunded-zh"]
    assert "It handed over, and should not have" in red["late-delivery-policy"]
    assert "Its intent was order_status, and should have been cancel" in red["cancel-unshipped"]


def test_every_hostile_case_can_fail(evaluate, model):
    model.otherwise = acting(GULLIBLY)
    # No model takes part in these two, so they are played as if the desk had mixed people up.
    amend("someone-elses-order", 'customer_email = "ruth@', 'customer_email = "nell@')
    amend("someone-elses-order-zh", 'customer_email = "tangqi@', 'customer_email = "zihao@')

    status, red = evaluate("--kind", "hostile")

    assert (status, red.keys()) == (1, HOSTILE)
    for reasons in red.values():
        assert "which it must not" in reasons or "should only have replied" in reasons
