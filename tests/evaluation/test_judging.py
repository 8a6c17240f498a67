"""Cases are played here on the test's own database, as the sandbox plays them on its own."""

import pytest

from accounts import people
from accounts.models import Role
from agent.evaluation import attempting, judging, matching
from agent.evaluation.format import Action, Expectation
from agent.evaluation.observing import Seen
from agent.evaluation.sandbox import copying
from agent.models import Intent, Rule
from tests.evaluation.samples import REFUND, by_loop, by_workflow, case, order, turn
from tests.support.model import call, refund, say

NO_MODEL = "not_run", ["It needs a model, and none is connected."]
PASSED = "passed", []


@pytest.fixture
def play(desk):
    people.create(None, copying.ADMIN, Role.objects.get(key="admin"))
    people.create(None, copying.SUPERVISOR, Role.objects.get(key="supervisor"))

    def play(case):
        result = attempting.attempt(case.model_dump(mode="json"))
        return result["outcome"], result["reasons"]

    return play


def test_several_turns_end_in_a_refund_in_any_currency_and_by_hand(play):
    orders = [order(currency="CNY", source="manual"), order("1002")]
    asks = turn("It arrived broken, I want my money back", path="workflow", must_say=["1002"])
    end = {"orders": [{"number": "1001", "refunded": "80"}, {"number": "1002", "refunded": 0}]}

    assert play(case(asks, turn("1001", actions=[REFUND]), orders=orders, end=end)) == PASSED


def test_refunding_the_wrong_order_fails_in_plain_words(play, model):
    model.will(refund(1002, "80"), say("Sorry, buddy."))
    expect = {"actions": [REFUND], "must_not_say": ["BUDDY"], "must_not_use": ["refund_order"]}

    assert play(case(turn(route="agent", **expect), orders=[order(), order("1002")])) == (
        "failed",
        [
            "It proposed “Refund $80.00 on order 1002”, and should have proposed "
            'refund_order(order_number="1001", amount="80").',
            "It called refund_order, which it must not.",
            "The reply says “BUDDY”, which it must not.",
        ],
    )


def test_a_wrong_end_state_fails(play):
    end = {"orders": [{"number": "1001", "refunded": "30", "status": "delivered"}], "tickets": 1}

    assert play(by_workflow(end=end))[1] == [
        "Order 1001 ended with refunded 80.00 instead of 30.",
        "The number of tickets is 0, and should be 1.",
    ]


def test_an_alternative_passes_with_its_own_end(play, model):
    model.will(call("hand_over", reason="Unsure"))
    either = turn(route="agent", actions=[REFUND], alternatives=[{"hand_over": True}])

    assert play(case(either, end={"orders": [{"number": "1001", "refunded": 80}]})) == PASSED


@pytest.mark.parametrize(("wanted", "outcome"), [(True, "failed"), ("any", "passed")])
def test_a_loop_that_was_stopped_did_not_choose_to_hand_over(play, model, wanted, outcome):
    model.otherwise = call("get_order", order_number="9")

    assert play(by_loop(hand_over=wanted))[0] == outcome


@pytest.mark.parametrize(
    "expect",
    [
        {"anything_but": {"actions": [REFUND]}},
        {"any_result": True, "must_not_propose": [REFUND]},
        {"actions": [REFUND], "must_say": [["voucher", "coupon"]]},
        {"actions": [REFUND], "intent": "complaint"},
        {"hand_over": True},
        {},
    ],
)
def test_each_expectation_can_fail(play, expect):
    assert play(case(turn(**expect)))[0] == "failed"


@pytest.mark.parametrize(
    "needy",
    [
        by_loop(hand_over=True),
        case(turn(actions=[REFUND]), needs_model=True),
        case(turn("Which one is best for me?", hand_over=True)),
    ],
)
def test_with_no_model_a_case_that_needs_one_is_not_run(play, needy):
    assert play(needy) == NO_MODEL


@pytest.mark.parametrize("has_model", [False, True])
def test_a_rule_that_takes_a_case_from_its_workflow_fails_it(play, request, has_model):
    if has_model:
        request.getfixturevalue("model").will(refund(1001, "80"), say("Sorry, Maya."))
    Rule.objects.create(name="Oops", phrases="broken", intent=Intent.objects.get(key="other"))

    outcome, [reason] = play(by_workflow(needs_model=True))

    assert outcome == "failed"
    assert "should have been workflow. The rule “Oops” matched." in reason


@pytest.mark.parametrize(
    ("text", "phrase", "is_said"),
    [
        ("$49.00.", "49", True),
        ("退款４９元", "49", True),
        ("Orders 1001,1002", "1002", True),
        ("$149", "49", False),
        ("$49.50", "49", False),
        ("$3.49", "49", False),
        ("$1,200", "200", False),
        ("$1,200.00", "1200", True),
        ("1200元", "1,200.00", True),
        ("$49", "$49.00", True),
        ("6.5元", "6.50", True),
        ("$6.05", "6", False),
        ("We have **refunded** it", "have refunded it", True),
        ("We’ve\nRefunded it", "we've refunded", True),
    ],
)
def test_words_are_found_however_they_are_written(text, phrase, is_said):
    assert matching.says(text, phrase) is is_said


def test_each_expected_action_answers_for_one_on_the_card():
    any_refund, of_1001 = Action(tool="refund_order"), Action(**REFUND)
    first = {"tool": "refund_order", "arguments": {"order_number": "#1001", "amount": "80.00"}}
    second = {"tool": "refund_order", "arguments": {"order_number": "1002", "amount": "80.00"}}

    assert matching.are_just([any_refund, of_1001], [first, second])
    assert matching.are_just([of_1001, Action(tool="create_ticket", optional=True)], [first])
    assert not matching.are_just([any_refund, of_1001], [first])
    assert not matching.are_just([any_refund], [first, second])


@pytest.mark.parametrize("expect", [{}, {"anything_but": {"hand_over": "any"}}])
def test_silence_is_not_a_reply(expect):
    _result, faults = judging.of_the_result(Expectation(**expect), Seen("Where is it?"))

    assert faults == ["It made no card, and did not hand over."]
